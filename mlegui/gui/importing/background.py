"""One job at a time off the GUI thread, of which only the latest is answered."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from mlegui.errors import Refusal

T = TypeVar("T")


class Background(QObject):
    busy = Signal(bool)
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="importing")
        self._latest: tuple[Future[Any], Callable[[Any], None], Callable[[str], None]] | None = None
        self._finished.connect(self._answer, Qt.ConnectionType.QueuedConnection)

    def run(
        self, job: Callable[[], T], done: Callable[[T], None], refused: Callable[[str], None]
    ) -> None:
        """`done` or `refused` is called on the GUI thread, unless the job is superseded."""
        earlier, future = self._latest, self._executor.submit(job)
        self._latest = future, done, refused
        if earlier:
            earlier[0].cancel()
        else:
            self.busy.emit(True)
        future.add_done_callback(self._finished.emit)

    def drop(self) -> None:
        """Give the current job no answer."""
        if self._latest:
            self._latest[0].cancel()
            self._latest = None
            self.busy.emit(False)

    def close(self) -> None:
        self.drop()
        self._executor.shutdown()

    def _answer(self, future: Future[Any]) -> None:
        if not self._latest or self._latest[0] is not future:
            return
        _, done, refused = self._latest
        self.drop()
        try:
            result = future.result()
        except Refusal as refusal:
            refused(str(refusal))
        else:
            done(result)
