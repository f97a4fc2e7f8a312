"""One job at a time off the GUI thread, of which only the latest is answered."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal

from mlegui.core.pacing import Cancelled, pacer
from mlegui.errors import Refusal


class Background(QObject):
    busy = Signal(bool)
    _finished = Signal(object, object)  # a ticket, and what to call if it is still wanted

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="importing")
        self._wanted: object | None = None
        self._finished.connect(self._answer, Qt.ConnectionType.QueuedConnection)

    def run[T](
        self, job: Callable[[], T], done: Callable[[T], None], refused: Callable[[str], None]
    ) -> None:
        """`done` or `refused` is called on the GUI thread, unless the job is superseded."""
        was_idle, ticket = self._wanted is None, object()
        self._wanted = ticket

        def stop_if_unwanted() -> None:
            if self._wanted is not ticket:
                raise Cancelled

        def work() -> None:
            pacer.set(stop_if_unwanted)
            try:
                stop_if_unwanted()
                self._finished.emit(ticket, partial(done, job()))
            except Refusal as refusal:
                self._finished.emit(ticket, partial(refused, str(refusal)))
            except Cancelled:
                pass
            except Exception as error:
                self._finished.emit(ticket, partial(_raise, error))

        self._executor.submit(work)
        if was_idle:
            self.busy.emit(True)

    def drop(self) -> None:
        """Cancel the current job."""
        if self._wanted is not None:
            self._wanted = None
            self.busy.emit(False)

    def close(self) -> None:
        self.drop()
        self._executor.shutdown()

    def _answer(self, ticket: object, answer: Callable[[], None]) -> None:
        if ticket is self._wanted:
            self.drop()
            answer()


def _raise(error: Exception) -> None:
    """A fault in the program reaches the application's handler, on the GUI thread."""
    raise error
