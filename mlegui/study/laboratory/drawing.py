"""Samples drawn by hand: the pile of their estimates, and any one of them opened up.

They are the very replicates that every other simulation with this seed uses.
"""

import functools
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlegui.core.estimators import Estimates
from mlegui.core.histograms import Histogram, Range, bulk, histogram, hull
from mlegui.core.simulate import (
    MAX_REPLICATES,
    Experiment,
    batch_of,
    batch_rows,
    draw_batch,
    estimate_batch,
)
from mlegui.core.types import Array, Reason
from mlegui.study.dataset import Dataset
from mlegui.study.densities import MOST_BARS, MOST_DOTS, Curve, density_curve, peak_of
from mlegui.study.fitting import experiment_for, observations
from mlegui.study.landscape import landscape
from mlegui.study.requests import Progress, Schedule, ask, shared
from mlegui.study.sampling import QUICK_N, Judge, Sampling, entrants
from mlegui.study.scene import Contest, Problem, Repeats

FEW = 150  # up to here, each estimate is a dot of its own
_LEAST_ROOM = 2**15
_PILOT_DRAWS = 2 * 10**6
_LEVELS = np.linspace(0.001, 0.999, 61)


@dataclass(frozen=True, eq=False)
class Pile(Progress):
    """While the estimates are few, `summary` rests on more, so that the axis holds still."""

    summary: Sampling
    first: tuple[Array | Reason, ...]  # each estimator's first FEW estimates, at most
    opened: tuple[float | Reason, ...]  # and its estimate from the sample on show, or nan


@dataclass(frozen=True, eq=False)
class Draw:
    """One sample, under the population that it came from."""

    values: Array  # none, if there are too many to draw one by one
    bars: Histogram | None  # in their place
    span: Range
    density: Curve
    by_integer: bool
    peak: float


def _whole_batches(problem: Problem, seed: int, replicates: int) -> Experiment:
    end = batch_rows(problem.n, batch_of(problem.n, replicates - 1)).stop
    return experiment_for(problem, Repeats(max(min(end, MAX_REPLICATES), 2), seed))


class _Ledger:
    """The estimates so far: adding one sample must not redo the rest."""

    def __init__(self, estimators: int, room: int) -> None:
        self.values, self.status = np.empty((estimators, room)), np.empty((estimators, room), "i1")
        self.batches = 0

    def enter(self, index: int, first: int, found: list[Estimates]) -> None:
        """Two runs may enter the same batch, which does no harm."""
        for k, (values, status) in enumerate(found):
            rows = slice(first, first + len(values))
            self.values[k, rows], self.status[k, rows] = values, status
        self.batches = max(self.batches, index + 1)

    def first(self, count: int) -> list[Estimates]:
        return list(map(Estimates, self.values[:, :count], self.status[:, :count], strict=True))


@functools.lru_cache(maxsize=1)
def _ledger(problem: Problem, contest: Contest, seed: int, room: int) -> _Ledger:
    return _Ledger(len(entrants(problem.model, contest, problem.n).runners), room)


def pile(
    problem: Problem, contest: Contest, seed: int, drawn: int, opened: int
) -> Iterator[Pile | None]:
    if (n := problem.n) > QUICK_N:
        yield None
    needed = drawn if drawn > FEW else max(drawn, int(np.clip(_PILOT_DRAWS // n, 20, 400)))
    experiment = _whole_batches(problem, seed, needed)
    ledger = _ledger(
        problem, contest, seed, max(_LEAST_ROOM, 2 ** experiment.replicates.bit_length())
    )
    judge, due, last = Judge(experiment, contest), Schedule(needed), batch_of(n, needed - 1)
    field = judge.field
    for index in range(min(max(ledger.batches - 1, 0), last), last + 1):
        rows = batch_rows(n, index)
        if index >= ledger.batches:
            batch = draw_batch(experiment, index)
            found = estimate_batch(batch, field.runners, field.target, seed, index)
            ledger.enter(index, rows.start, found)
        if (done := min(rows.stop, needed)) <= FEW < drawn or not due(done):
            yield None
            continue
        found = ledger.first(done)
        yield Pile(
            min(done, drawn),
            drawn,
            judge.summary(found, needed),
            field.placed(each.values[: min(drawn, FEW)].copy() for each in found),
            field.placed(float(e.values[opened]) if opened < done else np.nan for e in found),
        )


@shared
def _behind(problem: Problem, seed: int, replicate: int) -> Problem:
    """A replicate's sample, as if it were the user's own."""
    index = batch_of(problem.n, replicate)
    batch = draw_batch(_whole_batches(problem, seed, replicate + 1), index)
    values = batch.samples.values[replicate - batch_rows(problem.n, index).start]
    return Problem(problem.model, Dataset(values.copy()))


def one_draw(problem: Problem, seed: int, replicate: int) -> Draw:
    family, theta = problem.model.family, _whole_batches(problem, seed, 1).truth
    span = hull([bulk(family.value_at(_LEVELS, theta), reach=1.5)])
    if by_integer := family.discrete and span[1] - span[0] < MOST_BARS:
        span = np.floor(span[0]) - 0.5, np.ceil(span[1]) + 0.5
    curve = density_curve(family, theta, span, by_integer)
    peak = peak_of(curve, family.support_at(theta), span) or 1.0
    values = observations(_behind(problem, seed, replicate))
    if len(values) <= MOST_DOTS:
        return Draw(values, None, span, curve, by_integer, peak)
    return Draw(np.empty(0), histogram(np.sort(values), span, 50), span, curve, by_integer, peak)


def likelihood_behind(
    problem: Problem, seed: int, replicate: int, axes: tuple[int, ...], profiled: bool
) -> Generator[Any, None, Any]:
    truth = problem.model.ordered(_whole_batches(problem, seed, 1).truth)
    return (
        yield from ask(landscape, _behind(problem, seed, replicate), axes, profiled, truth).steps()
    )
