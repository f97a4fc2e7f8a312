"""Keeps what is on screen in step with the scene."""

import operator
from collections.abc import Callable, Collection, Sequence
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from mlegui.gui.store import Store
from mlegui.gui.worker import Answer, Worker
from mlegui.study.requests import Progress, Request, ask
from mlegui.study.scene import Scene

_PATIENCE = 0.04  # seconds that a frame waits for results, before it shows the old ones as stale


@runtime_checkable
class Display(Protocol):
    def requests(self, scene: Scene) -> Sequence[Request]: ...

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        """An answer for each request, or None while it is awaited."""


class Presenter(QObject):
    presented = Signal()

    def __init__(
        self, window: QWidget, store: Store, worker: Worker, displays: Callable[[], list[Display]]
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._worker, self._displays = window, store, worker, displays
        self._asked: list[tuple[Display, Sequence[Request]]] = []
        self._presented: list[Answer | None] = []
        self.outdated = True
        # Edits and answers that arrive together make one frame.
        self._next_frame = QTimer(self, singleShot=True, interval=0)
        self._next_frame.timeout.connect(self._frame)
        store.changed.connect(self.refresh)
        worker.answered.connect(self._next_frame.start, Qt.ConnectionType.QueuedConnection)

    @property
    def settled(self) -> bool:
        """Whether everything on screen is final."""
        if self.outdated or not self._worker.idle:
            return False
        answers = (self._worker.answer(request) for _, asked in self._asked for request in asked)
        return all(map(operator.is_, answers, self._presented))

    def final(self, displays: Collection[object]) -> bool:
        """Whether these show their last results. Those of a stopped simulation are not that."""
        asked = ((display, request) for display, requests in self._asked for request in requests)
        return not self.outdated and all(
            self._worker.finished(request) and self._worker.answer(request) is answer
            for (display, request), answer in zip(asked, self._presented, strict=True)
            if display in displays
        )

    @property
    def progress(self) -> Progress | None:
        """What the largest simulation on show rests on."""
        values = (answer.value for answer in self._presented if answer)
        return max(
            (v for v in values if isinstance(v, Progress)), key=lambda v: v.total, default=None
        )

    def refresh(self) -> None:
        self.outdated = True
        self._next_frame.start()

    def close(self) -> None:
        self._next_frame.timeout.disconnect(self._frame)
        self._worker.close()

    def _frame(self) -> None:
        scene, worker = self._store.scene, self._worker
        with worker.giving_way(painting=False):
            if self.outdated:
                self.outdated = False
                self._asked = [(display, _requests(display, scene)) for display in self._displays()]
                worker.want(request for _, asked in self._asked for request in asked)
                worker.wait_for_first_steps(_PATIENCE)
            with worker.giving_way(painting=True):
                self._presented = []
                for display, asked in self._asked:
                    answers = [worker.answer(request) for request in asked]
                    display.present(scene, answers)
                    self._presented += answers
                self.presented.emit()
                QCoreApplication.sendPostedEvents(self._window, QEvent.Type.UpdateRequest)


def _requests(display: Display, scene: Scene) -> Sequence[Request]:
    """A display that cannot even ask is answered with its error, and the others carry on."""
    try:
        return display.requests(scene)
    except Exception as error:
        return (ask(_fail, error),)


def _fail(error: Exception) -> None:
    raise error
