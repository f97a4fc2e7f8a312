"""Marks for diagrams: arrows, shaded boxes and a mosaic of coloured cells."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage

from mlegui.core.histograms import Range
from mlegui.core.types import Array
from mlegui.gui.plotting.canvas import Canvas, pen, polygon
from mlegui.gui.plotting.marks import Trail
from mlegui.gui.theme import Ink

EVERYWHERE = (-np.inf, np.inf)
_HEAD = 9.0  # pixels
_BARBS = np.array([0, 1 + 0.48j, 1 - 0.48j])  # back from the point, in lengths of the head


def joined(points: Array, ink: Ink) -> Trail:
    """`points` has a row of x and a row of y."""
    return Trail(points[0], points[1], ink)


def _rectangle(canvas: Canvas, x: Range, y: Range) -> QRectF:
    corners = (
        QPointF(canvas.px(float(a)), canvas.py(float(b))) for a, b in zip(x, y[::-1], strict=True)
    )
    return QRectF(*corners)


@dataclass(frozen=True, eq=False)
class Arrow:
    """The head of a short one shrinks with it, so that no gap is overstated."""

    x: Array  # of the tail and the point
    y: Array
    ink: Ink
    tip: str = ""

    def paint(self, canvas: Canvas) -> None:
        tail, point = canvas.px(self.x, 1e100) + 1j * canvas.py(self.y, 1e100)
        share = _HEAD / max(abs(point - tail), _HEAD)  # of the arrow that is head
        x, y = (
            np.array([ends[0], ends[1] - share * (ends[1] - ends[0])]) for ends in (self.x, self.y)
        )
        Trail(x, y, self.ink).paint(canvas)
        head = point + share * (tail - point) * _BARBS
        canvas.painter.setPen(Qt.PenStyle.NoPen)
        canvas.painter.setBrush(pen(self.ink).color())
        canvas.painter.drawConvexPolygon(polygon(head.real, head.imag))
        if self.tip:
            box = QRectF(QPointF(tail.real, tail.imag), QPointF(point.real, point.imag))
            canvas.tips.append((box.normalized().adjusted(-5, -6, 5, 6), self.tip))


@dataclass(frozen=True, eq=False)
class Box:
    x: Range
    y: Range
    fill: QColor
    tip: str = ""

    def paint(self, canvas: Canvas) -> None:
        box = _rectangle(canvas, self.x, self.y).intersected(canvas.area.adjusted(0, 0, 0, -1))
        canvas.painter.fillRect(box.toRect(), self.fill)
        if self.tip:
            canvas.tips.append((box, self.tip))


@dataclass(frozen=True, eq=False)
class Mosaic:
    """`colours` are opaque 0xAARRGGBB, in rows from the top down."""

    x: Range
    y: Range
    colours: NDArray[np.uint32]

    def paint(self, canvas: Canvas) -> None:
        rows, columns = self.colours.shape
        image = QImage(self.colours.data, columns, rows, 4 * columns, QImage.Format.Format_RGB32)
        box = _rectangle(canvas, self.x, self.y)
        if self.y == EVERYWHERE:
            box.setTop(canvas.area.top())
            box.setBottom(canvas.area.bottom() - 1)
        canvas.painter.drawImage(box.toRect(), image)
