"""The main window: the sidebar, the views, and the wiring between them."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QContextMenuEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from mlegui.families import typed
from mlegui.gui.controls.control import set_shown
from mlegui.gui.help import Help
from mlegui.gui.importing import Importer
from mlegui.gui.keeper import Keeper
from mlegui.gui.look import Look
from mlegui.gui.menus import add_menus
from mlegui.gui.presenter import Presenter
from mlegui.gui.status import StatusBar
from mlegui.gui.store import Store
from mlegui.gui.tabbing import move_focus
from mlegui.gui.worker import Worker
from mlegui.gui.workspace import Workspace
from mlegui.study import edits
from mlegui.study.saving import document
from mlegui.study.scene import Scene

if TYPE_CHECKING:
    from mlegui.gui.exporting.exporter import Exporter
    from mlegui.gui.lessons.teacher import Teacher
    from mlegui.gui.modelling import ModelEditor
    from mlegui.study.lessons.lesson import Lesson

_FULL_SCREEN = Qt.WindowState.WindowFullScreen


def _read_document(path: Path) -> Scene | Lesson:
    from mlegui.study.lessons.lesson import scene_or_lesson_in

    return document.read(path, scene_or_lesson_in)


class Window(QMainWindow):
    closed = Signal()
    lesson_changed = Signal(bool)  # whether one is open

    def __init__(self, scene: Scene, settings: QSettings) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setMinimumSize(760, 480)  # or large type would push the window off the screen
        self.look = Look(settings, self)
        self.store, self.worker = Store(scene, self), Worker(self)
        self.importer, self.keeper = Importer(self), Keeper(self, self.store, settings)
        self.presenter = Presenter(self, self.store, self.worker, lambda: self.workspace.displays())
        self.help = Help(self, settings)
        self._painted = self._let_go = False
        self._noticed_at: Scene | None = None
        self._furnish()
        add_menus(self)

        self.look.changed.connect(self._refurnish)
        self.presenter.presented.connect(self._after_frame)
        self.store.refused.connect(self.say)
        self.importer.failed.connect(self.say)
        self.keeper.said.connect(self.say)
        self.importer.loaded.connect(partial(self.replace_data, edits.load_data))
        self.importer.opened.connect(self.keeper.remember)
        self.importer.edited.connect(partial(self.store.edit, edits.load_data))
        self.importer.handlers[document.SUFFIX] = (_read_document, self._open_document)
        self.importer.handlers[typed.SUFFIX] = (typed.read_model, lambda *a: self.editor.use(*a))
        self.importer.busy.connect(self._show_reading)

    def _furnish(self) -> None:
        """Qt deletes the widgets that these replace."""
        self.workspace, self.status = Workspace(self.store), StatusBar(self.worker)
        self.sidebar, self.tabs, self.notice = (
            self.workspace.sidebar,
            self.workspace.tabs,
            self.workspace.notice,
        )
        self.setCentralWidget(self.workspace)
        self.setStatusBar(self.status)
        self.sidebar.model.new_wanted.connect(lambda: self.editor.begin())
        self.sidebar.model.edit_wanted.connect(lambda: self.editor.edit_current())
        self.sidebar.model.own_picked.connect(lambda definition: self.editor.use(definition))
        self.sidebar.sample.open_wanted.connect(self.importer.choose_file)
        self.sidebar.sample.paste_wanted.connect(self.paste)
        self.sidebar.sample.edit_wanted.connect(self.edit_data)

    def _refurnish(self) -> None:
        folded = self.sidebar.isHidden()
        self._furnish()
        self.sidebar.setHidden(folded)
        self.presenter.refresh()

    @cached_property
    def exporter(self) -> Exporter:
        from mlegui.gui.exporting.exporter import Exporter

        return Exporter(self)

    @cached_property
    def editor(self) -> ModelEditor:
        from mlegui.gui.modelling import ModelEditor

        self.closed.connect((editor := ModelEditor(self, self.store)).shut_down)
        self.keeper.adopting.connect(editor.abandon)
        return editor

    @cached_property
    def teacher(self) -> Teacher:
        from mlegui.gui.lessons.teacher import Teacher

        return Teacher(self)

    @property
    def filer(self) -> Keeper | Teacher:
        """Who sees to File > New, Open and Save."""
        return self.teacher if self.keeper.set_aside else self.keeper

    def restore(self) -> None:
        """Bring back the last scene, and any lesson that was being written."""
        self.keeper.restore()
        if self.keeper.session.lesson_path.exists():
            self.teacher.restore()

    @property
    def presenting(self) -> bool:
        return self.look.choices.screen_height is not None

    def set_presenting(self, presenting: bool) -> None:
        others = self.windowState() & ~_FULL_SCREEN
        self.setWindowState(others | _FULL_SCREEN if presenting else others)
        self.menuBar().setVisible(not presenting)
        self.look.choose(screen_height=self.screen().size().height() if presenting else None)

    def step_back(self) -> None:
        """Out of an enlarged panel, or else out of presenting."""
        if self.store.scene.enlarged:
            self.store.set(enlarged=None)
        elif self.presenting:
            self.set_presenting(False)

    def open_file(self, path: Path) -> None:
        self.importer.open_file(path)

    def replace_data(self, edit: Callable[..., Scene], source: object) -> None:
        self.keeper.confirm_new_data(lambda: self.store.edit(edit, source))

    def _open_document(self, found: Scene | Lesson, path: Path) -> None:
        if isinstance(found, Scene):
            self.filer.open(found, path)
        else:
            self.teacher.play(found, path)

    def paste(self) -> None:
        self.importer.open_mime(QApplication.clipboard().mimeData() or QMimeData())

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

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.help.offer_terms(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return move_focus(self, forwards)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if Importer.accepts(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.importer.open_mime(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        """The scene comes back at the next start, so there is no need to ask, unless it cannot."""
        if self.keeper.set_aside and self.teacher.holds_back(self.close):
            event.ignore()
            return
        if not self.keeper.session.flush() and self.keeper.modified and not self._let_go:
            event.ignore()
            self.keeper.confirm(self._close_anyway)
            return
        self.closed.emit()
        self.keeper.session.close()
        self.importer.close()
        self.presenter.close()

    def _close_anyway(self) -> None:
        self._let_go = True
        self.close()

    def _after_frame(self) -> None:
        self.status.follow(self.presenter.progress)
        if self.store.scene is not self._noticed_at and not self.store.dragging:
            set_shown(self.notice, False)

    def _show_reading(self, reading: bool) -> None:
        self.status.showMessage("Reading…" if reading else "")
