from dataclasses import replace

import numpy as np
import pytest
from pictures import key, marks, position
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from mlegui.families import CATALOGUE
from mlegui.gui import theme
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.figures import Box
from mlegui.gui.plotting.marks import Trail
from mlegui.study import edits
from mlegui.study.dataset import Dataset
from mlegui.study.fitting import observations


def trail(panel, name):
    return next(mark for mark in marks(panel, Trail) if mark.ink == theme.OPTIMISERS[name])


@pytest.fixture
def topic(user):
    user.open_view("Optimisers")
    return user.open_topic


def test_the_race_follows_the_start_and_the_step_size(user, topic):
    page, mean = topic("race"), observations(user.scene.problem).mean()
    x, y = position(page.race, "start")
    user.drag(page.race, (x, y), (2.6, y))
    start = user.scene.start[0]
    assert start == pytest.approx(2.6, abs=0.02)
    assert trail(page.race, "newton").x == pytest.approx([start, mean])
    # Each step halves the error, and so quarters the gap.
    assert np.diff(trail(page.convergence, "gradient").y) == pytest.approx(np.log10(1 / 4))
    for size, verdict in (("0.4", "oscillates"), ("0.5", "diverged")):  # 2σ²/n is 0.4
        user.type(page.size_of_step.dial.box, size)
        assert key(page.race)[0] == f"Gradient: {verdict}"
    user.click(page.racers.boxes["gradient"])
    assert key(page.race)[0].startswith("Backtracking: arrived")
    user.click(page.start.reset)
    assert page.size_of_step.dial.box.text() == "0.1"


def test_the_race_can_be_stepped_and_played(user, topic, qtbot):
    page = topic("race")
    whole = len(trail(page.race, "gradient").x)
    for button, length in (
        (page.playback.back, -1),
        (page.playback.back, -2),
        (page.playback.forward, -1),
    ):
        user.click(button)
        assert len(trail(page.race, "gradient").x) == whole + length
    user.click(page.playback.player)
    qtbot.waitUntil(lambda: not page.playback.player.playing)
    assert len(trail(page.race, "gradient").x) == whole


def test_a_drag_cuts_the_race_short_unless_it_is_through_the_steps(user, topic, qtbot):
    user.choose_model("gamma")
    page = topic("race")
    slider, viewport = page.playback.slider, page.race.viewport()
    for widget, point, length in (
        (viewport, user.pixel(page.race, 1.5, 0.5), 26),
        (slider, QPoint(round(0.92 * slider.width()), 10), 29),
    ):
        qtbot.mousePress(widget, user.LEFT, pos=point + QPoint(0, 1))
        qtbot.mouseMove(widget, point)
        user.settle()
        assert len(trail(page.race, "gradient").x) == length
        qtbot.mouseRelease(widget, user.LEFT, pos=point)
        user.settle()
        assert len(trail(page.race, "gradient").x) == (length if widget is slider else 31)


def test_the_table_matches_a_hand_calculation_and_can_be_copied(user, topic):
    user.edit(edits.load_data, Dataset(np.array([65.0]), trials=100))
    page = topic("step")
    user.type(page.start.boxes[0], "0.2")
    user.click(page.copy)
    rows = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert rows[0] == ["k", "p", "ℓ", "∂ℓ/∂p", "H"]
    assert list(map(float, rows[1][3:])) == pytest.approx([281.25, -1679.6875])
    assert float(rows[2][1]) == pytest.approx(0.2 + 281.25 / 1679.6875)
    user.choose(page.optimiser.choice, "Projected")
    user.type(page.size_of_step.dial.box, "0.003")
    assert position(page.step, "unprojected")[0] == pytest.approx(0.2 + 0.003 * 281.25)
    assert position(page.step, "θ₁")[0] == 1


def test_the_basin_map_names_each_ending(user, topic):
    user.choose_model("exponential")
    page = topic("basins")
    assert [text.split(" (")[0] for text in key(page.basins)[:2]] == [
        "reaches the maximum",
        "leaves the domain",
    ]
    x, y = position(page.basins, "start")
    user.drag(page.basins, (x, y), (2.5 * position(page.basins, "θ̂")[0], y))
    assert key(page.basins)[-1] == "this start: left the domain"


def test_weights_move_on_their_triangle_and_one_can_end_at_zero(user, topic):
    page = topic("weights")
    user.click(page.switch)
    user.drag(page.simplex, position(page.simplex, "start"), (0.5, 0.75**0.5 / 3))
    assert user.scene.start == pytest.approx([1 / 3] * 3, abs=0.01)
    assert [bar.y[1] for bar in marks(page.lagrange, Box)] == pytest.approx([100] * 3, rel=1e-3)
    user.click(page.vanishing.button)
    assert marks(page.lagrange, Box)[2].y[1] < 99
    assert "w₃ ends at 0" in key(page.lagrange)[0]


def test_em_can_switch_labels_collapse_and_be_dragged(user, topic):
    page = topic("em")
    user.click(page.switch)
    for opening, verdict in (
        ("switched", "labels switched"),
        ("collapsing", "ℓ → ∞"),
        ("overlapping", "steps"),
    ):
        user.click(page.openings.buttons[opening])
        assert key(page.climb)[0].endswith(verdict)
    x, y = position(page.sharing, "μ₁")
    user.drag(page.sharing, (x, y), (-3, y))
    assert user.scene.start[1] == pytest.approx(-3, abs=0.05)
    user.click(page.playback.forward)
    assert page.sharing.picture.title.endswith("step 1")


def test_a_chord_finds_where_a_typed_function_is_not_convex(user, topic):
    page = topic("convexity")
    assert page.surface.picture.title == "−ℓ is convex here"
    user.type(page.subject.box, "theta^3")
    assert page.surface.picture.title == "f is not convex here"
    [shaded] = marks(page.surface, Box)
    assert shaded.x == pytest.approx((-3, 0), abs=0.02)
    for end, to, verdict in (("B", -0.2, "passes below"), ("A", 2, "nowhere below")):
        user.drag(page.surface, position(page.surface, end), (to, 0))
        assert verdict in key(page.surface)[0]
    user.type(page.subject.box, "theta^")
    assert page.subject.box.marked and page.surface.picture
    user.choose(page.subject.choice, "A saddle")
    assert key(page.curvature) == ["eigenvalues −1 and 5"]


def test_natural_parameters_make_the_normal_concave(user, topic):
    user.click(user.window.sidebar.parameters.known[1])
    page = topic("exponential")
    assert f"{observations(user.scene.problem).sum():.6g}" in page.card.statistic.text()
    assert page.surface.picture.title == "ℓ is not concave here"
    user.click(page.natural.box)
    assert page.surface.picture.title == "ℓ is concave here"
    user.drag(page.surface, position(page.surface, "η"), (0.25, -0.125))
    assert user.scene.guess == pytest.approx((1, 2), abs=0.05)
    user.choose_model("cauchy")
    assert "ties x to μ and s" in page.card.headline.text()


@pytest.mark.parametrize(
    ("name", "n"), [("urn", 5), ("uniform", 1), ("normal", 1), ("zero-inflated-poisson", 8)]
)
def test_every_topic_draws_or_says_why_not(user, topic, name, n):
    user.edit(lambda scene: replace(edits.set_family(scene, CATALOGUE[name]), n=n))
    for each in user.window.tabs.view.topics.buttons:
        for panel in topic(each).displays():
            if isinstance(panel, Panel):
                texts = key(panel) if panel.picture else [panel.message]
                assert panel.picture or panel.message
                assert not any("nan" in text or "fault" in text for text in texts)
