"""Starting the application, and its faults."""

import subprocess
import sys
import textwrap
import tomllib

import pytest

from mlegui.errors import Refusal
from mlegui.gui.session import Autosave

# `use(window)` is a generator, which yields to the event loop. Then the process ends abruptly.
HARNESS = """
import os, sys
from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox
from mlegui import cli
from mlegui.gui import app

QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, os.getcwd())

def wait(until):
    while not until():
        yield

def dialogs():
    return [w for w in QApplication.allWidgets() if isinstance(w, QMessageBox) and w.isVisible()]

def dismiss():
    yield from wait(dialogs)
    (box,) = dialogs()
    print(box.text(), box.informativeText(), flush=True)
    QTest.mouseClick(box.defaultButton(), Qt.MouseButton.LeftButton)

def advance(steps):
    try:
        next(steps)
    except StopIteration:
        os._exit(0)
    except Exception:
        sys.__excepthook__(*sys.exc_info())
        os._exit(2)
    QTimer.singleShot(5, lambda: advance(steps))

def open_and_use(application, open_window=app.open_window):
    window = open_window(application)
    QTimer.singleShot(0, lambda: advance(use(window)))
    return window

app.open_window = open_and_use
"""


@pytest.fixture
def launch(tmp_path):
    def launch(script, status=0):
        code = f"{HARNESS}{textwrap.dedent(script)}\nsys.exit(cli.main([]))"
        command = [sys.executable, "-X", "utf8", "-X", "faulthandler", "-c", code]
        run = subprocess.run(
            command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=60
        )
        assert run.returncode == status, run.stderr
        return run.stdout

    return launch


@pytest.fixture
def log(tmp_path):
    return tmp_path / "mlegui" / "mlegui.log"


def test_faults_are_logged_and_shown_once_and_the_work_is_kept(launch, log):
    shown = launch("""
        def use(window):
            from mlegui.gui.plotting.heading import Heading
            from mlegui.study.requests import ask

            def broken(*_):
                paints.append(1)
                return [][0]

            yield from wait(lambda: window.presenter.settled)
            paints, Heading.paint = [], broken
            window.store.set(n=77)
            yield from dismiss()
            paints.clear()
            while len(paints) < 10:
                yield window.update()
            assert not dialogs() and "again" in window.status.currentMessage()

            yield from wait(lambda: window.presenter.settled)
            window.worker.want([ask(divmod, 1, 0)])
            yield from dismiss()
    """)
    assert shown.count("Your work is kept.") == shown.count(str(log)) == 2
    text = log.read_text(encoding="utf-8")
    assert text.count("IndexError") == text.count("ZeroDivisionError") == 1
    last = tomllib.loads(log.with_name("last-1.mlegui").read_text(encoding="utf-8"))
    assert last["scene"]["n"] == 77


def test_a_fault_in_starting_is_shown_and_leaves_the_last_scene(launch, log):
    log.parent.mkdir()
    (last := log.with_name("last-1.mlegui")).write_text("my work")
    script = """
        def fail(_):
            QTimer.singleShot(0, lambda: list(dismiss()))
            raise ImportError("a part is missing")

        app.open_window = fail
    """
    shown = launch(script, status=1)
    assert "could not start" in shown and str(log) in shown
    assert "a part is missing" in log.read_text() and last.read_text() == "my work"


def test_a_scene_arrives_from_the_finder_and_a_log_may_be_unwritable(launch, log, tmp_path):
    log.mkdir(parents=True)
    (tmp_path / "a scene.mlegui").write_text('version = 1\n[scene]\nmodel = "poisson"\nn = 33')
    shown = launch("""
        def use(window):
            from PySide6.QtGui import QFileOpenEvent

            event = QFileOpenEvent(os.path.abspath("a scene.mlegui"))
            QApplication.sendEvent(QApplication.instance(), event)
            yield from wait(lambda: window.keeper.path)
            print(window.keeper.path.name, window.store.scene.n)
            QTimer.singleShot(0, lambda: 1 / 0)
            yield from dismiss()
    """)
    assert "a scene.mlegui 33" in shown and "The log could not be written" in shown


def test_a_fault_in_restoring_sets_the_last_scene_aside(qapp, tmp_path, caplog):
    (path := tmp_path / "last.mlegui").write_text("version = 1")
    autosave = Autosave(path, "last scene", str, lambda _: 1 / 0, None)
    with pytest.raises(Refusal, match=r"ZeroDivisionError.*unread-1"):
        autosave.restore()
    assert path.with_stem("unread-1").read_text() == "version = 1" and caplog.records
    assert autosave.restore() is None
