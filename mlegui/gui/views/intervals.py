"""The fit in full: standard errors and intervals for every target."""

from PySide6.QtWidgets import QHBoxLayout

from mlegui.gui import theme
from mlegui.gui.controls.control import Control
from mlegui.gui.controls.dial import Dial
from mlegui.gui.panels.data import DataPanel
from mlegui.gui.panels.fit_line import FitLine
from mlegui.gui.panels.intervals import IntervalPanel, IntervalTable
from mlegui.gui.store import Store
from mlegui.gui.views.view import View
from mlegui.study import edits
from mlegui.study.scene import Scene

_HINT = "Click a row of the table to draw its intervals."


class LevelControl(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.dial = Dial(store, "level %", "The confidence level", (50, 99.9))
        self.dial.changed.connect(lambda percent: store.edit(edits.set_level, percent / 100))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.dial)
        self.setFixedWidth(theme.LINE * 17)

    def follow(self, scene: Scene) -> None:
        self.dial.show_value(round(100 * scene.level, 9))


class IntervalsView(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.fit, self.level = FitLine(_HINT), LevelControl(store)
        self.table, self.intervals = IntervalTable(), IntervalPanel(store)
        self.add_row(self.fit, self.level)
        self.add_row(self.table)
        row = self.add_row(DataPanel(store), self.intervals, stretch=1)
        row.setStretch(0, 2)
        row.setStretch(1, 3)
        self.table.cellClicked.connect(self._choose)

    def _choose(self, row: int, column: int) -> None:
        targets = self.store.scene.targets
        if row < len(targets) and targets[row].formula != self.store.scene.target:
            self.store.edit(edits.set_target, targets[row].formula)
