"""Slider-to-paint time in every view, beside iminuit's interactive widget."""

import random
import time

import numpy as np
from driving import (
    FRAME,
    LEFT,
    SIZE,
    drag,
    grip,
    opened,
    pages,
    scene_of,
    settle,
    truth_slider,
    turn_to,
    veiled,
    wait,
)
from iminuit import Minuit
from iminuit.cost import UnbinnedNLL
from iminuit.qtwidget import make_widget
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider
from rows import Row
from scipy import stats

from mlegui.study.edits import opening_scene

MOVES = 25
_MIXTURE_FOR = {"Optimisers/weights": "mixture-weights", "Optimisers/em": "normal-mixture"}


def peer(window):
    """The median frame of iminuit's one panel, with nothing else running."""
    window.store.edit(lambda _: opening_scene())
    wait(5, lambda: window.presenter.settled)
    x = stats.gamma.rvs(2.5, size=50, random_state=1)
    cost = UnbinnedNLL(x, lambda x, shape, rate: stats.gamma.pdf(x, shape, scale=1 / rate))
    minuit = Minuit(cost, shape=2.5, rate=1)
    minuit.limits = (0.1, 10)
    widget = make_widget(minuit, minuit._visualize(None), {}, True, run_event_loop=False)
    widget.resize(*SIZE)
    widget.show()
    wait(0.3)
    slider, times = widget.findChild(QSlider), []
    for frame in range(16):
        began = time.perf_counter()
        slider.setValue(slider.maximum() // 4 + frame * slider.maximum() // 1000)
        for _ in range(2):  # the first pass draws the figure, the second paints it
            QApplication.processEvents()
        times.append(time.perf_counter() - began)
    widget.close()
    return np.median(times[4:])


def cases(views, models, sizes, seed):
    """At each size, every view and every model, paired afresh by the seed."""
    for n in sizes:
        shuffled = random.Random(seed * n).sample(models, len(models))
        for k in range(max(len(views), len(models))):
            page, name = views[k % len(views)], shuffled[k % len(models)]
            yield page, _MIXTURE_FOR.get(page, name), n
            if page in _MIXTURE_FOR:  # which has no use for other models
                yield "Overview", name, n


def rows(models, sizes, seed, views=()):
    with opened() as window:
        chosen = [page for page in pages(window) if not views or page.startswith(tuple(views))]
        for count, (page, name, n) in enumerate(cases(chosen, models, sizes, seed)):
            if count % 10 == 0:
                theirs = peer(window)
            scene = scene_of(name, n, seed, replicates=min(10**6, 10**10 // n))
            window.store.edit(lambda _, scene=scene: scene)
            turn_to(window, page)
            wait(0.25)
            wait(5, lambda: not veiled(window))
            for kind, hold in (("plot", grip), ("slider", truth_slider)):
                if (held := hold(window)) and len((found := drag(window, *held, MOVES)).times) >= 5:
                    yield from _judged(f"{page}, {name}, n = {n:,}", kind, n, found, theirs)


def _judged(case, kind, n, found, theirs):
    (median, worst), lag = np.percentile(found.times, [50, 99]), np.median(found.lags)
    detail = f"{1000 * median:.1f} ms against {1000 * theirs:.0f} ms"
    if n > 1000:  # no goal is set here: the window should stay as usable as the peer's
        yield Row(f"Drag {kind}, large n", case, theirs / median, 1, detail=detail)
        return
    yield Row(f"Drag {kind}", case, theirs / median, 3, detail=detail)
    yield Row(f"Drag {kind}, 99% ÷ median", case, worst / median, 2, at_most=True)
    veils = f"{found.veiled:.0%} of frames veiled" * bool(found.veiled)
    yield Row(f"Drag {kind}, last panel", case, lag / FRAME, 3, " frames", True, veils)


def histograms(models, sizes, seed):
    """From a move of the truth's slider to the first histogram, and to all 10,000 samples."""
    with opened() as window:
        panel = window.tabs.view.sampling
        for name in models:
            window.store.edit(lambda _, name=name: scene_of(name, 50, seed))
            settle(window)
            firsts, wholes = [], []
            for _ in range(3):
                (widget, start, step), shown = truth_slider(window), panel.picture
                began = time.perf_counter()
                QTest.mouseClick(widget, LEFT, pos=start + step * 7)
                wait(20, lambda shown=shown: panel.picture is not shown or not panel.picture)
                firsts.append(time.perf_counter() - began)
                wait(20, lambda: window.presenter.final([panel]))
                wholes.append(time.perf_counter() - began)
                settle(window)
            first, whole = np.median(firsts) / FRAME, np.median(wholes) / FRAME
            yield Row("First histogram", name, first, 3, " frames", at_most=True)
            yield Row(
                "10,000 samples", name, whole, 60 if "mixture" in name else 10, " frames", True
            )
