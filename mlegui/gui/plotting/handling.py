"""A plot whose grips can be moved, by mouse or by keyboard, and whose parts have tooltips."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QHelpEvent, QHideEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from mlegui.gui import theme
from mlegui.gui.plotting.canvas import pen
from mlegui.gui.plotting.plot import Plot
from mlegui.gui.text import tooltip

_REACH = 12.0  # pixels from a grip within which a press takes hold of it
_KEY_STEPS = 50  # presses of an arrow key that cross the plot
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}

type Grip = tuple[Hashable, int]  # a mark's grip, and which of its points


class HandledPlot(Plot):
    """pyqtgraph's own mouse handling pans and zooms, and is slow: none of it is used."""

    default_grip: Hashable = None  # what a press away from every grip takes hold of

    def __init__(self, title: str, about: str) -> None:
        super().__init__(title)
        self.about = about
        self._grip: Grip | None = None  # in the mouse's hand
        self._chosen: int | None = None  # for the arrow keys, while the keyboard is in use

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        raise NotImplementedError

    def set_dragging(self, dragging: bool) -> None:
        raise NotImplementedError

    def outmoded(self) -> bool:
        """Whether the grips on show are of something else than `drag` would now change."""
        raise NotImplementedError

    def pick(self, grip: Hashable, index: int) -> None:
        """A grip has been clicked, or chosen with the keyboard."""

    def handles(self) -> list[tuple[Grip, QPointF]]:
        """Every point that can be moved, in the order that Space goes through them."""
        grips = sorted(
            self.canvas.grips if self.canvas else (), key=lambda g: g[0] != self.default_grip
        )
        return [
            ((name, k), QPointF(x[k], y[k]))
            for name, x, y in grips
            for k in np.flatnonzero(x < np.inf).tolist()
        ]

    def tip_at(self, point: QPoint) -> str:
        tips = [*self.heading.tips, *(self.canvas.tips if self.canvas else ())]
        tips.append((self.heading.title_box, self.about))
        return next((text for box, text in tips if text and box.contains(point)), "")

    def grip_at(self, point: QPointF) -> Grip | None:
        if self.canvas is None:
            return None
        nearest, least = None, _REACH
        for name, x, y in self.canvas.grips:
            distances = np.hypot(x - point.x(), y - point.y())
            if len(distances) and distances.min() <= least:
                nearest, least = (name, int(distances.argmin())), distances.min()
        return nearest

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self.canvas is None or self.outmoded():
            return
        self._chosen, self._grip = None, self.grip_at(event.position())
        jumps = self._grip is None and self.canvas.area.contains(event.position())
        if jumps and self.default_grip is not None:
            self._grip = (self.default_grip, 0)
        if self._grip:
            self.set_dragging(True)
            self.pick(*self._grip)
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            if jumps:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip and self.outmoded():
            self.let_go()
        elif self._grip and self.canvas:
            self.drag(*self._grip, *self.canvas.data_at(event.position()))
        elif self.grip_at(event.position()):
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        else:
            self.viewport().unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip and event.button() == Qt.MouseButton.LeftButton:
            self.let_go()
            self.mouseMoveEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.let_go()  # a key can change the view in mid-drag, and then no release comes

    def let_go(self) -> None:
        if self._grip:
            self._grip = None
            self.set_dragging(False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space chooses the next grip, and the arrow keys move it."""
        key = Qt.Key(event.key())
        if key == Qt.Key.Key_Space:
            step = -1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self._chosen = 0 if self._chosen is None else self._chosen + step
            if chosen := self._chosen_grip():
                self.pick(*chosen[0])
        elif key in _ARROWS:
            self._chosen = self._chosen or 0
            self._nudge(*_ARROWS[key])
        else:
            event.ignore()
        self.viewport().update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._chosen = 0
            self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._chosen = None
            self.viewport().update()

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        super().drawForeground(painter, exposed)
        if self._chosen is not None and not self.exporting:
            painter.setPen(pen(theme.Ink(theme.ACCENT, 1.5)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(self.viewport().rect()).adjusted(1, 1, -1, -1))
            if chosen := self._chosen_grip():
                painter.drawEllipse(chosen[1], _REACH + 2, _REACH + 2)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip:
            return super().viewportEvent(event)
        assert isinstance(event, QHelpEvent)
        QToolTip.showText(event.globalPos(), tooltip(self.tip_at(event.pos())), self)
        return True

    def _chosen_grip(self) -> tuple[Grip, QPointF] | None:
        points = self.handles()
        return points[(self._chosen or 0) % len(points)] if points else None

    def _nudge(self, across: int, down: int) -> None:
        chosen = self._chosen_grip()
        if not (self.canvas and self.picture and chosen) or self.outmoded():
            return
        grip, point = chosen
        moved = []
        for value, (low, high), axis, side in zip(
            self.canvas.data_at(point),
            self.ranges,
            (self.picture.x, self.picture.y),
            (across, -down),
            strict=True,
        ):
            step = (high - low) / _KEY_STEPS
            moved.append(value + side * (max(step, 1) if axis.integer else step))
        self.drag(*grip, *moved)
