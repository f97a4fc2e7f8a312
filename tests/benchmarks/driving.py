"""Works the real window with the mouse, and times what it does."""

import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from rows import family_named, random_truth

from mlegui.gui import app
from mlegui.gui.controls.topics import Topics
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.table import Table
from mlegui.study.edits import scene_for
from mlegui.study.views import VIEWS

SIZE, LEFT, FRAME = (1600, 900), Qt.MouseButton.LeftButton, 1 / 60


class Drag(NamedTuple):
    times: list  # seconds from each move of the mouse to the end of the painting that it causes
    lags: list  # at each frame, the age of the oldest move that some panel has yet to show
    veiled: float  # the share of frames


@contextmanager
def opened():
    with tempfile.TemporaryDirectory() as folder:  # so that the user's own settings are left alone
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        application = QApplication.instance() or QApplication([])
        window = app.open_window(application)
        window.resize(*SIZE)
        settle(window)
        yield window
        window.close()


def wait(seconds, until=lambda: False):
    """Run the event loop. Gives the time taken, and the longest that the window was stalled."""
    loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    ticks = [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if ticks[-1] - ticks[0] >= seconds or until():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return ticks[-1] - ticks[0], np.diff(ticks).max()


def settle(window, patience=20):
    return wait(patience, lambda: window.presenter.settled)


def on_show(window, kind=Panel):
    return [each for each in window.workspace.findChildren(kind) if each.isVisible()]


def veiled(window):
    return any(each.stale for each in (*on_show(window), *on_show(window, Table)))


def scene_of(name, n, seed, **fields):
    return replace(scene_for(family_named(name)), values=random_truth(name, n, seed), n=n, **fields)


def pages(window):
    """Each view, or topic of one, as "Overview" or "Sampling/coverage"."""
    found = []
    for view in VIEWS:
        window.store.set(view=view)
        topics = window.tabs.view.findChild(Topics)
        found += [f"{view}/{topic}" for topic in topics.buttons] if topics else [view]
    return found


def turn_to(window, page):
    view, _, topic = page.partition("/")
    window.store.set(view=view)
    if topic:
        window.tabs.view.findChild(Topics).buttons[topic].click()


def drag(window, widget, start, step, moves):
    """The mouse never comes to the same place twice, where results would be remembered."""
    times, lags, veils = [], [], []
    QTest.mousePress(widget, LEFT, pos=start)
    for move in range(1, moves + 4):
        began = time.perf_counter()
        QTest.mouseMove(widget, start + step * move)
        if not window.presenter.outdated:  # it rounded to the same value
            continue
        while window.presenter.outdated:
            QApplication.processEvents()
        times.append(time.perf_counter() - began)
        lags.append(max(times[-1], *(each.lag for each in window.presenter.followers)))
        veils.append(veiled(window))
        wait(FRAME - times[-1])  # the next move comes with the next frame
    QTest.mouseRelease(widget, LEFT, pos=start + step * move)
    return Drag(times[3:], lags[3:], np.mean(veils[3:] or [0]))


def truth_slider(window):
    """The widget, where to take hold of it, and a step towards its middle."""
    slider = window.sidebar.parameters.dials[0].slider
    handle = slider._centre().toPoint()
    return slider, handle, QPoint(2 if handle.x() < slider.width() / 2 else -2, 0)


def grip(window, panels=()):
    """The same for the first thing that can be dragged in a plot, if there is one."""
    for panel in panels or on_show(window)[::-1]:
        panel.viewport().repaint()  # which is when grips are found
        for _, x, y in panel.canvas.grips if panel.canvas else ():
            if len(x) and np.isfinite(x[0] + y[0]):
                step = QPoint(1 if x[0] < panel.width() / 2 else -1, 0)
                return panel.viewport(), QPoint(round(x[0]), round(y[0])), step
    return None
