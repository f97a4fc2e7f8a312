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
_HEAD = np.array([0, -11 + 4.5j, -11 - 4.5j])  # in pixels, pointing right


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
    x: Array  # of the tail and the tip
    y: Array
    ink: Ink

    def paint(self, canvas: Canvas) -> None:
        Trail(self.x, self.y, self.ink).paint(canvas)
        tail, tip = canvas.px(self.x) + 1j * canvas.py(self.y)
        if abs(tip - tail) > 6:
            head = tip + _HEAD * (tip - tail) / max(abs(tip - tail), 14)
            canvas.painter.setPen(Qt.PenStyle.NoPen)
            canvas.painter.setBrush(pen(self.ink).color())
            canvas.painter.drawConvexPolygon(polygon(head.real, head.imag))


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
