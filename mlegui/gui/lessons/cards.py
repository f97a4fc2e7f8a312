"""Rounded boxes of prose: some to read, and some to click."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QVBoxLayout, QWidget

from mlegui.gui import theme
from mlegui.gui.plotting.canvas import pen


def _stack(holder: QWidget, parts: tuple[QWidget, ...]) -> None:
    column, side = QVBoxLayout(holder), round(0.55 * theme.LINE)
    column.setContentsMargins(side, side * 2 // 3, side, side * 2 // 3)
    column.setSpacing(1)
    for part in parts:
        part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        column.addWidget(part)
    column.addStretch()


def _paint(widget: QWidget, outline: theme.Ink, colour: str, strength: float) -> None:
    painter = QPainter(widget)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen(outline))
    painter.setBrush(theme.tint(colour, strength))
    painter.drawRoundedRect(QRectF(widget.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 6, 6)


class Note(QWidget):
    def __init__(self, colour: str, *parts: QWidget) -> None:
        super().__init__()
        self._colour = colour
        _stack(self, parts)

    def paintEvent(self, event: QPaintEvent) -> None:
        _paint(self, theme.Ink(self._colour, 1.5), self._colour, 0.09)


class Card(QAbstractButton):
    def __init__(self, name: str, *parts: QWidget) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        _stack(self, parts)

    def sizeHint(self) -> QSize:
        return QSize(theme.LINE, theme.LINE)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        lit = self.isChecked() or self.hasFocus() or self.underMouse()
        outline = theme.Ink(theme.ACCENT if lit else theme.RULE, 2.5 if self.isChecked() else 1.2)
        _paint(self, outline, theme.ACCENT, 0.14 if self.isChecked() or self.isDown() else 0)
