"""Time from launch to the window on screen, and to fully drawn, beside a bare pyqtgraph window."""

import compileall
import statistics
import subprocess
import sys
import tempfile
import time

from rows import Row

import mlegui

RUNS = 7

BARE = """
import os, time
import pyqtgraph as pg

class Bare(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print(time.time(), flush=True)
        os._exit(0)

app = pg.mkQApp()
window = Bare()
window.plot([1, 3, 2])
window.resize(1600, 900)
window.show()
app.exec()
"""

# The real entry point, watched from outside.
OURS = """
import gc, os, sys, time
from mlegui import cli
gc.disable()  # as cli.main does before this import
from mlegui.gui import app
from PySide6.QtCore import QSettings, QTimer

QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])

def watched(application, open_window=app.open_window):
    window = open_window(application)
    refresh = window.presenter.refresh

    def first_painted():
        print(time.time(), flush=True)
        refresh()

    def check():
        if window.presenter.settled:
            print(time.time(), flush=True)
            os._exit(0)

    window.presenter.refresh = first_painted
    window.presenter.presented.connect(lambda: QTimer.singleShot(0, check))
    return window

app.open_window = watched
cli.main([])
"""


def launch(program):
    with tempfile.TemporaryDirectory() as settings:  # so every launch is a first one
        began, command = time.time(), [sys.executable, "-c", program, settings]
        run = subprocess.run(command, capture_output=True, text=True, check=True)
    return [float(line) - began for line in run.stdout.split()]


def rows(models, sizes, seed):
    compileall.compile_dir(mlegui.__path__[0], quiet=1)  # as installing does
    runs = [launch(BARE) + launch(OURS) for _ in range(RUNS)]
    bare, shown, drawn = map(statistics.median, zip(*runs, strict=True))
    for case, seconds, goal in (("on screen", shown, 2), ("fully drawn", drawn, 3)):
        detail = f"{seconds:.2f} s against {bare:.2f} s"
        yield Row(f"Start: {case}", "", seconds / bare, goal, at_most=True, detail=detail)
