"""A plot's title and its key."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from mlegui.gui import theme
from mlegui.gui.plotting.canvas import draw_symbols, pen
from mlegui.gui.plotting.picture import Entry

MARGIN = 10.0
_GAP = 12.0
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip


class Heading:
    """Laid out for one width. The key flows on from under the title."""

    def __init__(self, title: str, key: Sequence[Entry], width: float) -> None:
        self._title_font, self._font = theme.font(1.05, bold=True), theme.font(0.95)
        title_metrics, metrics = theme.metrics(1.05, bold=True), theme.metrics(0.95)
        room = width - 2 * MARGIN
        self._title = title_metrics.elidedText(title, Qt.TextElideMode.ElideRight, room)
        self.title_box = QRectF(MARGIN, 6, room, theme.LINE)
        self._entries: list[tuple[Entry, str, QRectF]] = []
        x, y, line = MARGIN, self.title_box.bottom() + 2, theme.LINE
        for entry in key:
            sample = self._sample_width(entry)
            text = metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, room - sample)
            length = sample + metrics.horizontalAdvance(text)
            if x > MARGIN and x + length > width - MARGIN:
                x, y = MARGIN, y + line
            self._entries.append((entry, text, QRectF(x, y, length + 1, line)))
            x += length + _GAP
        self.height = y + line * bool(key) + 8

    @property
    def tips(self) -> list[tuple[QRectF, str]]:
        return [(box, entry.tip or entry.text) for entry, _, box in self._entries]

    @staticmethod
    def _sample_width(entry: Entry) -> float:
        return 0.0 if entry.ink is None else 24.0 if entry.line else 15.0

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QColor(theme.TEXT))
        painter.setFont(self._title_font)
        painter.drawText(self.title_box, _LEFT, self._title)
        painter.setFont(self._font)
        for entry, text, box in self._entries:
            middle = box.center().y()
            if entry.ink and entry.line:
                painter.setPen(pen(entry.ink))
                painter.drawLine(QPointF(box.left(), middle), QPointF(box.left() + 19, middle))
            elif entry.ink:
                draw_symbols(painter, [box.left() + 5], [middle], entry.ink, 3.8)
            painter.setPen(QColor(theme.TEXT if entry.ink else theme.MUTED))
            painter.drawText(box.adjusted(self._sample_width(entry), 0, 0, 0), _LEFT, text)
