"""A panel in which a click on an estimate opens the sample behind it."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from mlegui.core.types import Array
from mlegui.gui.panels.panel import Panel
from mlegui.study.laboratory.options import open_sample

HINT = " Click an estimate to open the sample behind it."
_REACH = 12.0  # pixels


class OpeningPanel(Panel):
    among = 0  # how many samples the picture rests on

    def replicate_at(self, x: float, y: float) -> int | None:
        raise NotImplementedError

    def nearest(self, across: Array, up: Array, x: float, y: float) -> int | None:
        """The place, along the last axis, of the point within a click's reach of (x, y)."""
        canvas = self.canvas
        assert canvas is not None
        distances = np.hypot(canvas.px(across) - canvas.px(x), canvas.py(up) - canvas.py(y))
        near = np.where(distances <= _REACH, distances, np.inf)
        return int(near.argmin() % near.shape[-1]) if np.isfinite(near).any() else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        replicate = self._replicate_under(event.position())
        if replicate is None or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        else:
            self.store.edit(open_sample, replicate, self.among)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not self.store.dragging and self._replicate_under(event.position()) is not None:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def _replicate_under(self, point: QPointF) -> int | None:
        canvas = self.canvas
        if self.stale or canvas is None or not canvas.area.contains(point) or self.grip_at(point):
            return None
        return self.replicate_at(*canvas.data_at(point))
