"""Samples drawn by hand: the pile of their estimates, and any one of them opened up.

They are the very replicates that every other simulation with this seed uses.
"""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace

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
from mlegui.study.landscape import Landscape, landscape
from mlegui.study.requests import Progress, Schedule, shared
from mlegui.study.sampling import QUICK_N, Judge, Sampling
from mlegui.study.scene import Contest, Problem, Repeats

FEW = 150  # up to here, each estimate is a dot of its own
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


@functools.lru_cache(maxsize=2)
def _ledger(problem: Problem, contest: Contest, seed: int) -> dict[int, list[Estimates]]:
    """The estimates from each batch so far: adding one sample must not redo the rest."""
    return {}


def pile(
    problem: Problem, contest: Contest, seed: int, drawn: int, opened: int
) -> Iterator[Pile | None]:
    n, ledger = problem.n, _ledger(problem, contest, seed)
    if n > QUICK_N and not ledger:
        yield None
    needed = drawn if drawn > FEW else max(drawn, int(np.clip(_PILOT_DRAWS // n, 20, 400)))
    experiment = _whole_batches(problem, seed, needed)
    judge, due = Judge(experiment, contest), Schedule(needed)
    field = judge.field
    for index in range(batch_of(n, needed - 1) + 1):
        done = min(batch_rows(n, index).stop, needed)
        if index not in ledger:
            batch = draw_batch(experiment, index)
            ledger[index] = estimate_batch(batch, field.runners, field.target, seed, index)
        elif done < needed and index + 1 in ledger:
            continue
        if not due(done) or (done <= FEW < drawn):
            yield None
            continue
        found = [
            Estimates(*(np.concatenate(parts)[:done] for parts in zip(*batches, strict=True)))
            for batches in zip(*(ledger[k] for k in range(index + 1)), strict=True)
        ]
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
) -> Iterator[Landscape | None]:
    truth = problem.model.ordered(_whole_batches(problem, seed, 1).truth)
    for land in landscape(_behind(problem, seed, replicate), axes, profiled):
        yield land and replace(land, truth=truth)
