"""One estimator's errors at one n, scaled up and set against their limit law."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from mlegui.core.asymptotics.limits import Limit
from mlegui.core.asymptotics.pieces import LOCKS, ROOT_N, Rate
from mlegui.core.histograms import Histogram, Range, bulk, histogram, hull
from mlegui.core.simulate import simulate
from mlegui.core.types import Array, Reason
from mlegui.errors import Refusal
from mlegui.study import wording
from mlegui.study.large_n.options import QUICK_N, experiment
from mlegui.study.large_n.outlook import outlook
from mlegui.study.requests import Progress, Schedule
from mlegui.study.sampling import entrants
from mlegui.study.scene import Contest, Problem, Repeats

_VALUES, _LEAST = 5e7, 500
_EARLY_N = 10
_LEVELS = (np.arange(80) + 0.5) / 80


@dataclass(frozen=True, eq=False)
class Scaled(Progress):
    """Of rate.scale(n) · (estimate − centre)."""

    n: int
    limit: Limit
    rate: Rate
    centre: float
    span: Range
    histogram: Histogram
    failed: int
    at_centre: float  # the share with no error at all
    theorem: float | Reason  # the variance of N(0, 1/I), where that belongs on this scale
    normal: float | None  # the variance of its own limit, if that is a normal about 0
    law: Array | None  # otherwise its own limit, as a density in each bin
    reference: str  # what the Q–Q plot sets it against: "theorem", "limit" or "fitted"
    quantiles: tuple[Array, Array]  # the reference's, and the simulated ones


def scaled(
    problem: Problem, contest: Contest, position: int, repeats: Repeats, n: int, root_n: bool
) -> Iterator[Scaled | None]:
    """`root_n` insists on the theorem's own scaling, √n about the truth."""
    if n > QUICK_N:
        yield None
    theory, field = outlook(problem, contest), entrants(problem.model, contest, n)
    limit, estimator = theory.limits[position], field.estimators[position]
    if isinstance(estimator, Reason) or isinstance(limit, Reason):
        why = estimator if isinstance(estimator, Reason) else limit
        assert isinstance(why, Reason)
        raise Refusal(wording.sentence(why))
    rate = ROOT_N if root_n or limit.rate is None else limit.rate
    centre = limit.truth if root_n else limit.centre
    scale, errors = float(rate.scale(n)), limit.errors(n)
    law = None if errors is None else scale * (errors + (limit.centre - centre))
    normal = limit.variance if (rate, centre) == (limit.rate, limit.centre) else None
    theorem = theory.bound if rate == ROOT_N else Reason("the errors are not scaled by √n")
    theorem = theorem or Reason("the target has zero slope, so its variance would be 0")
    bell = None if isinstance(theorem, Reason) else np.sqrt(theorem) * ndtri(_LEVELS)
    run = experiment(problem, n, repeats, _VALUES, _LEAST)

    def summary(estimates: Array) -> Scaled:
        ordered = np.sort(scale * (estimates[~np.isnan(estimates)] - centre))
        if not np.isfinite(ordered).any():
            advice = " Raise n." if limit.rate else ""
            raise Refusal(f"At n = {n:,}, none of these samples has a finite estimate.{advice}")
        # Theory frames the plot where it can, so that the axis holds still as n grows.
        frames = [bulk(ordered, 1.0 if law is not None else 2.0)]
        if law is not None:
            own = bulk(law, 1.5)
            room = (own[1] - own[0]) / 4
            frames = [own] + frames * (frames[0][0] < own[0] - room or frames[0][1] > own[1] + room)
        if root_n and limit.rate and limit.rate.power > 0.5:  # so that it is seen to collapse
            early = limit.errors(_EARLY_N)
            frames += [] if early is None else [bulk(early * np.sqrt(_EARLY_N), 1.5)]
        span = hull(frames + ([] if bell is None else [(1.3 * bell[0], 1.3 * bell[-1])]), 0.0)
        span = hull([bulk(ordered), span]) if rate == LOCKS else span
        bars = histogram(ordered, span, int(np.clip(2 * len(ordered) ** (1 / 3), 10, 44)))
        if rate != LOCKS and 20 * len(np.unique(ordered)) < len(ordered):
            bars = _without_gaps(bars)
        shares = None
        if law is not None and normal is None:
            shares = np.histogram(law, bars.edges)[0] / len(law) / np.diff(bars.edges)
        simulated = _quantiles(ordered)
        if law is not None and not root_n:
            reference, expected = "limit", _quantiles(law)
        elif bell is not None:
            reference, expected = "theorem", bell
        else:
            reference, expected = "fitted", _fitted_normal(simulated)
        return Scaled(
            done=len(estimates),
            total=run.replicates,
            n=n,
            rate=rate,
            centre=centre,
            limit=limit,
            span=hull([span, (bars.edges[0], bars.edges[-1])]),
            histogram=bars,
            failed=len(estimates) - len(ordered),
            at_centre=float(np.mean(ordered == 0)),
            theorem=theorem,
            normal=normal,
            law=shares,
            reference=reference,
            quantiles=(expected, simulated),
        )

    due = Schedule(run.replicates)
    for [(estimates, _)] in simulate(run, field.target, (estimator,)):
        done = len(estimates)
        telling = np.isfinite(estimates).any() or done == run.replicates
        yield summary(estimates) if telling and due(done) else None


def _without_gaps(bars: Histogram) -> Histogram:
    """Values on an uneven lattice share out the space between them, to compare with a density."""
    filled = np.flatnonzero(bars.density)
    if len(filled) < 3:
        return bars
    starts, ends = bars.edges[filled], bars.edges[filled + 1]
    edges = np.r_[starts[0], (ends[:-1] + starts[1:]) / 2, ends[-1]]
    return Histogram(edges, bars.density[filled] * (ends - starts) / np.diff(edges), bars.outside)


def _quantiles(ordered: Array) -> Array:
    return ordered[(_LEVELS * len(ordered)).astype(int)]


def _fitted_normal(quantiles: Array) -> Array:
    """The normal with the same quartiles."""
    finite = quantiles[np.isfinite(quantiles)]
    low, high = np.quantile(finite, [0.25, 0.75]) if len(finite) else (0.0, 0.0)
    return (low + high) / 2 + (high - low) / (2 * ndtri(0.75)) * ndtri(_LEVELS)
