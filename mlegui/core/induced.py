"""The induced likelihood of a target: at each α, the highest ℓ over all θ with τ(θ) = α.

θ is laid out on a net. Each thread between neighbouring knots covers a range of α, and the
highest thread over an α gives its height. So τ need be neither one-to-one nor smooth, and ℓ may
have cliffs and corners.
"""

from dataclasses import dataclass

import numpy as np

from mlegui.core.fit import Fit
from mlegui.core.histograms import Range, hull
from mlegui.core.intervals import target_unit
from mlegui.core.profiles import target_profile
from mlegui.core.sections import FRAMED_FALL
from mlegui.core.targets import Target
from mlegui.core.types import Array, Indices, Mask
from mlegui.errors import Refusal

_LEVELS = 300
_NEGLIGIBLE = 30.0  # a fall in ℓ beyond which a thread of a surface cannot show
_HALVINGS = 8
_LONGEST_TAIL = 4.0  # that is framed, in widths of the peak


@dataclass(frozen=True, eq=False)
class Net:
    """Knots in rows and columns. A curve is a net of one row."""

    theta: Array  # shape (parameters, rows, columns)
    height: Array  # ℓ less its maximum
    alpha: Array
    joined: Mask  # whether τ runs without a break from each knot to the next in its row

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, target: Target, theta: Array, height: Array) -> Net:
        alpha = target(theta)
        return cls(theta, height, alpha, _unbroken(target, theta, alpha))

    def turned(self, target: Target) -> Net:
        """With its columns as rows."""
        theta, alpha = self.theta.swapaxes(1, 2), self.alpha.T
        return Net(theta, self.height.T, alpha, _unbroken(target, theta, alpha))


@dataclass(frozen=True, eq=False)
class Induced:
    alpha: Array  # increasing
    height: Array  # −∞ where no possible θ gives that α
    theta: Array  # for each α, the θ that is best
    span: Range  # the part worth showing
    isolated: bool  # τ takes separate values only


@np.errstate(all="ignore")
def _unbroken(target: Target, theta: Array, alpha: Array) -> Mask:
    """Across a pole or a step, the gap in τ stays however often the thread is halved."""
    steps = np.diff(alpha)
    whole = [i for i, p in enumerate(target.family.parameters) if p.domain.integer]
    joined = np.isfinite(steps) & (np.diff(theta[whole]) == 0).all(axis=0)
    ratios = np.pad(steps[:, 1:] / steps[:, :-1], ((0, 0), (1, 1)), constant_values=1)
    even = (ratios > 1 / 3) & (ratios < 3)
    odd = joined & (steps != 0) & ~(even[:, 1:] & even[:, :-1])
    a, b = theta[..., :-1][:, odd], theta[..., 1:][:, odd]
    at_a, at_b = alpha[:, :-1][odd], alpha[:, 1:][odd]
    for _ in range(_HALVINGS if odd.any() else 0):
        middle = (a + b) / 2
        there = target(middle)
        first = ~(np.abs(there - at_a) < np.abs(there - at_b))
        a, at_a = np.where(first, a, middle), np.where(first, at_a, there)
        b, at_b = np.where(first, middle, b), np.where(first, there, at_b)
    joined[odd] = np.abs(at_b - at_a) < 0.5 * np.abs(steps[odd])
    return joined


@np.errstate(all="ignore")
def induced(fit: Fit, target: Target, net: Net) -> Induced:
    """The net must have a knot at the fit."""
    lone = len(net.alpha) == 1
    nets = [net] if lone else [net, net.turned(target)]
    finite = np.isfinite(net.alpha)
    if not (finite & (net.height > -_NEGLIGIBLE)).any():
        raise Refusal("This target has no finite value at any θ that suits the data.")
    alpha, height, theta = net.alpha[finite], net.height[finite], net.theta[:, finite]
    span = _span(alpha, height)
    isolated = not any((each.joined & (np.diff(each.alpha) != 0)).any() for each in nets)
    width, far = span[1] - span[0], np.geomspace(0.01, 100, 60)
    levels = np.r_[span[0] - width * far, np.linspace(*span, _LEVELS), span[1] + width * far]
    knots = alpha if lone or isolated else alpha[[height.argmax()]]
    levels = np.unique(knots if isolated else np.r_[levels, knots])
    places = np.searchsorted(levels, alpha).clip(max=len(levels) - 1)
    on_level = levels[places] == alpha
    found = [(places[on_level], height[on_level], theta[:, on_level])]
    found += [_crossings(each, levels, np.inf if lone else _NEGLIGIBLE) for each in nets]
    places, height, theta = (np.concatenate(part, axis=-1) for part in zip(*found, strict=True))
    top = np.full(len(levels), -np.inf)
    np.fmax.at(top, places, height)
    best, wins = np.full((len(theta), len(levels)), np.nan), height == top[places]
    best[:, places[wins]] = theta[:, wins]
    return Induced(levels, top, best, span, isolated)


def _crossings(net: Net, levels: Array, fall: float) -> tuple[Indices, Array, Array]:
    """Wherever a thread passes one of the levels: which level, the height there, and θ."""
    ends = net.height[:, :-1], net.height[:, 1:]
    taut = net.joined & (np.minimum(*ends) > -np.inf) & (np.maximum(*ends) > -fall)
    knots = np.concatenate([net.alpha[None], net.height[None], net.theta])
    a, b = knots[..., :-1][:, taut], knots[..., 1:][:, taut]
    first = np.searchsorted(levels, np.minimum(a[0], b[0]), "right")
    counts = np.maximum(np.searchsorted(levels, np.maximum(a[0], b[0])) - first, 0)
    thread = np.repeat(np.arange(len(counts)), counts)
    places = first[thread] + np.arange(len(thread)) - (np.cumsum(counts) - counts)[thread]
    a, b = a[:, thread], b[:, thread]
    between = np.where(a == b, a, a + (b - a) * (levels[places] - a[0]) / (b[0] - a[0]))
    return places, between[1], between[2:]


def _span(alpha: Array, height: Array) -> Range:
    """Where the likelihood is worth showing, short of very long tails."""
    top = height.max()
    seen, near = alpha[height > top - FRAMED_FALL], height > top - 1
    centre = alpha[height.argmax()]
    # By medians, since τ may have a pole within the peak.
    reach = 4 * _LONGEST_TAIL * np.median(np.abs(alpha[near] - centre)) or np.inf
    return hull([(max(seen.min(), centre - reach), min(seen.max(), centre + reach))])


@np.errstate(all="ignore")
def ladder(fit: Fit, target: Target, rungs: Array, across: int) -> Net:
    """For a whole-number parameter: a row for each θ in `rungs`, running along another."""
    error = (-fit.likelihood.local(rungs, (across,)).hessian[0, 0]) ** -0.5
    values = rungs[across, :, None] + np.nan_to_num(error)[:, None] * np.linspace(-5, 5, 41)
    theta = np.repeat(rungs[..., None], values.shape[1], axis=2)
    theta[across] = fit.model.family.parameters[across].domain.project(values)
    height = fit.likelihood(theta.reshape(len(theta), -1)).reshape(values.shape) - fit.loglik
    return Net.of(target, theta, height)


@np.errstate(all="ignore")
def ridge(fit: Fit, target: Target, count: int) -> Net:
    """For a target of many parameters: points that already lie on its profile. `count` is odd."""
    t = np.linspace(-1, 1, count)
    theta, value = target_profile(fit, target, target_unit(fit, target), 2.2 * t + 2 * t**5)
    theta[:, count // 2], value[count // 2] = fit.theta, fit.loglik
    theta, height = theta[:, value > -np.inf], value[value > -np.inf] - fit.loglik
    alpha = target(theta)
    return Net(theta[:, None], height[None], alpha[None], np.isfinite(np.diff(alpha))[None])
