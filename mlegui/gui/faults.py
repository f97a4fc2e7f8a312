"""Unexpected errors. Each is logged and shown in a dialog, once however often it recurs."""

import contextlib
import faulthandler
import logging
import platform
import sys
import time
import traceback
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, TextIO

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtWidgets import QMessageBox

from mlegui.errors import Refusal
from mlegui.gui.overrides import guard_overrides

if TYPE_CHECKING:  # the fault may be in importing it
    from mlegui.gui.window import Window

_MENTION_MS = 5000
_log = logging.getLogger("mlegui")


class Faults(QObject):
    """Takes uncaught exceptions, and those that `worker.explain` logs on any thread."""

    _found = Signal(str)
    _recurred = Signal()

    def __init__(self, log: Path) -> None:
        super().__init__()
        self.window: Window | None = None
        self._path, self._file = log, _opened(log)
        self._seen: set[object] = set()
        self._dialog: QMessageBox | None = None
        self._found.connect(self._show, Qt.ConnectionType.QueuedConnection)  # never while painting
        self._recurred.connect(self._mention, Qt.ConnectionType.QueuedConnection)
        if self._file:
            faulthandler.enable(self._file)  # a crash outside Python leaves a trace too
        _log.addHandler(_Relay(self))
        sys.excepthook = self._uncaught
        guard_overrides()

    def record(self, error: BaseException) -> None:
        lines = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if (fault := (type(error), *lines[-1:])) in self._seen:
            self._recurred.emit()
        else:
            self._seen.add(fault)
            self._found.emit(self._write(error))

    def give_up(self, error: Exception) -> None:
        """For a fault that keeps the window from opening."""
        self._box("mlegui could not start.", self._write(error)).exec()

    def _uncaught(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if self.window and isinstance(error, Refusal):
            self.window.say(str(error))
        else:
            self.record(error)

    def _write(self, error: BaseException) -> str:
        from importlib.metadata import version  # slow to import

        system = f"{platform.platform()}, Python {platform.python_version()}, Qt {qVersion()}"
        report = f"{time.strftime('%Y-%m-%d %H:%M:%S')}  mlegui {version('mlegui')}, {system}\n"
        report += "".join(traceback.format_exception(error))
        with contextlib.suppress(OSError):  # the terminal may have gone
            print(report, file=sys.stderr)
        if self._file:
            try:
                print(report, file=self._file, flush=True)
            except OSError:
                self._file = None
        return report

    def _show(self, report: str) -> None:
        if self._dialog and self._dialog.isVisible():
            self._dialog.setDetailedText(f"{self._dialog.detailedText()}\n{report}")
            return
        text = "Something went wrong, through a fault in mlegui."
        if self.window:
            kept = self.window.keeper.session.flush()
            text += " Your work is kept." if kept else " Save your work now."
        self._dialog = self._box(text, report)
        self._dialog.setModal(False)  # or it would swallow the end of a drag
        self._dialog.show()

    def _mention(self) -> None:
        if self.window:
            self.window.status.showMessage("The same fault has happened again.", _MENTION_MS)

    def _box(self, text: str, report: str) -> QMessageBox:
        box = QMessageBox(QMessageBox.Icon.Warning, "mlegui", text, parent=self.window)
        where = "The details are in the log:" if self._file else "The log could not be written:"
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText(f"{where}\n{self._path}")
        box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        box.setDetailedText(report)
        box.setDefaultButton(ok := box.addButton(QMessageBox.StandardButton.Ok))
        box.setEscapeButton(ok)
        return box


class _Relay(logging.Handler):
    def __init__(self, faults: Faults) -> None:
        super().__init__()
        self._faults = faults

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and (error := record.exc_info[1]):
            self._faults.record(error)


def _opened(log: Path) -> TextIO | None:
    with contextlib.suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        return log.open("a", encoding="utf-8", errors="replace")
    return None
