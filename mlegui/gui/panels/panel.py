"""What all panels share: a plot of results that answers to the mouse."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from mlegui.gui.plotting.picture import Picture
from mlegui.gui.plotting.plot import Plot
from mlegui.gui.readout import Readout
from mlegui.gui.store import Store
from mlegui.gui.text import tooltip
from mlegui.study.scene import Scene

_REACH = 12.0  # pixels from a grip within which a press takes hold of it

Grip = tuple[Hashable, int]  # a mark's grip, and which of its points


class Panel(Plot, Readout):
    """A plot of results: a subclass gives `requests` and `draw`, and `drag` if it has grips."""

    default_grip: Hashable = None  # what a press away from every grip takes hold of

    def __init__(self, store: Store, title: str, about: str) -> None:
        super().__init__(title)
        self.store, self.about = store, about
        self._grip: Grip | None = None

    def draw(self, scene: Scene, *results: Any, **_: Any) -> Picture:
        """May raise a Refusal, which is then shown in place of the picture."""
        raise NotImplementedError

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        raise NotImplementedError

    def context(self) -> Hashable:
        return self.store.dragging

    def show_results(self, scene: Scene, *results: Any) -> None:
        self.show_picture(self.draw(scene, *results), self.store.dragging, self._grip is not None)

    def show_reason(self, reason: str) -> None:
        self.show_message(reason)

    def grip_at(self, point: QPointF) -> Grip | None:
        if self.canvas is None:
            return None
        nearest, least = None, _REACH
        for name, x, y in self.canvas.grips:
            distances = np.hypot(x - point.x(), y - point.y())
            if len(distances) and distances.min() <= least:
                nearest, least = (name, int(distances.argmin())), distances.min()
        return nearest

    # pyqtgraph's own mouse handling pans and zooms, and is slow; none of it is wanted.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self.canvas is None:
            return
        self._grip = self.grip_at(event.position())
        jumps = self._grip is None and self.canvas.area.contains(event.position())
        if jumps and self.default_grip is not None:
            self._grip = (self.default_grip, 0)
        if self._grip:
            self.store.set_dragging(True)
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            if jumps:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip and self.canvas:
            self.drag(*self._grip, *self.canvas.data_at(event.position()))
        elif self.grip_at(event.position()):
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        else:
            self.viewport().unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip and event.button() == Qt.MouseButton.LeftButton:
            self._grip = None
            self.store.set_dragging(False)
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip:
            return super().viewportEvent(event)
        assert isinstance(event, QHelpEvent)
        tips = [*self.heading.tips, *(self.canvas.tips if self.canvas else ())]
        tips.append((self.heading.title_box, self.about))
        text = next((text for box, text in tips if text and box.contains(event.pos())), "")
        QToolTip.showText(event.globalPos(), tooltip(text), self)
        return True
