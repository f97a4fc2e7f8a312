"""Data from outside the model: the closest that it can come, and where the estimates go."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.histograms import bulk, hull
from mlegui.core.performance import Figure
from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.panels.densities import density_marks, headroom, population_marks
from mlegui.gui.panels.estimates import truth_ink
from mlegui.gui.panels.estimators import COUNTS, ERROR, NAME, counts_cell, name_cell, reason_cell
from mlegui.gui.panels.laboratory.sweeps import SweepPanel, columns
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.plotting.batches import Segments
from mlegui.gui.plotting.marks import Line, Mark, Points, Region, Rule, Spot
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.roster import roster
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink, Shape
from mlegui.study import menus, wording
from mlegui.study.laboratory.sweeps import SIZE, Sweep, Track
from mlegui.study.laboratory.wrong_models import (
    Mischief,
    Outlook,
    Spread,
    outlook,
    set_distance,
    spread,
    spread_sweep,
)
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_CLOSEST = (
    "As n grows, maximum likelihood settles on the member of the model that is closest to the "
    "data's distribution, in the sense of Kullback and Leibler."
)
_INTENDED = "The target's value for the data without their outliers."
_LIMIT = Cell("Converges to", "Where the estimates settle as n grows without end.")
_DATA, _OUTLIERS = Ink(theme.MUTED, 1.6), Ink(theme.TEXT, 1.6, shape=Shape.RING)


def _outlook(scene: Scene) -> Request:
    return ask(outlook, Track.of(scene, SIZE).problem, scene.contest, Mischief.of(scene))


class SourcePanel(Panel):
    tells_truth = True

    def __init__(self, store: Store) -> None:
        super().__init__(store, "The data's distribution", _CLOSEST)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (_outlook(scene),)

    def draw(self, scene: Scene, found: Outlook) -> Picture:
        self._found, population, top = found, found.population, found.peak
        marks = population_marks(found.density, _DATA, found.by_integer)
        key = [Entry(f"data: {population.family.title}", _DATA, "What is really drawn.", True)]
        if found.closest:
            marks += density_marks(found.closest, theme.ESTIMATE, found.by_integer)
            top = headroom(top, found.closest)
            key.append(Entry(f"closest {scene.family.title}", theme.ESTIMATE, _CLOSEST, True))
        if share := population.share:
            # A point has no density: its stem is as tall as its share of the data's peak is.
            height = share if found.by_integer else min(found.peak * 3 * share / (1 - share), top)
            at, tip = (
                population.outlier,
                f"Outliers at {wording.number(population.outlier)}. Drag them.",
            )
            marks.append(Segments(at, 0, at, height, _OUTLIERS))
            marks.append(
                Spot(at, height, _OUTLIERS, f"{100 * share:.3g}% outliers", "outliers", tip)
            )
            top = max(top, height)
        low, high = found.span
        half = 0.4 * found.by_integer
        x = Axis("x", (low - half, high + half), (0.06, 0.12), scene.family.discrete)
        y = Axis("probability" if scene.family.discrete else "density", (0, top), (0, 0.1))
        return Picture(x, y, marks, key)

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        middle, width = self._found.yardstick
        self.store.edit(set_distance, round((x - middle) / width, 1))


class DriftPanel(SweepPanel):
    def __init__(self, store: Store) -> None:
        about = "Each estimator's median, with a band over the middle half of its estimates."
        super().__init__(store, "Where the estimates go as n grows", about)

    def requests(self, scene: Scene) -> Sequence[Request]:
        track = Track.of(scene, SIZE)
        swept = ask(spread_sweep, track, scene.contest, Mischief.of(scene), scene.repeats)
        return _outlook(scene), swept

    def draw(self, scene: Scene, ahead: Outlook, found: Sweep[Spread]) -> Picture:
        self.course, entrants = found.course, roster(scene)
        x, key, seen = self.across(list(found.points)), [], []
        marks, medians = list[Mark](), list[Mark]()
        if ahead.intended is not None:
            marks.append(Rule(truth_ink(scene), y=ahead.intended))
            text = f"{'fit' if scene.own_data else 'truth'} {wording.number(ahead.intended)}"
            key.append(Entry(text, truth_ink(scene), _INTENDED, line=True))
        for k, entrant in enumerate(entrants):
            rows = [each.quartiles[k] for each in found.points.values()]
            low, median, high = (
                columns([row[j] if isinstance(row, tuple) else row for row in rows])[0]
                for j in range(3)
            )
            ink, there = entrant.ink, ~np.isnan(median)
            ring = np.r_[np.c_[x, low][there], np.c_[x, high][there][::-1]]
            if there.any():
                fill = theme.translucent(ink.colour, 0.13)
                marks.insert(0, Region(ring, np.array([0, len(ring)]), fill))
            medians[:0] = Line(x, median, ink), Points(x, median, ink, 2.6)  # the first on top
            seen += [low, median, high]
            if ahead.limits and isinstance(limit := ahead.limits[k], Figure):
                marks.append(Rule(replace(theme.THEORY, colour=ink.colour), y=limit.value))
                seen.append(np.full(len(x), limit.value))
            key.append(Entry(entrant.label, ink, self.about))
        key.append(Entry("middle half", Ink(theme.MUTED, 9, strength=0.2), self.about, line=True))
        key.append(Entry("limits", theme.THEORY, _LIMIT.tip, line=True))
        truth = [] if ahead.intended is None else [ahead.intended]
        heights = np.sort(np.ravel(seen))
        span = hull([bulk(heights[~np.isnan(heights)], 1.5)], *truth)
        y = Axis(f"estimates of {menus.target_label(scene.model, scene.target)}", span)
        return Picture(
            self.lever_axis(scene), y, [*marks, *medians, *self.handle(scene, span[0])], key
        )


class LimitTable(Table):
    tells_truth = True

    def __init__(self) -> None:
        super().__init__("Limits under the wrong model", most_rows=5)

    def requests(self, scene: Scene) -> Sequence[Request]:
        here = ask(spread, scene.problem, scene.contest, Mischief.of(scene), scene.repeats)
        return _outlook(scene), here

    def show_results(self, scene: Scene, ahead: Outlook, found: Spread) -> None:
        about = f"Of the estimates from samples of size {scene.problem.n:,}."
        gap = Cell("Off the truth by", f"The bias that no sample size removes. {_INTENDED}")
        median, middle = Cell("Median at this n", about + ERROR), Cell("Quartiles", about)
        rows = []
        for k, entrant in enumerate(roster(scene)):
            row = [name_cell(entrant), *_limit_cells(ahead, k, gap.tip)]
            quartiles, counts = found.quartiles[k], found.counts[k]
            if isinstance(quartiles, Reason) or isinstance(counts, Reason):
                assert isinstance(quartiles, Reason)
                rows.append([*row, reason_cell(quartiles, 3)])
                continue
            low, centre, high = quartiles
            ends = (wording.number(q.value, 3, q.error and 10 * q.error) for q in (low, high))
            tip = f"{about} {wording.simulated(low)} and {wording.simulated(high)}."
            row += [Cell(wording.simulated(centre), median.tip), Cell(" to ".join(ends), tip)]
            rows.append([*row, counts_cell(*counts)])
        self.show_rows((NAME, _LIMIT, gap, median, middle, COUNTS), rows)


def _limit_cells(ahead: Outlook, k: int, gap_tip: str) -> list[Cell]:
    if ahead.limits is None:
        return [Cell("…"), Cell()]
    if isinstance(limit := ahead.limits[k], Reason):
        return [reason_cell(limit, 2)]
    gap = Cell("no true value", "These data have no such quantity.", theme.MUTED)
    if ahead.intended is not None:
        gap = Cell(wording.rounded(limit._replace(value=limit.value - ahead.intended)), gap_tip)
    return [Cell(wording.rounded(limit), _LIMIT.tip), gap]
