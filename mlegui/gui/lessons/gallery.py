"""The lessons, laid out as a course."""

import itertools
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QScrollArea, QVBoxLayout, QWidget

from mlegui.gui import theme
from mlegui.gui.lessons.cards import Card
from mlegui.gui.lessons.prose import Prose
from mlegui.study.lessons.course import course

_HINT = (
    "Page Down and Page Up step through a lesson. Your own scene waits until you close the lesson."
)


class Gallery(QDialog):
    """A column for each part of the course."""

    def __init__(self, window: QWidget, play: Callable[[str], None]) -> None:
        super().__init__(window)
        self.setWindowTitle("Lessons")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._play = play
        self.cards: dict[str, Card] = {}
        grid = QGridLayout(page := QWidget())
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        parts = itertools.groupby(enumerate(course(), 1), lambda each: each[1].part)
        for column, (part, listed) in enumerate(parts):
            grid.addWidget(Prose(part, 1.15, True, theme.ACCENT), 0, column)
            grid.setColumnStretch(column, 1)
            grid.setColumnMinimumWidth(column, 12 * theme.LINE)
            for line, (number, listing) in enumerate(listed, 1):
                title = Prose(f"{number}. {listing.title}", 1, bold=True)
                card = Card(listing.title, title, Prose(listing.about, 0.9, colour=theme.MUTED))
                card.setAccessibleDescription(listing.about)
                card.clicked.connect(partial(self._choose, listing.name))
                grid.addWidget(card, line, column)
                self.cards[listing.name] = card
        grid.setRowStretch(grid.rowCount(), 1)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(page)
        layout = QVBoxLayout(self)
        layout.addWidget(scroller, 1)
        layout.addWidget(Prose(_HINT, 1, colour=theme.MUTED))
        self.resize((QSize(70, 34) * theme.LINE).boundedTo(window.size() * 0.96))

    def _choose(self, name: str, *_: bool) -> None:
        self.accept()
        self._play(name)
