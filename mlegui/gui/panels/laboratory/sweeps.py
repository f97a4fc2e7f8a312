"""Bias, variance and MSE as curves along a sweep."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlegui.core.histograms import hull
from mlegui.core.performance import Figure, Performance
from mlegui.core.types import Array, Reason, Values
from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.panels import estimators
from mlegui.gui.panels.estimates import titled, truth_ink
from mlegui.gui.panels.laboratory.errors import BOUND
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.batches import Segments
from mlegui.gui.plotting.marks import Label, Line, Mark, Points, Rule, Spot
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.roster import roster
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink, Shape
from mlegui.study import wording
from mlegui.study.laboratory.sweeps import (
    Course,
    Lineup,
    Standing,
    Sweep,
    Track,
    best_settings,
    chosen_lever,
    error_sweep,
)
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

SWEPT = (
    " Dots are simulated, with bars of two Monte Carlo errors. Where theory has the exact values, "
    "the thick line shows them."
)
_TITLES = {"bias": "Bias", "variance": "Variance", "mse": "Mean squared error"}
_HANDLE = Ink(theme.MUTED, 1.0, shape=Shape.RING)


class SweepPanel(Panel):
    """A plot along a lever, with a handle where the lever stands."""

    tells_truth = True
    default_grip = "lever"
    course: Course

    def across(self, values: Values) -> Values:
        return np.log10(values) if self.course.log else np.asarray(values, dtype=float)

    def lever_axis(self, scene: Scene) -> Axis:
        course, (low, high) = self.course, self.across(self.course.span)
        label = course.lever.label
        return Axis(label, (low, high), (0.03, 0.03), course.whole and not course.log, course.log)

    def handle(self, scene: Scene, level: float) -> Iterator[Mark]:
        lever = self.course.lever
        value = lever.value(scene, self.course.base.truth)
        ink = _HANDLE if lever.index is None else replace(truth_ink(scene), width=1.0)
        tip, grip = f"{lever.label} = {wording.number(value)}", "lever" * lever.can_move(scene)
        yield Rule(ink, x=float(self.across(value)))
        yield Spot(float(self.across(value)), level, ink, "n" * lever.is_size, grip or None, tip)

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        course, (low, high) = self.course, self.course.span
        if course.lever.can_move(self.store.scene):
            value = 10**x if course.log else x
            places = 2 - int(np.floor(np.log10(value if course.log else high - low or 1)))
            self.store.edit(course.lever.moved, min(max(round(value, places), low), high))


def columns(figures: Sequence[Any]) -> tuple[Array, Array]:
    """Values and errors; nan where there is no figure, or none that is finite."""
    pairs = [(f.value, f.error or 0) if isinstance(f, Figure) else (np.nan, 0) for f in figures]
    values, errors = np.array(pairs, dtype=float).reshape(-1, 2).T
    return np.where(np.isfinite(values), values, np.nan), errors


def dots(x: Array, y: Array, low: Array, high: Array, ink: Ink, joined: bool) -> Iterator[Mark]:
    thin = replace(ink, width=1.0)
    yield Segments(x, low, x, high, replace(thin, strength=0.5))
    if joined:
        yield Line(x, y, thin)
    yield Points(x, y, ink, 2.5)


class CurvesPanel(SweepPanel):
    """`which` is "bias", "variance" or "mse". The last has the key, and a knob's best value."""

    optional = 1

    def __init__(self, store: Store, which: str) -> None:
        about = estimators.MOMENTS[[*_TITLES].index(which)].tip.removesuffix(estimators.ERROR)
        super().__init__(store, _TITLES[which], about + SWEPT)
        self._which = which

    def requests(self, scene: Scene) -> Sequence[Request]:
        lever = chosen_lever(scene)
        track, lineup = Track.of(scene, lever), Lineup.of(scene, lever)
        return ask(error_sweep, track, lineup, scene.repeats), ask(best_settings, track, lineup)

    def draw(self, scene: Scene, found: Sweep[Standing], best: Any) -> Picture:
        self.course, which, standings = found.course, self._which, list(found.points.values())
        x, log = self.across(list(found.points)), self.course.lever.is_size and which != "bias"

        def up(values: Values) -> Array:
            values = np.array(values, dtype=float)  # None becomes nan
            return np.log10(np.where(values > 0, values, np.nan)) if log else values

        marks: list[Mark] = [] if log else [Rule(theme.FAINT, y=0)]
        key, heights, gaps = [], [], list[Reason]()
        for k, entrant in enumerate(roster(scene)):
            done = [s.simulated[k] for s in standings]
            figures = [getattr(d, which) if isinstance(d, Performance) else d for d in done]
            values, errors = columns(figures)
            exact, ink = up([getattr(s.exact[k], which) for s in standings]), entrant.ink
            joined = bool((np.isnan(exact) & ~np.isnan(values)).mean() > 0.1)
            ends = up(values - 2 * errors), up(values + 2 * errors)
            knob = self.course.lever.knob
            if knob and knob not in entrant.knobs:  # it stays level, as a mark to beat
                drawn: list[Mark] = [
                    Line(x, up(values) if joined else exact, replace(ink, width=1.0))
                ]
            else:
                drawn = [
                    *dots(x, up(values), *ends, ink, joined),
                    *[Line(x, exact, ink)] * (not joined),
                ]
            marks[:0] = drawn  # of two that coincide, the first in the key is on top
            heights.append(np.where(np.isnan(exact), up(values), exact))
            if which == "bias":  # noise about 0 must stay in view
                heights += ends
            reasons = [each for each in figures if isinstance(each, Reason)]
            tip = f"Where the curve is missing, {reasons[0].text}." if reasons else entrant.formula
            absent = ": none exists" * (len(reasons) == len(figures))
            gaps += reasons
            key.append(Entry(entrant.label + absent, ink, tip, line=True))
            if which == "mse" and knob in entrant.knobs:
                marks += _parts(x, standings, k, ink)
                marks += self._best(
                    x, heights[-1], best.get(k) if isinstance(best, dict) else None, ink
                )
        if np.isnan(np.array(heights)).all() and gaps and found.done == found.total:
            raise Refusal(f"There is no curve: {gaps[-1].text}.")
        if which != "bias":
            bounds = [s.bound for s in standings]
            bound = up([None if isinstance(b, Reason) else b for b in bounds])
            marks.append(Line(x, bound, BOUND))
            heights.append(bound)
            if not np.isnan(bound).all():
                key.append(Entry("Cramér–Rao bound", BOUND, estimators.BOUND, line=True))
            elif bounds and isinstance(bounds[-1], Reason):
                key.append(Entry("no Cramér–Rao bound", tip=wording.sentence(bounds[-1])))
        span = _in_view(heights, log)
        y = Axis("", span, (0.06 if log or which == "bias" else 0.03, 0.08), log=log)
        marks += self.handle(scene, span[1])
        if which != "mse":
            return Picture(self.lever_axis(scene), y, marks)
        return Picture(self.lever_axis(scene), y, marks, key, titled(scene, self.title))

    def _best(self, x: Array, mse: Array, exact: Any, ink: Ink) -> Iterator[Mark]:
        if exact:
            at, text = float(self.across(exact[0])), f"best at {wording.number(exact[0], 3)}"
            tip = "The exact MSE is least here. This can depend on the truth, which is unknown."
            yield Spot(at, exact[1], replace(ink, shape=Shape.DIAMOND), text, tip=tip)
        elif not np.isnan(mse).all():
            k = int(np.nanargmin(mse))
            text = f"best about {wording.number(10 ** x[k] if self.course.log else x[k], 2)}"
            yield Spot(x[k], mse[k], ink, text, tip="The least of the simulated values.")


def _parts(x: Array, standings: Sequence[Standing], k: int, ink: Ink) -> Iterator[Mark]:
    """The variance and squared bias that make up an MSE, exact where they can be."""
    for name, which, power, dashes in (
        ("variance", "variance", 1, (6, 3)),
        ("bias²", "bias", 2, (1, 2)),
    ):
        simulated = columns([getattr(s.simulated[k], which, None) for s in standings])[0]
        exact = np.array([getattr(s.exact[k], which) for s in standings], dtype=float)
        y = np.where(np.isnan(exact), simulated, exact) ** power
        if not np.isnan(y).all():
            yield Line(x, y, Ink(ink.colour, 1.3, dashes))
            place = len(x) * (4 if power == 1 else 15) // 16
            if not np.isnan(y[place]):
                yield Label(x[place], y[place], name, ink.colour)


def _in_view(curves: Sequence[Array], log: bool) -> tuple[float, float]:
    """A curve that shoots up at one end may leave the plot there."""
    finite = [curve[np.isfinite(curve)] for curve in curves]
    ranges = [(c.min(), c.max()) for c in finite if len(c)]
    if log:
        return hull(ranges)
    reach = 12 * max((np.quantile(np.abs(c), 0.7) for c in finite if len(c)), default=0) or np.inf
    return hull([(max(low, -reach), min(high, reach)) for low, high in ranges], 0)
