"""Processor time for each frame while the start is dragged with every optimiser on show.

uv run python tests/benchmarks/race.py [MODEL[:N] ...]
"""

import sys
import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mlegui.families import CATALOGUE
from mlegui.gui.app import open_window
from mlegui.study.edits import scene_for

MODELS = (*(name for name in CATALOGUE if name != "urn"), "gamma:1000")  # the urn has no race


def settle(window):
    QApplication.processEvents()
    while not window.presenter.settled:
        time.sleep(0.001)
        QApplication.processEvents()


def frames(window, plot):
    [(_, [x], [y])] = plot.canvas.grips
    start, times = QPoint(round(x), round(y)), []
    QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=start)
    for frame in range(60):  # never the same place twice, which would be remembered
        began = time.process_time()
        QTest.mouseMove(plot.viewport(), start + QPoint(1 + frame % 20, -(frame // 20)))
        settle(window)
        times.append(time.process_time() - began)
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton)
    return 1000 * np.array(times[5:])


def main():
    window = open_window(QApplication([]))
    window.resize(1600, 900)
    for model in sys.argv[1:] or MODELS:
        name, _, n = model.partition(":")
        scene = scene_for(CATALOGUE[name])
        scene = replace(scene, n=int(n or scene.n), view="Optimisers")
        window.store.edit(lambda _, scene=scene: scene)
        QTest.qWait(400)
        settle(window)
        QTest.qWait(300)  # for the axes to ease into place
        median, worst = np.percentile(frames(window, window.tabs.view.page.race), [50, 95])
        print(f"{model:22} median {median:5.1f} ms   95% {worst:5.1f} ms")
    window.close()


if __name__ == "__main__":
    main()
