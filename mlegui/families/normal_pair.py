"""The log-density of a mixture of two normals, with its derivatives, written out for speed."""

import numpy as np

from mlegui.core.likelihood import Local
from mlegui.core.pacing import checkpoint
from mlegui.core.samples import average
from mlegui.core.types import Array, Theta, Values
from mlegui.families.shared import given

_LOG_ROOT_TWO_PI = np.log(2 * np.pi) / 2
_MEANS, _SDS = [1, 3], [2, 4]


def averaged(
    x: Array, shares: Array | None, theta: Array, order: int, kind: Values = np.float64
) -> Local:
    """Means along x's rows, up to that order of derivative, worked out in that `kind` of float.

    Below, the first axis of most arrays is the component.
    """
    weights, sds = np.array([theta[0], 1 - theta[0]]), theta[_SDS]
    z = x - theta[_MEANS, :, None]
    z *= (1 / sds)[..., None]
    z = z.astype(kind, copy=False)
    squares = z * z
    halves = squares * -0.5

    # Each component's density over the mixture's, which exists even for a weight of 0.
    scores = np.empty((5, *z.shape[1:]), kind)
    ratios, limit = np.empty_like(z), 0.9 * float(np.log(np.finfo(kind).max))
    odds = halves[0] - halves[1]
    odds += np.log(sds[1] / sds[0]).astype(kind)[:, None]
    np.exp(odds.clip(-limit, limit, out=odds), out=odds)
    columns = weights.astype(kind)[..., None]
    np.reciprocal(odds * columns[0] + columns[1], out=ratios[1])
    np.multiply(odds, ratios[1], out=ratios[0])
    np.subtract(ratios[0], ratios[1], out=scores[0])
    chances = ratios * columns

    # The density is the larger of its two terms, over the share that this term has in it.
    halves += np.log(weights / sds).astype(kind)[..., None]
    logs = np.maximum(halves[0], halves[1])
    logs -= np.log(np.maximum(chances[0], chances[1]))
    value = average(logs, shares) - _LOG_ROOT_TWO_PI
    if not order:
        return Local(value, value[:0], value[:0])

    # Scores, but for a factor that is the same all along a row.
    np.multiply(ratios, z, out=scores[1::2])
    np.multiply(ratios, squares, out=scores[2::2])
    scores[2::2] -= ratios
    factors = np.ones(theta.shape)
    factors[1::2] = factors[2::2] = weights / sds
    weighted = scores * (1 / x.shape[1] if shares is None else shares)
    first = np.einsum("kbi->kb", weighted)
    gradient = first * factors
    if order == 1:
        return Local(value, gradient, value[:0])

    # The Hessian is the density's own second derivatives over it, less the products of scores.
    products = (weighted.transpose(1, 0, 2) @ scores.transpose(1, 2, 0)).transpose(1, 2, 0)
    hessian = -(products * factors * factors[:, None])
    third = np.einsum("kbi,kbi->kb", weighted[2::2], z)
    fourth = np.einsum("kbi,kbi->kb", weighted[2::2], squares)
    own = weights / sds / sds
    hessian[_MEANS, _MEANS] += own * first[2::2]
    hessian[_SDS, _SDS] += own * (fourth - 4 * first[2::2] - 2 * average(ratios, shares))
    cross = own * (third - 2 * first[1::2])
    hessian[_MEANS, _SDS] += cross
    hessian[_SDS, _MEANS] += cross
    by_weight = first[1:] / np.array([sds[0], sds[0], -sds[1], -sds[1]])
    hessian[0, 1:] += by_weight
    hessian[1:, 0] += by_weight
    return Local(value, gradient, hessian)


def maximised(weight: Array, centres: Array, spreads: Array, known: Theta) -> Theta:
    """EM's M step, from the mean and the variance of each component's share of the values."""
    theta = [given(known[0], weight)]
    for centre, spread, (mean, sd) in zip(centres, spreads, (known[1:3], known[3:]), strict=True):
        about = spread if mean is None else spread + np.square(centre - mean)
        theta += [given(mean, centre), given(sd, np.sqrt(about))]
    return theta


def em_steps(
    x: Array, shares: Array, chances: Array, known: Theta, steps: int
) -> tuple[Array, Array]:
    """θ and ℓ/n, roughly, from each value's chance of belonging to the first component.

    `chances` has the shape (sample, guess, value). The log-odds are quadratic in x, and the M step
    needs only sums of 1, x and x², so a step is two matrix products for all the guesses.
    """
    middle = x[:, x.shape[1] // 2, None]
    x = x - middle
    known = [v - middle if i in _MEANS and v is not None else v for i, v in enumerate(known)]
    powers = np.stack([np.ones_like(x), x, x * x], axis=1)
    weighted = (powers * shares).swapaxes(1, 2)
    whole = weighted.sum(axis=1).T[..., None]
    for step in range(steps + 1):
        checkpoint()
        own = (chances @ weighted).transpose(2, 0, 1)
        totals, sums, squares = np.array([own, whole - own]).swapaxes(0, 1)
        centres, squares = sums / totals, squares / totals
        spreads = np.maximum(squares - centres * centres, 1e-15 * squares)
        theta = np.empty((5, *np.broadcast(totals[0], *(v for v in known if v is not None)).shape))
        for i, value in enumerate(maximised(totals[0], centres, spreads, known)):
            theta[i] = value
        means, sds = theta[1::2], theta[2::2]
        bends = -0.5 / (sds * sds)
        slopes, heights = means * bends, np.log(np.array([theta[0], 1 - theta[0]]) / sds)
        terms = np.array([heights + means * slopes, -2 * slopes, bends])
        against = (terms[:, 1] - terms[:, 0]).transpose(1, 2, 0) @ powers
        if step < steps:
            odds = np.exp(against, dtype=np.float32)
            odds += 1
            chances = np.reciprocal(odds, out=odds).astype(float)
    lifts = np.maximum(against, 0) + np.log(1 + np.exp(-np.abs(against), dtype=np.float32))
    theta[1::2] += middle
    first = (terms[:, 0] * whole).sum(axis=0) - _LOG_ROOT_TWO_PI
    return theta, first + np.einsum("bgi,i->bg", lifts, shares)
