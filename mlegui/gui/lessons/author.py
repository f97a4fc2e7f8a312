"""Holds the lesson that is being written, keeps it through a crash, and saves it."""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from mlegui.errors import Refusal
from mlegui.gui.files import ask_to_save, ask_where_to_save, written
from mlegui.gui.session import Autosave
from mlegui.study import wording
from mlegui.study.lessons.draft import Desk, Draft
from mlegui.study.lessons.lesson import lesson_text
from mlegui.study.saving import document

if TYPE_CHECKING:
    from mlegui.gui.window import Window

_UNDO_STEPS = 200


class Author(QObject):
    changed = Signal()

    def __init__(self, window: Window, autosave: Autosave[Desk], desk: Desk) -> None:
        super().__init__()
        self._window, self._autosave, self.store = window, autosave, window.store
        self.draft, self.path = desk.draft, desk.path
        self._saved = None if desk.modified else desk.draft.lesson
        self.past: deque[Draft] = deque(maxlen=_UNDO_STEPS)
        self._typing: object = None
        self._keep()

    @property
    def modified(self) -> bool:
        return self.draft.lesson != self._saved

    def edit(self, change: Callable[..., Draft], *arguments: Any, **fields: Any) -> None:
        """Apply one of a Draft's edits. A run of typing in one field is one step to undo."""
        try:
            draft = change(self.draft, *arguments, **fields)
        except Refusal as refusal:
            self._window.say(wording.sentence(str(refusal)))
            self.changed.emit()
            return
        if draft != self.draft:
            if (typing := (draft.place, *fields)) != self._typing or not fields:
                self.past.append(self.draft)
            self._typing = typing
            self._take(draft)

    def undo(self) -> None:
        self._typing = None
        if self.past:
            self._take(self.past.pop())

    def select(self, place: int) -> None:
        if 0 <= place < len(self.draft.lesson.steps):
            self._take(Draft(self.draft.lesson, place))
            self._show_scene()

    def save(self, then: Callable[[], None] = lambda: None) -> None:
        if self.path:
            self._write(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], None] = lambda: None) -> None:
        suggested, kinds = self.path or Path("lesson"), {document.SUFFIX: "Lesson"}
        ask_where_to_save(self._window, suggested, kinds, lambda to: self._write(to, then))

    def confirm(self, then: Callable[[], None]) -> None:
        if self.modified:
            problem = "The lesson that you are writing is not saved."
            ask_to_save(self._window, problem, "Save it first?", lambda: self.save(then), then)
        else:
            then()

    def _take(self, draft: Draft) -> None:
        before, self.draft = self.draft, draft
        if draft.step.scene is not before.step.scene:
            self._show_scene()
        self._keep()

    def _show_scene(self) -> None:
        self.store.edit(lambda _: self.draft.step.scene)

    def _write(self, path: Path, then: Callable[[], None]) -> None:
        if not written(path, lesson_text(self.draft.lesson), self._window.say):
            return
        self.path, self._saved = path, self.draft.lesson
        self._window.keeper.remember(path)
        self._keep()
        then()

    def _keep(self) -> None:
        self._autosave.keep(Desk(self.draft, self.path and self.path.absolute(), self.modified))
        self.changed.emit()
