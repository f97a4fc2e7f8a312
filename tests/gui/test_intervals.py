import numpy as np
import pytest
from scipy import stats

from mlegui.study import edits
from mlegui.study.dataset import Dataset


def ends(text):
    return [float(end.replace("−", "-")) for end in text.removeprefix("⚠ ").split(" to ")]


def test_all_three_intervals_follow_the_level(user):
    view = user.open_view("Intervals")
    user.edit(edits.set_replicates, 20_000)
    user.type(view.level.dial.box, "90")
    [_, estimate, error, *intervals] = view.table.texts()[0]
    exact = stats.norm.interval(0.9, float(estimate), 2 / np.sqrt(20))
    assert float(error) == pytest.approx(2 / np.sqrt(20), abs=1e-4)
    for text, within in zip(intervals, (2e-3, 2e-3, 0.03), strict=True):
        assert ends(text) == pytest.approx(exact, abs=within)
    assert view.intervals.picture.title.startswith("90%")


def test_an_interval_that_leaves_the_domain_is_flagged(user):
    user.choose_model("bernoulli")
    user.edit(edits.load_data, Dataset(np.r_[1.0, np.zeros(19)]))
    view = user.open_view("Intervals")
    wald, profile = view.table.texts()[0][3:5]
    assert wald.startswith("⚠") and ends(wald)[0] < 0
    assert ends(profile)[0] > 0


def test_a_boundary_is_explained_and_a_click_draws_that_row(user, qtbot):
    user.choose_model("negative")
    user.edit(edits.load_data, Dataset(np.array([3.0, 4, 4, 5, 4, 3, 5])))
    view = user.open_view("Intervals")
    assert "size → ∞: these counts are no more spread than a Poisson's" in view.fit.remark
    table = view.table
    qtbot.mouseClick(
        table.viewport(), user.LEFT, pos=table.visualItemRect(table.item(1, 0)).center()
    )
    user.settle()
    assert user.scene.target == "size"
    assert table.texts()[1][4].endswith("to ∞")
    assert view.intervals.picture.x.label == "size r"
