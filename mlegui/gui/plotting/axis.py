"""One side of a plot's frame, with its ticks."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from mlegui.gui import theme
from mlegui.gui.plotting.canvas import pen
from mlegui.gui.plotting.lettering import Lettering, lettering

_TICK = 4.0
_ANYWHERE = QRectF(0, 0, 1e5, 1e5)


def tick_label(text: str) -> Lettering:
    return lettering(text, 0.92)


class TickedAxis(pg.GraphicsObject):
    """pyqtgraph's own AxisItem takes over a millisecond whenever its range changes."""

    def __init__(self, side: str) -> None:
        super().__init__()
        self._upright = side == "left"
        self._lines: list[QLineF] = []
        self._labels: list[tuple[Lettering, float, float]] = []

    def place(self, area: QRectF, ticks: list[tuple[float, str]]) -> None:
        """Beside `area`. Each tick is a position in pixels, and its label."""
        left, bottom = area.left(), area.bottom()
        end = area.topLeft() if self._upright else area.bottomRight()
        self._lines, self._labels = [QLineF(area.bottomLeft(), end)], []
        for at, text in ticks:
            label, at = tick_label(text), round(at)
            if self._upright:
                self._lines.append(QLineF(left - _TICK, at, left, at))
                self._labels.append((label, left - _TICK - 3 - label.width, at - theme.LINE / 2))
            elif at + label.width / 2 < self.getViewWidget().width():  # or it is cut off
                self._lines.append(QLineF(at, bottom, at, bottom + _TICK))
                self._labels.append((label, at - label.width / 2, bottom + _TICK))

    def boundingRect(self) -> QRectF:
        return _ANYWHERE

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setPen(pen(theme.FAINT))
        painter.drawLines(self._lines)
        for label, left, top in self._labels:
            label.paint(painter, left, top, theme.MUTED)
