"""One step explained: where it goes, what it is aiming at, and its arithmetic."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtWidgets import QApplication

from mlegui.core.histograms import hull
from mlegui.core.optimisers import OPTIMISERS
from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.panels.optimising import grounds
from mlegui.gui.panels.optimising.grounds import Ground, Triangle
from mlegui.gui.panels.optimising.race import GroundPanel
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.panels.terrain import named
from mlegui.gui.plotting.figures import Arrow
from mlegui.gui.plotting.marks import Line, Mark, Spot, Trail
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.study import edits
from mlegui.study.optimising.iterations import Column, iteration_table
from mlegui.study.optimising.options import HeatOf, Optimising, lone_heat
from mlegui.study.optimising.race import Race, race
from mlegui.study.optimising.strides import SPAN, Stride, stride
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_STEP = (
    "One step, as an arrow. A gradient step crosses the contours at right angles when both axes "
    "have the same scale. Newton's ellipse is the contour of the parabola that matches ℓ here, "
    "and the step goes to its centre."
)
_ALONG = "ℓ along the line of the step, close up, with what the optimiser takes ℓ to be."
_GUIDES = {
    "tangent": "The line with ℓ's slope at this iterate.",
    "least rise accepted": "The step is halved until ℓ ends above this line.",
    "parabola": "It has ℓ's height and slope here, and ℓ's curvature (in scoring, as expected).",
    "lower bound": "The expected log-likelihood of values and components together, plus a "
    "constant. It touches ℓ at this iterate, and is nowhere above it.",
}
_ASIDES = {
    "unprojected": "Where the plain gradient step lands.",
    "clipped and rescaled": "Setting negative weights to 0 and rescaling the rest gives an "
    "allowed point, but not the nearest one: it is not the projection.",
}
_ASIDE = theme.Ink(theme.MUTED, 1.0, (4.0, 3.0), theme.Shape.RING)


def _iterate(number: int) -> str:
    return "θ" + str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def _guides(step: Stride, x: Any) -> tuple[list[Mark], list[Entry]]:
    marks: list[Mark] = []
    key, order = [], np.argsort(x)
    for k, (name, values) in enumerate(step.guides.items()):
        ink = replace(theme.OPTIMISERS[step.name], dashes=(1.2, 1.6) if k else (4.0, 2.0))
        marks.append(Line(x[order], values[order], ink))
        key.append(Entry(name, ink, _GUIDES[name], line=True))
    return marks, key


class StepPanel(GroundPanel):
    triangular = True
    optional = 1

    def __init__(self, store: Store) -> None:
        super().__init__(store, "One step", _STEP)

    def requests(self, scene: Scene) -> Sequence[Request]:
        heat, number = lone_heat(scene), scene.option(Optimising).step
        return ask(race, heat), self.ground_request(scene), ask(stride, heat, number)

    def draw(self, scene: Scene, found: Race, land: Any, step: Stride | Reason | None) -> Picture:
        ground, (_, path) = self.ground(scene, land, found), found.lone
        key, marks = grounds.verdicts(found), list[Mark]()
        if isinstance(step, Stride):
            x, y = ground.frame(found.start, path.theta, step.aim)
            marks += grounds.trails(ground, found.paths, step.number)
            marks += self._explained(ground, found, step, key)
        else:
            x, y = ground.frame(found.start)
        marks = [*ground.marks(x), *marks, *ground.landmarks(), grounds.start_spot(ground, found)]
        return Picture(x, y, marks, key, self.titled(scene), isinstance(ground, Triangle))

    @staticmethod
    def _explained(ground: Ground, found: Race, step: Stride, key: list[Entry]) -> list[Mark]:
        ink, path, top = theme.OPTIMISERS[step.name], found.lone[1], found.course.fit.loglik
        marks: list[Mark] = []
        heights = path.height[step.number : step.number + 2]
        aimed = heights[0]  # on a curve, the step is a level arrow, and then a drop onto ℓ
        if not ground.flat:
            marks, entries = _guides(step, ground.place(step.line, step.loglik - top)[0])
            key += entries
        elif step.ellipse is not None:
            dashed = replace(ink, dashes=(4.0, 2.0))
            marks.append(Trail(*ground.place(step.ellipse, 0), dashed))
            key.append(Entry("contour of the parabola", dashed, _GUIDES["parabola"], line=True))
        x, y = ground.place(
            np.column_stack([step.here, step.aim, step.there, step.there]),
            np.array([aimed, aimed, aimed, heights[1]]),
        )
        marks += [Trail(x[1:], y[1:], _ASIDE), Arrow(x[:2], y[:2], replace(ink, width=2.4))]
        tip = named(found.course.model, step.there)
        marks.append(Spot(x[-1], y[-1], ink, _iterate(step.number + 1), tip=tip))
        for label, theta in step.asides.items():
            tip = f"{named(found.course.model, theta)}\n{_ASIDES[label]}"
            across, up = ground.place(theta, aimed)
            marks.append(Spot(float(across), float(up), _ASIDE, label, tip=tip))
        return marks


class AlongPanel(Panel):
    def __init__(self, store: Store, heat: HeatOf = lone_heat, remark: bool = True) -> None:
        super().__init__(store, "ℓ along the step", _ALONG)
        self._heat, self._remark = heat, remark

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(stride, self._heat(scene), scene.option(Optimising).step),)

    def draw(self, scene: Scene, step: Stride) -> Picture:
        ink, shares = theme.OPTIMISERS[step.name], step.shares
        guides, key = _guides(step, shares)
        marks: list[Mark] = [Line(shares, step.loglik, theme.CURVE), *guides]
        start, end = (step.at(share, step.loglik) for share in (0, 1))
        aims = [step.at(1, values) for values in step.guides.values()]
        # A fall of any depth would flatten all the rest.
        rise = max(abs(aims[0] - start), 1e-12 * abs(start))
        inside = step.loglik[(shares >= 0) & (shares <= SPAN[1])]
        highest = min(inside.max(), start + 6 * rise)
        low, high = hull(
            [(start - rise / 2, start)], *aims, highest, np.clip(end, start - 4 * rise, highest)
        )
        projected = "unprojected" in step.asides
        landing = "unprojected" if projected else _iterate(step.number + 1)
        marks.append(
            Spot(0, start, grounds.START, _iterate(step.number), tip="Where the step begins.")
        )
        marks.append(
            Spot(1, end, _ASIDE if projected else ink, landing, tip="Where the step lands.")
        )
        key = [Entry("ℓ", theme.CURVE, "The log-likelihood.", line=True), *key]
        if self._remark:
            key.append(Entry(step.remark, tip=f"{step.remark}\n{OPTIMISERS[step.name].rule}"))
        x = Axis("distance along the step, in steps", SPAN, (0, 0))
        return Picture(x, Axis("ℓ", (low, high), (0.1, 0.15)), marks, key)


class IterationTable(Table):
    """A click on a row shows the step from that iterate."""

    def __init__(self, store: Store) -> None:
        super().__init__("Iterations")
        self._store, self._current = store, 0
        self.cellClicked.connect(lambda row, _: store.edit(edits.set_options, Optimising, step=row))

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(iteration_table, lone_heat(scene)),)

    def show_results(self, scene: Scene, columns: list[Column]) -> None:
        count = len(columns[0].cells)
        current = max(min(scene.option(Optimising).step, count - 2), 0)
        rows = [
            [Cell(column.cells[k], column.about, bold=k == current) for column in columns]
            for k in range(count)
        ]
        self.show_rows([Cell(column.heading, column.about) for column in columns], rows)
        if current != self._current:
            self._current = current
            for row in (min(current + 1, count - 1), current):
                self.scrollTo(self.model().index(row, 0))

    def copy_all(self) -> None:
        rows = [[cell.text for cell in self._headings], *self.texts()]
        QApplication.clipboard().setText("\n".join(map("\t".join, rows)).replace("−", "-"))
