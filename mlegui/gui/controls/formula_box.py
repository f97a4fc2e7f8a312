"""A box for typing a formula, which shows a mistake at its place."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit

from mlegui.errors import Refusal
from mlegui.formula.syntax import FormulaError, words_in
from mlegui.gui import theme
from mlegui.study import wording


class FormulaBox(QLineEdit):
    def __init__(self, name: str, example: str = "") -> None:
        super().__init__(placeholderText=example)
        self.setAccessibleName(name)
        self.marked: tuple[int, int] | None = None  # the characters at fault

    def show_mistake(self, mistake: Refusal | None) -> str:
        """Underline it, and give the words that explain it."""
        self.marked = None
        self.update()
        if not isinstance(mistake, FormulaError):
            return str(mistake or "")
        word = next((word for word, at in words_in(self.text()) if at == mistake.at), " ")
        self.marked = mistake.at, mistake.at + len(word)
        return wording.sentence(f"at character {mistake.at + 1}: {mistake.problem}")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.marked is None:
            return
        width, text, cursor = (
            self.fontMetrics().horizontalAdvance,
            self.text() + " ",
            self.cursorRect(),
        )
        origin = (
            cursor.center().x() + 1 - width(text[: self.cursorPosition()])
        )  # it may be scrolled
        left, right = (origin + width(text[:end]) for end in self.marked)
        line = QRectF(left, cursor.bottom() - 2, max(right - left, 6), 2.5)
        QPainter(self).fillRect(line, theme.tint(theme.GUESS.colour, 1.0))
