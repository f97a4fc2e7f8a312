"""Lends the window to a lesson, played or written, and gives it back as it was."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.controls.player import Player
from mlegui.gui.files import ask_to_save
from mlegui.gui.importing.background import Background
from mlegui.gui.lessons.author import Author
from mlegui.gui.lessons.form import AuthorPane
from mlegui.gui.lessons.gallery import Gallery
from mlegui.gui.lessons.pane import LessonPane
from mlegui.gui.lessons.reading import Reading
from mlegui.gui.session import Autosave
from mlegui.gui.store import History
from mlegui.study import edits
from mlegui.study.lessons import course
from mlegui.study.lessons.draft import Desk, Draft, desk_in, desk_text
from mlegui.study.lessons.lesson import Lesson, Step
from mlegui.study.scene import Scene

if TYPE_CHECKING:
    from mlegui.gui.window import Window

_ROOM_FOR_A_VIEW, _ROOM_FOR_A_PANEL = 52, 30  # in lines


class Teacher(QObject):
    """With both a `reading` and an `author`, the author is trying the lesson out."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self.store, self.refresh = window, window.store, window.presenter.refresh
        self.reading: Reading | None = None
        self.author: Author | None = None
        self.pane: LessonPane | AuthorPane | None = None
        self._path: Path | None = None  # of the lesson being played
        self._own: tuple[History, bool] | None = None  # with whether the sidebar was folded
        self._workings: History | None = None  # the author's, during a rehearsal
        self._turned = False
        self._loader = Background(self)
        path = window.keeper.session.lesson_path
        self.autosave = Autosave(path, "unsaved lesson", desk_text, desk_in, self)
        self.autosave.failed.connect(window.say)
        window.keeper.adopting.connect(self._give_back)
        window.presenter.presented.connect(self._after_frame)
        window.look.changed.connect(self._furnish)
        window.closed.connect(self._loader.close)
        window.closed.connect(self.autosave.close)

    def show_gallery(self) -> None:
        Gallery(self._window, self.play_named).open()

    def play_named(self, name: str) -> None:
        play = partial(self.play, sequel=course.after(name))
        self._loader.run(partial(course.lesson_named, name), play, self._window.say)

    def play(
        self, lesson: Lesson, path: Path | None = None, sequel: course.Listing | None = None
    ) -> None:
        def begin() -> None:
            self._borrow()
            self._path, self.reading = path, Reading(self.store, lesson, 0, sequel)
            self._furnish()

        self._confirm(begin)

    def turn(self, by: int) -> None:
        """The ends hold: one click too many must not close the lesson in front of a class."""
        reading, pane = self.reading, self.pane
        if self.store.dragging:
            return
        if reading and isinstance(pane, LessonPane):
            if 0 <= reading.place + by < len(reading.lesson.steps):
                self._pause()
                reading.go(reading.place + by)
                pane.turn()
                self._turned = True
        elif self.author:
            self.author.select(self.author.draft.place + by)

    def write(self) -> None:
        """A new lesson, whose first step is the scene on show."""
        self._write(Desk(Draft(Lesson("", "", (Step(self.store.scene),))), None, False))

    def edit(self) -> None:
        if self.reading and self.author:
            self.close()
        elif reading := self.reading:
            place = min(reading.place, len(reading.source.steps) - 1)
            self._write(Desk(Draft(reading.source, place), self._path, False))

    def restore(self) -> None:
        try:
            if desk := self.autosave.restore():
                self._write(desk)
        except Refusal as refusal:
            self._window.say(str(refusal))

    def rehearse(self) -> None:
        assert self.author is not None
        draft = self.author.draft
        self._workings = self.store.switch(History(draft.step.scene))
        self.reading = Reading(self.store, draft.lesson, draft.place, None)
        self._furnish()

    def close(self) -> None:
        if self.reading and self._workings:
            self.store.switch(self._workings)
            self.reading = self._workings = None
            self._furnish()
        else:
            self._confirm(self._give_back)

    def keep_scene(self) -> None:
        """Close the lesson, and carry on from the scene on show."""
        scene, keeper = self.store.scene, self._window.keeper
        adopt = partial(keeper.confirm, partial(keeper.adopt, scene, None, saved=False))
        self.author.confirm(adopt) if self.author else adopt()

    def new(self) -> None:
        self.open(edits.opening_scene(), None)

    def open(self, scene: Scene, path: Path | None) -> None:
        """An author gets the scene to capture. A reader leaves the lesson for it."""
        if self.author:
            self.store.edit(lambda _: scene)
        else:
            self._confirm(partial(self._window.keeper.open, scene, path))

    def save(self) -> None:
        self.author.save() if self.author else self.save_as()

    def save_as(self) -> None:
        self.author.save_as() if self.author else self._window.keeper.save_copy(self.store.scene)

    def holds_back(self, then: Callable[[], object]) -> bool:
        """Whether the window must stay open, to ask about work that would not come back."""

        def leave() -> None:
            self._give_back()
            then()

        author = self.author
        if lost := (not self.autosave.flush() and author.modified) if author else self._typed():
            self._confirm(leave)
        return bool(lost)

    def _typed(self) -> Scene | None:
        keeper = self._window.keeper
        return (
            self.reading.typed_into(keeper.scene, *keeper.copies.values()) if self.reading else None
        )

    def _write(self, desk: Desk) -> None:
        def begin() -> None:
            self._borrow()
            self.store.switch(History(desk.draft.step.scene))
            self.author = Author(self._window, self.autosave, desk)
            self._furnish()

        self._confirm(begin)

    def _confirm(self, then: Callable[[], None]) -> None:
        """Go on to something that ends the lesson, once any work in it is saved or given up."""
        if self.author:
            self.author.confirm(then)
        elif scene := self._typed():
            problem = "The data or the model that you typed in this lesson is not saved."
            save = partial(self._window.keeper.save_copy, scene, then)
            ask_to_save(self._window, problem, "Save it as a scene first?", save, then)
        else:
            then()

    def _borrow(self) -> None:
        self._end()
        if self._own is None:
            scene = self._window.keeper.set_aside = self.store.scene
            self._own = self.store.switch(History(scene)), self._window.sidebar.isHidden()

    def _give_back(self) -> None:
        if self._own:
            self._end()
            (history, folded), self._own = self._own, None
            self.store.switch(history)
            self._window.keeper.set_aside = None
            self._window.sidebar.setHidden(folded)
            self._furnish()

    def _end(self) -> None:
        self._pause()
        if self.author:
            self.autosave.discard()
        self.reading = self.author = self._workings = None

    def _pause(self) -> None:
        for player in self._window.workspace.findChildren(Player):
            player.pause()

    def _furnish(self) -> None:
        workspace = self._window.workspace
        if self.pane and self.pane.workspace is workspace:
            self.pane.highlight.point_at("")
        self.pane = None
        if self.reading:
            self.pane = LessonPane(workspace, self, self.reading)
        elif self.author:
            self.pane = AuthorPane(workspace, self, self.author)
        workspace.set_pane(self.pane)
        self._window.lesson_changed.emit(self.pane is not None)
        self._turned = self.reading is not None
        self.refresh()

    def _after_frame(self) -> None:
        """Only now do a new step's controls exist. Those just built are shown later still."""
        if self._turned and not self._window.presenter.outdated:
            self._turned = False
            self._arrange()
            QTimer.singleShot(0, self, self._arrange)

    def _arrange(self) -> None:
        """Ring the step's control. The sidebar stays if that is in it, or if there is room."""
        if not (self.reading and self.pane):
            return
        highlight, sidebar = self.pane.highlight, self._window.sidebar
        highlight.point_at(self.reading.step.words.point)
        target = highlight.target
        wanted = target is not None and sidebar.isAncestorOf(target)
        room = self._window.width() - self.pane.width() - sidebar.maximumWidth()
        needed = _ROOM_FOR_A_PANEL if self.store.scene.enlarged else _ROOM_FOR_A_VIEW
        sidebar.setHidden(room < needed * theme.LINE and not wanted)
        for _ in range(3):  # a change of size climbs the layouts a step at a time
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        if target and wanted:
            sidebar.ensureWidgetVisible(target)
        highlight.follow()
