"""The textbook optimisers, with no safeguards, so that their iterates match a hand calculation.

Each is one step function, and `run` drives any of them from a batch of starts. They are there
to be watched: the estimate itself always comes from `fit`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlegui.core.course import Course
from mlegui.core.fates import Fate, fates, verdict
from mlegui.core.model import Model
from mlegui.core.types import Array, Indices, Reason, Values

FIRST_TRIAL = 8  # backtracking first tries this many times the step size
ARMIJO = 0.25  # and wants this share of the rise that the slope promises
_HALVINGS = 0.5 ** np.arange(60)
_AT_ONCE = 5  # halvings are tried together: this many, or more where they are cheap
_CHEAP = 300  # terms of ℓ, which take little longer than one does
_FAR = 1e15  # times a parameter's own size

# ℓ at some points (free parameter, batch), and a function for the next ones: a run may end first.
type Move = tuple[Array, Callable[[], Array]]
type Step = Callable[[Course, Array, float], Move]  # from points and a step size


def gradient_step(course: Course, points: Array, size: float) -> Move:
    value, slope = course.slope(points)
    return value, lambda: points + size * slope


def backtracking_step(course: Course, points: Array, size: float) -> Move:
    value, slope = course.slope(points)
    sizes = FIRST_TRIAL * size * _HALVINGS
    return value, lambda: _backtracked(course, points, value, slope, sizes)


def _backtracked(course: Course, points: Array, value: Array, slope: Array, sizes: Array) -> Array:
    """Tries the first few sizes, and then the rest where none of those was enough."""
    count = max(_AT_ONCE, _CHEAP // (len(value) * course.fit.likelihood.cost))
    promise, now, later = ARMIJO * np.square(slope).sum(axis=0), sizes[:count], sizes[count:]
    trials = points[..., None] + now * slope[..., None]
    moved, found = course.first_above(trials, value, now * promise[:, None])
    if found.all():
        return moved
    moved = np.where(found, moved, points + 0 * slope)
    waiting = (~found & (value > -np.inf) & (promise < np.inf)).nonzero()[0]
    if len(waiting) and len(later):
        left = points[:, waiting], value[waiting], slope[:, waiting]
        moved[:, waiting] = _backtracked(course, *left, later)
    return moved


def projected_step(course: Course, points: Array, size: float) -> Move:
    value, unprojected = gradient_step(course, points, size)
    return value, lambda: course.project(unprojected())


def newton_step(course: Course, points: Array, size: float) -> Move:
    value, gradient, hessian = course.local(points)
    return value, lambda: points + course.solve(-hessian, gradient)


def scoring_step(course: Course, points: Array, size: float) -> Move:
    value, slope = course.slope(points)
    return value, lambda: points + course.solve(course.information(points), slope)


def em_step(course: Course, points: Array, size: float) -> Move:
    model, x, latent = (
        course.model,
        course.fit.likelihood.samples.values,
        course.model.family.latent,
    )
    assert latent
    logs, responsibilities = latent.expect(x, course.whole(points))

    def refitted() -> Array:
        theta = latent.refit(x, responsibilities, model.known)
        return np.array([theta[i] for i in model.free])

    # fmax, as nan marks a θ with no likelihood.
    return np.fmax(logs.sum(axis=-1), -np.inf), refitted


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


class Iterates(NamedTuple):
    """Runs whose fates are yet to be named. The fields are as in `Runs`."""

    points: Array
    heights: Array
    steps: Indices

    @classmethod
    def blank(cls, size: int, count: int, most_steps: int) -> Iterates:
        points = np.full((most_steps + 1, size, count), np.nan)
        return cls(points, points[:, 0].copy(), np.full(count, most_steps))

    @np.errstate(all="ignore")
    def judged(self, course: Course) -> Runs:
        return Runs(course, self.points, self.heights, *fates(course, *self))


def run(course: Course, name: str, starts: Array, size: float, most_steps: int) -> Runs:
    """`starts` has a column for each θ. A run ends on arriving, at rest, or on failing."""
    return iterates(course, name, starts, size, most_steps).judged(course)


@np.errstate(all="ignore")
def iterates(course: Course, name: str, starts: Array, size: float, most_steps: int) -> Iterates:
    found = Iterates.blank(len(course.free), starts.shape[1], most_steps)
    for _ in _drive(course, OPTIMISERS[name], starts, size, found):
        pass
    return found


@np.errstate(all="ignore")
def paths_from(
    course: Course, names: Sequence[str], start: Array, size: float, most_steps: int
) -> dict[str, Path]:
    """Several optimisers from one start. They go in step, to share their evaluations of ℓ."""
    if not names:
        return {}
    starts, twins = start[:, None], {"gradient", "projected"} <= {*names}
    abreast = [name for name in names if not (twins and name == "projected")]
    abreast.sort(key=lambda name: name == "backtracking")  # its trials carry the others' points
    found = {name: Iterates.blank(len(course.free), 1, most_steps) for name in abreast}
    drives = (_drive(course, OPTIMISERS[name], starts, size, found[name]) for name in abreast)
    going = dict(zip(abreast, drives, strict=True))
    while going:
        for name in list(going):
            if (point := next(going[name], None)) is None:
                del going[name]
            elif name in ("gradient", "projected", "scoring") and "backtracking" in going:
                course.await_slope(point)
    if twins:  # if gradient never stepped outside, there was nothing to project
        plain = found["gradient"]
        inside = plain.heights[plain.steps[0], 0] > -np.inf
        found["projected"] = (
            plain if inside else iterates(course, "projected", starts, size, most_steps)
        )
    fields = zip(*(found[name] for name in names), strict=True)
    runs = Iterates(*(np.concatenate(each, axis=-1) for each in fields)).judged(course)
    return {name: runs.path(k) for k, name in enumerate(names)}


def _drive(
    course: Course, optimiser: Optimiser, starts: Array, size: float, found: Iterates
) -> Iterator[Array]:
    """Fills in `found`, pausing after each step with the points that it has reached."""
    points, heights, steps = found
    here, most_steps, lone = starts[course.free], len(points) - 1, len(steps) == 1

    def rows(table: Array) -> Values:
        return table.ravel().tolist() if lone else table  # plain floats are ten times faster

    # A small step size makes small moves anywhere, so they must be smaller still to be a rest.
    rest = rows(course.rest(min(1, size / course.units.min() ** 2) if optimiser.sized else 1))
    far = rows(_FAR * (course.units + np.abs(here).max(axis=1, keepdims=True)))
    before = np.full_like(here, np.inf)
    live: Values = slice(None)
    for k in range(most_steps + 1):
        value, move = optimiser.step(course, here, size)
        height: Values = (value.item() if lone else value) - course.fit.loglik
        points[k][:, live], heights[k, live] = here, height
        going: Values = False
        for now, then, least, most in zip(rows(here), rows(before), rest, far, strict=True):
            going = going | (abs(now - then) > least) & (abs(now) < most)
        going &= (abs(height) > course.arrival) & (abs(height) < np.inf)
        if k == most_steps or not (going if lone else going.any()):
            steps[live] = k
            break
        before, here = here, move()
        if not (lone or going.all()):
            live = np.arange(len(steps))[live]
            steps[live[~going]] = k
            live, before, here = live[going], before[:, going], here[:, going]
        yield here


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
