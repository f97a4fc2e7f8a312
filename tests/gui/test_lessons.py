import shutil
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from mlegui.cli import main
from mlegui.core.types import Reason
from mlegui.gui.lessons.gallery import Gallery
from mlegui.gui.lessons.maths import typeset_all
from mlegui.study import edits
from mlegui.study.dataset import TYPED, Dataset
from mlegui.study.lessons.lesson import lesson_in
from mlegui.study.lessons.prose import Maths
from mlegui.study.requests import ask
from mlegui.study.saving import document

SAMPLE = Path(__file__).parents[1] / "study" / "saved" / "lesson-1.mlegui"
Key, CTRL, Button = Qt.Key, Qt.KeyboardModifier.ControlModifier, QMessageBox.StandardButton


def play(user, path=SAMPLE):
    user.window.open_file(path)
    user.qtbot.waitUntil(lambda: user.window.teacher.reading is not None)
    user.settle()
    return user.window.teacher


def words(teacher):
    return " | ".join(prose.accessibleName() for prose in teacher.pane.passages)


def answer(user, button):
    box = next(each for each in user.window.findChildren(QMessageBox) if each.isVisible())
    user.click(box.button(button))


def test_the_gallery_opens_a_lesson_and_its_end_leads_to_the_next(user, qtbot):
    user.press(Key.Key_L, CTRL)
    user.click(user.window.findChild(Gallery).cards["traffic"])
    teacher = user.window.teacher
    qtbot.waitUntil(lambda: teacher.reading is not None)
    for _ in range(6):
        teacher.turn(1)
    assert teacher.pane.counter.text() == "5 of 5"
    user.click(teacher.pane.forward)
    qtbot.waitUntil(lambda: teacher.reading.lesson.title == "Noisy measurements")


def test_a_prediction_is_asked_and_revealed_also_while_presenting(user):
    teacher = play(user)
    assert r"200 counts. Your guess is \lambda = 0.5." in words(teacher)
    user.type(teacher.pane.highlight.target, "0.7")
    assert "= 0.7." in words(teacher) and teacher.pane.forward.text() == "Reveal"
    user.click(next(iter(teacher.pane.choices)))
    user.press(Key.Key_F5)
    assert next(iter(teacher.pane.choices)).isChecked() and teacher.pane.highlight.isVisible()
    user.press(Key.Key_PageDown)
    assert teacher.pane.verdict.text() == "You chose A. The answer is"
    assert r"B. At \bar x" in words(teacher) and "mean, 0.61" in words(teacher)
    user.press(Key.Key_PageUp)
    assert user.scene.guess == (0.7,)
    user.click(teacher.pane.reset)
    assert user.scene.guess == (0.5,)
    user.press(Key.Key_F5)


def test_the_users_scene_and_its_undo_wait_for_the_lesson_to_close(user):
    before = user.scene
    user.edit(edits.new_sample)
    own, teacher = user.scene, play(user)
    user.press(Key.Key_PageDown)
    user.press(Key.Key_Z, CTRL)
    assert user.scene is teacher.reading.step.scene and user.window.keeper.scene is own
    assert user.window.sidebar.isHidden()
    user.click(teacher.pane.close_button)
    assert user.scene is own and teacher.pane is None and user.window.sidebar.isVisible()
    user.press(Key.Key_Z, CTRL)
    assert user.scene is before


def test_a_step_that_points_into_the_sidebar_keeps_it_open(user, tmp_path):
    path = tmp_path / "pointing.mlegui"
    path.write_text('version = 1\n[[step]]\npoint = "shape"\nscene.model = "gamma"')
    highlight = play(user, path).pane.highlight
    assert highlight.isVisible() and highlight.target is user.window.sidebar.parameters.dials[0]


def test_data_typed_in_a_lesson_are_not_lost_without_asking(user):
    teacher = play(user)
    user.edit(edits.load_data, Dataset(np.array([4.0, 5]), source=TYPED))
    user.press(Key.Key_PageDown)
    user.menu("File", "New")
    answer(user, Button.Cancel)
    user.press(Key.Key_PageUp)
    user.menu("Lessons", "Close, and keep this scene")
    assert teacher.pane is None and user.scene.data.values.tolist() == [4, 5]
    assert user.window.isWindowModified()


def test_saving_in_a_lesson_writes_the_scene_on_show(user, tmp_path):
    user.choose_model("weibull")
    play(user)
    user.edit(edits.load_data, Dataset(np.array([4.25, 5]), source=TYPED))
    user.press(Key.Key_S, CTRL)
    user.save_as(tmp_path / "shown")
    assert "4.25" in (tmp_path / "shown.mlegui").read_text(encoding="utf-8")
    assert user.window.keeper.modified
    user.menu("Lessons", "Close the lesson")  # with no question, as those data are saved
    assert user.window.teacher.pane is None


def test_a_lesson_is_written_tried_and_saved(user, qtbot, tmp_path):
    own = user.scene
    user.menu("Lessons", "Write a lesson")
    teacher = user.window.teacher
    form = teacher.pane
    qtbot.keyClicks(form.cover["title"], "Mine")
    qtbot.keyClicks(form.text, r"<b>n</b> is {n}, $\oops$")
    qtbot.keyClicks(form.lines["question"], "Well?")
    form.choices.setPlainText("yes\nno")
    user.choose(form.answer, "no")
    user.choose(form.point, "The sample size")
    assert r"cannot use \oops" in form.remark.text()
    user.type(user.window.sidebar.sample.size_dial.box, "7")
    user.click(form.add)
    user.click(form.remove)
    user.click(form.undo)
    user.choose(form.steps, "Step 1. ")
    user.click(form.rehearse)
    assert r"<b>n</b> is 20, \oops" in words(teacher) and teacher.pane.mistake.isVisible()
    assert teacher.pane.highlight.target is user.window.sidebar.sample.size_dial
    user.click(teacher.pane.close_button)
    user.click(teacher.pane.close_button)
    answer(user, Button.Cancel)
    user.press(Key.Key_S, CTRL)
    user.save_as(tmp_path / "mine")
    user.click(teacher.pane.close_button)
    assert user.scene is own and not user.window.keeper.session.lesson_path.exists()
    lesson = document.read(tmp_path / "mine.mlegui", lesson_in)
    assert lesson.title == "Mine" and [step.scene.n for step in lesson.steps] == [20, 7]
    assert lesson.steps[0].words.right_choice == "no"


def test_a_lesson_being_written_comes_back_after_a_crash(user, qtbot, tmp_path):
    teacher, kept = play(user), user.window.keeper.session.lesson_path
    user.menu("Lessons", "Edit this lesson")
    qtbot.keyClick(teacher.pane.cover["title"], Key.Key_End)
    qtbot.keyClicks(teacher.pane.cover["title"], " again")
    qtbot.waitUntil(lambda: kept.exists() and "again" in kept.read_text(encoding="utf-8"))
    shutil.copy(kept, tmp_path / "as the crash left it")
    user.click(teacher.pane.close_button)
    answer(user, Button.Discard)
    shutil.copy(tmp_path / "as the crash left it", kept)
    user.window.restore()
    user.settle()
    assert teacher.pane.cover["title"].text() == "Horse kicks again"
    assert teacher.author.modified and teacher.author.path == SAMPLE.absolute()


@pytest.mark.parametrize(
    ("latex", "why"),
    [
        (r"\sqrt{" * 40 + "x" + "}" * 40, "too deeply"),
        (r"\left(" * 20 + "x" + r"\right)" * 20, "too deeply"),
        (r"\hspace{99999999em}", "cannot use"),
        (r"\def\a{\a\a}\a", "cannot use"),
        ("x+" * 200, "300 characters"),
        (r"\frac{", "missing"),
    ],
    ids=range(6),
)
def test_maths_that_could_hang_the_app_is_refused(latex, why):
    [found] = ask(typeset_all, (Maths(latex, False),)).result().values()
    assert isinstance(found, Reason) and why in found.text


def test_a_step_is_rendered_from_the_command_line(qapp, tmp_path):
    out = tmp_path / "step.svg"
    assert main(["render", "--lesson", "traffic", "--step", "5", "--out", str(out)]) == 0
    assert "area 0.0099" in out.read_text(encoding="utf-8")
