import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from mlegui.gui.session import Session
from mlegui.study import edits
from mlegui.study.dataset import TYPED, Dataset

Button = QMessageBox.StandardButton


def shown(user, kind):
    return next((each for each in user.window.findChildren(kind) if each.isVisible()), None)


def answer(user, button):
    user.click(shown(user, QMessageBox).button(button))


def test_a_scene_is_saved_and_reopened_from_the_recent_files(user, qtbot, tmp_path):
    user.choose_model("weibull")
    assert user.window.isWindowModified()
    user.press(Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    user.save_as(tmp_path / "R&D")
    saved, table = user.scene, user.window.tabs.view.table.texts()
    assert not user.window.isWindowModified() and "R&D.mlegui" in user.window.windowTitle()
    user.menu("File", "New")
    assert user.scene.family.name == "normal"
    user.menu("File", "Open recent", f"RD.mlegui  ({tmp_path})")
    qtbot.waitUntil(lambda: user.scene == saved)
    user.settle()
    assert user.window.tabs.view.table.texts() == table


def test_undo_cannot_put_another_scene_under_an_opened_files_name(user, tmp_path):
    opened = edits.new_sample(user.scene)
    user.window.keeper.open(opened, tmp_path / "one.mlegui")
    user.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert user.scene is opened


def test_unsaved_work_is_not_discarded_without_asking(user, tmp_path):
    user.choose_model("weibull")
    work = user.scene
    user.menu("File", "New")
    answer(user, Button.Cancel)
    assert user.scene is work
    user.menu("File", "New")
    answer(user, Button.Save)
    assert user.scene is work and shown(user, QFileDialog)
    user.save_as(tmp_path / "kept")
    assert user.scene.family.name == "normal"
    assert 'model = "weibull"' in (tmp_path / "kept.mlegui").read_text(encoding="utf-8")


def test_typed_data_are_not_replaced_without_asking(user, qtbot):
    typed = Dataset(np.array([1.0, 2, 4]), source=TYPED)
    user.edit(edits.load_data, typed)
    user.window.importer.open_text("5\n6\n9")
    qtbot.waitUntil(lambda: shown(user, QMessageBox) is not None)
    assert user.scene.data is typed
    answer(user, Button.Discard)
    assert user.scene.data.values.tolist() == [5, 6, 9]
    user.click(user.window.sidebar.sample.simulated)
    user.edit(edits.set_observations, np.zeros(3))
    assert "would replace the data" in user.window.notice.text.text()


def test_a_damaged_file_changes_nothing(user, qtbot, tmp_path):
    before, path = user.scene, tmp_path / "later.mlegui"
    path.write_text("version = 99")
    user.window.open_file(path)
    qtbot.waitUntil(user.window.notice.isVisible)
    assert "newer mlegui" in user.window.notice.text.text() and user.scene is before


CRASH = """
import os, sys
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from mlegui.gui.window import Window
from mlegui.study import edits

app = QApplication([])
window = Window(edits.opening_scene(), QSettings(sys.argv[1], QSettings.Format.IniFormat))
window.store.edit(edits.add_estimator, "max(x) - 1")
while not window.keeper.session.path.exists():
    app.processEvents()
os._exit(9)
"""


def test_the_scene_comes_back_after_a_crash(settings, request):
    assert (
        subprocess.run([sys.executable, "-c", CRASH, settings.fileName()], timeout=60).returncode
        == 9
    )
    user = request.getfixturevalue("user")
    user.window.keeper.restore()
    assert "max(x) - 1" in user.scene.estimators and user.window.isWindowModified()


def test_two_windows_keep_their_work_apart(user):
    other = Session(user.window.keeper.session.path.parent, user.window)
    assert other.path != user.window.keeper.session.path
    other.close()


def test_a_last_scene_that_cannot_be_read_is_set_aside(user):
    path = user.window.keeper.session.path
    path.write_text("version = 99")
    user.window.keeper.restore()
    assert "not restored" in user.window.notice.text.text()
    assert (path.parent / "unread-1.mlegui").read_text() == "version = 99"


@pytest.mark.parametrize(("button", "stays"), [(Button.Cancel, True), (Button.Discard, False)])
def test_closing_asks_if_the_work_cannot_be_kept(user, qtbot, tmp_path, button, stays):
    user.window.keeper.session.path = tmp_path / "no such folder" / "last.mlegui"
    user.choose_model("weibull")
    assert not user.window.close()
    qtbot.mouseClick(shown(user, QMessageBox).button(button), user.LEFT)
    assert user.window.isVisible() == stays
    user.window.keeper.session.path = tmp_path / "last.mlegui"
