"""Simulations repeated along a range of the truth, of n or of a knob, coarse to fine."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlegui.core.estimators import Estimator
from mlegui.core.exact import Exact
from mlegui.core.histograms import Range
from mlegui.core.performance import Performance, performance
from mlegui.core.roots import lowest
from mlegui.core.simulate import Experiment, batch_rows, simulate
from mlegui.core.types import Array, Reason
from mlegui.errors import Refusal
from mlegui.families.facts import facts
from mlegui.study import edits
from mlegui.study.fitting import experiment_for
from mlegui.study.knobs import Knob, Offer
from mlegui.study.laboratory.options import Laboratory, with_knob_in_play
from mlegui.study.requests import Progress, Schedule
from mlegui.study.sampling import Judge
from mlegui.study.scene import Contest, Problem, Repeats, Scene, Simulated

_POINTS = 33
_FEWEST_REPLICATES = 50
_DRAWS_A_REPLICATE = 100  # beyond four times this n, a point gets fewer replicates


@dataclass(frozen=True)
class Lever:
    """What a sweep varies: a true parameter, a knob, or else n."""

    key: str
    label: str
    index: int | None = None
    knob: Knob | None = None

    @property
    def is_size(self) -> bool:
        return self.index is None and self.knob is None

    def value(self, scene: Scene, truth: tuple[float, ...]) -> float:
        if self.index is not None:
            return scene.values[self.index] if scene.problem.truth else truth[self.index]
        return scene.knob(self.knob) if self.knob else scene.problem.n

    def can_move(self, scene: Scene) -> bool:
        """With own data, the fit and n are what they are."""
        return bool(self.knob or scene.problem.truth)

    def moved(self, scene: Scene, value: float) -> Scene:
        if self.index is not None:
            domain = scene.family.parameters[self.index].domain
            return edits.set_value(scene, self.index, float(domain.project(value)))
        if self.knob:
            return edits.set_knob(scene, self.knob, float(self.knob.domain.project(value)))
        return replace(scene, n=max(1, round(value)))


SIZE = Lever("n", "sample size n")


def true_levers(scene: Scene) -> list[Lever]:
    parameters = [(i, scene.family.parameters[i]) for i in scene.model.free]
    return [Lever(f"truth {p.name}", f"true {p.label}", index=i) for i, p in parameters]


def levers(scene: Scene) -> list[Lever]:
    offered = scene.menu
    knobs = dict.fromkeys(knob for offer in offered for knob in offer.knobs)
    return [SIZE, *true_levers(scene), *(Lever(f"knob {k.label}", k.label, knob=k) for k in knobs)]


def chosen_lever(scene: Scene) -> Lever:
    key = scene.option(Laboratory).against
    return next((lever for lever in levers(scene) if lever.key == key), SIZE)


def choose_lever(scene: Scene, lever: Lever) -> Scene:
    scene = with_knob_in_play(scene, lever.knob) if lever.knob else scene
    return edits.set_options(scene, Laboratory, against=lever.key)


class Track(NamedTuple):
    """A lever's range. It leaves out where the lever stands, so moving that redoes nothing."""

    problem: Problem
    lever: Lever
    span: Range | None  # None: about the fit

    @classmethod
    def of(cls, scene: Scene, lever: Lever) -> Track:
        problem, source = scene.problem, scene.problem.source
        if lever.knob:
            return cls(
                problem, lever, _stretched(scene.usual(lever.knob)[1], scene.knob(lever.knob))
            )
        if lever.index is None:
            span = 1.0, 10.0 ** max(3, math.ceil(math.log10(problem.n)))
            resting = source._replace(n=1, draw=0) if isinstance(source, Simulated) else source
            return cls(problem._replace(source=resting), lever, span)
        if not isinstance(source, Simulated):
            return cls(problem, lever, None)
        parameter = scene.family.parameters[lever.index]
        span = _stretched(parameter.slider, source.truth[lever.index])
        if not scene.family.simplex:  # where the other weights move with it
            truth = edits.moved(problem.model, source.truth, lever.index, parameter.default)
            problem = problem._replace(source=source._replace(truth=truth, draw=0))
        return cls(problem, lever, span)


def _stretched(span: Range, value: float) -> Range:
    return (min(span[0], value), max(span[1], value)) if math.isfinite(value) else span


class Course:
    """A track, with the values to try along it."""

    def __init__(self, track: Track, repeats: Repeats) -> None:
        self.lever, self.base = track.lever, experiment_for(track.problem, repeats)
        if isinstance(source := track.problem.source, Simulated):
            self.base = replace(self.base, truth=source.truth)  # labelled as the sliders are
        low, high = track.span or self._about_the_fit()
        self.log = self.lever.is_size or high >= 25 * low > 0
        self.span, self.whole = (low, high), self.lever.is_size
        if (index := self.lever.index) is not None:
            model = self.base.model
            self.whole = model.family.parameters[index].domain.integer
            if model.family.simplex:
                self.span = low, min(high, 1 - sum(model.known_values.values()))

    def _about_the_fit(self) -> Range:
        assert self.lever.index is not None
        parameter = self.base.model.family.parameters[self.lever.index]
        fit, (low, high) = self.base.truth[self.lever.index], parameter.slider
        if low <= fit <= high or not math.isfinite(fit) or parameter.domain.high == 1:
            return _stretched(parameter.slider, fit)
        ends = parameter.domain.project(np.sort([fit / 2, 2 * fit]))
        return (float(ends[0]), float(ends[1])) if fit else (0, high)

    def grid(self, count: int = _POINTS) -> Array:
        values = np.geomspace(*self.span, count) if self.log else np.linspace(*self.span, count)
        return np.unique(np.round(values)) if self.whole else values

    def at(self, value: float) -> Experiment:
        """Each point gets a quarter of the replicates, or fewer where n is large."""
        base = self.base
        n = int(value) if self.lever.is_size else base.n
        share = min(0.25, _DRAWS_A_REPLICATE / n)
        count = max(int(base.replicates * share), min(base.replicates, _FEWEST_REPLICATES))
        truth = base.truth
        if self.lever.index is not None:
            truth = tuple(base.model.moved(np.array(truth), {self.lever.index: value})[:, 0])
        return replace(base, truth=truth, n=n, replicates=count)


@dataclass(frozen=True, eq=False)
class Sweep[Result](Progress):
    course: Course
    points: dict[float, Result]  # in increasing order


# Works through an experiment at a value of the lever, as a request does.
type Survey[Result] = Callable[[float, Experiment], Iterator[Result | None]]


def swept[Result](
    course: Course, survey: Survey[Result], count: int
) -> Iterator[Sweep[Result] | None]:
    """A few rough points, then all the points roughly, then each in full, widest gaps first."""
    grid = course.grid(count).tolist()
    order = sorted(range(len(grid)), key=lambda k: -(k & -k) if 0 < k < len(grid) - 1 else -count)
    full = [(grid[k], course.at(grid[k])) for k in order]
    rough = [
        (value, replace(each, replicates=first))
        for value, each in full
        if _FEWEST_REPLICATES / 2 <= (first := len(batch_rows(each.n, 0))) < each.replicates
    ]
    total, done, points = sum(each.replicates for _, each in rough + full), 0, {}
    # Closed forms give a first picture within a frame. Anything else must not hold it up.
    at_once = 3 if len(rough) > 3 and facts(course.base.model.family).mle else 0
    if not at_once:
        yield None
    due = Schedule(total)
    for k, (value, experiment) in enumerate(rough + full, start=1):
        try:
            for found in survey(value, experiment):
                latest = found
                if k > at_once:
                    yield None
            if latest is not None:
                points[value] = latest
        except Refusal:  # at an extreme of the range, say: the curve has a gap there
            if k == len(rough + full) and not points:
                raise
        done += experiment.replicates
        if k >= at_once and due(done):
            yield Sweep(done, total, course, dict(sorted(points.items())))


class Lineup(NamedTuple):
    """Estimators of a target, with their knobs still in them."""

    target: str
    offers: tuple[Offer, ...]
    settings: frozenset[tuple[Knob, float]]

    @classmethod
    def of(cls, scene: Scene, lever: Lever) -> Lineup:
        others = (knob for offer in scene.offers for knob in offer.knobs if knob != lever.knob)
        return cls(scene.target, scene.offers, frozenset((k, scene.knob(k)) for k in others))

    def at(self, lever: Lever, value: float) -> Contest:
        settings = dict(self.settings) | ({lever.knob: float(value)} if lever.knob else {})
        return Contest(self.target, tuple(offer.tuned(settings) for offer in self.offers))


@dataclass(frozen=True)
class Standing:
    """How the estimators do at one point of a sweep."""

    bound: float | Reason
    simulated: tuple[Performance | Reason, ...]
    exact: tuple[Exact, ...]


def error_sweep(track: Track, lineup: Lineup, repeats: Repeats) -> Iterator[Sweep[Standing] | None]:
    course = Course(track, repeats)
    Judge(course.base, lineup.at(track.lever, course.span[0]))  # refuses what no point can do
    # An estimator without the knob is the same all along a knob's sweep.
    seen: dict[tuple[Experiment, Estimator], Performance] = {}
    known: dict[tuple[Experiment, Estimator | Reason], Exact] = {}

    def survey(value: float, experiment: Experiment) -> Iterator[Standing | None]:
        judge = Judge(experiment, lineup.at(track.lever, value))
        field, setting = judge.field, replace(experiment, replicates=2)
        tails = dict(zip(field.runners, judge.tails, strict=True))
        if new := tuple(each for each in tails if (experiment, each) not in seen):
            for found in simulate(experiment, field.target, new):  # noqa: B007
                yield None
            for each, estimates in zip(new, found, strict=True):
                seen[experiment, each] = performance(estimates, judge.truth, tails[each])
        for entry in field.estimators:
            if (setting, entry) not in known:
                known[setting, entry] = judge.exact(entry)._replace(law=None)
        simulated = field.placed(seen[experiment, each] for each in field.runners)
        exact = (
            known[setting, entry] if isinstance(done, Performance) and not done.failed else Exact()
            for entry, done in zip(field.estimators, simulated, strict=True)
        )
        yield Standing(judge.bound, simulated, tuple(exact))

    yield from swept(course, survey, _POINTS)


def best_settings(track: Track, lineup: Lineup) -> Iterator[dict[int, Range] | None]:
    """By estimator, the knob's value with the least exact MSE, and that MSE."""
    knob, best = track.lever.knob, {}
    yield {}
    if knob is None:
        return
    course = Course(track, Repeats(2, 0))
    for position, offer in enumerate(lineup.offers):

        def mse(value: float, alone: Lineup = lineup._replace(offers=(offer,))) -> float:  # noqa: B008
            judge = Judge(course.base, alone.at(track.lever, value))
            found = judge.exact(judge.field.estimators[0]).mse
            return math.inf if found is None else found

        if knob in offer.knobs and all(math.isfinite(mse(v)) for v in course.grid(4)[1:]):
            yield None
            least = lowest(mse, *course.span)
            best[position] = round(least, 5), mse(least)
    yield best
