"""Saving and opening scenes. Unsaved work is never discarded without asking."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from mlegui.errors import Refusal
from mlegui.gui.files import ask_to_save, ask_where_to_save, written
from mlegui.gui.session import Session, Work
from mlegui.gui.store import History, Store
from mlegui.study import edits
from mlegui.study.saving import document
from mlegui.study.scene import Scene

_RECENT = 8
_KINDS = {document.SUFFIX: "Scene"}


class Keeper(QObject):
    said = Signal(str)
    adopting = Signal()  # another scene is about to replace this one

    def __init__(self, window: QWidget, store: Store, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._store, self._settings = window, store, settings
        self.path: Path | None = None
        self._saved: Scene | None = store.scene
        self.set_aside: Scene | None = None  # the user's own scene, while a lesson has the window
        self.copies: dict[Path, Scene] = {}  # saved from lessons
        self.session = Session(Path(settings.fileName()).parent, self)
        self.session.failed.connect(self.said)
        store.changed.connect(self._follow)
        window.setWindowTitle("mlegui")

    @property
    def scene(self) -> Scene:
        return self.set_aside or self._store.scene

    @property
    def modified(self) -> bool:
        """Looking at another view is not work."""
        saved = self._saved
        return saved is None or replace(self.scene, view=saved.view) != saved

    @property
    def recent(self) -> list[Path]:
        return [Path(line) for line in str(self._settings.value("recent", "")).splitlines()]

    def restore(self) -> None:
        try:
            work = self.session.restore()
        except Refusal as refusal:
            self.said.emit(str(refusal))
            return
        if work:
            self.path, self._saved = work.path, None if work.modified else work.scene
            self._store.amend(work.scene)

    def new(self) -> None:
        self.open(edits.opening_scene(), None)

    def open(self, scene: Scene, path: Path | None) -> None:
        self.confirm(lambda: self.adopt(scene, path))

    def adopt(self, scene: Scene, path: Path | None, saved: bool = True) -> None:
        self.adopting.emit()
        self.path, self._saved = path, scene if saved else None
        # Undo must not bring back another scene under the name of this file.
        self._store.switch(History(scene))
        self._follow()

    def save(self, then: Callable[[], None] = lambda: None) -> None:
        if self.path:
            self._write(self.path, then)
        else:
            self.save_as(then)

    def save_copy(self, scene: Scene, then: Callable[[], None] = lambda: None) -> None:
        """It goes to a file of its own, and leaves the scene that is set aside alone."""

        def write(path: Path) -> None:
            if written(path, document.scene_text(scene), self.said.emit):
                self.copies[path] = scene
                self.remember(path)
                then()

        ask_where_to_save(self._window, Path("scene"), _KINDS, write)

    def save_as(self, then: Callable[[], None] = lambda: None) -> None:
        ask_where_to_save(
            self._window, self.path or Path("scene"), _KINDS, lambda to: self._write(to, then)
        )

    def confirm(self, then: Callable[[], None], what: str = "This scene has changes that") -> None:
        """Go on to something that replaces the work, once that is saved or given up."""
        if not self.modified:
            then()
            return
        problem = f"{what} are not saved."
        ask_to_save(self._window, problem, "Save the scene first?", lambda: self.save(then), then)

    def confirm_new_data(self, then: Callable[[], None]) -> None:
        """Data from a file can be opened again; typed, pasted or edited data cannot."""
        data = self._store.scene.data
        if (
            data
            and data.made_here
            and not self.set_aside
            and data is not (self._saved and self._saved.data)
        ):
            self.confirm(then, "The data that you entered")
        else:
            then()

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys(str(each.absolute()) for each in (path, *self.recent))
        self._settings.setValue("recent", "\n".join(list(paths)[:_RECENT]))

    def _write(self, path: Path, then: Callable[[], None]) -> None:
        scene = self.scene
        if not written(path, document.scene_text(scene), self.said.emit):
            return
        self.path, self._saved = path, scene
        self.remember(path)
        self._follow()
        then()

    def _follow(self) -> None:
        if self._store.dragging:
            return
        name = self.path.name.replace("[*]", "[*][*]") if self.path else "Untitled"
        self._window.setWindowTitle(f"{name}[*] – mlegui")
        self._window.setWindowModified(self.modified)
        self.session.keep(Work(self.scene, self.path and self.path.absolute(), self.modified))
