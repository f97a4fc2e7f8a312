"""Many samples' log-likelihoods along one parameter: their curves, scores and curvatures."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlegui.core.asymptotics.slices import Slice, Slopes
from mlegui.core.estimators import Batch
from mlegui.core.histograms import Histogram, bulk, histogram, hull
from mlegui.core.pacing import checkpoint
from mlegui.core.performance import Figure
from mlegui.core.simulate import displayed_sample, replicate
from mlegui.core.types import Array, Indices, Reason
from mlegui.errors import Refusal
from mlegui.study.large_n.options import QUICK_N, experiment, truth_of
from mlegui.study.requests import Progress, Schedule, shared
from mlegui.study.scene import Problem, Repeats

FALL = 0.5  # of the expected log-likelihood, from its peak to the ends of its plot
SHARP_FALL = 5.0  # likewise, of the flatter of two log-likelihoods
_CURVES, _EACH_SHARPNESS = 24, 8
_FRAME = 0.005  # seconds of work between showings
_VALUES, _LEAST = 5e7, 500
_RUNGS = 10


class Curve(NamedTuple):
    values: Array
    loglik: Array


@dataclass(frozen=True, eq=False)
class Averaged(Progress):
    slice: Slice
    n: int
    expected: Curve
    curves: tuple[Curve, ...]  # of ℓ/n; the first is from the draw on show


@dataclass(frozen=True, eq=False)
class Sharpness(Progress):
    slice: Slice
    bundles: dict[int, tuple[Curve, ...]]  # by n, smaller first: ℓ less its maximum


@dataclass(frozen=True, eq=False)
class Scores(Progress):
    """Of whole samples. The figures are for a sample of `n`."""

    slice: Slice
    n: int
    histogram: Histogram
    mean: Figure
    variance: Figure
    curvature: Figure | Reason
    sizes: Indices
    variances: Array  # at each of the sizes
    curvatures: Array | None


@shared
def slice_along(problem: Problem, index: int) -> Slice:
    return Slice(problem.model, truth_of(problem), index)


@shared
def expected_curve(problem: Problem, index: int) -> tuple[Slice, Curve]:
    along = slice_along(problem, index)
    grid = along.grid(FALL)
    return along, Curve(grid, along.expected(grid))


def slopes(problem: Problem, index: int) -> tuple[Slice, Slopes]:
    along = slice_along(problem, index)
    return along, along.slopes


def _curves(
    along: Slice, wanted: Sequence[tuple[int, Array]], seed: int, draw: int
) -> Iterator[tuple[Curve, ...] | None]:
    """One for each n and grid, a few more at a time. Each sample grows as its n does."""
    if large := max(n for n, _ in wanted) > QUICK_N:
        yield None
    curves: dict[int, Curve] = {}
    shown = time.monotonic()
    for rough in (True, False) if large else (False,):
        for k, (n, grid) in enumerate(wanted):
            checkpoint()
            x = displayed_sample(along.model, along.truth, n, seed, draw + k)
            curves[k] = Curve(*along.curve(x, grid, rough))
            if k + 1 == len(wanted) or time.monotonic() - shown > _FRAME:
                yield tuple(curves.values())
                shown = time.monotonic()


def averaged(
    problem: Problem, index: int, n: int, seed: int, draw: int
) -> Iterator[Averaged | None]:
    along, expected = expected_curve(problem, index)
    for curves in _curves(along, [(n, expected.values)] * _CURVES, seed, draw):
        means = tuple(Curve(values, loglik / n) for values, loglik in curves or ())
        yield Averaged(len(means), _CURVES, along, n, expected, means) if means else None


def sharpness(
    problem: Problem, index: int, n: int, seed: int, draw: int
) -> Iterator[Sharpness | None]:
    """Samples of n, against samples a tenth of the size, or ten times it if n is small."""
    along = slice_along(problem, index)
    sizes = (round(n / 10), n) if n >= 10 else (n, 10 * n)
    wide = along.grid(SHARP_FALL / sizes[0])
    grids = wide, np.union1d(wide[::4], along.grid(3 * SHARP_FALL / sizes[1]))
    wanted = list(zip(sizes, grids, strict=True)) * _EACH_SHARPNESS
    for curves in _curves(along, wanted, seed, draw):
        level = tuple(Curve(values, loglik - loglik.max()) for values, loglik in curves or ())
        bundles = {size: level[k::2] for k, size in enumerate(sizes)}
        yield Sharpness(len(level), len(wanted), along, bundles) if level else None


def scores(problem: Problem, index: int, n: int, repeats: Repeats) -> Iterator[Scores | None]:
    if n > QUICK_N:
        yield None
    along = slice_along(problem, index)
    exact, top = along.slopes, max(n, _RUNGS)
    if not np.isfinite([exact.mean_score, exact.score_variance]).all():
        raise Refusal(
            f"There is no score here: the least change in {along.symbol} makes these data "
            "impossible, or infinitely more likely."
        )
    sizes = np.union1d(np.round(np.linspace(0, top, _RUNGS + 1)[1:]).astype(np.intp), [n])
    here = int(np.searchsorted(sizes, n))
    run = experiment(problem, top, repeats, _VALUES, _LEAST)

    def measure(batch: Batch, _: int) -> Sequence[Array]:
        terms = (t for t in along.derivatives(batch.samples.values) if not isinstance(t, Reason))
        return [np.add.reduceat(t, np.r_[0, sizes[:-1]], axis=1).cumsum(axis=1).T for t in terms]

    due = Schedule(run.replicates)
    for totals, *bends in replicate(run, measure):
        if (done := totals.shape[1]) < 2 or not due(done):
            yield None
            continue
        # Where theory says that the score cannot vary, what variation there is is rounding.
        totals = totals if exact.score_variance else totals[:, :1] + 0 * totals
        squares = np.square(totals - totals.mean(axis=1, keepdims=True)) * (done / (done - 1))
        squares *= bool(exact.score_variance)
        ordered, reach = np.sort(totals[here]), 3.6 * np.sqrt(n * exact.score_variance)
        middle = n * exact.mean_score
        span = hull([bulk(ordered)], 0.0, middle - reach, middle + reach)
        tidy = np.round(ordered / reach, 3) * reach if along.inverted and reach else ordered
        yield Scores(
            done=done,
            total=run.replicates,
            slice=along,
            n=n,
            histogram=histogram(tidy, span, int(np.clip(2 * done ** (1 / 3), 10, 44))),
            mean=_mean(ordered),
            variance=_mean(squares[here]),
            curvature=exact.curvature
            if isinstance(exact.curvature, Reason)
            else _mean(bends[0][here]),
            sizes=sizes,
            variances=squares.mean(axis=1),
            curvatures=bends[0].mean(axis=1) if bends else None,
        )


def _mean(terms: Array) -> Figure:
    mean, error = float(terms.mean()), float(terms.std(ddof=1) / np.sqrt(len(terms)))
    return Figure(mean + 0.0, error if error > 1e-12 * abs(mean) else None)
