"""The likelihood of the sample on show, and the points and paths that are drawn on it."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from contourpy import contour_generator

from mlegui.core.fit import Fit
from mlegui.core.histograms import Range
from mlegui.core.model import Model
from mlegui.core.scales import Frame, frame_for
from mlegui.core.sections import FRAMED_FALL, Section, curve, heights, surface
from mlegui.core.sketches import sketched
from mlegui.core.types import Array, Indices
from mlegui.study.fitting import fitted
from mlegui.study.refining import refined
from mlegui.study.requests import shared
from mlegui.study.scene import Point, Problem, Simulated

# Contours of ℓ, as falls from its peak: one, two, three … standard errors out.
FALLS = (18.0, 8.0, 4.5, 2.0, 0.5)
SHARES = (0.01, 0.1, 0.25, 0.5, 0.8)  # contours of L, as shares of its peak

_GUESS = (1.6, -0.9)  # where it begins, in standard errors from the fit
_TRIES = np.array([[1, -1, 1, -1, 0.3, -0.3, 0.1], [1, 1, -1, -1, 0.3, 0.3, 0]])  # times an offset
_COARSE, _FINE = 25, 53
_QUICK = 100_000  # terms of ℓ that take about a millisecond
_PROFILE_COST = 60  # a refit, in evaluations of ℓ

type Band = tuple[Array, Indices]  # the outline of a region: its points, and where each ring starts


@dataclass(frozen=True, eq=False)
class Landscape:
    model: Model
    section: Section
    estimate: Array
    truth: tuple[float, ...] | None
    loglik: float
    log_bands: tuple[Band, ...]  # for a surface: the regions within each of FALLS
    bands: tuple[Band, ...]  # and those above each of SHARES


@dataclass(frozen=True, eq=False)
class Place:
    theta: Array
    loglik: float


@shared
def framed(problem: Problem, axes: tuple[int, ...]) -> Frame:
    return framed(problem.exact, axes) if problem.rough else frame_for(fitted(problem), axes)


@refined(slowly=True)
def landscape(
    problem: Problem, axes: tuple[int, ...], profiled: bool, truth: tuple[float, ...] | None = None
) -> Iterator[Landscape | None]:
    """Coarse at first where that saves time, and then fine. `truth` is for data that have one."""
    fit, frame = fitted(problem), framed(problem, axes)
    profiled = profiled and problem.model.dimension > len(axes)
    cost = fit.likelihood.cost * (_PROFILE_COST if profiled else 1)

    def result(section: Section) -> Landscape:
        log_bands, bands = _bands(section) if len(axes) == 2 else ((), ())
        return Landscape(
            problem.model, section, fit.theta, truth or problem.truth, fit.loglik, log_bands, bands
        )

    if len(axes) == 1:
        yield result(curve(fit, axes[0], frame, profiled))
        return
    if cost * _FINE**2 > _QUICK:
        if cost * _COARSE**2 > 50 * _QUICK:
            yield None
        yield result(surface(fit, axes, frame, _COARSE, profiled))
    yield result(surface(fit, axes, frame, _FINE, profiled))


def _bands(section: Section) -> tuple[tuple[Band, ...], tuple[Band, ...]]:
    # In √(2 · fall), ℓ is close to a cone, which straight interpolation follows well.
    distance = np.sqrt(-2 * np.clip(section.height, -1e12, 0))
    x, y = section.grid
    contours: Any = contour_generator(x, y, distance, fill_type="ChunkCombinedOffset")

    def band(fall: float) -> Band:
        [points], [offsets] = contours.filled(-1, np.sqrt(2 * fall))
        return (np.empty((0, 2)), np.zeros(1, np.intp)) if points is None else (points, offsets)

    return tuple(map(band, FALLS)), tuple(map(band, -np.log(SHARES)))


@refined()
@shared
def guess(problem: Problem, axes: tuple[int, ...], point: Point) -> Place:
    theta = guessed_theta(problem.exact, axes, point)
    return Place(theta, float(fitted(problem).likelihood(theta[:, None])[0]))


@shared
def guessed_theta(problem: Problem, axes: tuple[int, ...], point: Point) -> Array:
    return _resolved(fitted(problem), framed(problem, axes), axes, point, _GUESS)


def guess_ranges(problem: Problem) -> dict[int, Range]:
    """For each free parameter, the values that are worth a slider."""
    rulers = {i: framed(problem, (i,)).rulers[0] for i in problem.model.free}
    low, high = off_centre(problem, (-5, 5))
    return {i: (float(ruler.value(low)), float(ruler.value(high))) for i, ruler in rulers.items()}


def off_centre(problem: Problem, span: Range) -> Range:
    """Lengthened at one end, by a share that cannot be foreseen: its middle is not the answer."""
    draw = problem.source.draw if isinstance(problem.source, Simulated) else None
    lot = zlib.crc32(f"{problem.model.family.name} {problem.n} {draw}".encode()) % 100
    extra = (span[1] - span[0]) * (0.3 + lot / 200)
    return (span[0] - extra, span[1]) if lot % 2 else (span[0], span[1] + extra)


def _resolved(
    fit: Fit, frame: Frame, axes: tuple[int, ...], point: Point, offset: tuple[float, float]
) -> Array:
    """Fill in what the user has not set: off to one side of the fit, within its frame."""
    model = fit.model
    chosen = {i: v for i, v in enumerate(point) if v is not None and i in model.free}
    if not chosen.keys() >= set(axes):
        along, across = _TRIES * np.array(offset)[:, None]
        options = dict(zip(axes, frame.values(along, across), strict=True))
        height = heights(sketched(fit), options, profiled=False)
        usable = np.isfinite(height)
        usable &= np.all([values != fit.theta[i] for i, values in options.items()], axis=0)
        for i, values in options.items():
            for edge in model.family.parameters[i].domain.edges:
                usable &= values != edge
        best = np.where(usable, np.minimum(height, -FRAMED_FALL), -np.inf).argmax()
        placed = {i: values[best] for i, values in options.items()}
        chosen = chosen if chosen and model.family.simplex else {**placed, **chosen}
    return model.moved(fit.theta, chosen)[:, 0]
