"""Slider-to-paint time with a simulation running, beside iminuit's interactive widget.

uv run --group benchmarks python tests/benchmarks/frames.py [MODEL[:N] ...]
"""

import sys
import tempfile
import time
from dataclasses import replace

import numpy as np
from fits import typed
from iminuit import Minuit
from iminuit.cost import UnbinnedNLL
from iminuit.qtwidget import make_widget
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider
from scipy import stats

from mlegui.families import CATALOGUE
from mlegui.gui.panels.panel import Panel
from mlegui.gui.window import Window
from mlegui.study.edits import opening_scene, scene_for

FRAMES, SIZE, LEFT = 90, (1600, 900), Qt.MouseButton.LeftButton
MODELS = ("normal:50", "gamma:50", "cauchy:50", "poisson:50", "gamma:1000")


def rest(seconds):
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        QApplication.processEvents()
        time.sleep(0.002)


def drag(window, widget, start, step):
    """Milliseconds from each mouse move to the end of the painting that it causes.

    The mouse never comes to the same place twice, where results would be remembered.
    """
    times, stale = [], []
    QTest.mousePress(widget, LEFT, pos=start)
    for frame in range(1, FRAMES):
        began = time.perf_counter()
        QTest.mouseMove(widget, start + step * frame)
        if not window.presenter.outdated:  # it rounded to the same value
            continue
        while window.presenter.outdated:
            QApplication.processEvents()
        times.append(time.perf_counter() - began)
        stale.append(any(p.stale for p in window.findChildren(Panel) if p.isVisible()))
        time.sleep(max(1 / 60 - times[-1], 0.002))  # the next move comes with the next frame
    QTest.mouseRelease(widget, LEFT)
    return 1000 * np.array(times[3:]), np.mean(stale)


def peer():
    x = stats.gamma.rvs(2.5, size=50, random_state=1)
    cost = UnbinnedNLL(x, lambda x, shape, rate: stats.gamma.pdf(x, shape, scale=1 / rate))
    minuit = Minuit(cost, shape=2.5, rate=1)
    minuit.limits = (0.1, 10)
    widget = make_widget(minuit, minuit._visualize(None), {}, True, run_event_loop=False)
    widget.resize(*SIZE)
    widget.show()
    rest(0.5)
    slider, times = widget.findChild(QSlider), []
    for frame in range(FRAMES // 3):
        began = time.perf_counter()
        slider.setValue(slider.maximum() // 4 + frame * slider.maximum() // 1000)
        for _ in range(2):  # the first pass draws the figure, the second paints it
            QApplication.processEvents()
        times.append(time.perf_counter() - began)
    widget.close()
    return 1000 * np.median(times[5:])


def ours(window, name, n):
    """The truth's slider and the guess, in the Overview; the start, in the race of optimisers."""
    family = CATALOGUE.get(name) or typed(name.removeprefix("typed-"))
    scene = replace(scene_for(family), n=n, replicates=1_000_000)
    for kind, view in (("slider", "Overview"), ("guess", "Overview"), ("start", "Optimisers")):
        window.store.edit(lambda _, view=view: replace(scene, view=view))
        rest(1.2)
        if kind == "slider":
            slider = window.sidebar.parameters.dials[0].slider
            yield kind, *drag(window, slider, QPoint(20, 10), QPoint(1, 0))
            continue
        plot = window.tabs.view.log_likelihood if kind == "guess" else window.tabs.view.page.race
        if plot.canvas:
            [(_, [x], [y])] = plot.canvas.grips
            step = QPoint(-1 if kind == "guess" else 1, 0)
            yield kind, *drag(window, plot.viewport(), QPoint(round(x), round(y)), step)


def main():
    app = QApplication([])
    print(f"On the {app.platformName()} platform")
    collector = GarbageCollector()
    folder = tempfile.TemporaryDirectory()
    settings = QSettings(f"{folder.name}/mlegui.ini", QSettings.Format.IniFormat)
    window = Window(opening_scene(), settings)
    window.resize(*SIZE)
    window.show()
    rest(1.5)
    for model in sys.argv[1:] or MODELS:
        name, _, n = model.partition(":")
        window.store.edit(lambda _: opening_scene())  # nothing runs while the peer is timed
        rest(0.5)
        theirs = peer()
        print(f"{'iminuit, one panel':22}         median {theirs:5.1f} ms")
        for kind, times, stale in ours(window, name, int(n or 50)):
            median, worst = np.percentile(times, [50, 99])
            print(
                f"{model:22} {kind:7} median {median:5.1f} ms   99% {worst:5.1f} ms   "
                f"{theirs / median:4.1f}x   stale frames {stale:.0%}"
            )
    collector.timer.stop()
    window.close()
    folder.cleanup()


if __name__ == "__main__":
    main()
