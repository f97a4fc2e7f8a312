"""The sample, under the true, guessed and fitted densities. Its values can be moved."""

from collections.abc import Hashable, Sequence

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu

from mlegui.core.types import Array
from mlegui.gui import theme
from mlegui.gui.panels.densities import bar_marks, density_marks, headroom, piled, value_axis
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.marks import Mark, Points
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink
from mlegui.study import edits, wording
from mlegui.study.densities import MOST_DOTS, Curve, DataPicture, data_picture, guessed_density
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_ABOUT = (
    "The sample as a histogram and as dots, under the model's density. Drag a dot to move that "
    "observation, double-click to add one, or right-click a dot to remove it."
)
_FEWEST_FOR_BARS = 5
_MOST_PILED = 4
_DOT = Ink(theme.CURVE.colour)
_STRIP = 0.13  # under the zero line, for the dots, as a share of the height


class DataPanel(Panel):
    suits_any_model = True
    second = (theme.GUESS, "guess θ", "The density at your guess.")  # of its three densities

    def __init__(self, store: Store) -> None:
        super().__init__(store, "Data and density", _ABOUT)
        self._values: Array = np.empty(0)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (
            ask(data_picture, scene.problem),
            ask(guessed_density, scene.problem, scene.axes, scene.guess),
        )

    def draw(self, scene: Scene, data: DataPicture, guessed: Curve | None) -> Picture:
        self._values, bars = data.values, data.histogram
        curves = (
            (data.truth, theme.TRUTH, "truth θ*", "The density that the sample was drawn from."),
            (guessed, *self.second),
            (data.fit, theme.ESTIMATE, "fit θ̂", "The density at the maximum likelihood estimate."),
        )
        top = data.peak
        marks: list[Mark] = []
        key = []
        if len(data.values) >= _FEWEST_FOR_BARS or not top:
            top = max(top, bars.density.max()) or 1.0
            marks += bar_marks(bars, data.by_integer)
        top = headroom(top, guessed)
        for curve, ink, name, tip in curves:
            if curve:
                marks += density_marks(curve, ink, data.by_integer)
                key.append(Entry(name, ink, tip, line=True))
        if dots := len(data.values) <= MOST_DOTS:
            held = self.canvas is not None and self.store.dragging
            floor = self.ranges[1][0] if held else -top * _STRIP
            levels = floor * piled(data.values, 0, _MOST_PILED)
            size = 3.2 if len(data.values) < 60 else 2.0
            marks.append(Points(data.values, levels, _DOT, size, "value"))
        if bars.outside:
            key.append(Entry(f"{wording.count(bars.outside, 'value')} off the plot"))
        discrete = scene.family.discrete and not data.complaint
        x = value_axis(scene, data.span, discrete)
        y = Axis(
            "probability" if discrete else "density",
            (-top * _STRIP * dots, top),
            (0, 0.1),
            least_tick=0,
        )
        return Picture(x, y, marks, key)

    def gripped(self, scene: Scene) -> Hashable:
        return super().gripped(scene), scene.problem.n

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        values = self._values.copy()
        values[index] = self._observation_at(x)
        self.store.edit(edits.set_observations, values)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._editable and self.canvas and self.canvas.area.contains(event.position()):
            self._add(self.canvas.data_at(event.position())[0])
        else:
            super().mouseDoubleClickEvent(event)

    def extend_menu(self, menu: QMenu, point: QPointF) -> None:
        if not (self._editable and self.canvas):
            return
        if grip := self.grip_at(point):
            fewer = np.delete(self._values, grip[1])
            text = f"Remove the observation {wording.number(self._values[grip[1]])}"
            menu.addAction(text, lambda: self.store.edit(edits.set_observations, fewer))
        x = self.canvas.data_at(point)[0]
        menu.addAction("Add an observation here", lambda: self._add(x))

    @property
    def _editable(self) -> bool:
        return not self.stale and len(self._values) <= MOST_DOTS

    def _add(self, x: float) -> None:
        self.store.edit(edits.set_observations, np.append(self._values, self._observation_at(x)))

    def _observation_at(self, x: float) -> float:
        """Rounded to about a pixel, and kept where the model allows values to be."""
        low, high = self.ranges[0]
        pixel = 10.0 ** np.floor(np.log10((high - low) / 300))
        rounded = float(f"{round(x / pixel) * pixel:.15g}")
        support = self.store.scene.model.widest_support
        if not support.integer:  # stay clear of an open end
            ends = (
                support.low + pixel * (not support.closed[0]),
                support.high - pixel * (not support.closed[1]),
            )
            return float(np.clip(rounded, *ends))
        return float(support.project(rounded))
