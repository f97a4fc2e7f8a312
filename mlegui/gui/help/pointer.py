"""A speech bubble that points at something to drag."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from mlegui.gui import theme
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.canvas import pen
from mlegui.gui.text import label

if TYPE_CHECKING:
    from mlegui.gui.window import Window

_TEXT = (
    "Any marker with a halo can be dragged, and so can the data’s dots and the sliders. "
    "Every plot follows. Right-click a term to have it explained."
)
_TAIL, _HALO = 12, 13  # pixels
_FOLLOW_MS = 100


class Pointer(QWidget):
    """It floats over the window and is no part of a view, so no exported figure includes it."""

    heeded = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window = window
        self._tip: QPoint | None = None  # of the tail
        self.title, self.text, self.dismiss = (
            label(),
            label(_TEXT, wrap=True),
            QPushButton("Got it"),
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(14, _TAIL + 8, 12, _TAIL + 10)
        column.setSpacing(3)
        column.addWidget(self.title)
        column.addWidget(self.text)
        column.addWidget(self.dismiss, 0, Qt.AlignmentFlag.AlignRight)
        self.dismiss.clicked.connect(self._leave)
        window.store.changed.connect(self._leave_if_dragging)
        # Handles move as plots ease and resize, and are found only once they are painted.
        self._timer = QTimer(self, interval=_FOLLOW_MS)
        self._timer.timeout.connect(self._follow)
        window.lesson_changed.connect(self.close)  # a lesson does its own pointing
        self._timer.start()
        self._follow()
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        body, outline = QRectF(self.rect()).adjusted(1, _TAIL, -1, -_TAIL), QPainterPath()
        outline.addRoundedRect(body, 8, 8)
        if self._tip is not None:
            tip, tail = QPointF(self._tip), QPainterPath()
            root = tip + QPointF(0, _TAIL + 2 if tip.y() < body.top() else -_TAIL - 2)
            tail.addPolygon(QPolygonF([root - QPointF(10, 0), tip, root + QPointF(10, 0)]))
            outline = outline.united(tail)
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(theme.Ink(theme.GUESS.colour, 1.5)))
        painter.setBrush(theme.tint(theme.GUESS.colour, 0.07))
        painter.drawPath(outline)

    def _follow(self) -> None:
        stage, handle = self._window.workspace.stage, self._handle()
        room = QRect(stage.mapTo(self._window, QPoint()), stage.size())
        self.title.setText("Try dragging this" if handle else "Try dragging")
        self.title.setFont(theme.font(1.1, bold=True))
        box = QRect(0, 0, 18 * theme.LINE, self.heightForWidth(18 * theme.LINE))
        box.moveCenter(handle or room.center())
        box.moveLeft(max(min(box.left(), room.right() - box.width()), 0))
        tip = None
        if handle:
            below = handle.y() + _HALO + box.height() <= room.bottom()
            box.moveTop(handle.y() + _HALO if below else handle.y() - _HALO - box.height())
            tip = QPoint(handle.x() - box.left(), 0 if below else box.height())
        if (box, tip) != (self.geometry(), self._tip):
            self._tip = tip
            self.setGeometry(box)
            self.update()
        self.raise_()

    def _handle(self) -> QPoint | None:
        """In the window. A plot's main handle is preferred to a dot of the data."""
        panels = [p for p in self._window.workspace.findChildren(Panel) if p.isVisible()]
        for panel in sorted(panels, key=lambda panel: panel.default_grip is None):
            if handles := panel.handles():
                return panel.mapTo(self._window, handles[0][1].toPoint())
        return None

    def _leave_if_dragging(self) -> None:
        if self._window.store.dragging:
            self._leave()

    def _leave(self) -> None:
        self.heeded.emit()
        self.close()
