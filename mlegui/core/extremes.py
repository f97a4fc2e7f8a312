"""The least and greatest values of a target, along one parameter or over all of them."""

import functools
import math

import numpy as np

from mlegui.core.domains import Domain
from mlegui.core.model import Model
from mlegui.core.roots import bisect
from mlegui.core.targets import Target
from mlegui.core.types import Array

_POINTS = 2000
_MOST_ROOTS = 8
_REACHES = (50, 100, 200)  # on the log scale: a limit shows as growth that dies away


@np.errstate(all="ignore")
def range_along(
    model: Model, target: Target, theta: Array, index: int, low: float, high: float
) -> tuple[float, float]:
    """As one parameter runs from `low` to `high`. nan if the target is undefined on the way."""
    domain = model.family.parameters[index].domain
    grid = _across(domain, _REACHES[0], _POINTS)
    if math.isfinite(high - low):
        grid = np.r_[grid, np.linspace(low, high, _POINTS)]
    grid = np.unique(np.r_[low, grid[(low < grid) & (grid < high)], high])

    def greatest(sign: int) -> float:
        points, tops = grid, []
        for _ in range(4):  # close in, since a turning point or a pole can lie between points
            values = sign * target(model.moved(theta, {index: points}))
            if np.isnan(values[1:-1]).any():
                return math.nan
            best = int(np.nanargmax(values))  # at an end, a formula may be ∞/∞
            tops.append(float(values[best]))
            if best in (0, len(points) - 1) or not np.isfinite(points[[best - 1, best + 1]]).all():
                return max(tops)
            points = np.linspace(points[best - 1], points[best + 1], 201)
        return math.inf if tops[-1] - tops[0] > 100 * abs(tops[0]) and tops[-1] > 0 else max(tops)

    return -greatest(-1), greatest(1)


@np.errstate(all="ignore")
def roots_along(model: Model, target: Target, theta: Array, index: int) -> list[float]:
    """The values of one parameter, its own among them, that leave the target as it is at θ."""
    own, level = float(theta[index]), float(target(theta))

    def excess(points: Array) -> Array:
        return target(model.moved(theta, {index: points})) - level

    domain = model.family.parameters[index].domain
    beside = own + np.array([-1e-7, 1e-7]) * (abs(own) or 1)
    grid = np.unique(np.r_[_across(domain, _REACHES[0], _POINTS), beside, domain.edges])
    grid = grid[domain.contains(grid)]
    sides = np.sign(excess(grid))
    at = np.flatnonzero((sides[:-1] * sides[1:] < 0) & (grid[:-1] != beside[0]))
    others = grid[(sides == 0) & np.isin(grid, domain.edges)]
    if len(at):
        roots = bisect(lambda x: excess(x) * sides[at] <= 0, grid[at], grid[at + 1])
        others = np.r_[others, roots[np.abs(excess(roots)) <= 1e-6 * (abs(level) or 1)]]  # no poles
    return [own, *others[np.argsort(np.abs(others - own))][:_MOST_ROOTS].tolist()]


@functools.lru_cache(maxsize=64)
@np.errstate(all="ignore")
def target_range(model: Model, target: Target) -> tuple[float, float]:
    """Over every value of the free parameters, judged from ever wider grids."""
    family = model.family
    if target.index in model.free and not family.simplex:
        domain = family.parameters[target.index].domain
        return domain.low, domain.high
    values = [target(_grid(model, target, reach)) for reach in _REACHES]
    least = -_limit([float(np.fmax.reduce(-each, initial=-np.inf)) for each in values])
    most = _limit([float(np.fmax.reduce(each, initial=-np.inf)) for each in values])
    if family.variance and target == Target.read(family, family.variance):
        least = max(least, 0)  # far out, its formula can cancel to below 0
    return least + 0.0, most


def _limit(tops: list[float]) -> float:
    near, middle, far = np.maximum.accumulate(tops)
    if not abs(far) < 1e300 or far - middle > max(0.9 * (middle - near), 1e-2 * abs(far)):
        return math.inf
    return 0.0 if abs(far) < max(1e-6 * abs(near), 1e-300) else float(f"{far:.12g}")


def _grid(model: Model, target: Target, reach: float) -> Array:
    family = model.family
    varied = model.free if family.simplex else target.depends_on(model)
    side = max(int(_POINTS ** (1 / max(len(varied), 1))), 3) | 1
    axes = np.meshgrid(*(_across(family.parameters[i].domain, reach, side) for i in varied))
    rows = np.array([axis.ravel() for axis in axes])
    if family.simplex:
        rows *= model.unassigned / rows.sum(axis=0)
    defaults = np.array([parameter.default for parameter in family.parameters])
    return model.moved(defaults, dict(zip(varied, rows, strict=True)))


def _across(domain: Domain, reach: float, count: int) -> Array:
    """Close together in the middle of the domain, and out to exp(±reach)."""
    u = np.sinh(np.linspace(-1, 1, count) * np.arcsinh(reach))
    if domain.integer:
        return domain.project(np.sinh(u))
    return np.sinh(u) if domain.unbounded else domain.from_line(u)
