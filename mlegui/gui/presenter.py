"""Keeps what is on screen in step with the scene."""

import operator
import time
from collections.abc import Callable, Collection

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QGraphicsView, QWidget

from mlegui.gui.follower import Display as Display
from mlegui.gui.follower import Follower
from mlegui.gui.store import Store
from mlegui.gui.worker import Worker
from mlegui.study.requests import Progress

_PATIENCE = 0.04  # seconds that a frame waits for results, before it goes on without them
_FRAME = 1 / 60
_QUICK_FRAME, _QUICK_START = 0.012, 0.007  # longer frames, and simulations' first steps, are slow


class Presenter(QObject):
    presented = Signal()

    def __init__(
        self, window: QWidget, store: Store, worker: Worker, displays: Callable[[], list[Display]]
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._worker, self._displays = window, store, worker, displays
        self.followers: list[Follower] = []
        self.outdated, self._resting_until = True, 0.0
        # Edits and answers that arrive together make one frame.
        self._next_frame = QTimer(self, singleShot=True, interval=0)
        self._next_frame.timeout.connect(self._frame)
        self._catching_up = QTimer(self, singleShot=True, interval=round(1000 * _FRAME))
        self._catching_up.timeout.connect(self.refresh)
        store.changed.connect(self.refresh)
        worker.answered.connect(self._next_frame.start, Qt.ConnectionType.QueuedConnection)

    @property
    def settled(self) -> bool:
        """Whether everything on screen is final."""
        return not self.outdated and self._worker.idle and all(map(self._current, self.followers))

    def final(self, displays: Collection[object]) -> bool:
        """Whether these show their last results. Those of a stopped simulation are not that."""
        return not self.outdated and all(
            self._current(each) and all(map(self._worker.finished, each.requests))
            for each in self.followers
            if each.display in displays
        )

    @property
    def progress(self) -> Progress | None:
        """What the largest simulation on show rests on."""
        values = (answer.value for each in self.followers for answer in each.answers if answer)
        return max(
            (v for v in values if isinstance(v, Progress)), key=lambda v: v.total, default=None
        )

    def refresh(self) -> None:
        self.outdated = True
        self._next_frame.start()

    def close(self) -> None:
        self._catching_up.stop()
        self._next_frame.timeout.disconnect(self._frame)
        self._worker.close()

    def _current(self, follower: Follower) -> bool:
        latest = map(self._worker.answer, follower.requests)
        return not follower.lag and all(map(operator.is_, latest, follower.answers, strict=False))

    def _frame(self) -> None:
        began, worker, asking = time.monotonic(), self._worker, self.outdated
        with worker.giving_way(painting=False):
            if asking:
                self._ask()
            with worker.giving_way(painting=True):
                for each in self.followers:
                    each.present([worker.answer(request) for request in each.requests])
                self.presented.emit()
                QCoreApplication.sendPostedEvents(self._window, QEvent.Type.UpdateRequest)
        if any(each.lag for each in self.followers):
            self._catching_up.start()  # in case the mouse has stopped
        taken = time.monotonic() - began
        if asking and began > self._resting_until and taken > _QUICK_FRAME:
            self._resting_until = began + min(2.7 * max(_FRAME, taken), 0.1)  # for two frames

    def _ask(self) -> None:
        self.outdated, scene, dragging = False, self._store.scene, self._store.dragging
        known = {id(each.display): each for each in self.followers}
        self.followers = [known.get(id(each)) or Follower(each, scene) for each in self._displays()]
        # Simulations sit out some frames, if that leaves other plots to move more smoothly.
        plots = (each for each in self.followers if isinstance(each.display, QGraphicsView))
        others_move = not all(plot.simulates for plot in plots)
        resting = others_move and time.monotonic() < self._resting_until
        worker, aside = self._worker, set()
        for each in self.followers:
            each.follow(scene, dragging, resting)
            if dragging:
                limit = _QUICK_START if others_move and each.simulates else _PATIENCE
                aside |= {
                    request for request in each.requests if worker.start_cost(request) > limit
                }
        worker.want((r for each in self.followers for r in each.requests), dragging, aside)
        worker.wait_for_first_steps(_PATIENCE)
        # Frames that follow with no pause would starve the background, so they lend it some time.
        if late := [each for each in self.followers if each.lag > 3 * _FRAME and not each.answered]:
            share = min(max(each.lag for each in late) / 8, _FRAME)
            worker.wait_for([r for each in late for r in each.requests], share)
