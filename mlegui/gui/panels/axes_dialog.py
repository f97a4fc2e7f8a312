"""A dialog for typing a plot's ranges, which locks them."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLineEdit, QWidget

from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.controls.buttons import without_icons
from mlegui.gui.store import Store
from mlegui.gui.text import described, label
from mlegui.study import settings, staging, wording
from mlegui.study.scene import Lock


class AxesDialog(QDialog):
    def __init__(self, parent: QWidget, store: Store, lock: Lock, logs: tuple[bool, bool]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Axes")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._store, self._lock, self._logs = store, lock, logs
        self.boxes: list[QLineEdit] = []
        self.problem = label(colour=theme.WARNING, wrap=True)
        grid = QGridLayout(self)
        for row, (name, ends, log) in enumerate(zip(lock.labels, lock.ranges, logs, strict=True)):
            low, high = (10**end if log else end for end in ends)
            grid.addWidget(label(name or ("across", "up")[row]), row, 0)
            for column, (word, end) in enumerate((("from", low), ("to", high))):
                text = wording.number(end, 3, high - low).replace(",", "")
                self.boxes.append(described(QLineEdit(text), f"{name} {word}"))
                grid.addWidget(label(word), row, 2 * column + 1)
                grid.addWidget(self.boxes[-1], row, 2 * column + 2)
        standard = QDialogButtonBox.StandardButton
        buttons = without_icons(QDialogButtonBox(standard.Ok | standard.Cancel))
        grid.addWidget(self.problem, 2, 0, 1, 5)
        grid.addWidget(buttons, 3, 0, 1, 5)
        buttons.accepted.connect(self._apply)
        buttons.rejected.connect(self.reject)

    def _apply(self) -> None:
        try:
            a, b, c, d = (self._end(box, self._logs[k // 2]) for k, box in enumerate(self.boxes))
            scene = staging.lock_axes(
                self._store.scene, self._lock._replace(ranges=((a, b), (c, d)))
            )
        except Refusal as refusal:
            self.problem.setText(str(refusal))
        else:
            self._store.edit(lambda _: scene)
            self.accept()

    @staticmethod
    def _end(box: QLineEdit, log: bool) -> float:
        value = settings.number(box.text())
        if log and value <= 0:
            raise Refusal("A logarithmic axis must stay above 0.")
        return math.log10(value) if log else value
