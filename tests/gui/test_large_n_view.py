from dataclasses import replace

import numpy as np
import pytest
from pictures import key

from mlegui.families import CATALOGUE
from mlegui.study import edits
from mlegui.study.dataset import Dataset
from mlegui.study.large_n import options


@pytest.fixture
def view(user):
    user.edit(edits.set_replicates, 200)
    return user.open_view("Large n")


def test_dragging_the_band_and_the_sample_size(user, view):
    paths, share = view.page.panels
    user.drag(paths, (2.5, 1.5), (2.5, 3))
    assert options.epsilon(user.scene) == pytest.approx(2, abs=0.1)
    user.drag(share, (1.3, 50), (2, 50))
    assert user.scene.n == pytest.approx(100, abs=10)
    assert "Maximum likelihood: 0%" in key(share)
    user.type(view.page.choices[1].box, "0")
    assert options.epsilon(user.scene) == pytest.approx(2, abs=0.1)


def test_clicking_a_row_looks_at_that_estimator(user, view):
    table = view.page.table
    assert [row[3] for row in table.texts()] == ["N(0, 4)", "N(0, 6.28)", "the same at every n"]
    cell = table.visualItemRect(table.item(2, 1)).center()
    user.qtbot.mouseClick(table.viewport(), user.LEFT, pos=cell)
    user.settle()
    assert view.page.banner.verdict.headline == "First observation x₁: not consistent"
    assert view.page.choices[0].choice.currentText() == "First observation x₁"


def test_play_runs_n_to_the_horizon_as_one_step_to_undo(user, view):
    shown = user.open_topic("normality")
    user.choose(shown.size_control.horizon, "100")
    player = shown.size_control.player
    player.timer.setInterval(1)
    user.qtbot.mouseClick(player, user.LEFT)
    user.qtbot.waitUntil(lambda: not player.playing, timeout=30_000)
    user.settle()
    assert shown.panels[0].picture.title == "Scaled errors at n = 100"
    user.window.store.undo()
    assert user.scene.n == 20


def test_the_uniform_is_scaled_by_n_unless_root_n_is_insisted_on(user, view):
    user.edit(edits.set_family, CATALOGUE["uniform"])
    shown = user.open_topic("normality")
    assert "needs a fixed support" in shown.banner.verdict.text
    assert shown.panels[0].picture.x.label == "n(θ̂ − θ*)"
    user.click(shown.choices[1].box)
    assert shown.panels[0].picture.x.label == "√n(θ̂ − θ*)"


def test_information_about_each_parameter(user, view):
    user.edit(edits.set_known, 1, False)
    shown = user.open_topic("information")
    assert shown.table.texts()[2][:3] == ["Mean curvature", "0.25", "5"]
    user.choose(shown.choices[0].choice, "sd σ")
    assert shown.table.texts()[1][:3] == ["Variance of the score", "0.5", "10"]


def test_with_own_data_the_fit_stands_in_and_n_can_still_grow(user, view):
    user.edit(edits.load_data, Dataset(np.array([1.0, 2.0, 6.0])))
    shown = user.open_topic("average")
    user.type(shown.size_control.dial.box, "500")
    assert shown.panels[0].picture.title == "Average log-likelihoods at n = 500"
    assert "fit 3, standing in for θ*" in key(shown.panels[0])
    user.edit(edits.load_data, Dataset(np.array([4.0, 4.0])))
    assert "all the values are equal" in shown.panels[0].message


def test_a_hidden_truth_is_not_given_away(user, view):
    user.edit(replace, hide_truth=True)
    assert not any(panel.picture for panel in view.page.panels)
    assert "Reveal" in view.page.table.texts()[0][0]
    user.edit(replace, hide_truth=False)
    assert all(panel.picture for panel in view.page.panels)


@pytest.mark.parametrize(
    ("name", "index", "value"),
    [("urn", 0, 20), ("bernoulli", 0, 0), ("zero-inflated-poisson", 0, 0)],
)
def test_every_panel_has_a_picture_where_the_theory_fails(user, view, name, index, value):
    user.window.store.edit(edits.set_family, CATALOGUE[name])
    user.window.store.edit(edits.set_value, index, value)
    user.window.store.edit(options.set_horizon, 100)
    for topic in ("normality", "information", "average"):
        shown = user.open_topic(topic)
        assert all(panel.picture for panel in shown.panels)
        assert "needs" in shown.banner.verdict.text
