"""Sections through ℓ: a curve or a surface, as a slice or as a profile."""

from dataclasses import dataclass

import numpy as np

from mlegui.core.fit import Fit
from mlegui.core.profiles import profile
from mlegui.core.scales import Frame
from mlegui.core.types import Array, Values

FRAMED_FALL = 6.0  # a section's frame holds every θ whose ℓ is within this of the peak

_FRAMED_UNITS = 4.5
_MOST_STEMS = 400
_FLOOR = -1e100
_LEVEL = 1e-3  # a smaller rise in ℓ is the error of a search
_FAR = np.geomspace(_FRAMED_UNITS, 1e5, 90)
_KNOTS = 1.5 * np.sinh(np.linspace(-3, 3, 21))
_ALONG_A_CURVE = np.r_[-_FAR, np.linspace(-1, 1, 121) * _FRAMED_UNITS, _FAR]


@dataclass(frozen=True, eq=False)
class Section:
    axes: tuple[int, ...]  # one parameter or two
    grid: tuple[Array, ...]  # for each axis, its value at every point
    theta: Array  # the whole of it, a column for each point
    height: Array  # ℓ less its maximum
    ranges: tuple[tuple[float, float], ...]  # for each axis, the part worth showing


def between(places: Values, grid: Array, height: Array) -> Array:
    """Interpolated. The floor stands in for −∞, and is high enough for no slope to overflow."""
    found = np.interp(places, grid, np.maximum(height, _FLOOR))
    return np.where(found > 1e-20 * _FLOOR, found, -np.inf)


def heights(fit: Fit, held: dict[int, Array], profiled: bool) -> Array:
    """ℓ less its maximum."""
    return through(fit, held, profiled)[1]


@np.errstate(all="ignore")
def through(fit: Fit, held: dict[int, Array], profiled: bool) -> tuple[Array, Array]:
    """The whole of θ, and its height. The rest stay at the fit or, if `profiled`, are refitted."""
    theta = fit.model.moved(fit.theta, held)
    if profiled and fit.model.holding(held).dimension:
        best, values = profile(fit, held)
        theta = np.where(np.isnan(best), theta, best)
    else:
        values = fit.likelihood(theta)
    if fit.model.family.simplex:
        values[np.abs(theta.sum(axis=0) - 1) > 1e-9] = -np.inf
    return theta, values - fit.loglik


def curve(
    fit: Fit, index: int, frame: Frame, profiled: bool = False, rough: bool = False
) -> Section:
    """Dense about the peak, then ever sparser to far beyond any frame.

    A `rough` profile refits at a few points only, and carries θ straight between them.
    """
    [ruler], samples = frame.rulers, fit.likelihood.samples
    values = [ruler.value(_ALONG_A_CURVE)]
    if ruler.domain.integer:
        values.append(ruler.domain.project(fit.theta[index] + np.arange(-_MOST_STEMS, _MOST_STEMS)))
    elif ruler.domain.unbounded and samples.n <= 100:  # corners and side peaks lie at the data
        values += [samples.values[0], np.linspace(samples.min[0], samples.max[0], 100)]
    if not ruler.domain.integer and fit.model.irregularity(index):  # both sides of the cliff
        values.append(np.nextafter(fit.theta[index], [-np.inf, np.inf]))
    grid = np.unique(np.r_[np.concatenate(values), fit.theta[index]])
    grid = grid[np.isfinite(grid)]
    if rough and profiled and not (fit.model.integers or fit.model.family.simplex):
        points = _roughly_through(fit, index, grid, np.unique(ruler.value(_KNOTS)))
    else:
        points = through(fit, {index: grid}, profiled)
    return _section(fit, frame, {index: grid}, profiled, points)


def _roughly_through(fit: Fit, index: int, grid: Array, knots: Array) -> tuple[Array, Array]:
    route = profile(fit, {index: knots}, follow=True).theta
    theta = fit.model.moved(fit.theta, {index: grid})
    if (found := ~np.isnan(route[0])).any():
        theta = np.array([np.interp(grid, knots[found], row[found]) for row in route])
        theta[index] = grid
    return theta, fit.likelihood(theta) - fit.loglik


def surface(
    fit: Fit, axes: tuple[int, ...], frame: Frame, side: int, profiled: bool = False
) -> Section:
    """On a grid of `side` by `side` points (an odd number) that follows the ridge."""
    t = np.linspace(-1, 1, side)
    distances = 5.5 * t + 6 * t**5 + 60 * t**15
    first, second = np.broadcast_arrays(*frame.values(distances[None, :], distances[:, None]))
    if fit.model.family.simplex:
        left = 1 - sum(fit.model.known_values.values())
        first = np.minimum(first, left)
        second = np.minimum(second, left - first)
    points = through(fit, {axes[0]: first.ravel(), axes[1]: second.ravel()}, profiled)
    return _section(fit, frame, {axes[0]: first, axes[1]: second}, profiled, points)


def _unmirrored(fit: Fit, theta: Array, height: Array) -> Array:
    """A mixture's profile, ended where it turns up towards the fit with its labels swapped.

    Of the points with swapped labels, only those stay that are downhill from one without.
    """
    from scipy.ndimage import generate_binary_structure, maximum_filter  # slow to import

    kept = (fit.model.relabelled(theta) == theta).all(axis=0).reshape(height.shape)
    beside = generate_binary_structure(height.ndim, 1)
    while True:
        above = maximum_filter(np.where(kept, height, -np.inf), footprint=beside)
        if not (reached := ~kept & (height < above + _LEVEL)).any():
            return np.where(kept, height, -np.inf)
        kept |= reached


@np.errstate(all="ignore")
def _section(
    fit: Fit, frame: Frame, grids: dict[int, Array], profiled: bool, points: tuple[Array, Array]
) -> Section:
    axes, grid = tuple(grids), tuple(grids.values())
    theta, height = points[0], points[1].reshape(grid[0].shape)
    if profiled and fit.model.family.relabel:
        height = _unmirrored(fit, theta, height)
    if profiled and height.max() == -np.inf:  # a degenerate fit leaves no branch to follow
        held = {i: each.ravel() for i, each in grids.items()}
        return _section(fit, frame, grids, False, through(fit, held, False))
    ranges = []
    for ruler, values in zip(frame.rulers, grid, strict=True):
        high = values[height > -FRAMED_FALL]
        peaks = values[height > -2] if ruler.domain.unbounded else high[:0]  # rival peaks too
        least, low, top, most = ruler.value(np.array([-_FRAMED_UNITS, -0.7, 0.7, _FRAMED_UNITS]))
        inner = np.concatenate((high.clip(least, most), (low, top), peaks))
        ranges.append((float(inner.min()), float(inner.max())))
    return Section(axes, grid, theta, height, tuple(ranges))
