"""How often intervals hold the truth: over many samples, one by one, and along the truth."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlegui.core.coverage import Referee
from mlegui.core.estimators import Batch
from mlegui.core.exact import law_of_total
from mlegui.core.fit import fit_sample
from mlegui.core.intervals import Interval, profile_interval
from mlegui.core.laws import simulated_share
from mlegui.core.likelihood import Likelihood
from mlegui.core.performance import Figure, status_counts
from mlegui.core.samples import Samples
from mlegui.core.simulate import Experiment, batch_of, batch_rows, draw_batch, replicate
from mlegui.core.targets import Target
from mlegui.core.types import Array, Reason
from mlegui.errors import Refusal
from mlegui.families.facts import facts
from mlegui.study.fitting import experiment_for
from mlegui.study.laboratory.options import Laboratory
from mlegui.study.laboratory.sweeps import Course, Lever, Sweep, Track, swept, true_levers
from mlegui.study.requests import Progress, Schedule
from mlegui.study.sampling import QUICK_N
from mlegui.study.scene import Problem, Repeats, Scene

RUNGS = 40
_EXACT_VALUES = 2**19  # in one sample for each possible total
_SWEPT, _EXACT_POINTS = 25, 401


@dataclass(frozen=True, eq=False)
class Coverage(Progress):
    """Shares are of all the samples. Tuples hold the Wald interval's, then the profile's."""

    shares: tuple[Figure | Reason, ...]
    boundary: int
    failed: int


@dataclass(frozen=True, eq=False)
class Ladder:
    """The first samples' intervals, by kind, end and sample; nan where there is none (yet)."""

    truth: float
    estimates: Array
    ends: Array
    worked_out: tuple[int, int]  # how many rungs, by kind
    exact: Array | None  # coverage, by kind


def _referee(experiment: Experiment, target: str, level: float) -> Referee:
    model = experiment.model
    model.check_free()
    return Referee(model, experiment.truth, experiment.n, Target.read(model.family, target), level)


def run_coverage(experiment: Experiment, target: str, level: float) -> Iterator[Coverage | None]:
    referee, total = _referee(experiment, target, level), experiment.replicates
    if all(reasons := referee.obstacles):
        yield Coverage(total, total, tuple(filter(None, reasons)), 0, 0)
        return

    def measure(batch: Batch, _: int) -> list[Array]:
        return [referee.hits(batch).astype("i1"), batch.fits("mle").status.astype("i1")]

    due = Schedule(total)
    for hits, status in replicate(experiment, measure):
        if not due(done := len(status)):
            yield None
            continue
        pairs = zip(reasons, hits.mean(axis=1).tolist(), strict=True)
        shares = tuple(reason or simulated_share(share, done) for reason, share in pairs)
        yield Coverage(done, total, shares, *status_counts(status))


def coverage(
    problem: Problem, target: str, level: float, repeats: Repeats
) -> Iterator[Coverage | None]:
    if problem.n > QUICK_N:
        yield None
    yield from run_coverage(experiment_for(problem, repeats), target, level)


def exact_coverage(experiment: Experiment, target: str, level: float) -> Array | None:
    """By kind. Where only the total of some counts matters, one sample stands for each total."""
    model, n = experiment.model, experiment.n
    law = law_of_total(facts(model.family), model, experiment.truth, n)
    if law is None or len(law[0]) * n > _EXACT_VALUES:
        return None
    each, left = np.divmod(law[0][:, None], n)
    batch = Batch(model, Samples(each + (np.arange(n) < left)))
    return _referee(experiment, target, level).hits(batch) @ law[1]


def ladder(
    problem: Problem, target: str, level: float, repeats: Repeats
) -> Iterator[Ladder | None]:
    """Wald intervals come a batch at a time. Profile intervals are slower, and follow."""
    if problem.n > QUICK_N:
        yield None
    count = min(RUNGS, repeats.replicates)
    experiment = experiment_for(problem, repeats._replace(replicates=count))
    referee, exact = _referee(experiment, target, level), exact_coverage(experiment, target, level)
    estimates, ends = np.full(count, np.nan), np.full((2, 2, count), np.nan)
    batches = range(batch_of(problem.n, count - 1) + 1)

    def so_far(wald: int, profile: int) -> Ladder:
        return Ladder(referee.truth, estimates.copy(), ends.copy(), (wald, profile), exact)

    for index in batches:
        batch, first = draw_batch(experiment, index), batch_rows(problem.n, index).start
        rows, fits = slice(first, first + batch.samples.count), batch.fits("mle").theta
        estimates[rows] = referee.target(fits)
        ends[0, :, rows] = referee.wald(Likelihood(problem.model.family, batch.samples), fits)
        yield so_far(rows.stop, 0)
    if referee.obstacles[1]:
        return
    samples = (x for index in batches for x in draw_batch(experiment, index).samples.values)
    due = Schedule(count)
    for k, x in enumerate(samples):
        try:
            found = profile_interval(fit_sample(problem.model, x), referee.target, level)
        except Refusal as refusal:
            found = Reason(str(refusal))
        if isinstance(found, Interval):
            ends[1, :, k] = found.low, found.high
        yield so_far(count, k + 1) if due(k + 1) else None


def coverage_lever(scene: Scene) -> Lever | None:
    """The true parameter that coverage is drawn against."""
    offered = true_levers(scene)
    key = scene.option(Laboratory).coverage_against
    used = Target.read(scene.family, scene.target).depends_on(scene.model) if offered else ()
    return max(offered, key=lambda lever: (lever.key == key, lever.index in used), default=None)


def coverage_sweep(
    track: Track, target: str, level: float, repeats: Repeats
) -> Iterator[Sweep[Coverage] | None]:
    course = Course(track, repeats)
    referee = _referee(course.base, target, level)
    if all(referee.obstacles) and np.isfinite(referee.truth):
        raise Refusal("There are no Wald or profile intervals for this target to follow.")

    yield from swept(course, lambda _, each: run_coverage(each, target, level), _SWEPT)


def exact_coverage_curve(track: Track, target: str, level: float) -> Iterator[Array | None]:
    """Rows: the truth, then each kind's coverage. Counts make it jagged, so it needs many."""
    course, rows = Course(track, Repeats(2, 0)), []
    yield np.empty((3, 0))
    for value in course.grid(_EXACT_POINTS).tolist():
        found = exact_coverage(course.at(value), target, level)
        if found is None:
            return
        rows.append((value, *found))
        yield None
    yield np.array(rows).T
