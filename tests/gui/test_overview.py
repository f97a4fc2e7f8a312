from dataclasses import replace

import numpy as np
import pytest
from pictures import key, marks, spot
from PySide6.QtCore import QPoint
from scipy import stats

from mlegui.families import CATALOGUE
from mlegui.gui.plotting.marks import Bars, Line, Region, Stems, Trail
from mlegui.study import edits
from mlegui.study.dataset import Dataset
from mlegui.study.examples import examples
from mlegui.study.fitting import observations


def panels(view):
    return view.data, view.likelihood, view.log_likelihood, view.optimisers, view.sampling


@pytest.fixture
def view(user):
    return user.window.tabs.view


def test_it_opens_on_a_working_example(user, view):
    assert all(panel.picture and not panel.stale for panel in panels(view))
    mean = observations(user.scene.problem).mean()
    assert spot(view.likelihood, "θ̂").x == pytest.approx(mean)
    rows = view.table.texts()
    assert rows[0][:2] == ["Maximum likelihood", f"{mean:.4g}"]
    assert rows[-1][0::3] == ["Cramér–Rao bound", "0.2"]  # σ²/n = 4/20


def test_dragging_the_guess_in_one_panel_moves_it_in_all(user, view):
    for panel, to in ((view.likelihood, 0.6), (view.log_likelihood, 2.4), (view.optimisers, 1.9)):
        guess = spot(panel, "θ")
        user.drag(panel, (guess.x, guess.y), (to, guess.y))
        moved = user.scene.guess[0]
        assert moved == pytest.approx(to, abs=0.02)
        assert {spot(each, "θ").x for each in panels(view)[1:4]} == {moved}
        density = marks(view.data, Line)[1]
        assert density.y == pytest.approx(stats.norm.pdf(density.x, moved, 2))


def test_a_drag_holds_the_axes_and_is_one_step_to_undo(user, view, qtbot):
    slider, before = user.window.sidebar.parameters.dials[0].slider, user.scene
    held, middle = view.likelihood.ranges, QPoint(round(slider.width() * 0.6), 10)
    qtbot.mousePress(slider, user.LEFT, pos=middle)
    for step in (2, 4, 6):
        qtbot.mouseMove(slider, middle + QPoint(step, 0))
        user.settle()
        assert view.likelihood.ranges == held
    qtbot.mouseRelease(slider, user.LEFT)
    user.settle()
    assert user.scene.values[0] > before.values[0]
    assert spot(view.likelihood, "θ*").x == user.scene.values[0]
    user.window.store.undo()
    assert user.scene == before


def test_the_traffic_likelihood_has_the_textbook_values(user, view):
    user.edit(edits.load_data, Dataset(np.array([65.0]), trials=100))
    for p, expected in ((0.2, "1.64e−22"), (0.4, "2.56e−7"), (0.6, "0.0491"), (0.8, "0.000189")):
        user.type(user.window.sidebar.parameters.dials[0].box, str(p))
        assert key(view.likelihood)[1] == f"L(θ) = {expected}"
        assert float(expected.replace("−", "-")) == pytest.approx(
            stats.binom.pmf(65, 100, p), rel=4e-3
        )


def test_a_likelihood_that_underflows_is_still_shown(user, view):
    saxony = next(each for each in examples() if each.name == "saxony")
    user.edit(edits.load_example, saxony)
    assert key(view.likelihood)[0] == "L(θ̂) = 3.01e−5444"
    assert marks(view.likelihood, Line)[0].y.max() == pytest.approx(1)


def test_two_free_parameters_give_a_map_and_a_whole_number_gives_stems(user, view):
    user.click(user.window.sidebar.parameters.known[1])
    assert marks(view.log_likelihood, Region)
    guess = spot(view.log_likelihood, "θ")
    user.drag(view.log_likelihood, (guess.x, guess.y), (1.0, 2.5))
    assert user.scene.guess == pytest.approx((1.0, 2.5), abs=0.03)
    user.choose_model("urn")
    [stems] = marks(view.log_likelihood, Stems)
    possible = stems.x >= observations(user.scene.problem).max()
    assert stems.y[possible] == pytest.approx(-5 * np.log(stems.x[possible]))
    assert "whole number" in view.optimisers.message
    assert view.table.texts()[-1][1] == "No Cramér–Rao bound here: the support depends on m."


def test_the_optimisers_follow_a_dragged_start(user, view):
    start = spot(view.optimisers, "start")
    user.drag(view.optimisers, (start.x, start.y), (2.6, start.y))
    gradient, newton = marks(view.optimisers, Trail)
    mean = observations(user.scene.problem).mean()
    assert newton.x == pytest.approx([user.scene.start[0], mean])
    assert gradient.x[1] == pytest.approx((gradient.x[0] + mean) / 2)  # half of the ideal step
    assert key(view.optimisers)[1] == "Newton: arrived in 1 step"


def test_histograms_are_densities_of_the_chosen_estimators(user, view):
    user.click(user.window.sidebar.estimators.boxes["x[1]"])
    assert [row[0] for row in view.table.texts()[:-1]] == ["Maximum likelihood", "Sample median"]
    mle, _ = marks(view.sampling, Bars)
    middles, masses = (mle.edges[1:] + mle.edges[:-1]) / 2, mle.heights * np.diff(mle.edges)
    assert np.average(middles, weights=masses) == pytest.approx(1, abs=0.05)
    assert np.average((middles - 1) ** 2, weights=masses) == pytest.approx(0.2, rel=0.15)


def test_a_quantity_that_does_not_exist_shows_its_reason(user, view):
    user.choose_model("cauchy")
    assert "MSE undefined" in next(row for row in view.table.texts() if row[0] == "Sample mean")[2]
    user.edit(replace, n=1)
    assert "only one value" in view.likelihood.message
    user.choose_model("poisson")
    user.click(user.window.sidebar.parameters.known[0])
    assert "nothing to estimate" in view.sampling.message


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_family_fills_every_panel(user, view, name):
    user.edit(lambda scene: replace(edits.set_family(scene, CATALOGUE[name]), replicates=100))
    empty = [panel.title for panel in panels(view) if panel.picture is None]
    assert empty == (["Optimiser trajectories"] if name == "urn" else [])
    shown = [view.fit.headline, *np.ravel(view.table.texts())]
    shown += [text for panel in panels(view) if panel.picture for text in key(panel)]
    assert not any("nan" in text or "fault" in text for text in shown)
    assert user.window.sidebar.model.formula.svg.startswith(b"<svg")


def test_three_free_parameters_let_the_user_pick_axes_and_profile(user, view):
    assert view.picker.isHidden()
    user.choose_model("student")
    user.choose(view.picker.up, "ν")
    assert view.log_likelihood.picture.y.label == "df ν"
    user.choose(view.picker.across, "s")
    widths = []
    for kind in ("Slice", "Profile"):
        user.choose(view.picker.kind, kind)
        widths.append(np.ptp(marks(view.log_likelihood, Region)[-1].points[:, 0]))
    assert widths[1] >= widths[0]
    assert view.log_likelihood.picture.title.endswith("profile")
