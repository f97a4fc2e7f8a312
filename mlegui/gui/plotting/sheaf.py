"""Marks for many curves at once, and for the band that they should stay in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from mlegui.core.types import Array
from mlegui.gui.plotting.canvas import Canvas, pen, polygon
from mlegui.gui.theme import Ink


@dataclass(frozen=True, eq=False)
class Sheaf:
    """Thin curves, each an increasing x and a y. A nan is passed over; ±∞ runs off the plot."""

    curves: Sequence[tuple[Array, Array]]
    ink: Ink

    def paint(self, canvas: Canvas) -> None:
        canvas.painter.setPen(pen(replace(self.ink, width=1.0)))
        for x, y in self.curves:
            x, y = x[part := canvas.visible(x)], y[part]
            if (known := ~np.isnan(y)).any():
                canvas.painter.drawPolyline(polygon(canvas.px(x[known]), canvas.py(y[known])))


@dataclass(frozen=True, eq=False)
class Stripe:
    """A level band right across the plot."""

    low: float
    high: float
    fill: QColor

    def paint(self, canvas: Canvas) -> None:
        top = QPointF(canvas.area.left(), canvas.py(self.high))
        bottom = QPointF(canvas.area.right(), canvas.py(self.low))
        canvas.painter.fillRect(QRectF(top, bottom).intersected(canvas.area), self.fill)
