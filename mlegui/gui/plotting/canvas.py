"""What marks paint on: a painter, and the map from data to pixels.

Marks map their own points, in numpy, so that data in any units (1e-10, or 1e8 ± 1) draw alike.
"""

import functools
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from mlegui.core.histograms import Range
from mlegui.core.types import Array, Values
from mlegui.gui import theme
from mlegui.gui.theme import Ink, Shape

CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_FAR = 20_000.0  # pixels: Qt is slow to stroke towards points much farther off
_SHORT = 6  # characters
_OUTLINES = {
    Shape.DIAMOND: ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    Shape.SQUARE: ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    Shape.TRIANGLE: ((0, -1.3), (1.2, 0.9), (-1.2, 0.9)),
}


@functools.lru_cache(maxsize=256)
def pen(ink: Ink) -> QPen:
    made = QPen(QColor(ink.colour), ink.width)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    made.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
    if ink.dashes:
        made.setDashPattern(list(ink.dashes))
    return made


def polygon(x: Array, y: Array) -> QPolygonF:
    return pg.functions.arrayToQPolygonF(x, y)


def draw_symbols(painter: QPainter, x: Values, y: Values, ink: Ink, radius: float) -> None:
    """At pixel positions."""
    colour, points = QColor(ink.colour), [QPointF(*pair) for pair in zip(x, y, strict=True)]
    outlined = ink.shape in (Shape.RING, Shape.CROSS)
    painter.setPen(pen(Ink(ink.colour, max(1.4, radius * 0.42))) if outlined else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.PAPER) if outlined else colour)
    corners = QPolygonF([QPointF(a, b) * radius for a, b in _OUTLINES.get(ink.shape, ())])
    for point in points:
        if ink.shape is Shape.CROSS:
            for arm in (QPointF(radius, radius), QPointF(radius, -radius)):
                painter.drawLine(point - arm, point + arm)
        elif ink.shape in _OUTLINES:
            painter.drawConvexPolygon(corners.translated(point))
        else:
            painter.drawEllipse(point, radius, radius)


class Canvas:
    def __init__(self, area: QRectF, x_range: Range, y_range: Range) -> None:
        self.area, self.x_range, self.y_range = area, x_range, y_range
        self._left, self._bottom = area.left(), area.bottom()
        self._x_scale = area.width() / (x_range[1] - x_range[0])
        self._y_scale = area.height() / (y_range[1] - y_range[0])
        self.painter: Any = None
        # Filled in while painting, for the mouse to find.
        self.tips: list[tuple[QRectF, str]] = []
        self.grips: list[tuple[Any, Array, Array]] = []  # a name, and its points in pixels
        self._labels: list[tuple[QPointF, str, str, bool, bool]] = []

    def px(self, x: Values, far: float = _FAR) -> Values:
        return np.clip(self._left + (x - self.x_range[0]) * self._x_scale, -far, far)

    def py(self, y: Values, far: float = _FAR) -> Values:
        return np.clip(self._bottom - (y - self.y_range[0]) * self._y_scale, -far, far)

    def pinned(self, x: Values, y: Values) -> tuple[Values, Values]:
        """In pixels, kept inside the plot."""
        area = self.area
        return np.clip(self.px(x), area.left(), area.right()), np.clip(
            self.py(y), area.top(), area.bottom()
        )

    def data_at(self, point: QPointF) -> tuple[float, float]:
        """The data coordinates nearest to a pixel."""
        x = self.x_range[0] + (point.x() - self._left) / self._x_scale
        y = self.y_range[0] + (self._bottom - point.y()) / self._y_scale
        return float(np.clip(x, *self.x_range)), float(np.clip(y, *self.y_range))

    def visible(self, x: Array) -> slice:
        """Of increasing x, those in view and one more at each end."""
        first, last = np.searchsorted(x, self.x_range)
        return slice(max(first - 1, 0), last + 1)

    def label(
        self, point: QPointF, text: str, colour: str, bold: bool, level: bool = False
    ) -> None:
        """Words above or below a pixel, or `level` with it. They go where no others are."""
        self._labels.append((point, text, colour, bold, level))

    def place_labels(self) -> None:
        taken: list[QRectF] = []
        room = self.area.adjusted(0, -9, 12, 2)
        for point, text, colour, bold, level in self._labels:
            box = QRectF(0, 0, theme.metrics(1, bold).horizontalAdvance(text) + 2, theme.LINE)
            options = [
                box.translated(point + QPointF(dx, dy * box.height()))
                for dy in ((-0.5, -1.5, 0.5) if level else (-1.1, 0.1, -2.1, 1.1, 2.1))
                for dx in (6, -6 - box.width())
            ]
            inside = [option for option in options if room.contains(option)] or options
            box = next((o for o in inside if not any(map(o.intersects, taken))), inside[0])
            taken.append(box)
            if len(text) > _SHORT:  # words must stay legible where they cross a line
                backing = QColor(theme.PAPER)
                backing.setAlphaF(0.8)
                self.painter.fillRect(box, backing)
            self.painter.setFont(theme.font(1, bold))
            self.painter.setPen(QColor(colour))
            self.painter.drawText(box, CENTRED, text)
