"""How the chosen estimators do: on the sample on show, and over many simulated ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlegui.core.estimators import Batch, Estimates, Estimator
from mlegui.core.fit import classify
from mlegui.core.histograms import Histogram, Range, bulk, histogram, hull
from mlegui.core.information import cramer_rao_bound
from mlegui.core.model import Model
from mlegui.core.performance import Performance, performance
from mlegui.core.samples import Samples
from mlegui.core.simulate import DISPLAYED, Experiment, estimate_all, simulate
from mlegui.core.tails import tail_index
from mlegui.core.targets import Target
from mlegui.core.types import Array, Reason, Status
from mlegui.errors import Refusal
from mlegui.study.fitting import experiment_for, fitted, observations
from mlegui.study.requests import Progress, Schedule, shared
from mlegui.study.scene import Contest, Problem, Repeats, Simulated

_QUICK_N = 5000  # up to here, a first batch is quick enough to wait for


@dataclass(frozen=True, eq=False)
class Distribution:
    performance: Performance
    histogram: Histogram


@dataclass(frozen=True, eq=False)
class Sampling(Progress):
    truth: float
    bound: float | Reason
    span: Range
    distributions: tuple[Distribution | Reason, ...]  # by estimator


@dataclass(frozen=True)
class Entrants:
    """A contest, read and checked."""

    target: Target
    estimators: tuple[Estimator | Reason, ...]

    @property
    def runners(self) -> tuple[Estimator, ...]:
        return tuple(each for each in self.estimators if isinstance(each, Estimator))


@shared
def entrants(model: Model, contest: Contest, n: int) -> Entrants:
    model.check_free()
    if not contest.estimators:
        raise Refusal("Tick an estimator to see how it does.")
    estimators = (Estimator.read(model, text) for text in contest.estimators)
    return Entrants(
        Target.read(model.family, contest.target),
        tuple(estimator.obstacle(model, n) or estimator for estimator in estimators),
    )


def estimates_here(problem: Problem, contest: Contest, seed: int) -> tuple[float | Reason, ...]:
    """Each estimator's estimate from the sample on show."""
    model, field = problem.model, entrants(problem.model, contest, problem.n)
    model.check_data(observations(problem))
    try:
        theta, why = fitted(problem).theta, "it has no value for this sample"
    except Refusal as refusal:
        theta, why = np.full(len(model.known), np.nan), str(refusal)
    batch = Batch(model, Samples(observations(problem)), classify(model, theta[:, None]))
    draw = problem.source.draw if isinstance(problem.source, Simulated) else 0
    found = iter(estimate_all(batch, field.runners, field.target, seed, DISPLAYED, draw))

    def estimate(estimator: Estimator) -> float | Reason:
        [value], [status] = next(found)
        if status != Status.FAILED:
            return float(value)
        return Reason(why if estimator.text == "mle" else "it has no value for this sample")

    return tuple(each if isinstance(each, Reason) else estimate(each) for each in field.estimators)


def sampling(problem: Problem, contest: Contest, repeats: Repeats) -> Iterator[Sampling | None]:
    if problem.n > _QUICK_N:
        yield None
    observations(problem)  # refuses a truth that cannot be drawn from
    yield from run_contest(experiment_for(problem, repeats), contest)


def run_contest(experiment: Experiment, contest: Contest) -> Iterator[Sampling | None]:
    model, theta, n = experiment.model, experiment.model.ordered(experiment.truth), experiment.n
    field = entrants(model, contest, n)
    truth = float(field.target(theta))
    bound = cramer_rao_bound(model, theta, field.target, n)
    tails = [tail_index(model, theta, n, runner, field.target) for runner in field.runners]

    def summary(done: int, found: list[Estimates]) -> Sampling:
        ordered = [np.sort(values[status != Status.FAILED]) for values, status in found]
        span = hull([bulk(values, reach=1.5) for values in ordered], truth)
        distributions = (
            Distribution(performance(estimates, truth, tail), _histogram(values, span))
            for estimates, values, tail in zip(found, ordered, tails, strict=True)
        )
        rows = (e if isinstance(e, Reason) else next(distributions) for e in field.estimators)
        return Sampling(done, experiment.replicates, truth, bound, span, tuple(rows))

    if not field.runners:
        yield summary(experiment.replicates, [])
        return
    due = Schedule(experiment.replicates)
    for found in simulate(experiment, field.target, field.runners):
        done = len(found[0].values)
        yield summary(done, found) if due(done) else None


def _histogram(ordered: Array, span: Range) -> Histogram:
    """Bins to suit this estimator's own spread, however wide a rival makes the span."""
    low, high = bulk(ordered, reach=6)
    low, high = max(low, span[0]), min(high, span[1])
    if not high - low > 1e-9 * (span[1] - span[0]):
        low, high = span
    visible = 130 * (high - low) / (span[1] - span[0])  # bars a few pixels wide
    return histogram(
        ordered, (low, high), int(np.clip(min(2 * len(ordered) ** (1 / 3), visible), 6, 80))
    )
