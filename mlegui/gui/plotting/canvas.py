"""What marks paint on: a painter, and the map from data to pixels.

Marks map their own points, in numpy, so that data in any units (1e-10, or 1e8 ± 1) draw alike.
"""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from mlegui.core.histograms import Range
from mlegui.core.types import Array, Values
from mlegui.gui import theme
from mlegui.gui.plotting.labels import Labels
from mlegui.gui.theme import Ink, Shape

_FAR = 20_000.0  # pixels: Qt is slow to stroke towards points much farther off
_STAMPED = 6  # symbols
_OUTLINES = {
    Shape.DIAMOND: ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    Shape.SQUARE: ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    Shape.TRIANGLE: ((0, -1.3), (1.2, 0.9), (-1.2, 0.9)),
}


@theme.cached
def pen(ink: Ink) -> QPen:
    made = QPen(theme.tint(ink.colour, ink.strength), ink.width * theme.WEIGHT)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    made.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
    if ink.dashes:
        made.setDashPattern(list(ink.dashes))
    return made


def polygon(x: Array, y: Array) -> QPolygonF:
    return pg.functions.arrayToQPolygonF(x, y) if len(x) else QPolygonF()


@theme.cached
def _symbol(ink: Ink, radius: float) -> tuple[QPainterPath, QPen, QColor]:
    """Its outline about the origin, with the pen and the fill for that."""
    outline = QPainterPath()
    if ink.shape is Shape.CROSS:
        for slant in (radius, -radius):
            outline.moveTo(-radius, -slant)
            outline.lineTo(radius, slant)
    elif ink.shape in _OUTLINES:
        outline.addPolygon(QPolygonF([QPointF(a, b) * radius for a, b in _OUTLINES[ink.shape]]))
    else:
        outline.addEllipse(QPointF(), radius, radius)
    if ink.shape in (Shape.RING, Shape.CROSS):
        return outline, pen(Ink(ink.colour, max(1.4, radius * 0.42))), theme.colour(theme.PAPER)
    return outline, QPen(Qt.PenStyle.NoPen), theme.tint(ink.colour, ink.strength)


@theme.cached
def _stamp(ink: Ink, radius: float, density: float) -> QPixmap:
    side = 2 * math.ceil(1.4 * radius + 1)
    stamp = QPixmap(round(side * density), round(side * density))
    stamp.setDevicePixelRatio(density)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _trace_symbols(painter, [side / 2], [side / 2], ink, radius)
    return stamp


def _trace_symbols(painter: QPainter, x: Values, y: Values, ink: Ink, radius: float) -> None:
    outline, edge, fill = _symbol(ink, radius)
    painter.setPen(edge)
    painter.setBrush(fill)
    for across, down in zip(x, y, strict=True):
        painter.drawPath(outline.translated(across, down))


def draw_symbols(painter: QPainter, x: Values, y: Values, ink: Ink, radius: float) -> None:
    """At pixel positions. Many are stamped from one picture, which is ten times faster."""
    radius *= theme.WEIGHT**0.6
    if len(x) < _STAMPED or painter.paintEngine().type() != QPaintEngine.Type.Raster:
        _trace_symbols(painter, x, y, ink, radius)
        return
    stamp = _stamp(ink, radius, painter.device().devicePixelRatioF())
    half = stamp.deviceIndependentSize().width() / 2
    for across, down in set(
        zip(*(np.round(np.subtract(z, half)).tolist() for z in (x, y)), strict=True)
    ):
        painter.drawPixmap(QPointF(across, down), stamp)


def _within(values: Values, low: float, high: float) -> Values:
    """np.clip, without its overhead."""
    if isinstance(values, float):
        return np.float64(low if values < low else high if values > high else values)
    return np.minimum(np.maximum(values, low), high)


class Canvas:
    def __init__(self, area: QRectF, x_range: Range, y_range: Range) -> None:
        self.area, self.x_range, self.y_range = area, x_range, y_range
        self._edges = area.left(), area.top(), area.right(), area.bottom()
        self._left, self._bottom = area.left(), area.bottom()
        self._x_scale = area.width() / (x_range[1] - x_range[0])
        self._y_scale = area.height() / (y_range[1] - y_range[0])
        self.painter: Any = None
        # Filled in while painting, for the mouse to find.
        self.tips: list[tuple[QRectF, str]] = []
        self.grips: list[tuple[Any, Array, Array]] = []  # a name, and its points in pixels
        self.labels = Labels(area)

    def px(self, x: Values, far: float = _FAR) -> Values:
        return _within(self._left + (x - self.x_range[0]) * self._x_scale, -far, far)

    def py(self, y: Values, far: float = _FAR) -> Values:
        return _within(self._bottom - (y - self.y_range[0]) * self._y_scale, -far, far)

    def pinned(self, x: Values, y: Values) -> tuple[Values, Values]:
        """In pixels, kept inside the plot."""
        left, top, right, bottom = self._edges
        return _within(self.px(x), left, right), _within(self.py(y), top, bottom)

    def data_at(self, point: QPointF) -> tuple[float, float]:
        """The data coordinates nearest to a pixel."""
        x = self.x_range[0] + (point.x() - self._left) / self._x_scale
        y = self.y_range[0] + (self._bottom - point.y()) / self._y_scale
        return float(np.clip(x, *self.x_range)), float(np.clip(y, *self.y_range))

    def visible(self, x: Array) -> slice:
        """Of increasing x, those in view and one more at each end."""
        first, last = np.searchsorted(x, self.x_range)
        return slice(max(first - 1, 0), last + 1)
