"""The main window: the sidebar, the views, and the wiring between them."""

from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QMainWindow, QVBoxLayout, QWidget

from mlegui.gui.controls.control import set_shown
from mlegui.gui.importing import Importer
from mlegui.gui.menus import add_menus
from mlegui.gui.presenter import Display, Presenter
from mlegui.gui.sidebar import Sidebar
from mlegui.gui.status import Notice, StatusBar
from mlegui.gui.store import Store
from mlegui.gui.tabs import Tabs
from mlegui.gui.worker import Worker
from mlegui.study import edits
from mlegui.study.scene import Scene


class Window(QMainWindow):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.setWindowTitle("mlegui")
        self.setAcceptDrops(True)
        self.store, self.worker = Store(scene, self), Worker(self)
        self.sidebar, self.tabs = Sidebar(self.store), Tabs(self.store)
        self.notice, self.status = Notice(), StatusBar(self.worker)
        self.importer = Importer(self)
        self.presenter = Presenter(self, self.store, self.worker, self._displays)
        self._painted = False
        self._noticed_at: Scene | None = None

        self.setCentralWidget(body := QWidget())
        columns, right = QHBoxLayout(body), QVBoxLayout()
        columns.setContentsMargins(0, 0, 0, 0)
        columns.setSpacing(0)
        columns.addWidget(self.sidebar)
        columns.addLayout(right, 1)
        right.addWidget(self.notice)
        right.addWidget(self.tabs, 1)
        self.setStatusBar(self.status)
        add_menus(self)

        self.tabs.currentChanged.connect(self.presenter.refresh)
        self.presenter.presented.connect(self._after_frame)
        self.store.refused.connect(self.say)
        self.importer.failed.connect(self.say)
        self.importer.loaded.connect(lambda data: self.store.edit(edits.load_data, data))
        self.importer.busy.connect(self._show_reading)
        self.sidebar.sample.open_wanted.connect(self.importer.choose_file)
        self.sidebar.sample.paste_wanted.connect(self.paste)
        self.sidebar.sample.edit_wanted.connect(self.edit_data)

    def open_file(self, path: Path) -> None:
        self.importer.open_file(path)

    def paste(self) -> None:
        self.importer.open_mime(QApplication.clipboard().mimeData())

    def edit_data(self) -> None:
        self.importer.edit(self.store.scene.data)

    def say(self, text: str) -> None:
        """The notice stays until it is dismissed, or the scene moves on."""
        self._noticed_at = self.store.scene
        self.notice.say(text)

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with self.worker.giving_way(painting=True):
            return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:  # the window comes up first, and then the work begins
            self._painted = True
            QTimer.singleShot(0, self.presenter, self.presenter.refresh)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if Importer.accepts(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.importer.open_mime(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.importer.close()
        self.presenter.close()

    def _displays(self) -> list[Display]:
        bar = self.sidebar
        return [bar.parameters, bar.sample, bar.estimators, *self.tabs.view.displays(), bar.model]

    def _after_frame(self) -> None:
        self.status.follow(self.presenter.progress)
        if self.store.scene is not self._noticed_at and not self.store.dragging:
            set_shown(self.notice, False)

    def _show_reading(self, reading: bool) -> None:
        self.status.showMessage("Reading…" if reading else "")
