"""Starts the application."""

import os
import signal
import sys
from importlib.resources import as_file, files
from pathlib import Path
from types import TracebackType

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QSettings, QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from mlegui.errors import Refusal
from mlegui.gui.window import Window
from mlegui.gui.worker import explain
from mlegui.study.edits import opening_scene


def open_window(app: QApplication) -> Window:
    settings = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "mlegui", "mlegui")
    window = Window(opening_scene(), settings)
    window.restore()
    room = window.screen().availableGeometry().size()
    window.resize(QSize(1600, 900).boundedTo(room * 0.97))
    window.show()
    return window


def run(path: Path | None) -> int:
    displays = os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}
    if sys.platform == "linux" and not displays:
        raise Refusal("There is no display to open the window on. See mlegui --help for commands.")
    app = QApplication(sys.argv[:1])
    app.setApplicationName("mlegui")
    with as_file(files("mlegui.resources") / "icon.svg") as icon:
        app.setWindowIcon(QIcon(str(icon)))
    # Collect garbage on this thread alone: on the worker's, it could destroy Qt objects.
    collector = GarbageCollector(interval=1.0)
    window = open_window(app)
    window.help.greet()

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        window.say(explain(error).text)

    sys.excepthook = report
    signal.signal(signal.SIGINT, lambda *_: window.close())
    if path:
        window.open_file(path)
    status = app.exec()
    collector.timer.stop()
    return status
