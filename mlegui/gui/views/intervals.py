"""The fit in full: standard errors and intervals for every target."""

from mlegui.gui.controls.level import LevelControl
from mlegui.gui.panels.data import DataPanel
from mlegui.gui.panels.fit_line import FitLine
from mlegui.gui.panels.intervals import IntervalPanel, IntervalTable
from mlegui.gui.store import Store
from mlegui.gui.views.view import View
from mlegui.study import edits

_HINT = "Click a row of the table to draw its intervals."


class IntervalsView(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.fit, self.level = FitLine(_HINT), LevelControl(store)
        self.table, self.intervals = IntervalTable(), IntervalPanel(store)
        self.add_row(self.fit, self.level)
        self.add_row(self.table)
        self.add_row(DataPanel(store), self.intervals, stretch=1, shares=(2, 3))
        self.table.cellClicked.connect(self._choose)

    def _choose(self, row: int, column: int) -> None:
        targets = self.store.scene.targets
        if row < len(targets) and targets[row].formula != self.store.scene.target:
            self.store.edit(edits.set_target, targets[row].formula)
