"""Slider-to-paint time with a simulation running, beside iminuit's interactive widget.

uv run --group benchmarks python tests/benchmarks/frames.py [MODEL[:N] ...]
"""

import sys
import time
from dataclasses import replace

import numpy as np
from iminuit import Minuit
from iminuit.cost import UnbinnedNLL
from iminuit.qtwidget import make_widget
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider
from scipy import stats

from mlegui.families import CATALOGUE
from mlegui.gui.app import open_window
from mlegui.gui.panels.panel import Panel
from mlegui.study.edits import scene_for

FRAMES, SIZE, LEFT = 120, (1600, 900), Qt.MouseButton.LeftButton
MODELS = ("normal:50", "gamma:50", "cauchy:50", "poisson:50", "gamma:1000")


def rest(seconds):
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        QApplication.processEvents()
        time.sleep(0.002)


def drag(widget, start, after_move=lambda: None):
    """Milliseconds from each mouse move to the end of the painting that it causes."""
    times = []
    QTest.mousePress(widget, LEFT, pos=start)
    for frame in range(FRAMES):
        began = time.perf_counter()
        QTest.mouseMove(widget, start + QPoint(1 + abs(frame % 24 - 12), 0))
        after_move()
        times.append(time.perf_counter() - began)
        time.sleep(max(1 / 60 - times[-1], 0.002))  # the next move comes with the next frame
    QTest.mouseRelease(widget, LEFT)
    return 1000 * np.array(times[5:])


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
    """For each kind of drag, its frame times and the share of frames that were not yet current."""
    scene = replace(scene_for(CATALOGUE[name]), n=n, replicates=1_000_000)
    view, frames = window.tabs.view, []

    def note_frame():
        frames.append(any(panel.stale for panel in view.findChildren(Panel)))

    def painted():
        seen = len(frames)
        while len(frames) == seen and window.presenter.outdated:
            QApplication.processEvents()

    window.presenter.presented.connect(note_frame)
    for kind in ("slider", "guess"):
        window.store.edit(lambda _: scene)
        rest(0.8)
        frames.clear()
        if kind == "slider":
            slider = window.sidebar.parameters.dials[0].slider
            times = drag(slider, QPoint(slider.width() // 2, 10), painted)
        else:
            plot = view.log_likelihood
            times = drag(plot.viewport(), plot.canvas.area.center().toPoint(), painted)
        yield kind, times, np.mean(frames)
    window.presenter.presented.disconnect(note_frame)


def main():
    app = QApplication([])
    theirs = peer()
    print(f"iminuit, one panel: {theirs:.1f} ms on the {app.platformName()} platform")
    collector = GarbageCollector()
    window = open_window(app)
    window.resize(*SIZE)
    rest(1.5)
    for model in sys.argv[1:] or MODELS:
        name, _, n = model.partition(":")
        for kind, times, stale in ours(window, name, int(n or 50)):
            median, worst = np.percentile(times, [50, 99])
            print(
                f"{model:22} {kind:7} median {median:5.1f} ms   99% {worst:5.1f} ms   "
                f"{theirs / median:4.1f}x   stale frames {stale:.0%}"
            )
    collector.timer.stop()
    window.close()


if __name__ == "__main__":
    main()
