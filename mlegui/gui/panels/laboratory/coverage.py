"""Intervals that hit and miss the truth, and how often they hit it as the truth varies."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.histograms import bulk, hull
from mlegui.core.types import Array, Reason
from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.panels.estimates import counted, titled, truth_ink
from mlegui.gui.panels.estimators import ERROR
from mlegui.gui.panels.laboratory.clicks import OpeningPanel
from mlegui.gui.panels.laboratory.sweeps import SWEPT, SweepPanel, columns, dots
from mlegui.gui.plotting.batches import Segments
from mlegui.gui.plotting.marks import Line, Mark, Points, Rule
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink, Shape
from mlegui.study import menus, wording
from mlegui.study.laboratory.coverage import (
    Coverage,
    Ladder,
    coverage,
    coverage_lever,
    coverage_sweep,
    exact_coverage_curve,
    ladder,
)
from mlegui.study.laboratory.sweeps import SIZE, Sweep, Track
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_NAMES = ("Wald", "Profile")
_INKS = (Ink(theme.WALD, 1.6, shape=Shape.SQUARE), Ink(theme.RATIO, 1.6))
_MISS = Ink(theme.RED, 2.6, shape=Shape.CROSS)
_ABOUT = (
    "The estimate, give or take so many standard errors.",
    "The values that a likelihood-ratio test would not reject.",
)
_RUNGS = " Each rung is one sample's interval. Click it to open the sample."
_ALL = "The share of all the samples whose interval holds the truth. One with no interval misses."


class LadderPanel(OpeningPanel):
    """`kind` is 0 for Wald intervals and 1 for profile intervals."""

    tells_truth = True

    def __init__(self, store: Store, kind: int) -> None:
        super().__init__(store, f"{_NAMES[kind]} intervals", _ABOUT[kind] + _RUNGS)
        self._kind = kind

    def requests(self, scene: Scene) -> Sequence[Request]:
        asked = scene.problem, scene.target, scene.level, scene.repeats
        return ask(coverage, *asked), ask(ladder, *asked)

    def draw(self, scene: Scene, found: Coverage, rungs: Ladder) -> Picture:
        kind, truth = self._kind, rungs.truth
        if isinstance(share := found.shares[kind], Reason):
            raise Refusal(
                f"There is no {_NAMES[kind].replace('P', 'p')} interval here: {share.text}."
            )
        self.among, self._count = found.total, len(rungs.estimates)
        (low, high), level = rungs.ends[kind], self._count - 0.5 - np.arange(self._count)
        hit = (low <= truth) & (truth <= high)
        miss = ~hit & (np.arange(self._count) < rungs.worked_out[kind])
        # Both ladders share one scale, which does not wait for the slower intervals.
        ends = np.r_[rungs.ends[0].ravel(), rungs.estimates]
        ends = rungs.ends[1].ravel() if np.isnan(rungs.ends[0]).all() and hit.any() else ends
        span = hull([bulk(np.sort(ends[~np.isnan(ends)]), 1.0)], truth)
        centres = np.clip(np.nan_to_num(rungs.estimates, nan=-np.inf), *span)
        marks: list[Mark] = [Rule(truth_ink(scene), x=truth)]
        for rows, ink in ((hit, _INKS[kind]), (miss, _MISS)):
            marks.append(Segments(low[rows], level[rows], high[rows], level[rows], ink))
            marks.append(Points(centres[rows], level[rows], ink, 2.2 if rows is hit else 2.8))
        counts = counted({"fits on a boundary": found.boundary, "failed": found.failed})
        tip = f"{_ALL}{ERROR} {wording.count(found.done, 'sample')}{counts}."
        key = [Entry(f"{wording.share(share)} hit", _INKS[kind], tip, line=True)]
        if rungs.exact is not None:
            key.append(Entry(f"exact {wording.percent(rungs.exact[kind])}", tip=_ALL))
        tip = "Of the first samples, drawn here. A cross alone is a sample with no interval."
        key.append(Entry(f"{miss.sum()} of these {self._count} miss", _MISS, tip))
        x = Axis(menus.target_label(scene.model, scene.target), span, (0.06, 0.06))
        return Picture(x, Axis("", (0, self._count), (0.01, 0.01), ticks=False), marks, key)

    def replicate_at(self, x: float, y: float) -> int | None:
        return int(np.clip(self._count - y, 0, self._count - 1))


class CoveragePanel(SweepPanel):
    optional = 1

    def __init__(self, store: Store) -> None:
        super().__init__(store, "Coverage", _ALL + SWEPT)

    def requests(self, scene: Scene) -> Sequence[Request]:
        asked = Track.of(scene, coverage_lever(scene) or SIZE), scene.target, scene.level
        return ask(coverage_sweep, *asked, scene.repeats), ask(exact_coverage_curve, *asked)

    def draw(self, scene: Scene, found: Sweep[Coverage], exact: Array | Reason | None) -> Picture:
        self.course, nominal = found.course, 100 * scene.level
        x, lowest = self.across(list(found.points)), [nominal - 5]
        known = exact if isinstance(exact, np.ndarray) and exact.size else None
        marks: list[Mark] = [Rule(theme.THEORY, y=nominal)]
        key = [Entry(f"nominal {nominal:.4g}%", theme.THEORY, "What the level promises.", True)]
        for kind, ink in enumerate(_INKS):
            shares, errors = columns([each.shares[kind] for each in found.points.values()])
            if np.isnan(shares).all():
                continue
            y, reach = 100 * shares, 200 * errors
            if known is not None:
                marks.append(
                    Line(self.across(known[0]), 100 * known[1 + kind], replace(ink, width=1.2))
                )
            marks += dots(x, y, y - reach, y + reach, ink, joined=known is None)
            lowest.append(np.nanmin(y - reach))
            key.append(Entry(_NAMES[kind], ink, _ABOUT[kind]))
        y_axis = Axis("intervals that hold the truth, %", (max(min(lowest), 0), 100), (0.04, 0.02))
        marks += self.handle(scene, y_axis.range[0])
        return Picture(self.lever_axis(scene), y_axis, marks, key, titled(scene, self.title))
