"""The Student t's own Newton iteration. It works in η = 1/df, in which the normal is no limit."""

from collections.abc import Iterator

import numpy as np
from scipy.special import digamma

from mlegui.core.climb import newton_step
from mlegui.core.roots import settle
from mlegui.core.samples import Samples, average, column, mean_log, mean_product
from mlegui.core.types import Array, Theta, Values
from mlegui.formula.special import polygamma_gap

_OFFSET = 0.25  # ℓ is most nearly quadratic in log(η + this)
_TIGHT = 0.15
_NEARLY_NORMAL = 0.02  # below this η, series take over from terms that cancel


def solve(x: Samples, location: Values | None, scale: Values | None, df: None) -> Theta | None:
    """With all three free: the best of the normal, a heavy-tailed peak and a light-tailed one."""
    if not (location is None and scale is None and df is None):
        return None
    sd = np.sqrt(x.variance)
    squares = np.square((x.values - column(x.mean)) / column(sd))
    excess = mean_product(squares, squares) - 3  # the normal is a peak unless this is positive
    normal = np.array([x.mean, sd, 0 * sd, -np.log(sd) - 0.5])

    starts = np.array([(x.median, 0.6 * x.width, np.full(x.count, 0.6)), *crowds(x)]).swapaxes(0, 1)
    peaks, (k, rows) = np.full((4, *starts.shape[1:]), np.nan), np.nonzero(starts[1] > 0)
    values = x.values if len(rows) == x.count and not k.any() else x.values[rows]
    peaks[:, k, rows] = _peak(values, starts[:, k, rows], excess[rows] <= 0, normal[:, rows])
    best = peaks[:, 0]
    # A second peak takes one very heavy tail that fits little better than none.
    rivalled = (excess > 0) & (best[2] > 0.4) & (best[3] - normal[3] < 0.1 + 1 / x.n)
    other = np.where(excess <= 0, normal, best)
    if rivalled.any():
        start = (*normal[:2, rivalled], 1 / 30)
        other[:, rivalled] = _peak(x.values[rivalled], start, False, normal[:, rivalled])
    best = np.where(other[3] <= best[3], best, other + 0 * best)
    for other in peaks.swapaxes(0, 1)[1:]:
        best = np.where(other[3] > best[3] + 1e-9, other, best)
    # A search of a very tight run is too promising to give up: leave its sample to the core.
    unsure = (np.isnan(peaks[3]) & (starts[1] > 0) & (starts[2] > 2.5)).any(axis=0)
    location, scale, eta, _ = np.where(unsure, np.nan, best)
    return location, scale, 1 / eta


def crowds(x: Samples) -> Iterator[Theta]:
    """ℓ can also peak, with a tiny df, on values that lie close together: a location, scale and η.

    The scale is nan unless the run of values is tight enough, for its share, to stand a chance.
    """
    for size in sorted({max(x.n // parts + 1, 2) for parts in (2, 3, 5, 10)} - {x.n, x.n + 1}):
        low, high = x.sorted[:, : 1 - size], x.sorted[:, size - 1 :]
        tightest, share = (np.arange(x.count), (high - low).argmin(axis=1)), (size - 1) / x.n
        low, high = low[tightest], high[tightest]
        gain = share * np.log(share * x.width / (high - low))
        scale = np.where((gain > _TIGHT) & (low < high), (high - low) / 2, np.nan)
        yield (low + high) / 2, scale, np.clip(gain / share, 2, 10)


def _peak(x: Array, start: Theta, may_be_normal: Values, normal: Array) -> Array:
    """Location, scale, η and ℓ/n, but for a constant."""
    location, scale, eta, level, _ = settle(_newton_step, x, (*start, 0, may_be_normal))
    level += polygamma_gap(-1, 0.5 / eta, 0.5) + np.log(2 * eta) / 2
    return np.where(eta == 0, normal, [location, scale, eta, level])


def _newton_step(
    x: Array, location: Array, scale: Array, eta: Array, _: Array, may_be_normal: Array
) -> tuple[Theta, Array]:
    """In the location, counted in scales, and in the logs of the scale and of η + the offset."""
    root, df, power = np.sqrt(eta), 1 / eta, 1 + 1 / eta
    y = x - column(location)
    y *= column(root / scale)
    far = y * y
    near = far + 1
    logs = mean_log(near)
    np.reciprocal(near, out=near)
    far *= near
    y *= near
    odd, even = average(y, None), average(far, None)
    odd_far, even_far = mean_product(y, far), mean_product(far, far)

    slope, ahead = _slope_of_constant(np.array([eta, 1.0001 * eta]))
    by_eta = slope + df * (df * logs - power * even) / 2
    bend = (ahead - slope) * df * 1e4 + df * df * (df * (even - logs) + power * even_far / 2)
    stretch = eta + _OFFSET
    across = -2 * power * root * (odd - odd_far)
    location_eta = stretch * df * root * (odd - power * odd_far)
    scale_eta = stretch * df * (even - power * even_far)
    gradient = np.array([power * root * odd, power * even - 1, stretch * by_eta])
    hessian = [
        [(1 + eta) * (3 * even - 2 * even_far - 1), across, location_eta],
        [across, -2 * power * (even - even_far), scale_eta],
        [location_eta, scale_eta, stretch * (stretch * bend + by_eta)],
    ]
    step, concave = newton_step(gradient, np.array(hessian))
    length = np.abs(step).max(axis=0)
    step /= np.maximum(length / 0.7, 1)

    moved = stretch * np.exp(step[2]) - _OFFSET
    normal = (moved <= 0) & (eta < 0.2) & concave & (may_be_normal > 0)
    step *= np.where(moved < eta / 8, np.log((eta / 8 + _OFFSET) / stretch) / step[2], 1)
    level = -np.log(scale) - power * logs / 2 + (moved - eta) * (by_eta - slope)
    level += (gradient[:2] * step[:2]).sum(axis=0)
    moved = np.where(normal, 0, np.maximum(moved, eta / 8))
    error = np.where(normal, 0, np.where(concave, length * length / np.minimum(10 * eta, 1), 1))
    error[eta > 2 * x.shape[1]] = np.nan  # collapsing onto one value
    theta = (location + scale * step[0], scale * np.exp(step[1]), moved, level, may_be_normal)
    return theta, error


def _slope_of_constant(eta: Array) -> Array:
    """Of the log of the density's height at a scale of 1."""
    half, square = 0.5 / eta, eta * eta
    plain = half - 2 * half * half * (digamma(half + 0.5) - digamma(half))
    series = square * (1 / 8 - square * (1 / 4 - square * 17 / 16)) - 1 / 4
    return np.where(eta < _NEARLY_NORMAL, series, plain)
