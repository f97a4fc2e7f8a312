"""From the population to one sample, and from that sample to an estimate on the pile."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QVariantAnimation

from mlegui.core.types import Array, Indices, Reason
from mlegui.gui import theme
from mlegui.gui.panels.densities import piled, population_marks, value_axis
from mlegui.gui.panels.estimates import (
    ABOUT,
    HERE,
    counted,
    left_out,
    titled,
    truth_entry,
    truth_ink,
    unrevealing,
)
from mlegui.gui.panels.laboratory.clicks import HINT, OpeningPanel
from mlegui.gui.panels.laboratory.shelves import Shelves
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.terrain import Terrain, named
from mlegui.gui.plotting.marks import Bars, Mark, Points, Rule, Spot
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.roster import roster
from mlegui.gui.store import Store
from mlegui.study import wording
from mlegui.study.laboratory.drawing import FEW, Draw, Pile, likelihood_behind, one_draw, pile
from mlegui.study.laboratory.options import Laboratory
from mlegui.study.landscape import Landscape
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_SLOW_MS = 2000
_MOST_ANIMATED = 10
_STRIP = 0.2  # under the density, for the sample, as a share of the height
_SLOTS = 70  # across the plot: estimates in one slot pile up


class Animated(Panel):
    """Plays through `moment`, from 0 to 1, when a few samples have just been drawn."""

    def __init__(self, store: Store, title: str, about: str) -> None:
        super().__init__(store, title, about)
        self.moment, self.fresh = 1.0, 0
        self._drawn = store.scene.option(Laboratory).drawn
        self._results: tuple[Any, ...] = ()
        self._clock = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._clock.valueChanged.connect(self._tick)

    @property
    def easing(self) -> bool:
        return super().easing or self._clock.state() == QVariantAnimation.State.Running

    def show_results(self, scene: Scene, *results: Any) -> None:
        options, self._results = scene.option(Laboratory), (scene, *results)
        if options.drawn != self._drawn:
            self._clock.stop()
            fresh = options.drawn - self._drawn if options.drawn > self._drawn else options.drawn
            self._drawn, self.moment, self.fresh = options.drawn, 1.0, fresh
            if fresh <= _MOST_ANIMATED and options.opened is None:
                self.moment = 0.0
                self._clock.setDuration(_SLOW_MS if fresh == 1 else _SLOW_MS // 2)
                self._clock.start()
        super().show_results(scene, *results)

    def fallen(self, count: int, start: float, end: float) -> Array:
        """How far each of some things has fallen, one after another, between two moments."""
        length = (end - start) * (1 if count == 1 else 0.45)
        starts = np.linspace(start, end - length, count)
        return np.where(
            self.moment < starts, np.nan, np.minimum((self.moment - starts) / length, 1) ** 2
        )

    def _tick(self, moment: float) -> None:
        self.moment = moment
        if self.picture and not self.stale:
            with np.errstate(all="ignore"):
                super().show_results(*self._results)


def _number(scene: Scene) -> str:
    return f"sample {scene.option(Laboratory).on_show + 1:,}"


class PopulationPanel(Animated):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Population", "Each sample is n values drawn from this density.")

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(one_draw, scene.problem, scene.seed, scene.option(Laboratory).on_show),)

    def draw(self, scene: Scene, one: Draw) -> Picture:
        ink, values, marks = truth_ink(scene), one.values, list[Mark]()
        marks += population_marks(one.density, ink, one.by_integer)
        if one.bars:
            heights = one.bars.density * min(2 * self.moment, 1)
            marks.append(
                Bars(one.bars.edges, heights, theme.FAINT, theme.translucent(theme.MUTED, 0.2))
            )
        marks.append(Rule(theme.FAINT, y=0))
        few = len(values) < 60
        rest = -_STRIP * one.peak * piled(values, few * (one.span[1] - one.span[0]) / 250)
        start = np.minimum(np.interp(values, *one.density), one.peak)
        height = start + (rest - start) * self.fallen(len(values), 0, 0.5)
        marks.append(Points(values, height, theme.CURVE, 3.2 if few else 2.0))
        name = "the fitted model" if scene.own_data else "population"
        key = [
            Entry(name, ink, self.about, line=True),
            Entry(f"n = {scene.problem.n:,}", theme.CURVE),
        ]
        margin = 0.03 * (one.span[1] - one.span[0])
        held = self.picture and self.store.dragging  # or the ranges are still the last scene's
        low, high = self.ranges[0] if held else (one.span[0] - margin, one.span[1] + margin)
        if (
            outside := one.bars.outside
            if one.bars
            else int(((values < low) | (values > high)).sum())
        ):
            key.append(Entry(f"{wording.count(outside, 'value')} off the plot"))
        x = value_axis(scene, unrevealing(scene, one.span), scene.family.discrete)
        label = "probability" if scene.family.discrete else "density"
        y = Axis(label, (-_STRIP * one.peak, one.peak), (0, 0.1), least_tick=0)
        return Picture(x, y, marks, key, f"Population and {_number(scene)}")


class BehindPanel(Panel):
    def __init__(self, store: Store) -> None:
        about = "Each sample has a likelihood of its own, which peaks at that sample's estimate."
        super().__init__(store, "Its likelihood", about)

    def requests(self, scene: Scene) -> Sequence[Request]:
        sample = scene.problem, scene.seed, scene.option(Laboratory).on_show
        return (ask(likelihood_behind, *sample, scene.axes, scene.profiled),)

    def draw(self, scene: Scene, land: Landscape) -> Picture:
        terrain = Terrain(land, log=False)
        x, y = terrain.axes()
        assert land.truth is not None
        centre = "your data's fit" if scene.own_data else "truth"
        key = [
            Entry(
                f"θ̂ = {terrain.values(land.estimate)}",
                theme.ESTIMATE,
                named(land.model, land.estimate),
            ),
            Entry(
                f"{centre} θ* = {terrain.values(land.truth)}",
                theme.TRUTH,
                named(land.model, land.truth),
            ),
        ]
        marks = [*terrain.ground(x.range), *terrain.landmarks()]
        return Picture(x, y, marks, key, f"Likelihood of {_number(scene)}")


class PilePanel(Animated, OpeningPanel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Estimates so far", ABOUT + HINT)
        self._dots: list[tuple[Array, Array]] = []

    def requests(self, scene: Scene) -> Sequence[Request]:
        options = scene.option(Laboratory)
        return (
            ask(pile, scene.problem, scene.contest, scene.seed, options.drawn, options.on_show),
        )

    def draw(self, scene: Scene, found: Pile) -> Picture:
        summary, marks = found.summary, list[Mark]()
        self._shelves, self._dots = Shelves(summary, roster(scene)), []
        self.among, width = found.total, summary.span[1] - summary.span[0]
        for k, (first, opened) in enumerate(zip(found.first, found.opened, strict=True)):
            if isinstance(first, Reason) or isinstance(opened, Reason):
                marks += self._shelves.furniture(k)
                continue
            if found.total <= FEW:
                note = _left_off(first, summary.span)
                marks += self._piled(k, first)
            else:
                note = left_out(summary.distributions[k], summary.done, in_full=True)
                marks += self._shelves.histogram(k)
            marks += self._shelves.furniture(k, note)
            if self.moment >= 0.5:
                value, level = wording.number(opened, 3, width), self._shelves.floor(k) - 0.09
                tip = f"The estimate from {_number(scene)}: {value}."
                marks.append(Spot(opened, level, HERE, tip=tip))
        marks.append(Rule(truth_ink(scene), x=summary.truth))
        key = [truth_entry(scene, summary.truth, width), Entry(_number(scene), HERE)]
        title = titled(scene, f"Estimates from {wording.count(found.done, 'sample')}")
        return Picture(self._shelves.across(scene), self._shelves.axis, marks, key, title)

    def _piled(self, k: int, estimates: Array) -> Iterator[Mark]:
        shelves = self._shelves
        low, high = shelves.found.span
        places = _places(np.floor((estimates - low) / (high - low) * _SLOTS))
        step = shelves.height / max(int(places.max()) + 1, 30 / shelves.rows)
        rest = shelves.floor(k) + step * (places + 0.5)
        self._dots.append((estimates, rest))
        fresh = min(self.fresh, len(rest))
        fallen = np.r_[np.ones(len(rest) - fresh), self.fallen(fresh, 0.5 * (fresh == 1), 1)]
        top = shelves.floor(k) + shelves.height
        yield Points(estimates, top + (rest - top) * fallen, shelves.entrants[k].ink, 3.4)

    def replicate_at(self, x: float, y: float) -> int | None:
        if not self._dots:
            return self._shelves.replicate_at(x, y)
        across, up = np.array(self._dots).swapaxes(0, 1)
        return self.nearest(across, up, x, y)


def _places(values: Array) -> Indices:
    """For each value, how many equal ones come before it."""
    return np.tril(values == values[:, None], -1).sum(axis=1)


def _left_off(estimates: Array, span: tuple[float, float]) -> str:
    margin = 0.04 * (span[1] - span[0])
    off = (estimates < span[0] - margin) | (estimates > span[1] + margin)
    return counted({"off the plot": int(off.sum()), "failed": int(np.isnan(estimates).sum())})
