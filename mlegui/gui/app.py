"""Starts the application."""

import os
import signal
import sys
from importlib.resources import as_file, files
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSettings, QSize, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from mlegui.errors import Refusal
from mlegui.gui.faults import Faults

if TYPE_CHECKING:  # imported later, so that a fault in importing is reported like any other
    from mlegui.gui.window import Window


class _Application(QApplication):
    file_given = Signal(object)  # a Path

    def __init__(self) -> None:
        super().__init__(sys.argv)  # macOS repeats arguments as events, unless Qt knows them
        self.setApplicationName("mlegui")
        with as_file(files("mlegui.resources") / "icon.svg") as icon:
            self.setWindowIcon(QIcon(str(icon)))

    def event(self, event: QEvent) -> bool:
        """The Finder gives a file as an event, where other desktops give an argument."""
        if isinstance(event, QFileOpenEvent):
            self.file_given.emit(Path(event.file()))
            return True
        return super().event(event)


def _settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "mlegui", "mlegui")


def open_window(app: QApplication) -> Window:
    from pyqtgraph.util.garbage_collector import GarbageCollector

    from mlegui.gui.window import Window
    from mlegui.study.edits import opening_scene

    # Collect garbage on this thread alone: on the worker's, it could destroy Qt objects.
    collector = GarbageCollector(interval=1.0)
    window = Window(opening_scene(), _settings())
    window.closed.connect(collector.timer.stop)
    # To look through a million rows that are about to be freed would stall the window.
    window.importer.busy.connect(lambda busy: collector.timer.blockSignals(busy))
    window.restore()
    room = window.screen().availableGeometry().size()
    window.resize(QSize(1600, 900).boundedTo(room * 0.97))
    window.show()
    return window


def run(path: Path | None) -> int:
    displays = os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}
    if sys.platform == "linux" and not displays:
        raise Refusal("There is no display to open the window on. See mlegui --help for commands.")
    app = _Application()
    faults = Faults(Path(_settings().fileName()).with_suffix(".log"))
    try:
        window = faults.window = open_window(app)
        window.help.greet()
        if path:
            window.open_file(path)
    except Exception as error:
        faults.give_up(error)
        return 1
    signal.signal(signal.SIGINT, lambda *_: window.close())
    app.file_given.connect(window.open_file)
    return app.exec()
