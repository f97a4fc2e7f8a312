from importlib.resources import files

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from mlegui.families import CATALOGUE
from mlegui.gui.controls.components import ComponentsDialog
from mlegui.gui.controls.formula import ready_made_name
from mlegui.gui.controls.model import density_latex
from mlegui.study.fitting import observations


@pytest.fixture
def bar(user):
    return user.window.sidebar


@pytest.mark.parametrize(
    ("typed", "name"),
    [("gam", "gamma"), ("gauss", "normal"), ("neg bin", "negative-binomial"), ("bin", "binomial")],
)
def test_the_model_list_is_searchable(user, typed, name):
    user.choose_model(typed)
    assert user.scene.family.name == name


def test_the_model_list_is_grouped_and_clickable(user, bar, qtbot):
    qtbot.mouseClick(bar.model.picker, user.LEFT)
    listed = QApplication.activePopupWidget().list
    texts = [listed.item(row).text().strip() for row in range(listed.count())]
    assert texts[:4] == ["Your models", "Type your own…", "Counts", "Bernoulli"]
    assert len(texts) == 2 + 24 + 5
    listed.scrollToTop()
    qtbot.mouseClick(
        listed.viewport(), user.LEFT, pos=listed.visualItemRect(listed.item(5)).center()
    )
    assert user.scene.family.name == "poisson"


@pytest.mark.parametrize(("typed", "value"), [("250", 250), ("-1/4", -0.25), ("2,5", 2.5)])
def test_a_typed_value_may_lie_beyond_the_slider(user, bar, typed, value):
    dial = bar.parameters.dials[0]
    user.type(dial.box, typed)
    assert user.scene.values[0] == value
    assert dial.slider.span[0] <= value <= dial.slider.span[1]


@pytest.mark.parametrize(
    ("typed", "cause"), [("-1", "greater than 0"), ("two", "two"), ("<b>1</b>", "<b>1</b>")]
)
def test_a_bad_value_is_named_and_changes_nothing(user, bar, typed, cause):
    before, box, notice = user.scene, bar.parameters.dials[1].box, user.window.notice
    user.type(box, typed)
    assert notice.isVisible() and cause in notice.text.text()
    assert notice.text.textFormat() == Qt.TextFormat.PlainText
    assert user.scene is before and box.text() == "2"
    user.type(box, "3")
    assert notice.isHidden()


def test_sliders_reach_both_ends_by_mouse_and_move_by_key(user, bar, qtbot):
    slider = bar.sample.size_dial.slider
    user.drag_pixels(slider, QPoint(slider.width() // 2, 10), QPoint(-20, 10))
    assert user.scene.n == 1
    qtbot.keyClick(slider, Qt.Key.Key_Right)
    assert user.scene.n == 2
    user.drag_pixels(slider, QPoint(slider.width() // 2, 10), QPoint(slider.width() + 20, 10))
    assert user.scene.n == 1000


def test_new_sample_changes_the_sample_and_the_seed_brings_it_back(user, bar):
    first, table = observations(user.scene.problem), user.window.tabs.view.table
    figures = [row[2:] for row in table.texts()]
    user.click(bar.sample.new_sample)
    assert not np.array_equal(observations(user.scene.problem), first)
    assert [row[2:] for row in table.texts()] == figures
    for seed in ("7", "1"):
        user.type(bar.sample.seed, seed)
    assert np.array_equal(observations(user.scene.problem), first)


def test_the_target_brings_its_own_rivals_and_bound(user, bar):
    user.choose_model("white")
    user.choose(bar.estimators.target, "power in dB")
    user.type(bar.estimators.replicates.box, "50,000")
    rows = user.window.tabs.view.table.texts()
    assert float(rows[0][2].split()[0].replace("−", "-")) == pytest.approx(-0.449, abs=0.04)
    assert rows[-1][3] == "3.772"  # (10 / log 10)² · 2/n


def test_a_knob_gets_a_slider_once_its_estimator_is_ticked(user, bar):
    user.click(bar.estimators.more)
    user.click(bar.estimators.boxes["c*mean(x)"])
    [dial] = bar.estimators.knobs.dials.values()
    user.type(dial.box, "0.5")
    rows = user.window.tabs.view.table.texts()
    assert float(rows[-2][1]) == pytest.approx(float(rows[0][1]) / 2, abs=1e-3)


def test_weights_keep_their_total_and_components_can_be_edited(user, bar, qtbot):
    user.choose_model("weights")
    user.type(bar.parameters.dials[0].box, "0.6")
    assert user.scene.values == pytest.approx((0.6, 0.25, 0.15))
    user.click(bar.model.components)
    dialog = user.window.findChild(ComponentsDialog)
    ok = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
    for _ in range(3):
        user.click(dialog.add)
    assert not dialog.add.isEnabled()
    dialog.rows[0].boxes[1].setText("-1")
    user.click(ok)
    assert "sd must be greater than 0" in dialog.problem.text()
    user.choose(dialog.rows[0].family, "Laplace")
    user.click(ok)
    assert len(bar.parameters.dials) == 6
    assert user.scene.family.log_density.components[0].family.name == "laplace"
    assert user.window.tabs.view.log_likelihood.picture


def test_the_ready_made_densities_are_those_of_the_catalogue():
    """If not, run packaging/pictures.py."""
    shipped = {file.name for file in (files("mlegui.resources") / "typeset").iterdir()}
    assert shipped == {ready_made_name(density_latex(family)) for family in CATALOGUE.values()}
