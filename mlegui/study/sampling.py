"""How the chosen estimators do: on the sample on show, and over many simulated ones."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mlegui.core.estimators import Batch, Estimates, Estimator
from mlegui.core.exact import Exact, exact
from mlegui.core.fit import classify
from mlegui.core.histograms import Histogram, Range, bulk, histogram, hull
from mlegui.core.information import cramer_rao_bound
from mlegui.core.laws import Law, simulated_share
from mlegui.core.model import Model
from mlegui.core.performance import Figure, Performance, performance
from mlegui.core.samples import Samples
from mlegui.core.simulate import DISPLAYED, Experiment, estimate_all, simulate
from mlegui.core.tails import tail_index
from mlegui.core.targets import Target
from mlegui.core.types import Array, Indices, Reason, Status
from mlegui.errors import Refusal
from mlegui.families.facts import facts
from mlegui.study.fitting import experiment_for, fitted, observations
from mlegui.study.requests import Progress, Schedule, shared
from mlegui.study.scene import Contest, Problem, Repeats, Simulated

QUICK_N = 5000  # up to here, a first batch is quick enough to wait for
_CELLS = 800
_FOR_A_SPAN = 50_000  # estimates


@dataclass(frozen=True, eq=False)
class Distribution:
    performance: Performance
    histogram: Histogram
    law: Law
    count: int  # of the estimates, which leaves out the samples that failed
    examples: tuple[Array, Indices]  # estimates from all over the span, and their replicates

    @property
    def discrete(self) -> bool:
        """Whether the same few estimates come up again and again."""
        return self.law.discrete and 2 * len(self.law.values) <= self.count

    def quantile(self, p: float) -> Figure:
        return self.law.simulated_quantile(p, self.count)

    def beyond(self, centre: float, reach: float) -> Figure:
        return simulated_share(self.law.beyond(centre, reach), self.count)

    def replicate_near(self, estimate: float, reach: float) -> int | None:
        values, replicates = self.examples
        distances = np.abs(values - estimate)
        return int(replicates[distances.argmin()]) if (distances <= reach).any() else None


@dataclass(frozen=True, eq=False)
class Sampling(Progress):
    truth: float
    bound: float | Reason
    span: Range
    distributions: tuple[Distribution | Reason, ...]  # by estimator

    def efficiency(self, mse: Figure | Reason) -> Figure | None:
        """The bound as a share of the MSE, which for an unbiased estimator is its variance."""
        if isinstance(self.bound, Reason) or isinstance(mse, Reason) or not mse.value:
            return None
        share = self.bound / mse.value
        return Figure(share, mse.error and share * mse.error / mse.value)


@dataclass(frozen=True, eq=False)
class Theory:
    exact: tuple[Exact, ...]  # by estimator
    epsilon: float  # a round half-width for the band about the truth, to begin with

    def of(self, position: int, simulated: Distribution | Reason) -> Exact:
        """Theory takes in every sample, so it does not describe a run that left some out."""
        whole = isinstance(simulated, Distribution) and not simulated.performance.failed
        return self.exact[position] if whole else Exact()


@dataclass(frozen=True)
class Entrants:
    """A contest, read and checked."""

    target: Target
    estimators: tuple[Estimator | Reason, ...]

    @property
    def runners(self) -> tuple[Estimator, ...]:
        return tuple(each for each in self.estimators if isinstance(each, Estimator))

    def placed[Result](self, results: Iterable[Result]) -> tuple[Result | Reason, ...]:
        """The runners' results, with a reason in the place of each estimator that cannot run."""
        each = iter(results)
        return tuple(e if isinstance(e, Reason) else next(each) for e in self.estimators)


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
    try:
        theta, why = fitted(problem).theta, "it has no value for this sample"
    except Refusal as refusal:
        model.check_data(observations(problem))
        theta, why = np.full(len(model.known), np.nan), str(refusal)
    batch = Batch(model, Samples(observations(problem)), classify(model, theta[:, None]))
    draw = problem.source.draw if isinstance(problem.source, Simulated) else 0
    found = iter(estimate_all(batch, field.runners, field.target, seed, DISPLAYED, draw))

    def estimate(estimator: Estimator) -> float | Reason:
        [value], [status] = next(found)
        if status != Status.FAILED:
            return float(value)
        return Reason(why if estimator.text == "mle" else "it has no value for this sample")

    return field.placed(map(estimate, field.runners))


def sampling(problem: Problem, contest: Contest, repeats: Repeats) -> Iterator[Sampling | None]:
    if problem.n > QUICK_N:
        yield None
    observations(problem)  # refuses a truth that cannot be drawn from
    yield from run_contest(experiment_for(problem, repeats), contest)


class Judge:
    """Sums up the estimates from an experiment."""

    def __init__(self, experiment: Experiment, contest: Contest) -> None:
        self.experiment, model, n = experiment, experiment.model, experiment.n
        self.theta = theta = model.ordered(experiment.truth)
        self.field = field = entrants(model, contest, n)
        self.truth = float(field.target(theta))
        self.bound = cramer_rao_bound(model, theta, field.target, n)
        self.tails = [tail_index(model, theta, n, each, field.target) for each in field.runners]

    def summary(self, found: Sequence[Estimates], total: int) -> Sampling:
        heads = (_ordered(Estimates(*(part[:_FOR_A_SPAN] for part in each))) for each in found)
        span = hull([bulk(head, reach=1.5) for head in heads], self.truth)

        def distribution(estimates: Estimates, tail: float) -> Distribution:
            figures = performance(estimates, self.truth, tail)
            examples, ordered = _examples(estimates.values, span), _ordered(estimates)
            bars, law = _histogram(ordered, span), Law.of_sample(ordered)
            return Distribution(figures, bars, law, len(ordered), examples)

        # One at a time, to save memory.
        distributions = map(distribution, found, self.tails, strict=True)
        done = len(found[0].values) if found else total
        return Sampling(done, total, self.truth, self.bound, span, self.field.placed(distributions))

    def exact(self, estimator: Estimator | Reason) -> Exact:
        if isinstance(estimator, Reason):
            return Exact()
        model, n = self.experiment.model, self.experiment.n
        return exact(facts(model.family), model, self.theta, n, estimator, self.field.target)


def run_contest(experiment: Experiment, contest: Contest) -> Iterator[Sampling | None]:
    judge, total = Judge(experiment, contest), experiment.replicates
    if not judge.field.runners:
        yield judge.summary([], total)
        return
    due = Schedule(total)
    for found in simulate(experiment, judge.field.target, judge.field.runners):
        yield judge.summary(found, total) if due(len(found[0].values)) else None


def theory(problem: Problem, contest: Contest) -> Iterator[Theory | None]:
    if problem.model.family.landmarks or problem.n > QUICK_N:  # a mixture's quantiles are slow
        yield None
    judge = Judge(experiment_for(problem, Repeats(2, 0)), contest)
    # The band must hold still as n grows, or it could not show the estimates closing in.
    usual = problem.model.family.sample_size
    size = usual if problem.truth and problem.n <= 50 * usual else problem.n
    if isinstance(judge.bound, Reason) or not judge.bound:
        width = abs(judge.truth) / (size + 1)
    else:
        width = math.sqrt(judge.bound * problem.n / size)
    epsilon = float(f"{width:.1g}") if 0 < width < math.inf else 0.1
    yield Theory(tuple(map(judge.exact, judge.field.estimators)), epsilon)


def _ordered(estimates: Estimates) -> Array:
    kept = estimates.values[estimates.status != Status.FAILED]
    kept.sort()
    return kept


def _examples(values: Array, span: Range) -> tuple[Array, Indices]:
    """One estimate from each pixel or so of the span, which is all that a click can tell apart."""
    replicates = np.flatnonzero(np.isfinite(values))
    cells = ((values[replicates] - span[0]) / (span[1] - span[0])).clip(-0.1, 1.1) + 0.1
    chosen = np.full(_CELLS + 1, -1)
    chosen[(cells * (_CELLS / 1.2)).astype(np.intp)] = replicates
    chosen = chosen[chosen >= 0]
    return values[chosen], chosen


def _histogram(ordered: Array, span: Range) -> Histogram:
    """Bins to suit this estimator's own spread, however wide a rival makes the span."""
    low, high = bulk(ordered, reach=6)
    if len(ordered):  # the very tips too, if they are near
        slack = (high - low) / 2
        low = ordered[0] if ordered[0] >= low - slack else low
        high = ordered[-1] if ordered[-1] <= high + slack else high
    low, high = max(low, span[0]), min(high, span[1])
    if not high - low > 1e-9 * (span[1] - span[0]):
        low, high = span
    visible = 130 * (high - low) / (span[1] - span[0])  # bars a few pixels wide
    bins = max(6, min(2 * len(ordered) ** (1 / 3), visible, 80))
    return histogram(ordered, (low, high), int(bins))
