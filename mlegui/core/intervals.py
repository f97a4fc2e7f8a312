"""Wald, profile-likelihood and bootstrap intervals for any target."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from mlegui.core.climb import Peaks
from mlegui.core.extremes import range_along, target_range
from mlegui.core.fit import Fit
from mlegui.core.information import standard_error
from mlegui.core.model import Model
from mlegui.core.profiles import profile, target_profile
from mlegui.core.roots import zero
from mlegui.core.targets import Target
from mlegui.core.types import Array, Reason
from mlegui.errors import Refusal

_LOST = "The best fit cannot be followed beyond one end, so the interval stops there."
_FAR_LOG = 200.0  # by e²⁰⁰ a parameter is at its open end for every purpose
_NEAR_EDGE = 25.0  # on the log scale, where a walk from an estimate on an edge begins
_FAR_ERRORS = 1e15
_FAR_ANCHOR = 40.0


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    flag: str | None = None  # what to beware of


def normal_quantile(level: float) -> float:
    """1.96 for a level of 0.95."""
    if not 0 < level < 1:
        raise Refusal(f"The level must lie between 0 and 1, as 0.95 does, not {level:g}.")
    return float(ndtri((1 + level) / 2))


def wald_interval(fit: Fit, target: Target, level: float) -> Interval | Reason:
    cut, error = normal_quantile(level), standard_error(fit, target)
    if isinstance(error, Reason):
        return error
    centre, reach = float(target(fit.theta)), cut * error
    return _flagged(fit.model, target, centre - reach, centre + reach)


def bootstrap_interval(fit: Fit, target: Target, level: float, refits: Array) -> Interval | Reason:
    """From `refits`, the θ̂ of samples drawn from the fit: percentiles of the target."""
    model, values = fit.model, target(refits)
    values = values[~np.isnan(values)]
    if len(values) * (1 - level) < 10:
        return Reason("there are too few refitted samples for this level")
    low, high = np.quantile(
        values, [(1 - level) / 2, (1 + level) / 2], method="closest_observation"
    )
    if low == high:
        return Reason("nearly every sample drawn from this fit gives the same estimate")
    used = target.depends_on(model)
    if len(used) == 1 and model.family.names[used[0]] in model.family.bounds.parameters:
        # Every refit lies to one side of the estimate, as the estimate does of the truth.
        centre = float(target(fit.theta))
        if not low < centre < high:
            return _flagged(model, target, 2 * centre - high, 2 * centre - low)
    flag = "With an estimate on a boundary, the bootstrap is unreliable." if fit.boundary else None
    return Interval(float(low), float(high), flag)


class _End(NamedTuple):
    value: float
    lost: bool = False  # the profile's branch ended before ℓ had fallen far enough


def profile_obstacle(model: Model, target: Target) -> Reason | None:
    """Why no sample at all has a profile interval for this target."""
    used = target.depends_on(model)
    if reason := next(filter(None, map(model.irregularity, (*used, *model.integers))), None):
        return reason
    if not used:
        return Reason("the target involves no free parameter")
    if len(used) > 1 and model.smooth != model.free:
        return Reason("the target involves a parameter in which ℓ has a corner")
    return None


@np.errstate(all="ignore")
def profile_interval(fit: Fit, target: Target, level: float) -> Interval | Reason:
    """The values around the estimate that a likelihood-ratio test would not reject."""
    model, used, cut = fit.model, target.depends_on(fit.model), normal_quantile(level)
    if reason := profile_obstacle(model, target):
        return reason
    if len(used) == 1:
        ends = [_parameter_end(fit, used[0], side, cut) for side in (-1, 1)]
    elif not np.isfinite(target(fit.theta)):
        return Reason("the target has no finite estimate")
    else:
        ends = [_target_end(fit, target, side, cut) for side in (-1, 1)]
    low, high = (end.value for end in ends)
    if len(used) == 1 and target.index is None:  # τ need not be monotone
        low, high = range_along(model, target, fit.theta, used[0], low, high)
    if not low <= high:
        return Reason("the target is not defined all through the interval")
    return Interval(low, high, _LOST if any(end.lost for end in ends) else None)


def _parameter_end(fit: Fit, index: int, side: int, cut: float) -> _End:
    """The walk is on the log or logit scale, in standard errors."""
    domain, estimate = fit.model.family.parameters[index].domain, fit.theta[index]
    edge = float(domain.high if side > 0 else domain.low)
    if fit.model.family.simplex and side > 0:
        edge = fit.model.unassigned

    def peak_at(value: float, near: Array | None = None) -> Peaks:
        return profile(fit, {index: np.array([value])}, near)

    if domain.contains(edge) and (estimate == edge or _drop(fit, peak_at(edge)) <= cut):
        return _End(edge)
    error = standard_error(fit, Target.parameter(fit.model.family, index))
    if domain.unbounded:
        width = float(fit.likelihood.samples.width[0]) or 1.0
        origin, unit = estimate, width if isinstance(error, Reason) else error
        farthest = _FAR_ERRORS
    else:
        origin = np.nan_to_num(domain.to_line(estimate), posinf=_NEAR_EDGE, neginf=-_NEAR_EDGE)
        unit = 1.0 if isinstance(error, Reason) else min(error / domain.stretch(estimate)[0], 1)
        farthest = _FAR_LOG / unit

    def value(distance: float) -> float:
        return float(domain.from_line(origin + side * unit * distance))

    distance, _, lost = _crossing(fit, lambda d, near: peak_at(value(d), near), cut, farthest)
    return _End(edge if distance >= farthest else value(distance), lost)


def _target_end(fit: Fit, target: Target, side: int, cut: float) -> _End:
    centre, unit = float(target(fit.theta)), target_unit(fit, target)

    def peak(distance: float, near: Array) -> Peaks:
        return target_profile(fit, target, unit, np.array([side * distance]), near)

    distance, theta, lost = _crossing(fit, peak, cut, _FAR_ANCHOR)
    end = float(target(theta))
    if (lost or distance >= _FAR_ANCHOR) and abs(end - centre) > 1e4 * unit:
        return _End(side * math.inf)
    return _End(end, lost)


def target_unit(fit: Fit, target: Target) -> float:
    """The target's standard error or, where it has none, a length of about that size."""
    error = standard_error(fit, target)
    if not isinstance(error, Reason) and error > 0:
        return error
    size = abs(float(target(fit.theta))) or 1.0
    return min(size, float(fit.likelihood.samples.width[0]) or size) / math.sqrt(fit.likelihood.n)


def _drop(fit: Fit, peak: Peaks) -> float:
    """√(2 · the fall in ℓ), which is nearly linear in the distance from the fit."""
    return math.sqrt(2 * max(fit.loglik - float(peak.value[0]), 0))


def _crossing(
    fit: Fit, peak: Callable[[float, Array], Peaks], cut: float, farthest: float
) -> tuple[float, Array, bool]:
    """Walk out from the fit until the drop reaches `cut`.

    Gives the distance, θ there, and whether the branch of the profile ended first.
    """
    seen = {0.0: (fit.theta, -cut)}

    def excess(distance: float) -> float:
        if distance not in seen:
            inner = max(d for d, (_, over) in seen.items() if d < distance and over < 0)
            found = peak(distance, seen[inner][0])
            seen[distance] = found.theta[:, 0], min(_drop(fit, found) - cut, 100)
        return seen[distance][1]

    inner, outer = 0.0, cut / 2
    while excess(outer) < 0:
        if outer >= farthest:
            return farthest, seen[outer][0], False
        inner, outer = outer, min(outer + max(0.55 * cut, outer / 2), farthest)
    root = zero(excess, inner, outer, 1e-7)
    if abs(excess(root)) < 1e-2:
        return root, seen[root][0], False
    last = max(d for d, (_, over) in seen.items() if over < 0 and d <= root)
    return last, seen[last][0], True


def _flagged(model: Model, target: Target, low: float, high: float) -> Interval:
    least, most = target_range(model, target)
    crossed = [f"below {least:g}"] * bool(low < least) + [f"above {most:g}"] * bool(high > most)
    flag = f"It reaches {' and '.join(crossed)}, where the target cannot be." if crossed else None
    return Interval(float(low), float(high), flag)
