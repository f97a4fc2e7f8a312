"""The confidence level."""

from PySide6.QtWidgets import QHBoxLayout

from mlegui.gui import theme
from mlegui.gui.controls.control import Control
from mlegui.gui.controls.dial import Dial
from mlegui.gui.store import Store
from mlegui.study import edits
from mlegui.study.scene import Scene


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
