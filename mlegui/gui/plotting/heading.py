"""A plot's title and its key."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from mlegui.gui import theme
from mlegui.gui.plotting.canvas import draw_symbols, pen
from mlegui.gui.plotting.lettering import Lettering, lettering
from mlegui.gui.plotting.picture import Entry

MARGIN = 10.0


class Heading:
    """Laid out for one width. The key flows on from under the title."""

    def __init__(self, title: str, key: Sequence[Entry], width: float) -> None:
        room, line = width - 2 * MARGIN, theme.LINE
        self._title = lettering(title, 1.05, True, room - line)
        self.title_box = QRectF(MARGIN, 6, room, line)
        self._entries: list[tuple[Entry, Lettering, float, float]] = []
        x, y = MARGIN, 8.0 + line
        for entry in key:
            sample = _sample_width(entry)
            text = lettering(entry.text, 0.95, False, room - sample)
            if x > MARGIN and x + sample + text.width > width - MARGIN:
                x, y = MARGIN, y + line
            self._entries.append((entry, text, x, y))
            x += sample + text.width + 0.7 * theme.LINE
        self.height = y + line * bool(key) + 8

    @property
    def tips(self) -> list[tuple[QRectF, str]]:
        return [
            (QRectF(x, y, _sample_width(entry) + text.width, theme.LINE), entry.tip or entry.text)
            for entry, text, x, y in self._entries
        ]

    def paint(self, painter: QPainter) -> None:
        self._title.paint(painter, MARGIN, 6, theme.TEXT)
        for entry, text, x, y in self._entries:
            middle = y + theme.LINE / 2
            if entry.ink and entry.line:
                painter.setPen(pen(entry.ink))
                painter.drawLine(QLineF(x, middle, x + 1.1 * theme.LINE, middle))
            elif entry.ink:
                draw_symbols(painter, [x + 0.3 * theme.LINE], [middle], entry.ink, 3.8)
            text.paint(
                painter, x + _sample_width(entry), y, theme.TEXT if entry.ink else theme.MUTED
            )


def _sample_width(entry: Entry) -> float:
    return theme.LINE * (0 if entry.ink is None else 1.4 if entry.line else 0.9)
