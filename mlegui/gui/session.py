"""Keeps the latest scene on disk, to come back to after a restart or a crash."""

import contextlib
import itertools
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from mlegui.errors import Refusal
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


class Session(QObject):
    """Each running copy of the app has a file of its own, so none overwrites another's work."""

    failed = Signal(str)

    def __init__(self, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        with contextlib.suppress(OSError):  # reported when there is something to keep
            folder.mkdir(parents=True, exist_ok=True)
        for number in range(1, _MOST_WINDOWS + 1):
            self._lock = QLockFile(str(folder / f"last-{number}.lock"))
            self._lock.setStaleLockTime(0)  # stale only once its process has gone
            if self._lock.tryLock(0):
                break
        self.path = folder / f"last-{number}{document.SUFFIX}"
        self._latest: Work | None = None
        self._kept: Work | None = None
        self._warned = False
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="session")
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(lambda: self._writer.submit(self._write))

    def restore(self) -> Work | None:
        """What cannot be read is set aside, never overwritten."""
        if not self.path.exists():
            return None
        try:
            self._kept = document.read(self.path, _work_in)
        except Refusal as refusal:
            names = (self.path.with_stem(f"unread-{k}") for k in itertools.count(1))
            aside = self.path.rename(next(name for name in names if not name.exists()))
            raise Refusal(
                f"Your last scene was not restored. {refusal} It is kept as {aside}"
            ) from None
        return self._kept

    def keep(self, work: Work) -> None:
        self._latest = work
        if not self._timer.isActive():
            self._timer.start()

    def flush(self) -> bool:
        """Write now, and say whether the work is safely kept."""
        self._timer.stop()
        if self._latest is not None:
            self._writer.submit(self._write).result()
        return not self._warned

    def close(self) -> None:
        self._timer.stop()
        self._writer.shutdown()
        self._lock.unlock()
        self._latest = None

    def _write(self) -> None:
        if (work := self._latest) is None or work == self._kept:
            return
        writer = document.Writer()
        about = {"file": str(work.path or ""), "modified": work.modified}
        try:
            write_atomically(
                self.path, writer.text({"session": about, "scene": writer.table(work.scene)})
            )
        except Refusal as refusal:
            if not self._warned:
                self._warned = True
                self.failed.emit(
                    f"Your work is not being kept automatically, so save it. {refusal}"
                )
        else:
            self._kept, self._warned = work, False


def _work_in(reader: document.Reader) -> Work:
    about = from_plain(_About, reader.tables.get("session", {}), "session")
    return Work(document.scene_in(reader), Path(about.file) if about.file else None, about.modified)


class _About(NamedTuple):
    file: str = ""
    modified: bool = True
