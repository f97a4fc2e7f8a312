"""Qt guesses whether a string is rich text. Users' text must stay text, so never let it guess."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from mlegui.gui import theme


def tooltip(text: str) -> str:
    """Escaped, and wrapped as rich text, which also lets a long tip break into lines."""
    lines = html.escape(text).replace("\n", "<br>")
    return f"<table cellpadding=4><tr><td>{lines}</td></tr></table>" if text else ""


def described[Widget: QWidget](widget: Widget, name: str = "", tip: str = "") -> Widget:
    """The widget, given a name for screen readers and a tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(tip))
    return widget


def label(text: str = "", colour: str | None = None, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if colour:
        palette = made.palette()
        for role in (QPalette.ColorRole.WindowText, QPalette.ColorRole.Text):
            palette.setColor(role, theme.colour(colour))
        made.setPalette(palette)
    return made


class Aside(QLabel):
    """A line of quiet text that takes what room is left, and ends in … if that is too little."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setToolTip(tooltip(text))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, box = QPainter(self), self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width())
        painter.setPen(theme.colour(theme.MUTED))
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)
