"""A box for typing a number."""

import re

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from mlegui.errors import Refusal
from mlegui.study import settings, wording


class NumberBox(QLineEdit):
    """Takes sums such as 1/3 too. With `whole`, only whole numbers in that range."""

    entered = Signal(object)
    refused = Signal(str)

    def __init__(
        self, name: str, whole: tuple[int, int] | None = None, characters: int = 7
    ) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        self.setAccessibleName(name)
        self._whole, self._shown = whole, ""
        self._fit(characters)
        self.editingFinished.connect(self._read)

    def show_value(self, value: float, resolving: float | None = None) -> None:
        """What the user is in the middle of typing is left alone."""
        if self._whole or (value == round(value, 9) and len(text := f"{value:.12g}") <= 8):
            text = f"{value:.0f}" if self._whole else text
        else:
            text = wording.number(value, 4, resolving).replace(",", "")
        if (text := text.replace("-", "−")) != self._shown:
            self._shown = text
            if len(text) > self._characters + 1:  # a number that is cut off reads as another
                self._fit(len(text) - 1)
            self._restore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self._restore()
        else:
            super().keyPressEvent(event)

    def _fit(self, characters: int) -> None:
        self._characters = characters
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * characters) + 16)

    def _restore(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)

    def _read(self) -> None:
        if not self.isModified():
            return
        text = self.text()
        self._restore()
        if not (self.isVisible() and self.isEnabled()):
            return  # taken away in mid-typing: what the number was meant for has gone
        try:
            self.entered.emit(
                self._whole_number(text, *self._whole) if self._whole else settings.number(text)
            )
        except Refusal as refusal:
            self.refused.emit(str(refusal))

    def _whole_number(self, text: str, low: int, high: int) -> int:
        value = settings.number(re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", text))
        if not (low <= value <= high and value == int(value)):
            name = self.accessibleName()
            raise Refusal(f"{name} must be a whole number from {low:,} to {high:,}, not {text}.")
        return int(value)
