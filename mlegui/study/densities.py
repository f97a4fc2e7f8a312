"""The sample on show, and densities to lay over it."""

from dataclasses import dataclass

import numpy as np

from mlegui.core.domains import Domain
from mlegui.core.family import Family
from mlegui.core.histograms import Histogram, Range, bulk, histogram, hull
from mlegui.core.types import Array, Theta
from mlegui.errors import Refusal
from mlegui.study.fitting import fit_if_any, observations
from mlegui.study.landscape import guessed_theta
from mlegui.study.requests import shared
from mlegui.study.scene import Point, Problem

MOST_DOTS = 500  # up to here, each observation is drawn and can be dragged
MOST_BARS = 150  # integers that are drawn one by one
_LEVELS = np.linspace(0.004, 0.996, 21)
_BEYOND = np.geomspace(0.02, 3, 14)
_PLACES = np.r_[-_BEYOND, np.linspace(0, 1, 110), 1 + _BEYOND]  # in spans

type Curve = tuple[Array, Array]


@dataclass(frozen=True, eq=False)
class DataPicture:
    problem: Problem
    values: Array
    span: Range
    histogram: Histogram
    by_integer: bool
    truth: Curve | None
    fit: Curve | None
    peak: float  # of those two curves, poles aside
    complaint: str | None  # why the model does not suit these data


@shared
def data_picture(problem: Problem) -> DataPicture:
    family, values, fit = problem.model.family, observations(problem), fit_if_any(problem)
    ordered = fit.likelihood.samples.sorted[0] if fit else np.sort(values)
    shown = (problem.truth, fit.theta if fit else None)
    thetas = [theta for theta in shown if theta is not None]
    levels = _LEVELS if problem.truth or problem.n < 5 else _LEVELS[1:-1]
    middles = [bulk(family.value_at(levels, theta)) for theta in thetas[: 1 + (problem.n < 5)]]
    # Few values are all shown unless that would squash the rest. Of many, the tips are left off.
    span = hull([bulk(ordered, reach=9 if problem.truth is None else 4), *middles])
    complaint = None
    try:
        if fit is None:
            problem.model.check_data(values)
    except Refusal as refusal:
        complaint = str(refusal)
    edge = problem.model.widest_support.low
    if not complaint and span[0] - edge < (span[1] - span[0]) / 10:  # start at the edge itself
        span = edge, span[1]
    span, bars, by_integer = data_bars(ordered, span, family.discrete and not complaint)
    truth, estimate = (
        None if theta is None else density_curve(family, theta, span, by_integer) for theta in shown
    )
    curves = zip(shown, (truth, estimate), strict=True)
    peaks = [
        peak_of(curve, family.support_at(t), span) for t, curve in curves if t is not None and curve
    ]
    return DataPicture(
        problem, values, span, bars, by_integer, truth, estimate, max(peaks, default=0), complaint
    )


def data_bars(ordered: Array, span: Range, counts: bool) -> tuple[Range, Histogram, bool]:
    """The span to show, the histogram over it, and whether that has a bar for each integer."""
    n = len(ordered)
    if not (counts and span[1] - span[0] < MOST_BARS):
        return span, histogram(ordered, span, int(np.clip(3 * n ** (1 / 3), 8, 80))), False
    edges = np.arange(np.floor(span[0]) - 0.5, np.ceil(span[1]) + 1)
    tally = np.diff(np.searchsorted(ordered, edges))
    return (edges[0], edges[-1]), Histogram(edges, tally / n, n - int(tally.sum())), True


def peak_of(curve: Curve, support: Domain, span: Range) -> float:
    """The height to leave room for. A pole at an end of the support is cut off."""
    x, y = curve
    margin = 0 if support.integer else (span[1] - span[0]) / 60
    away = (x >= max(span[0], support.low + margin)) & (x <= min(span[1], support.high - margin))
    return float(min(y.max(), 1.3 * y[away].max(initial=0)))


def guessed_density(problem: Problem, axes: tuple[int, ...], point: Point) -> Curve | None:
    if fit_if_any(problem) is None:
        return None
    picture, theta = data_picture(problem), guessed_theta(problem, axes, point)
    return density_curve(problem.model.family, theta, picture.span, picture.by_integer)


def density_curve(family: Family, theta: Theta, span: Range, by_integer: bool) -> Curve:
    """Over the span and well beyond it, since axes hold still during a drag."""
    low, high = span
    width, support = high - low, family.support_at(theta)
    x: Array
    if by_integer:
        x = np.arange(np.floor(low - width), high + width)
        x = x[support.contains(x)]
    else:
        x = low + width * _PLACES
        x = np.unique(np.round(x) if family.discrete else np.append(x, _corners(support, width)))
        x = _refined(family, theta, x)
    return x, np.exp(np.minimum(family.log_pdf(x, theta), 700))


def _corners(support: Domain, width: float) -> list[float]:
    """Points just to each side of where the density starts or stops."""
    ends = (end for end in (support.low, support.high) if np.isfinite(end))
    return [end + side * width for end in ends for side in (-1e-9, 1e-9, -2e-3, 2e-3)]


def _refined(family: Family, theta: Theta, x: Array) -> Array:
    """Add points wherever much of the probability falls between two, as under a narrow peak."""
    if family.integrated and not family.discrete:  # a typed model's probabilities are slow
        areas = np.exp(np.minimum(family.log_pdf(x[1:] / 2 + x[:-1] / 2, theta), 99)) * np.diff(x)
        if areas.sum() > 0.96 and areas.max() < 0.06:
            return x
    heavy = np.flatnonzero(np.diff(family.probability_below(x, theta)) > 0.06)
    if not len(heavy):
        return x
    extra = np.linspace(x[heavy], x[heavy + 1], 8).ravel()
    return np.union1d(x, np.round(extra) if family.discrete else extra)
