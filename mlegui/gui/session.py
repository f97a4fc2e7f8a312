"""Keeps the latest scene on disk, to come back to after a restart or a crash."""

import contextlib
import itertools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from mlegui.errors import Refusal
from mlegui.gui.worker import explain
from mlegui.study.files import write_atomically
from mlegui.study.saving import document
from mlegui.study.saving.plain import from_plain
from mlegui.study.scene import Scene

_DELAY_MS = 400
_MOST_WINDOWS = 50


class Work(NamedTuple):
    scene: Scene
    path: Path | None = None  # the file that it was opened from or saved to
    modified: bool = False


class Autosave[Kept](QObject):
    """Writes `what` to one file, soon after each change, off the window's thread."""

    failed = Signal(str)

    def __init__(
        self,
        path: Path,
        what: str,
        text: Callable[[Kept], str],
        read: Callable[[document.Reader], Kept],
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self.path, self._what, self._text, self._read = path, what, text, read
        self._latest: Kept | None = None
        self._kept: Kept | None = None
        self._warned = False
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="session")
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(lambda: self._writer.submit(self._write))

    def restore(self) -> Kept | None:
        """What cannot be read is set aside, never overwritten."""
        if not self.path.exists():
            return None
        try:
            self._kept = document.read(self.path, self._read)
        except Exception as error:  # even our own fault must not stop every start from now on
            names = (self.path.with_stem(f"unread-{k}") for k in itertools.count(1))
            aside = self.path.rename(next(name for name in names if not name.exists()))
            raise Refusal(
                f"Your {self._what} was not restored. {explain(error).text} It is kept as {aside}"
            ) from None
        return self._kept

    def keep(self, work: Kept) -> None:
        self._latest = work
        if not self._timer.isActive():
            self._timer.start()

    def discard(self) -> None:
        self._timer.stop()
        self._latest = None
        self._writer.submit(self._remove).result()

    def flush(self) -> bool:
        """Write now, and say whether the work is safely kept."""
        self._timer.stop()
        if self._latest is not None:
            self._writer.submit(self._write).result()
        return not self._warned

    def close(self) -> None:
        self._timer.stop()
        self._writer.shutdown()
        self._latest = None

    def _write(self) -> None:
        if (work := self._latest) is None or work == self._kept:
            return
        try:
            write_atomically(self.path, self._text(work))
        except Refusal as refusal:
            if not self._warned:
                self._warned = True
                self.failed.emit(
                    f"Your work is not being kept automatically, so save it. {refusal}"
                )
        else:
            self._kept, self._warned = work, False

    def _remove(self) -> None:
        self._kept, self._warned = None, False
        with contextlib.suppress(OSError):
            self.path.unlink()


class Session(Autosave[Work]):
    """Each running copy of the app has a file of its own, so none overwrites another's work."""

    def __init__(self, folder: Path, parent: QObject) -> None:
        with contextlib.suppress(OSError):  # reported when there is something to keep
            folder.mkdir(parents=True, exist_ok=True)
        for number in range(1, _MOST_WINDOWS + 1):
            lock = QLockFile(str(folder / f"last-{number}.lock"))
            lock.setStaleLockTime(0)  # stale only once its process has gone
            if lock.tryLock(0):
                break
        path = folder / f"last-{number}{document.SUFFIX}"
        super().__init__(path, "last scene", _work_text, _work_in, parent)
        self._lock, self.lesson_path = lock, path.with_stem(f"lesson-{number}")

    def close(self) -> None:
        super().close()
        self._lock.unlock()


def _work_text(work: Work) -> str:
    writer, about = document.Writer(), {"file": str(work.path or ""), "modified": work.modified}
    return writer.text({"session": about, "scene": writer.table(work.scene)})


def _work_in(reader: document.Reader) -> Work:
    about = from_plain(_About, reader.tables.get("session", {}), "session")
    return Work(document.scene_in(reader), Path(about.file) if about.file else None, about.modified)


class _About(NamedTuple):
    file: str = ""
    modified: bool = True
