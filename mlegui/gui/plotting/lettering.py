"""Text on plots. Laying text out costs more than painting it, so layouts are kept."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QPainter, QStaticText

from mlegui.gui import theme


class Lettering(NamedTuple):
    """One line of plain text, `theme.LINE` high."""

    layout: QStaticText
    font: QFont
    width: float
    overhang: float  # of the font's own line, above ours

    def paint(self, painter: QPainter, left: float, top: float, colour: str) -> None:
        painter.setFont(self.font)
        painter.setPen(theme.tint(colour, 1.0))
        painter.drawStaticText(QPointF(left, top - self.overhang), self.layout)


@theme.cached
def lettering(text: str, scale: float = 1.0, bold: bool = False, room: float = 1e6) -> Lettering:
    """Cut short with an ellipsis if it is wider than `room`."""
    metrics = theme.metrics(scale, bold)
    if (width := metrics.horizontalAdvance(text)) > room:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
        width = metrics.horizontalAdvance(text)
    layout = QStaticText(text)
    layout.setTextFormat(Qt.TextFormat.PlainText)
    return Lettering(layout, theme.font(scale, bold), width, (metrics.height() - theme.LINE) / 2)
