"""Holds the scene, and the scenes before it."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from mlegui.errors import Refusal
from mlegui.study.scene import Scene

_UNDO_STEPS = 200


class History(NamedTuple):
    scene: Scene
    past: tuple[Scene, ...] = ()
    future: tuple[Scene, ...] = ()


class Store(QObject):
    changed = Signal()
    refused = Signal(str)

    def __init__(self, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.scene = scene
        self._past: deque[Scene] = deque(maxlen=_UNDO_STEPS)
        self._future: list[Scene] = []
        self._before_drag: Scene | None = None

    @property
    def dragging(self) -> bool:
        return self._before_drag is not None

    def edit(self, change: Callable[..., Scene], *arguments: Any, **named: Any) -> None:
        """Apply one of `study.edits`. A refusal leaves the scene, and puts the controls back."""
        try:
            scene = change(self.scene, *arguments, **named)
        except Refusal as refusal:
            self.refused.emit(str(refusal))
        else:
            if scene == self.scene:
                return
            if self._before_drag is None or self._before_drag is self.scene:
                self._past.append(self.scene)
                self._future.clear()
            self.scene = scene
        self.changed.emit()

    def amend(self, scene: Scene) -> None:
        """Carry the last edit further, as an animation does, with no new step to undo."""
        self.scene = scene
        self.changed.emit()

    def switch(self, to: History) -> History:
        """Take up other work, with its own steps to undo. Gives what it takes to come back."""
        left = History(self.scene, tuple(self._past), tuple(self._future))
        self._past, self._future = deque(to.past, maxlen=_UNDO_STEPS), list(to.future)
        self._before_drag = None
        self.amend(to.scene)
        return left

    def set(self, **fields: Any) -> None:
        self.edit(replace, **fields)

    def set_dragging(self, dragging: bool) -> None:
        """A whole drag is one step to undo, and plots hold their axes through it."""
        self._before_drag = self.scene if dragging else None
        if not dragging:
            self.changed.emit()

    def undo(self) -> None:
        if self._past and not self.dragging:
            self._future.append(self.scene)
            self.scene = self._past.pop()
            self.changed.emit()

    def redo(self) -> None:
        if self._future and not self.dragging:
            self._past.append(self.scene)
            self.scene = self._future.pop()
            self.changed.emit()
