"""While results are awaited, what is left on show must not act on the new scene."""

from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from pictures import key, marks
from PySide6.QtCore import QPoint, Qt

from mlegui.families import CATALOGUE
from mlegui.gui.controls.optimising import StartBoxes
from mlegui.gui.plotting.marks import Points
from mlegui.study import edits, staging
from mlegui.study.dataset import Dataset


@contextmanager
def awaiting(user, change, *arguments):
    with user.window.worker.giving_way(painting=True):
        user.window.store.edit(change, *arguments)
        user.next_frame()
        yield
    user.settle()


def a_dot(user):
    panel = user.window.tabs.view.data
    dots = next(each for each in marks(panel, Points) if each.grip)
    return panel.viewport(), user.pixel(panel, dots.x[-1], dots.y[-1])


@pytest.mark.parametrize("how", ["pressed after", "held through", "keys"])
def test_the_old_data_s_dots_do_not_replace_new_data(user, qtbot, how):
    plot, dot = a_dot(user)
    if how == "held through":
        qtbot.mousePress(plot, user.LEFT, pos=dot)
    with awaiting(user, edits.load_data, Dataset(np.array([1.0, 2.0, 4.0]), "x")):
        if how == "keys":
            qtbot.keyClick(plot.parent(), Qt.Key.Key_Left)
        elif how == "pressed after":
            qtbot.mousePress(plot, user.LEFT, pos=dot)
        qtbot.mouseMove(plot, dot + QPoint(20, 0))
    qtbot.mouseMove(plot, dot + QPoint(30, 0))
    qtbot.mouseRelease(plot, user.LEFT, pos=dot)
    assert user.scene.data.values.tolist() == [1, 2, 4]


def test_a_drag_ends_when_the_model_changes_under_it(user, qtbot):
    panel = user.window.tabs.view.likelihood
    middle = panel.canvas.area.center().toPoint()
    qtbot.mousePress(panel.viewport(), user.LEFT, pos=middle)
    user.edit(edits.set_family, CATALOGUE["bernoulli"])
    qtbot.mouseMove(panel.viewport(), middle + QPoint(20, 0))
    assert user.scene.guess == (None,) and not user.window.store.dragging
    qtbot.mouseRelease(panel.viewport(), user.LEFT, pos=middle)


def test_a_start_cannot_be_typed_until_the_new_model_has_one(user):
    user.open_view("Optimisers")
    start = user.open_topic("race").findChild(StartBoxes)
    with awaiting(user, edits.set_family, CATALOGUE["student-t"]):
        assert not any(box.isEnabled() for box in start.boxes.values())
    user.type(start.boxes[0], "0.5")
    assert user.scene.start[0] == 0.5


def test_a_half_typed_number_does_not_pass_to_another_model(user, qtbot):
    user.press(Qt.Key.Key_Shift)  # to make the window active
    box = user.window.sidebar.parameters.dials[0].box
    box.setFocus()
    box.selectAll()
    qtbot.keyClicks(box, "17")
    user.edit(edits.set_family, CATALOGUE["poisson"])
    assert user.scene.values == (CATALOGUE["poisson"].parameters[0].default,)


def test_a_parameter_made_known_keeps_the_value_on_show(user):
    user.edit(edits.load_data, Dataset(np.array([101.0, 102.0, 106.0]), "x"))
    user.edit(edits.set_guess, {0: 104.0})
    with awaiting(user, edits.set_guess, {0: 104.5}):
        user.window.sidebar.parameters.known[0].click()
    assert user.scene.values[0] == 104


def test_a_lagging_panel_is_not_given_the_results_of_a_newer_ghost(user):
    user.edit(edits.set_family, CATALOGUE["gamma"])
    user.edit(staging.freeze)
    panel, store = user.open_view("Intervals").intervals, user.window.store
    follower = next(each for each in user.window.presenter.followers if each.display is panel)
    old, answers = follower.scene, follower.answers
    user.edit(lambda scene: staging.freeze(edits.set_family(scene, CATALOGUE["poisson"])))
    panel.present(old, answers)
    assert "ghost" not in key(panel)
    user.edit(replace, n=store.scene.n + 1)
    assert "ghost" in key(panel)
