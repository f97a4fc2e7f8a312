import numpy as np
import pytest
from pictures import key, marks
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMenu

from mlegui.gui.plotting.marks import Points
from mlegui.study import edits
from mlegui.study.dataset import Dataset

HOURS = [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487]


@pytest.fixture
def hours(tmp_path):
    path = tmp_path / "hours.csv"
    path.write_text("<i>hours</i>\n" + "\n".join(map(str, HOURS)))
    return path


def arrives(user, qtbot):
    qtbot.waitUntil(lambda: user.scene.own_data)
    user.settle()


def test_a_file_is_fitted_and_every_panel_follows(user, qtbot, hours):
    user.window.open_file(hours)
    arrives(user, qtbot)
    user.choose_model("gamma")
    view = user.window.tabs.view
    assert "shape α = 0.7065 ± 0.246" in view.fit.headline
    assert view.table.texts()[0][1] == "0.7065"
    assert view.data.picture.x.label == "<i>hours</i>"
    assert "parametric bootstrap" in view.sampling.picture.title
    assert "truth θ*" not in key(view.data)
    assert view.likelihood.picture and view.log_likelihood.picture and view.optimisers.picture


def test_with_own_data_the_sliders_move_the_guess(user):
    user.edit(edits.load_data, Dataset(np.array(HOURS, dtype=float)))
    parameters = user.window.sidebar.parameters
    assert parameters.heading.text() == "Your guess θ"
    low, high = parameters.dials[0].slider.span
    assert low < np.mean(HOURS) < high
    user.type(parameters.dials[1].box, "100")
    assert user.scene.guess == (None, 100)
    user.click(parameters.known[1])
    assert user.scene.model.known_values == {"sd": 100}
    assert f"± {100 / np.sqrt(12):.3g}" in user.window.tabs.view.fit.headline


def test_values_outside_the_support_are_named(user):
    user.edit(edits.load_data, Dataset(np.array([1.0, 0, 2.5, 3, -4])))
    user.choose_model("poisson")
    view = user.window.tabs.view
    for text in (view.fit.remark, view.likelihood.message, view.sampling.message):
        assert "2.5" in text and "4" in text and "whole number" in text
    assert view.data.picture


def test_a_failed_import_leaves_the_work_as_it_was(user, qtbot, tmp_path):
    before = user.scene
    user.window.open_file(tmp_path / "missing.csv")
    qtbot.waitUntil(user.window.notice.isVisible)
    assert "missing.csv" in user.window.notice.text.text()
    assert user.scene is before


def test_a_file_can_be_dropped(user, qtbot, hours):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(hours))])
    drop = QDropEvent(
        QPointF(600, 300), Qt.DropAction.CopyAction, mime, user.LEFT, Qt.KeyboardModifier.NoModifier
    )
    user.window.dropEvent(drop)
    arrives(user, qtbot)
    assert user.scene.data.values.tolist() == HOURS


def test_pasted_successes_choose_the_binomial(user, qtbot):
    QApplication.clipboard().setText("65 successes in 100")
    user.click(user.window.sidebar.sample.paste)
    arrives(user, qtbot)
    assert user.window.tabs.view.fit.headline.endswith("p = 0.65 ± 0.0477")


def test_pasting_from_an_empty_clipboard_says_so(user, qtbot):
    QApplication.clipboard().clear()
    with qtbot.waitSignal(user.window.importer.failed) as failed:
        user.click(user.window.sidebar.sample.paste)
    assert failed.args == ["There is no text or file here to read."]


def test_the_examples_menu_loads_data_with_their_model_and_credit(user):
    menu = next(m for m in user.window.findChildren(QMenu) if m.title() == "E&xamples")
    assert len(menu.actions()) == 8
    next(action for action in menu.actions() if "kick" in action.text().lower()).trigger()
    user.settle()
    assert "rate λ = 0.61 ± 0.0552" in user.window.tabs.view.fit.headline
    assert "Bortkiewicz" in user.window.sidebar.sample.notes.text()
    user.click(user.window.sidebar.sample.simulated)
    user.click(user.window.sidebar.sample.own)
    assert user.scene.problem.n == 200


def test_observations_can_be_dragged_added_and_removed(user, qtbot):
    user.edit(edits.load_data, Dataset(np.array([1.0, 2.0, 6.0])))
    view = user.window.tabs.view
    panel = view.data
    level = marks(panel, Points)[0].y[0]
    user.drag(panel, (6, level), (3, level))
    assert user.scene.data.values == pytest.approx([1, 2, 3], abs=0.06)
    assert float(view.table.texts()[0][1]) == pytest.approx(2, abs=0.02)

    qtbot.mouseDClick(panel.viewport(), user.LEFT, pos=user.pixel(panel, 2.5, 0.1))
    user.settle()
    assert user.scene.data.values[3] == pytest.approx(2.5, abs=0.06)

    level = marks(panel, Points)[0].y[0]
    at = user.pixel(panel, 1, level)
    QApplication.sendEvent(
        panel.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at)
    )
    menu = QApplication.activePopupWidget()
    qtbot.mouseClick(menu, user.LEFT, pos=menu.actionGeometry(menu.actions()[0]).center())
    user.settle()
    assert user.scene.data.values == pytest.approx([2, 3, 2.5], abs=0.06)
    for _ in range(3):
        user.window.store.undo()
    assert user.scene.data.values.tolist() == [1, 2, 6]


def test_a_dragged_count_stays_a_count(user):
    user.choose_model("poisson")
    panel = user.window.tabs.view.data
    dots = marks(panel, Points)[-1]
    user.drag(panel, (dots.x.max(), level := dots.y[dots.x.argmax()]), (-0.45, level))
    assert user.scene.own_data
    assert user.scene.data.values[dots.x.argmax()] == 0
