"""Wald, profile-likelihood and bootstrap intervals for any target."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from mlegui.core.climb import Peaks
from mlegui.core.fit import Fit
from mlegui.core.information import standard_error
from mlegui.core.model import Model
from mlegui.core.profiles import profile, target_profile
from mlegui.core.targets import Target
from mlegui.core.types import Array, Reason
from mlegui.errors import Refusal

_LOST = "The best fit collapses beyond one end, so the interval stops there."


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
    error = standard_error(fit, target)
    if isinstance(error, Reason):
        return error
    centre, reach = float(target(fit.theta)), normal_quantile(level) * error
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


def profile_interval(fit: Fit, target: Target, level: float) -> Interval | Reason:
    """The values around the estimate that a likelihood-ratio test would not reject."""
    model, used = fit.model, target.depends_on(fit.model)
    for i in used:
        if reason := model.irregularity(i):
            return reason
    if not used:
        return Reason("the target involves no free parameter")
    cut = normal_quantile(level)
    if len(used) > 1:
        return _joint_interval(fit, target, cut)
    index = used[0]
    (low, low_lost), (high, high_lost) = (_parameter_end(fit, index, s, cut) for s in (-1, 1))
    if target.index is None:  # τ need not be monotone, so look all along the interval
        ends = np.clip(
            model.family.parameters[index].domain.to_line(np.array([low, high])), -40, 40
        )
        between = model.family.parameters[index].domain.from_line(
            np.linspace(ends[0], ends[1], 4001)
        )
        values = target(model.moved(fit.theta, {index: np.r_[low, between[1:-1], high]}))
        if np.isnan(values).any():
            return Reason("the target is not defined all through the interval")
        low, high = float(values.min()), float(values.max())
    return Interval(low, high, _LOST if low_lost or high_lost else None)


def _parameter_end(fit: Fit, index: int, side: int, cut: float) -> tuple[float, bool]:
    domain, estimate = fit.model.family.parameters[index].domain, fit.theta[index]
    edge = domain.high if side > 0 else domain.low
    if estimate == edge:
        return float(edge), False
    error = standard_error(fit, Target.parameter(fit.model.family, index))
    if isinstance(error, Reason):
        unit = float(fit.likelihood.samples.width[0] or 1) if domain.unbounded else 1.0
    else:
        unit = error if domain.unbounded else min(error / domain.stretch(estimate)[0], 1)
    origin = domain.to_line(estimate)
    origin = origin if np.isfinite(origin) else math.copysign(25, origin)

    def value(distance: float) -> float:
        return float(domain.from_line(origin + side * unit * distance))

    def peak(distance: float, near: Array) -> Peaks:
        return profile(fit, {index: np.array([value(distance)])}, near)

    # Past e³⁰, a parameter is at its edge for every purpose.
    farthest = (
        1e15
        if domain.unbounded
        else max(30 - side * origin, 200 * (edge not in domain.edges), 1) / unit
    )
    if (
        edge in domain.edges
        and profile(fit, {index: np.array([edge])}).value[0] >= fit.loglik - cut**2 / 2
    ):
        return float(edge), False
    distance, _, lost = _crossing(fit, peak, cut, farthest)
    return (float(edge) if distance >= farthest else value(distance)), lost


def _joint_interval(fit: Fit, target: Target, cut: float) -> Interval | Reason:
    centre = float(target(fit.theta))
    if fit.model.smooth != fit.model.free:
        return Reason("the target involves a parameter in which ℓ has a corner")
    if not math.isfinite(centre):
        return Reason("the target has no finite estimate")
    unit, ends, lost = target_unit(fit, target), [], False
    for side in (-1, 1):

        def peak(distance: float, near: Array, side: int = side) -> Peaks:
            return target_profile(fit, target, unit, np.array([side * distance]), near)

        distance, theta, cut_short = _crossing(fit, peak, cut, farthest=40)
        end = float(target(theta))
        runs_off = (cut_short or distance >= 40) and abs(end - centre) > 1e4 * unit
        ends.append(side * math.inf if runs_off else end)
        lost |= cut_short and not runs_off
    return Interval(ends[0], ends[1], _LOST if lost and fit.model.family.collapsed else None)


def target_unit(fit: Fit, target: Target) -> float:
    """The target's standard error or, where it has none, a length of about that size."""
    error = standard_error(fit, target)
    if not isinstance(error, Reason) and error > 0:
        return error
    size = abs(float(target(fit.theta))) or 1.0
    return min(size, float(fit.likelihood.samples.width[0]) or size) / math.sqrt(fit.likelihood.n)


def _crossing(
    fit: Fit, peak: Callable[[float, Array], Peaks], cut: float, farthest: float
) -> tuple[float, Array, bool]:
    """Walk out from the fit until √(2 · the fall in ℓ) reaches `cut`.

    Gives the distance, θ there, and whether the branch of the profile ended first.
    """
    from scipy.optimize import brentq  # slow to import

    seen = {0.0: (fit.theta, -cut)}

    def excess(distance: float) -> float:
        if distance not in seen:
            inner = max(d for d, (_, over) in seen.items() if d < distance and over < 0)
            theta, value = peak(distance, seen[inner][0])
            fall = max(fit.loglik - float(value[0]), 0)
            seen[distance] = theta[:, 0], min(math.sqrt(2 * fall) - cut, 100)
        return seen[distance][1]

    inner, outer = 0.0, cut / 2
    while excess(outer) < 0:
        if outer >= farthest:
            return farthest, seen[outer][0], False
        inner, outer = outer, min(outer + max(0.55 * cut, outer / 2), farthest)
    root = brentq(excess, inner, outer, xtol=1e-7)
    if abs(excess(root)) < 1e-2:
        return root, seen[root][0], False
    last = max(d for d, (_, over) in seen.items() if over < 0 and d <= root)
    return last, seen[last][0], fit.model.family.collapsed is not None or excess(outer) == 100


def _flagged(model: Model, target: Target, low: float, high: float) -> Interval:
    least, most = target_range(model, target)
    crossed = [f"below {least:g}"] * (low < least) + [f"above {most:g}"] * (high > most)
    flag = f"It reaches {' and '.join(crossed)}, where the target cannot be." if crossed else None
    return Interval(float(low), float(high), flag)


def target_range(model: Model, target: Target) -> tuple[float, float]:
    """The least and greatest values that the target can take."""
    used = target.depends_on(model)
    domains = [model.family.parameters[i].domain for i in used]
    if target.index in used:
        return domains[0].low, domains[0].high
    spans = [
        np.array([-1e100, -1, 0, 1, 1e100])
        if d.unbounded
        else d.project(
            np.array([d.low, d.low + 1e-100, d.low + 0.5, d.low + 3, min(d.high, 1e100)])
        )
        for d in domains
    ]
    corners = np.array(list(itertools.product(*spans))).T
    defaults = np.array([parameter.default for parameter in model.family.parameters])
    theta = model.moved(defaults, dict(zip(used, corners, strict=True)))
    if model.family.simplex:
        theta = theta[:, np.isclose(theta.sum(axis=0), 1) & (theta >= 0).all(axis=0)]
    values = target(theta)
    values = values[~np.isnan(values)]
    ends = np.round(np.clip([values.min(initial=np.inf), values.max(initial=-np.inf)], -99, 99), 9)
    # Only a limit at 0 or 1 is certain from so few points: others may just be slow growth.
    return (0.0 if ends[0] == 0 else -math.inf), (ends[1] if ends[1] in (0, 1) else math.inf)
