"""The dialog for typing data in, or correcting it."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from mlegui.errors import Refusal
from mlegui.gui.importing.background import Background
from mlegui.gui.importing.draft_grid import DraftGrid, DraftModel
from mlegui.gui.importing.parts import Message, dialog_buttons
from mlegui.study.dataset import TYPED, Dataset
from mlegui.study.tables.draft import COUNT, Clip, Draft, read_clip
from mlegui.study.tables.tallies import successes_in_trials
from mlegui.study.tables.wording import counted

_VALUES_TAB, _SUCCESSES_TAB = 0, 1
_MOST_TRIALS = 2**31 - 1  # that a spin box holds


class Editor(QDialog):
    def __init__(self, parent: QWidget, background: Background, dataset: Dataset | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Edit data" if dataset else "Type data")
        self.resize(440, 560)
        # The result, once the dialog is accepted.
        self.dataset = dataset or Dataset(np.empty(0), source=TYPED)
        self._background = background
        self._draft = Draft(self.dataset.values)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Kind of data")
        self.tabs.addTab(self._values_page(), "Values")
        self.tabs.addTab(self._successes_page(), "Successes in trials")
        self.tabs.currentChanged.connect(self._report)
        self.message = Message()
        buttons, self.use_button = dialog_buttons(self, "Use these data")
        layout = QVBoxLayout(self)
        layout.addWidget(self.tabs, stretch=1)
        layout.addWidget(self.message)
        layout.addWidget(buttons)

        self._show_counts(False)
        self.grid.setFocus()
        trials = self.dataset.trials
        if trials and trials <= _MOST_TRIALS and len(self.dataset.values) == 1:
            self.trials.setValue(trials)
            self.successes.setValue(int(np.clip(self.dataset.values[0], 0, trials)))
            self.tabs.setCurrentIndex(_SUCCESSES_TAB)

    def accept(self) -> None:
        try:
            self.dataset = self._result()
        except Refusal as refusal:
            self.message.warn(str(refusal))
        else:
            super().accept()

    def _values_page(self) -> QWidget:
        self.name = QLineEdit(self.dataset.name)
        self.with_counts = QCheckBox("C&ounts")
        self.with_counts.setToolTip("Add a column for how often each value occurs")
        self.with_counts.toggled.connect(self._show_counts)
        self.grid = DraftGrid(DraftModel(self, self._draft))
        self.grid.setAccessibleName("Values")
        self.grid.paste_requested.connect(self._paste)
        self.grid.draft_model.dataChanged.connect(self._report)
        self.grid.draft_model.modelReset.connect(self._report)
        self.paste_button = QPushButton("&Paste")
        self.paste_button.clicked.connect(self._paste)
        self.delete_button = QPushButton("&Delete rows")
        self.delete_button.clicked.connect(self.grid.delete_rows)

        tools = QHBoxLayout()
        tools.addWidget(self.with_counts, stretch=1)
        for button in (self.paste_button, self.delete_button):
            button.setAutoDefault(False)
            button.clicked.connect(self.grid.setFocus)
            tools.addWidget(button)
        naming = QFormLayout()
        naming.addRow("&Name", self.name)
        page = QWidget()
        layout = QVBoxLayout(page)
        layout.addLayout(naming)
        layout.addWidget(self.grid)
        layout.addLayout(tools)
        return page

    def _successes_page(self) -> QWidget:
        self.successes = QSpinBox(minimum=0, maximum=_MOST_TRIALS, value=0)
        self.trials = QSpinBox(minimum=1, maximum=_MOST_TRIALS, value=100)
        page = QWidget()
        layout = QFormLayout(page)
        layout.addRow("&Successes", self.successes)
        layout.addRow("&Trials", self.trials)
        return page

    def _show_counts(self, shown: bool) -> None:
        self.grid.finish_typing()
        self.grid.setColumnHidden(COUNT, not shown)
        if not shown:
            self.grid.go_to(self.grid.currentIndex().row(), 0)
        self._report()

    def _report(self) -> None:
        with_counts = self.with_counts.isChecked()
        if self.tabs.currentIndex() == _SUCCESSES_TAB:
            self.message.tell("One binomial observation, such as 65 successes in 100 trials.")
        elif place := self._draft.first_fault(with_counts):
            self.message.warn(self._draft.fault(*place))
        elif size := self._draft.size(with_counts):
            self.message.tell(f"{counted(size, 'value')}.{' A blank count is 1.' * with_counts}")
        else:
            self.message.tell("Type a value and press Enter, or paste a column.")

    def _paste(self) -> None:
        self.grid.finish_typing()
        text, with_counts = QGuiApplication.clipboard().text(), self.with_counts.isChecked()
        self.message.tell("Reading…")
        self._background.run(lambda: read_clip(text, with_counts), self._insert, self.message.warn)

    def _insert(self, clip: Clip) -> None:
        self.grid.finish_typing()
        row, column = self.grid.currentIndex().row(), self.grid.currentIndex().column()
        length, width = clip.numbers.shape
        if width > 1:
            self.with_counts.setChecked(True)
        try:
            self.grid.draft_model.paste(row, column, clip)
        except Refusal as refusal:
            self.message.warn(str(refusal))
            self.grid.go_to(row, column)
        else:
            self.message.setText(" ".join((self.message.text(), *clip.notes)))
            self.grid.go_to(row + length, 0)

    def _result(self) -> Dataset:
        if self.tabs.currentIndex() == _SUCCESSES_TAB:
            return successes_in_trials(self.successes.value(), self.trials.value(), TYPED)
        self.grid.finish_typing()
        with_counts = self.with_counts.isChecked()
        if place := self._draft.first_fault(with_counts):
            self.grid.go_to(*place)
            self.grid.setFocus()
        values, name = self._draft.values(with_counts), self.name.text().strip() or "x"
        same = np.array_equal(values, self.dataset.values)
        return replace(self.dataset if same else self.dataset.edited(values), name=name)
