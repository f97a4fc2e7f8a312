"""The optimisers, racing from one start over the likelihood of the sample on show."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from mlegui.core.course import Course
from mlegui.core.fit import Fit
from mlegui.core.model import Model
from mlegui.core.optimisers import OPTIMISERS, Path, iterates, paths_from, safe_step_size
from mlegui.core.types import Array
from mlegui.errors import Refusal
from mlegui.study.fitting import fitted
from mlegui.study.landscape import framed
from mlegui.study.optimising.openings import opening
from mlegui.study.optimising.options import Heat, check_start, check_step_size
from mlegui.study.refining import refined
from mlegui.study.requests import shared
from mlegui.study.scene import Point, Problem

# Where a start may be placed, in standard errors from the fit, in order of preference.
_STARTS = np.hstack(
    [
        share * np.array([[-2.2, -2.2, 2.2, 2.2], [-1.3, 1.3, -1.3, 1.3]])
        for share in (1, 0.6, 0.35, 0.15, 0.04)
    ]
)
_NEWTON_STEPS = 10  # in which it must arrive, for a start to be the default
_PREVIEW_STEPS, _PREVIEW_ARRIVAL = 12, 1e-3
_HURRIED_STEPS = (25, 15, 8)  # with sufficient statistics, without, and with many parameters too
_SLOW, _OVERHEAD = 1_000_000, 1500  # of a race and of each step, in terms of ℓ


@dataclass(frozen=True, eq=False)
class Race:
    course: Course
    start: Array
    step_size: float
    usual_step_size: float
    paths: dict[str, Path]

    @property
    def start_height(self) -> float:
        """ℓ less its maximum."""
        for path in self.paths.values():
            return path.height[0]
        return self.course.slope(self.start[self.course.free, None])[0][0] - self.course.fit.loglik

    @property
    def lone(self) -> tuple[str, Path]:
        """Of a race with one optimiser."""
        [entry] = self.paths.items()
        return entry

    @property
    def steps(self) -> int:
        return max((path.steps for path in self.paths.values()), default=0)


def race(heat: Heat) -> Iterator[Race | None]:
    yield from deferral(heat)
    yield raced(heat)


def deferral(heat: Heat) -> Iterator[None]:
    """Leaves a long race to the background, so that the window does not wait for it."""
    problem = heat.problem
    cost = problem.n if "em" in heat.names else fitted(problem).likelihood.cost
    if (cost + _OVERHEAD) * _most_steps(heat) * len(heat.names) > _SLOW:
        yield None


@shared
def raced(heat: Heat) -> Race:
    problem = heat.problem
    _check_use(problem.model, *heat.names)
    # An opening is for EM, which has no step size.
    usual, usual_size = (
        (opening(problem, heat.opening), 1.0) if heat.opening else _usual(problem, heat.axes)
    )
    course = Course(fitted(problem), problem.model)
    start, size = _placed(problem.model, usual, heat.start), heat.step_size or usual_size
    return Race(
        course,
        start,
        size,
        usual_size,
        paths_from(course, heat.names, start, size, _most_steps(heat)),
    )


def _most_steps(heat: Heat) -> int:
    if not heat.hurried:
        return heat.most_steps
    model = heat.problem.model
    reads_every_value = fitted(heat.problem).likelihood.cost > 2 * len(model.known) + 2
    return _HURRIED_STEPS[2 if len(model.free) > 2 else reads_every_value]


@refined(slowly=True)
def preview(problem: Problem, axes: tuple[int, ...], point: Point) -> Race:
    """A short race of gradient and Newton over the axes, other parameters staying at the fit."""
    fit, model = fitted(problem), problem.model
    if not model.family.simplex:
        model = model.holding({i: fit.theta[i] for i in model.free if i not in axes})
        point = tuple(value if i in axes else None for i, value in enumerate(point))
    course = Course(fit, model, _PREVIEW_ARRIVAL)
    usual = _usual_start(course, problem, axes)
    start, size = _placed(model, usual, point), safe_step_size(course, usual)
    return Race(
        course,
        start,
        size,
        size,
        paths_from(course, ("gradient", "newton"), start, size, _PREVIEW_STEPS),
    )


def solo(
    problem: Problem, name: str, given: Mapping[str, float], size: float | None, most_steps: int
) -> Race:
    """One optimiser, from the values given, until it is at rest."""
    model, optimiser = problem.model, OPTIMISERS[name]
    course = Course(fitted(problem), model, arrival=0)
    _check_use(model, name)
    if size is not None and not optimiser.sized:
        raise Refusal(f"The optimiser {name} has no step size to set.")
    check_step_size(size)
    for known in given.keys() - model.free_names:
        raise Refusal(f"{known} is known, so it has no start.")
    check_start(given)
    model.check_values({**model.known_values, **given})
    usual, _ = _usual(problem, model.free[: min(model.dimension, 2)])
    start = _placed(model, usual, tuple(map(given.get, model.family.names)))
    usual_size = safe_step_size(course, start)
    size = size or usual_size
    return Race(
        course, start, size, usual_size, paths_from(course, (name,), start, size, most_steps)
    )


def _check_use(model: Model, *names: str) -> None:
    for optimiser in map(OPTIMISERS.__getitem__, names):
        if reason := optimiser.obstacle(model):
            raise Refusal(f"{optimiser.title} cannot be used: {reason.text}.")


def _placed(model: Model, usual: Array, point: Point) -> Array:
    chosen = {i: value for i, value in enumerate(point) if value is not None and i in model.free}
    if model.family.simplex and len(chosen) == len(model.free):
        # Weights set before another became known may no longer have the right total.
        del chosen[model.free[-1]]
    return model.moved(usual, chosen)[:, 0] if chosen else usual


@shared
def _usual(problem: Problem, axes: tuple[int, ...]) -> tuple[Array, float]:
    """The default start and step size. The size stays as it is while the start is dragged."""
    course = Course(fitted(problem), problem.model)
    start = _usual_start(course, problem, axes, cornered=problem.model.family.simplex)
    return start, safe_step_size(course, start)


def _usual_start(
    course: Course, problem: Problem, axes: tuple[int, ...], cornered: bool = False
) -> Array:
    """Off to one side of the fit: where Newton succeeds, or failing that where L is not 0.

    With `cornered`, weights would rather start well towards a corner of their simplex.
    """
    fit, model = course.fit, course.model
    places = dict(zip(axes, framed(problem, axes).values(*_STARTS[: len(axes)]), strict=True))
    starts = model.moved(_off_the_edges(fit, model), places)
    if cornered:
        corners = model.complete(fit.theta, count := len(course.free))
        corners[course.free] = course.total * (0.55 * np.eye(count) + 0.45 / count)
        starts = np.hstack([corners[:, np.argsort(fit.theta[course.free])], starts])
    inner = starts[course.free]
    usable = ((inner > course.bounds[0]) & (inner < course.bounds[1])).all(axis=0)
    starts = starts[:, usable] if usable.any() else starts
    if model.smooth == model.free and not set(fit.boundary) & set(model.free):
        for batch in (starts[:, :1], starts[:, 1:]):  # the first usually serves
            if batch.size:
                heights = iterates(course, "newton", batch, 0, _NEWTON_STEPS).heights
                if (arrived := (np.abs(heights) <= course.arrival).any(axis=0)).any():
                    return batch[:, arrived.argmax()]
    return starts[:, np.isfinite(fit.likelihood(starts)).argmax()]


def _off_the_edges(fit: Fit, model: Model) -> Array:
    return model.inside(fit.theta[:, None])[:, 0] if fit.boundary else fit.theta
