"""The textbook optimisers, with no safeguards, so that their iterates match a hand calculation.

Each is one step function, and `run` drives any of them from a batch of starts. They are there
to be watched: the estimate itself always comes from `fit`.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlegui.core.course import Course
from mlegui.core.fates import Fate, fates, verdict
from mlegui.core.model import Model
from mlegui.core.types import Array, Indices, Reason, Values

FIRST_TRIAL = 8  # backtracking first tries this many times the step size
ARMIJO = 0.25  # and wants this share of the rise that the slope promises
_HALVINGS = 0.5 ** np.arange(60).reshape(-1, 5)  # tried five at a time
_FAR = 1e15  # times a parameter's own size

# From points (free parameter, batch) and a step size, to ℓ there and the next points.
Step = Callable[[Course, Array, float], tuple[Array, Array]]


def gradient_step(course: Course, points: Array, size: float) -> tuple[Array, Array]:
    value, slope = course.slope(points)
    return value, points + size * slope


def backtracking_step(course: Course, points: Array, size: float) -> tuple[Array, Array]:
    value, slope = course.slope(points)
    promise, moved = ARMIJO * np.square(slope).sum(axis=0), points + 0 * slope
    waiting = np.flatnonzero((value > -np.inf) & (promise < np.inf))
    for halvings in _HALVINGS:
        if not len(waiting):
            break
        sizes = FIRST_TRIAL * size * halvings
        trials = points[:, waiting, None] + sizes * slope[:, waiting, None]
        rises = course.look_ahead(trials) - value[waiting, None]
        enough = rises >= sizes * promise[waiting, None]
        found = enough.any(axis=1)
        moved[:, waiting[found]] = trials[:, found, enough.argmax(axis=1)[found]]
        waiting = waiting[~found]
    return value, moved


def projected_step(course: Course, points: Array, size: float) -> tuple[Array, Array]:
    value, unprojected = gradient_step(course, points, size)
    return value, course.project(unprojected)


def newton_step(course: Course, points: Array, size: float) -> tuple[Array, Array]:
    value, gradient, hessian = course.local(points)
    return value, points + course.solve(-hessian, gradient)


def scoring_step(course: Course, points: Array, size: float) -> tuple[Array, Array]:
    value, slope = course.slope(points)
    return value, points + course.solve(course.information(points), slope)


def em_step(course: Course, points: Array, size: float) -> tuple[Array, Array]:
    model, x = course.model, course.fit.likelihood.samples.values
    assert model.family.latent
    logs, responsibilities = model.family.latent.expect(x, course.whole(points))
    refitted = model.family.latent.refit(x, responsibilities, model.known)
    # fmax, as nan marks a θ with no likelihood.
    return np.fmax(logs.sum(axis=-1), -np.inf), np.array([refitted[i] for i in model.free])


def _scoring_obstacle(model: Model) -> Reason | None:
    reason = next(filter(None, map(model.irregularity, model.free)), None)
    return reason and Reason(f"there is no Fisher information, as {reason.text}")


def _em_obstacle(model: Model) -> Reason | None:
    return None if model.family.latent else Reason("this model is not a mixture of components")


@dataclass(frozen=True)
class Optimiser:
    title: str
    formula: str
    about: str
    step: Step
    sized: bool = False  # it takes a step size
    obstacle: Callable[[Model], Reason | None] = lambda _: None

    @property
    def rule(self) -> str:
        return f"{self.formula}. {self.about}"


OPTIMISERS = {
    "gradient": Optimiser(
        "Gradient", "θ ← θ + step · ∇ℓ", "This is gradient descent on −ℓ.", gradient_step, True
    ),
    "backtracking": Optimiser(
        "Backtracking",
        "θ ← θ + t · ∇ℓ",
        f"t starts at {FIRST_TRIAL} times the step size, and is halved until ℓ rises by at least "
        f"{ARMIJO} · t · |∇ℓ|².",
        backtracking_step,
        True,
    ),
    "projected": Optimiser(
        "Projected",
        "θ ← project(θ + step · ∇ℓ)",
        "Step, then go back to the nearest allowed point.",
        projected_step,
        True,
    ),
    "newton": Optimiser(
        "Newton",
        "θ ← θ − H⁻¹∇ℓ",
        "A jump to the level point of the parabola that matches ℓ here.",
        newton_step,
    ),
    "scoring": Optimiser(
        "Scoring",
        "θ ← θ + (nI)⁻¹∇ℓ",
        "Newton's step, with the expected curvature: nI is the information in the whole sample.",
        scoring_step,
        obstacle=_scoring_obstacle,
    ),
    "em": Optimiser(
        "EM",
        "θ ← the top of the lower bound",
        "Share each value among the components (E), then refit them to their shares (M).",
        em_step,
        obstacle=_em_obstacle,
    ),
}


@dataclass(frozen=True, eq=False)
class Path:
    theta: Array  # a column for the start, then for each iterate
    height: Array  # ℓ less its maximum
    fate: Fate

    @property
    def steps(self) -> int:
        return len(self.height) - 1

    @property
    def verdict(self) -> str:
        return verdict(self.fate, self.steps)


@dataclass(frozen=True, eq=False)
class Runs:
    """One optimiser, from each of a batch of starts."""

    course: Course
    points: Array  # (iterate, free parameter, batch)
    heights: Array  # (iterate, batch)
    steps: Indices  # how many each took
    fates: Indices

    @property
    def last_heights(self) -> Array:
        return self.heights[self.steps, np.arange(len(self.steps))]

    def path(self, which: int = 0) -> Path:
        taken = slice(self.steps[which] + 1)
        theta = self.course.whole(self.points[taken, :, which].T)
        height, fate = self.heights[taken, which].copy(), Fate(self.fates[which])
        if fate is Fate.COLLAPSED and height[-1] == -np.inf:
            height[-1] = np.inf  # the limit, as a spread reaches 0
        return Path(theta, height, fate)


@np.errstate(all="ignore")
def run(course: Course, name: str, starts: Array, size: float, most_steps: int) -> Runs:
    """`starts` has a column for each θ. A run ends on arriving, at rest, or on failing."""
    optimiser, here = OPTIMISERS[name], starts[course.free]
    points = np.full((most_steps + 1, *here.shape), np.nan)
    heights = np.full((most_steps + 1, here.shape[1]), np.nan)
    steps = np.full(here.shape[1], most_steps)
    # A small step size makes small moves anywhere, so they must be smaller still to be a rest.
    rest = course.rest(min(1, size / course.units.min() ** 2) if optimiser.sized else 1)
    far = _FAR * (course.units + np.abs(here).max(axis=1, keepdims=True))
    before = np.full_like(here, np.inf)
    live: Values = slice(None)
    for k in range(most_steps + 1):
        value, there = optimiser.step(course, here, size)
        height = value - course.fit.loglik
        points[k][:, live], heights[k, live] = here, height
        gap, moving = np.abs(height), (np.abs(here - before) > rest) & (np.abs(here) < far)
        going = moving.any(axis=0) & (gap > course.arrival) & (gap < np.inf)
        before, here = here, there
        if not going.all():
            live = np.arange(len(steps))[live]
            steps[live[~going]] = k
            if not going.any():
                break
            live, before, here = live[going], before[:, going], here[:, going]
    return Runs(course, points, heights, *fates(course, points, heights, steps))


@np.errstate(all="ignore")
def safe_step_size(course: Course, start: Array) -> float:
    """Short of the ideal step at the peak, and never one that overshoots at the start."""
    _, gradient, hessian = course.local(start[course.free, None])
    model = course.model
    ways = np.linalg.qr(course.ways)[0] if model.family.simplex else course.ways
    hessians = np.array([hessian[..., 0], course.peak.hessian[..., 0]])
    hessians[~np.isfinite(hessians)] = 0
    at_start, at_peak = np.abs(np.linalg.eigvalsh(ways.T @ hessians @ ways)).max(axis=1)
    # With one parameter the ideal step would leave nothing to watch.
    sharpest = max(at_start, at_peak * (2 if model.dimension == 1 else 1.2))
    if model.smooth != model.free:  # where ℓ is straight, its slope sets the scale
        sharpest = np.fmax(sharpest, np.square(gradient).sum())
    return float(f"{1 / sharpest:.2g}") if 0 < sharpest < np.inf else 1.0
