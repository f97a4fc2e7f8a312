"""Marks that paint many small things in one go."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from mlegui.core.types import Array, Values
from mlegui.gui.plotting.canvas import Canvas, pen, polygon
from mlegui.gui.theme import Ink


def _corners(canvas: Canvas, x0: Values, y0: Values, x1: Values, y1: Values) -> Array:
    """In pixels, a row for each pair of points that has no nan in it."""
    ends = np.broadcast_arrays(canvas.px(x0), canvas.py(y0), canvas.px(x1), canvas.py(y1))
    rows = np.column_stack(ends)
    return rows[~np.isnan(rows).any(axis=1)]


@dataclass(frozen=True, eq=False)
class Segments:
    """Straight lines, each from (x0, y0) to (x1, y1)."""

    x0: Values
    y0: Values
    x1: Values
    y1: Values
    ink: Ink

    def paint(self, canvas: Canvas) -> None:
        ends = _corners(canvas, self.x0, self.y0, self.x1, self.y1)
        canvas.painter.setPen(pen(self.ink))
        canvas.painter.drawLines([QLineF(*row) for row in ends.tolist()])
        apart = np.column_stack([ends, np.full((len(ends), 2), np.nan)]).ravel()
        canvas.labels.avoid(apart[::2], apart[1::2], self.ink)


@dataclass(frozen=True, eq=False)
class Blocks:
    """Rectangles with these opposite corners. A `tip` belongs to each."""

    x0: Values
    y0: Values
    x1: Values
    y1: Values
    fill: QColor
    tip: str = ""

    def paint(self, canvas: Canvas) -> None:
        for x0, y0, x1, y1 in _corners(canvas, self.x0, self.y0, self.x1, self.y1).round().tolist():
            box = QRectF(QPointF(x0, y0), QPointF(x1, y1)).normalized()
            canvas.painter.fillRect(box, self.fill)
            canvas.tips.append((box, self.tip))


@dataclass(frozen=True, eq=False)
class Columns:
    """A narrow bar on each value of a lattice. Rivals share the room: `place` of `among`."""

    x: Array
    heights: Array
    fill: QColor
    base: float = 0.0
    place: int = 0
    among: int = 1

    def paint(self, canvas: Canvas) -> None:
        x, floor = canvas.px(self.x), round(canvas.py(self.base))
        room = 0.75 * np.diff(x).min(initial=np.inf) / self.among
        width = float(np.clip(np.floor(room), 1, 12))
        lefts = np.round(x + width * (self.place - self.among / 2))
        tops = np.minimum(np.round(canvas.py(self.base + self.heights)), floor - 1)
        for left, top in zip(lefts.tolist(), tops.tolist(), strict=True):
            canvas.painter.fillRect(QRectF(left, top, width, floor - top), self.fill)


@dataclass(frozen=True, eq=False)
class Dust:
    """Thousands of points, each a speck."""

    x: Array
    y: Array
    ink: Ink

    def paint(self, canvas: Canvas) -> None:
        real, painter = ~np.isnan(self.x + self.y), canvas.painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(pen(self.ink))
        painter.drawPoints(polygon(canvas.px(self.x[real]), canvas.py(self.y[real])))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
