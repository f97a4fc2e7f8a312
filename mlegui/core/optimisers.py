"""The textbook optimisers, with no safeguards, so that their iterates match a hand calculation.

They are there to be watched. The estimate itself always comes from `fit`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

import numpy as np

from mlegui.core.fit import Fit
from mlegui.core.model import Model
from mlegui.core.types import Array

_AT_PEAK = 1e-6  # ℓ this close to its maximum is at it


class Outcome(Enum):
    CONVERGED = "converged"
    DIVERGED = "diverged"
    STOPPED = "stopped"


@dataclass(frozen=True, eq=False)
class Course:
    """What an optimiser runs on: the fit's sample, and the free parameters of `model`."""

    fit: Fit
    model: Model
    step_size: float


@dataclass(frozen=True, eq=False)
class Path:
    theta: Array  # a column for the start, then for each iterate
    height: Array  # ℓ less its maximum
    outcome: Outcome
    verdict: str  # the outcome, in a student's words


Step = Callable[[Course, Array], tuple[float, Array]]  # θ to ℓ there, and the change in θ


def gradient_step(course: Course, theta: Array) -> tuple[float, Array]:
    ways = course.model.directions
    value, gradient = course.fit.likelihood.score(theta[:, None], course.model.free)
    return value[0], course.step_size * ways @ (gradient[:, 0] @ ways)


def newton_step(course: Course, theta: Array) -> tuple[float, Array]:
    ways = course.model.directions
    value, gradient, hessian = course.fit.likelihood.local(theta[:, None], course.model.free)
    try:
        return value[0], -ways @ np.linalg.solve(
            ways.T @ hessian[..., 0] @ ways, gradient[:, 0] @ ways
        )
    except np.linalg.LinAlgError:
        return value[0], np.full(len(ways), np.nan)


OPTIMISERS: dict[str, Step] = {"gradient": gradient_step, "newton": newton_step}


@np.errstate(all="ignore")
def safe_step_size(fit: Fit, model: Model, start: Array) -> float:
    """Well inside the step at which gradient ascent overshoots, at the start and at the peak."""
    ways, points = model.directions, np.stack([start, model.complete(fit.theta)[:, 0]], axis=1)
    local = fit.likelihood.local(points, model.free)
    hessians = ways.T @ local.hessian.transpose(2, 0, 1) @ ways
    # Where ℓ is straight, its slope alone sets the scale.
    straight = np.square(local.gradient[:, 0]).sum() * 1.5
    sharpest = np.abs(np.linalg.eigvalsh(np.nan_to_num(hessians, posinf=0, neginf=0))).max()
    if model.smooth != model.free:
        sharpest = max(sharpest, straight)
    return float(f"{0.5 / sharpest:.2g}") if sharpest > 0 else 1.0


@np.errstate(all="ignore")
def run(step: Step, course: Course, start: Array, most_steps: int) -> Path:
    free, points, heights = list(course.model.free), [start], []
    while True:
        value, change = step(course, points[-1])
        heights.append(value - course.fit.loglik)
        if ending := _ending(heights, change, most_steps):
            return Path(np.array(points).T, np.array(heights), *ending)
        points.append(points[-1].copy())
        points[-1][free] += change


def _ending(heights: list[float], change: Array, most_steps: int) -> tuple[Outcome, str] | None:
    steps, height = len(heights) - 1, heights[-1]
    count = f"{steps} step{'s' * (steps != 1)}"
    if height == -np.inf:
        return Outcome.DIVERGED, "stepped to where L = 0" if steps else "starts where L = 0"
    if height > -_AT_PEAK:
        return Outcome.CONVERGED, f"arrived in {count}"
    if not np.isfinite(change).all():
        return Outcome.STOPPED, "has no step here"
    if steps and abs(height - heights[-2]) < 1e-12:
        return Outcome.STOPPED, "stuck short of the peak"
    if steps < most_steps:
        return None
    if height < heights[0]:
        return Outcome.DIVERGED, "ran away"
    return Outcome.STOPPED, f"not there after {count}"
