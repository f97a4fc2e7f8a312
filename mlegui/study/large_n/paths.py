"""Estimates followed along samples that grow, one observation after another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mlegui.core.asymptotics.limits import Limit
from mlegui.core.asymptotics.pieces import typical
from mlegui.core.estimators import Batch, Estimator
from mlegui.core.pacing import checkpoint
from mlegui.core.samples import Samples
from mlegui.core.simulate import estimate_all, replicate
from mlegui.core.types import Array, Indices, Reason
from mlegui.study.large_n.options import QUICK_N, experiment, ladder
from mlegui.study.large_n.outlook import Outlook, expected_errors, outlook
from mlegui.study.requests import Progress, Schedule
from mlegui.study.sampling import entrants
from mlegui.study.scene import Contest, Problem, Repeats

_VALUES, _LEAST, _MOST = 4e6, 100, 1000  # in all; and the number of paths
_NOISE_STREAM = 7
_MODEST_N = 30  # at which the band that opens catches most estimates


@dataclass(frozen=True, eq=False)
class Course:
    """One estimator's errors, with a row for each n and a column for each path."""

    errors: Array  # nan where there is no estimate
    typical: Array
    expected: Array  # the typical error by large-sample theory

    def share_outside(self, epsilon: float) -> Array:
        """A sample with no estimate counts as a miss."""
        return 1 - (np.abs(self.errors) <= np.float32(epsilon)).mean(axis=1)


@dataclass(frozen=True, eq=False)
class Paths(Progress):
    outlook: Outlook
    sizes: Indices
    courses: tuple[Course | Reason, ...]  # by estimator
    epsilon: float  # a tolerance that suits them


def paths(problem: Problem, contest: Contest, repeats: Repeats, top: int) -> Iterator[Paths | None]:
    if top > QUICK_N:
        yield None
    model, sizes, theory = problem.model, ladder(top), outlook(problem, contest)
    field = entrants(model, contest, top)
    repeats = repeats._replace(replicates=min(repeats.replicates, _MOST))
    run = experiment(problem, top, repeats, _VALUES, _LEAST)
    # Where along the sizes each estimator first has enough observations.
    starts = [
        next(row for row, n in enumerate(sizes) if not each.obstacle(model, n))
        for each in field.runners
    ]
    expected = [
        expected_errors(limit, sizes) if isinstance(limit, Limit) else np.empty(0)
        for limit in theory.limits
    ]

    def measure(batch: Batch, index: int) -> Sequence[Array]:
        errors = np.full((len(field.runners), len(sizes), batch.samples.count), np.nan, np.float32)
        for row, n in enumerate(sizes):
            checkpoint()
            begun = [k for k, first in enumerate(starts) if first <= row]
            runners = tuple(field.runners[k] for k in begun)
            start = Batch(model, Samples(np.ascontiguousarray(batch.samples.values[:, :n])))
            found = estimate_all(start, runners, field.target, run.seed, _NOISE_STREAM, index, row)
            for k, (values, _) in zip(begun, found, strict=True):
                exact = np.isclose(values, theory.truth, rtol=1e-14, atol=0)  # but for rounding
                errors[k, row] = np.where(exact, 0, values - theory.truth)
        return [errors]  # type: ignore[list-item]

    due = Schedule(run.replicates)
    for [errors] in replicate(run, measure):
        if not due(done := errors.shape[-1]):
            yield None
            continue
        own = iter(errors)
        courses = tuple(
            _course(next(own), theirs) if isinstance(each, Estimator) else each
            for each, theirs in zip(field.estimators, expected, strict=True)
        )
        yield Paths(done, run.replicates, theory, sizes, courses, _tolerance(sizes, courses))


def _course(errors: Array, expected: Array) -> Course:
    return Course(errors, np.array([typical(row) for row in errors]), expected)


def _tolerance(sizes: Indices, courses: Sequence[Course | Reason]) -> float:
    """From theory if it can be, as that holds still while the simulation runs."""
    nearest = np.argsort(np.abs(np.log(sizes / _MODEST_N)))
    found = [c for c in courses if isinstance(c, Course)]
    errors = [
        *(c.expected[nearest[0]] for c in found),
        *(e for c in found for e in c.typical[nearest]),
    ]
    return float(f"{next((2 * error for error in errors if 0 < error < np.inf), 0.1):.1g}")
