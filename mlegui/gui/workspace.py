"""All between the menu bar and the status bar. It holds no state, so it can be rebuilt."""

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from mlegui.gui.controls.control import Control
from mlegui.gui.panels.panel import Panel
from mlegui.gui.presenter import Display
from mlegui.gui.sidebar import Sidebar
from mlegui.gui.stage import Stage
from mlegui.gui.status import Notice
from mlegui.gui.store import Store
from mlegui.gui.tabs import Tabs


class Workspace(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.sidebar, self.tabs, self.notice = Sidebar(store), Tabs(store), Notice()
        self.stage = Stage(self.tabs)
        self._pane: Control | None = None
        self.columns, middle = QHBoxLayout(self), QVBoxLayout()
        self.columns.setContentsMargins(0, 0, 0, 0)
        self.columns.setSpacing(0)
        self.columns.addWidget(self.sidebar)
        self.columns.addLayout(middle, 1)
        middle.addWidget(self.notice)
        middle.addWidget(self.stage, 1)

    def set_pane(self, pane: Control | None) -> None:
        """A lesson's, on the right. The views give way to it."""
        if self._pane:
            self._pane.hide()
            self._pane.deleteLater()
        self._pane = pane
        self.stage.setMinimumWidth(1 if pane else 0)
        if pane:
            self.columns.addWidget(pane)
            pane.show()

    def displays(self) -> list[Display]:
        """Bring the scene's view to the front, and list what is then on show, most urgent first."""
        scene, bar = self._store.scene, self.sidebar
        shown = self.stage.arrange(self.tabs.view.displays(), scene.enlarged)
        ghosts = [each.ghost for each in shown if isinstance(each, Panel) and scene.ghost]
        pane = [self._pane] if self._pane else []
        return [bar.parameters, bar.sample, *ghosts, *shown, bar.estimators, bar.model, *pane]
