"""L, ℓ and the score, with pinned guesses. The curves can be hidden until they are slid over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlegui.core.histograms import Range, hull
from mlegui.core.sections import between
from mlegui.core.types import Array
from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.panels.estimating.along import (
    AlongPanel,
    across,
    log_text,
    marker,
    tangent,
    truth_rule,
    written,
)
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.panels.terrain import Terrain, graph
from mlegui.gui.plotting.marks import Line, Mark, Rule, Spot
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink, Shape
from mlegui.study import edits, wording
from mlegui.study.estimating.curves import Probe, Scores, probe, probes, scores, section, summit
from mlegui.study.estimating.options import MOST_PINS, Estimating, along, guessed, pins, uncovered
from mlegui.study.landscape import Landscape, off_centre
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

PIN = Ink(theme.VIOLET, shape=Shape.SQUARE)
_LETTERS = "ABCDEF"[:MOST_PINS]
_SCORE = "The slope of ℓ. Above 0, a larger θ is more likely."
_AREA = "A density would enclose an area of 1. L is not a probability distribution over θ."


@dataclass(frozen=True)
class Cover:
    """How much of the curves may be seen."""

    land: Landscape
    stretches: tuple[Range, ...] | None  # None if nothing is hidden

    @classmethod
    def of(cls, scene: Scene, land: Landscape) -> Cover:
        return cls(land, uncovered(scene) if scene.option(Estimating).hidden else None)

    @property
    def estimate(self) -> float:
        return float(self.land.estimate[self.land.section.axes[0]])

    @property
    def found(self) -> bool:
        """Whether the peak is in the open."""
        return self.stretches is None or any(a <= self.estimate <= b for a, b in self.stretches)

    def graphs(self, y: Array, x: Axis, base: float, filled: bool = False) -> list[Mark]:
        [grid], marks = self.land.section.grid, list[Mark]()
        for low, high in self.stretches if self.stretches is not None else [(-np.inf, np.inf)]:
            inside = (grid >= low) & (grid <= high)
            curve = grid[inside], y[inside]
            if self.stretches is not None and not x.integer:  # right up to where the guess has been
                ends = between(np.array([low, high]), grid, y)
                curve = np.r_[low, curve[0], high], np.r_[ends[0], curve[1], ends[1]]
            mark = graph(curve, theme.CURVE, x, base)
            if filled and isinstance(mark, Line):
                mark = replace(mark, fill=theme.tint(theme.ACCENT, 0.1))
            marks.append(mark)
        return marks


class _CurvePanel(AlongPanel):
    def requests(self, scene: Scene) -> Sequence[Request]:
        return *super().requests(scene), ask(probes, along(scene), pins(scene))

    def _frame(self, scene: Scene, cover: Cover, *points: Probe) -> Axis:
        """While the curve is hidden, the peak is not in the middle."""
        land = cover.land
        if cover.stretches is not None:
            domain = scene.family.parameters[land.section.axes[0]].domain
            low, high = off_centre(scene.problem, land.section.ranges[0])
            ranges = ((max(low, domain.low), min(high, domain.high)),)
            land = replace(land, section=replace(land.section, ranges=ranges), truth=None)
        return across(land, *points)

    def _headroom(self, scene: Scene, cover: Cover) -> float:
        """Nor is it at the top: this is how far above it the plot goes, in ℓ."""
        low, high = off_centre(scene.problem, (0, 1))
        return 0.0 if cover.stretches is None else high - low - 1

    @staticmethod
    def _points(
        cover: Cover, points: Sequence[Probe], levels: Sequence[float], peak: float
    ) -> list[Mark]:
        """`points` are the guess and then the pins."""
        land, marks = cover.land, list[Mark]()
        if cover.found:
            marks += truth_rule(land.truth, land.section.axes[0])
            marks += marker("estimate", cover.estimate, peak)
        for letter, at, level in zip(_LETTERS, points[1:], levels[1:], strict=False):
            marks.append(Spot(at.value, level, PIN, letter, tip=wording.number(at.value, 6)))
        return marks + marker("guess", points[0].value, levels[0])


class LikelihoodCurve(_CurvePanel):
    def __init__(self, store: Store) -> None:
        about = "How probable the data are under each θ. It is drawn as a share of its peak."
        super().__init__(store, "Likelihood L(θ)", about)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return *super().requests(scene), ask(scores, along(scene))

    def draw(
        self, scene: Scene, land: Landscape, at: Probe, pinned: Sequence[Probe], found: Scores
    ) -> Picture:
        cover, points = Cover.of(scene, land), (at, *pinned)
        x, y = self._frame(scene, cover, *points), Terrain(land, log=False).axes()[1]
        if cover.stretches is not None:
            y = replace(
                y, label="L(θ)", range=(0, np.exp(self._headroom(scene, cover))), ticks=False
            )
        marks = cover.graphs(np.exp(land.section.height), x, 0.0, filled=True)
        levels = [np.exp(point.loglik - land.loglik) for point in points]
        key = [Entry(f"L(θ) = {wording.likelihood(at.loglik)}", theme.GUESS, "L at your guess.")]
        if found.log_area is not None and cover.stretches is None:
            key.append(Entry(f"area {wording.likelihood(found.log_area)}", tip=_AREA))
        marks += self._points(cover, points, levels, 1.0)
        return Picture(x, y, marks, key, self.titled(scene))


class LogCurve(_CurvePanel):
    def __init__(self, store: Store) -> None:
        about = "The log of L, which peaks at the same θ. The tangent's slope is the score."
        super().__init__(store, "Log-likelihood ℓ(θ)", about)

    def draw(self, scene: Scene, land: Landscape, at: Probe, pinned: Sequence[Probe]) -> Picture:
        cover, points = Cover.of(scene, land), (at, *pinned)
        x = self._frame(scene, cover, *points)
        y = Terrain(land, log=True).axes(*(point.theta for point in points))[1]
        low, high = y.range
        y = replace(y, range=(low, high + (high - low) * self._headroom(scene, cover) / 2))
        marks = cover.graphs(land.section.height + land.loglik, x, -np.inf)
        marks += tangent(at, x.range, Ink(theme.GUESS.colour, 1.4))
        marks += self._points(cover, points, [point.loglik for point in points], land.loglik)
        key = [Entry(f"ℓ(θ) = {log_text(at.loglik)}", theme.GUESS, "ℓ at your guess.")]
        return Picture(x, y, marks, key, self.titled(scene))


class ScoreCurve(_CurvePanel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Score ℓ′(θ)", f"{_SCORE} At a smooth peak it falls through 0.")

    def requests(self, scene: Scene) -> Sequence[Request]:
        return *super().requests(scene), ask(scores, along(scene))

    def draw(
        self, scene: Scene, land: Landscape, at: Probe, pinned: Sequence[Probe], found: Scores
    ) -> Picture:
        if found.slopes is None:
            raise Refusal(
                f"As {scene.family.parameters[along(scene).axis].symbol} is a whole number, ℓ has "
                "no slope. A maximum does not need a score of 0: compare neighbours instead."
            )
        cover, points = Cover.of(scene, land), (at, *pinned)
        x, slopes = self._frame(scene, cover, *points), found.slopes
        usual = np.abs(slopes[(land.section.height > -3) & np.isfinite(slopes)]).max(initial=0)
        levels = [point.slope for point in points]
        y = Axis("ℓ′(θ)", hull([(-usual, usual)], *levels), (0.08, 0.12))
        peak = float(np.interp(cover.estimate, land.section.grid[0], slopes))
        marks = [Rule(theme.FAINT, y=0.0), *cover.graphs(slopes, x, 0.0)]
        marks += self._points(cover, points, np.nan_to_num(levels).tolist(), np.nan_to_num(peak))
        key = [Entry(f"ℓ′(θ) = {_slope_text(at)}", theme.GUESS, _SCORE)]
        return Picture(x, y, marks, key, self.titled(scene))


def _slope_text(at: Probe) -> str:
    return "none" if np.isnan(at.slope) else wording.number(at.slope)


class PinTable(Table):
    """A click on a row takes the guess there."""

    def __init__(self, store: Store) -> None:
        super().__init__("Guesses", most_rows=MOST_PINS + 2)
        self._store, self._values = store, list[float]()
        self.cellClicked.connect(self._revisit)

    def requests(self, scene: Scene) -> Sequence[Request]:
        cut = along(scene)
        return (
            ask(section, cut),
            ask(probe, cut, guessed(scene)),
            ask(probes, cut, pins(scene)),
            ask(summit, cut),
        )

    def show_results(
        self, scene: Scene, land: Landscape, at: Probe, pinned: Sequence[Probe], peak: Probe
    ) -> None:
        found = Cover.of(scene, land).found
        rows = [(f"Pin {k}", PIN, each) for k, each in zip(_LETTERS, pinned, strict=False)]
        rows += [("Your guess θ", theme.GUESS, at), *[("Estimate θ̂", theme.ESTIMATE, peak)] * found]
        best, self._values = max(row[2].loglik for row in rows), [row[2].value for row in rows]
        headings = [
            Cell("", "Click a row to move the guess there."),
            Cell(scene.family.parameters[along(scene).axis].label, "The value of the parameter."),
            Cell("Likelihood L", "The probability or density of the whole sample."),
            Cell("Log-likelihood ℓ", "The natural log of L."),
            Cell("Score ℓ′", _SCORE),
            Cell("L / L(θ̂)" if found else "L / best here", "As a share of the table's highest L."),
        ]
        lines = []
        for name, ink, each in rows:
            texts = (
                written(each.value, land.section.ranges[0]),
                wording.likelihood(each.loglik),
                log_text(each.loglik),
                _slope_text(each),
                wording.likelihood(each.loglik - best),
            )
            cells = (Cell(text, over.tip) for text, over in zip(texts, headings[1:], strict=True))
            lines.append([Cell(name, headings[0].tip, ink.colour, bold=True), *cells])
        # The estimate's row is always there, so that finding it does not move the plots.
        wait = Cell("hidden until you slide the guess over the peak", colour=theme.MUTED, span=5)
        lines += [[Cell("Estimate θ̂", "", theme.MUTED, bold=True), wait]] * (not found)
        self.show_rows(headings, lines)

    def _revisit(self, row: int, column: int) -> None:
        if row < len(self._values) and not self.stale:
            self._store.edit(edits.set_guess, {along(self._store.scene).axis: self._values[row]})
