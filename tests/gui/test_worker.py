"""The worker, and how the window behaves while it works."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint

from mlegui.core.pacing import checkpoint
from mlegui.core.types import Reason
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.gui.panels import sampling as sampling_panel
from mlegui.gui.worker import Worker
from mlegui.study import edits, wording
from mlegui.study.requests import AT_LEISURE, ask

LONG_RUN = {"n": 1000, "replicates": 10_000_000}


@pytest.fixture
def worker(qapp):
    worker = Worker()
    yield worker
    worker.close()


def test_requests_run_off_the_window_thread_and_are_answered_once(worker, qtbot):
    threads = []

    def double(x):
        threads.append(threading.current_thread())
        return 2 * x

    for requests in ([ask(double, 4)], [], [ask(double, 4)]):
        worker.want(requests)
        qtbot.waitUntil(lambda: worker.idle)
    assert worker.answer(ask(double, 4)).value == 8
    assert len(threads) == 1
    assert threads[0] is not threading.main_thread()


def test_a_new_want_cancels_work_at_its_next_checkpoint(worker, qtbot):
    started, ended = threading.Event(), threading.Event()

    def endless():
        started.set()
        try:
            while True:
                checkpoint()
        finally:
            ended.set()

    worker.want([ask(endless)])
    assert started.wait(10)
    worker.want([ask(abs, -3)])
    qtbot.waitUntil(lambda: worker.idle)
    assert ended.is_set()
    assert worker.answer(ask(endless)) is None
    assert worker.answer(ask(abs, -3)).value == 3


def test_a_stream_gives_way_to_new_requests_and_keeps_its_last_result(worker, qtbot):
    def stream():
        yield "coarse"
        while True:
            yield None

    worker.want([ask(stream)])
    worker.want([ask(stream), ask(abs, -1)])
    qtbot.waitUntil(lambda: worker.answer(ask(abs, -1)) is not None)
    assert worker.answer(ask(stream)).value == "coarse"
    assert not worker.idle


def test_a_very_long_step_holds_up_no_other_stream(worker, qtbot):
    def long():
        yield "rough"
        yield AT_LEISURE
        while True:
            checkpoint()

    def short():
        yield from range(1, 6)

    worker.want([ask(long), ask(short)])
    qtbot.waitUntil(lambda: worker.finished(ask(short)))
    assert worker.answer(ask(short)).value == 5
    assert worker.answer(ask(long)).value == "rough"


def test_a_refusal_is_an_answer(worker, qtbot):
    def refuse():
        raise Refusal("Not with these data.")

    worker.want([ask(refuse)])
    qtbot.waitUntil(lambda: worker.idle)
    assert worker.answer(ask(refuse)).value == Reason("Not with these data.")


def test_a_long_run_fills_in_and_can_be_stopped_and_continued(user, qtbot):
    status, view = user.window.status, user.window.tabs.view
    user.window.store.edit(replace, **LONG_RUN)
    qtbot.waitUntil(status.stop.isVisible, timeout=30_000)
    assert status.bar.isVisible()
    user.click(status.stop)
    qtbot.waitUntil(lambda: status.text.text().startswith("Stopped at"))
    assert view.sampling.picture and not view.sampling.stale
    assert status.stop.text() == "Continue"
    stopped_at = user.window.presenter.progress.done
    assert 0 < stopped_at < LONG_RUN["replicates"]
    qtbot.mouseClick(status.stop, user.LEFT)
    qtbot.waitUntil(lambda: user.window.presenter.progress.done > stopped_at, timeout=30_000)
    user.edit(replace, n=10, replicates=500)
    assert status.text.text() == "500 of 500 simulated samples"
    assert status.stop.isHidden()


def test_closing_mid_run_leaves_no_thread_behind(user, qtbot):
    user.window.store.edit(replace, **LONG_RUN)
    qtbot.waitUntil(user.window.status.stop.isVisible, timeout=30_000)
    user.window.close()
    ours = ("prompt", "background", "leisure", "simulate")
    assert not [thread for thread in threading.enumerate() if thread.name.startswith(ours)]


def test_an_old_result_is_veiled_while_the_new_one_is_awaited(user, qtbot, monkeypatch):
    view, release, real = user.window.tabs.view, threading.Event(), sampling_panel.sampling

    def slow(*arguments):
        yield None
        release.wait(30)
        yield from real(*arguments)

    monkeypatch.setattr(sampling_panel, "sampling", slow)
    user.window.store.edit(edits.set_value, 0, 3.0)
    qtbot.waitUntil(lambda: view.sampling.stale)
    qtbot.waitUntil(lambda: not view.likelihood.stale)
    release.set()
    user.settle()
    assert not view.sampling.stale
    assert view.sampling.picture.key[0].text == "truth 3"


def test_a_slow_panel_follows_a_drag_at_its_own_pace_and_ends_up_to_date(user, qtbot, monkeypatch):
    view, release, real = user.window.tabs.view, threading.Event(), sampling_panel.sampling
    store, slider = user.window.store, user.window.sidebar.parameters.dials[0].slider
    asked = []

    def slow(problem, *rest):
        yield None
        asked.append(problem.truth[0])
        release.wait(30)
        yield from real(problem, *rest)

    monkeypatch.setattr(sampling_panel, "sampling", slow)
    qtbot.mousePress(slider, user.LEFT, pos=QPoint(20, 10))
    qtbot.waitUntil(lambda: len(asked) == 1)
    for x in (30, 40, 50):
        qtbot.mouseMove(slider, QPoint(x, 10))
        qtbot.waitUntil(lambda: not user.window.presenter.outdated)
    qtbot.waitUntil(lambda: view.sampling.stale)  # once it has fallen far behind
    assert not view.likelihood.stale
    release.set()
    user.settle()
    assert store.dragging and asked == [asked[0], user.scene.values[0]] != asked[::-1]
    assert not view.sampling.stale
    assert view.sampling.picture.key[0].text == f"truth {wording.number(asked[1])}"
    qtbot.mouseRelease(slider, user.LEFT)


@pytest.mark.parametrize("held", ["slider", "plot"])
def test_a_drag_ends_when_what_is_held_goes_out_of_sight(user, qtbot, held):
    window = user.window
    slider, plot = window.sidebar.parameters.dials[0].slider, window.tabs.view.log_likelihood
    widget = slider if held == "slider" else plot.viewport()
    qtbot.mousePress(widget, user.LEFT, pos=widget.rect().center())
    assert window.store.dragging
    user.edit(lambda scene: replace(edits.set_family(scene, CATALOGUE["gamma"]), view="Intervals"))
    assert not window.store.dragging
    qtbot.mouseRelease(window, user.LEFT)


def test_an_unexpected_error_shows_in_its_panel_alone(user, monkeypatch, caplog):
    view = user.window.tabs.view
    with monkeypatch.context() as patch:
        patch.setattr(sampling_panel, "sampling", lambda *_: 1 / 0)
        user.click(user.window.sidebar.sample.new_sample)
        assert "ZeroDivisionError" in view.sampling.message
        assert view.likelihood.picture
    caplog.clear()
    user.click(user.window.sidebar.sample.new_sample)
    assert view.sampling.picture
