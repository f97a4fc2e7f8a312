from dataclasses import replace

import numpy as np
import pytest
from pictures import key, marks, spots
from PySide6.QtCore import QPoint
from scipy import special, stats

from mlegui.families import CATALOGUE
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.marks import Line, Points, Rule
from mlegui.study import edits
from mlegui.study.dataset import Dataset
from mlegui.study.estimating.options import Estimating
from mlegui.study.examples import examples
from mlegui.study.fitting import observations

TRAFFIC = Dataset(np.array([65.0]), trials=100)


def number(text):
    return float(text.replace("−", "-"))


def slide(user, panel, label, x):
    spot = spots(panel)[label]
    user.drag(panel, (spot.x, spot.y), (x, spot.y))


@pytest.fixture
def topic(user):
    user.open_view("Likelihood")
    return user.open_topic


def test_pinned_guesses_are_compared_in_the_table(user, topic):
    user.edit(edits.load_data, TRAFFIC)
    page = topic("curves")
    for p in ("0.2", "0.4", "0.6", "0.8"):
        user.type(page.pins.box, p)
        user.click(page.pins.pin)
    rows = page.table.texts()
    assert [row[2] for row in rows[:4]] == ["1.64e−22", "2.56e−7", "0.0491", "0.000189"]
    assert rows[-1][:2] == ["Estimate θ̂", "0.65"]
    assert "area 0.0099" in key(page.likelihood)
    assert spots(page.score)["B"].y == pytest.approx(65 / 0.4 - 35 / 0.6)
    cell = page.table.visualItemRect(page.table.item(1, 1))
    user.qtbot.mouseClick(page.table.viewport(), user.LEFT, pos=cell.center())
    user.type(page.pins.box, "1.5")  # refused
    assert user.scene.guess[0] == 0.4
    user.click(page.pins.clear)
    assert len(page.table.texts()) == 2


def test_a_hidden_curve_keeps_its_answer_until_it_is_slid_over(user, topic):
    page = topic("curves")
    user.click(page.pins.hidden)
    user.edit(edits.load_data, TRAFFIC)  # new data stay hidden
    panels = page.likelihood, page.log, page.score

    def given_away():
        drawn = any("θ̂" in spots(panel) for panel in panels)
        assert drawn == ("0.65" in np.ravel(page.table.texts()))
        return drawn

    for p in ("0.7", "0.6", "0.4"):  # jumping over the peak uncovers nothing
        user.type(page.pins.box, p)
    assert not given_away() and not marks(page.likelihood, Line)
    assert not page.likelihood.picture.y.ticks and page.likelihood.picture.y.range[1] > 1.3
    slide(user, page.likelihood, "θ", 0.48)
    slide(user, page.likelihood, "θ", 0.56)
    [seen] = marks(page.likelihood, Line)
    assert (seen.x[0], seen.x[-1]) == pytest.approx((0.4, 0.56), abs=0.01)
    assert not given_away()
    slider = user.window.sidebar.parameters.dials[0].slider
    assert abs(np.mean(slider.span) - 0.65) > 0.04
    across = np.interp((0.56, 0.7), slider.span, (9, slider.width() - 9))
    user.drag_pixels(slider, *(QPoint(round(x), 10) for x in across))
    assert given_away()
    user.window.store.undo()
    user.settle()
    assert not given_away()


def test_a_hidden_peak_is_off_centre_and_a_new_sample_is_covered_again(user, topic):
    page = topic("curves")
    user.click(page.pins.hidden)
    mean, (low, high) = observations(user.scene.problem).mean(), page.log.picture.x.range
    assert abs(mean - (low + high) / 2) > (high - low) / 10
    assert [rule.x for rule in marks(page.log, Rule)] == [spots(page.log)["θ"].x]
    slide(user, page.log, "θ", mean - 0.5)
    assert "θ̂" in spots(page.log)
    user.edit(edits.new_sample)
    assert "θ̂" not in spots(page.log)


def test_clicking_a_stem_picks_out_its_term_and_dragging_moves_it(user, topic):
    page, x = topic("terms"), observations(user.scene.problem)
    k, guess = int(x.argmin()), spots(page.sum)["θ"].x
    top = x[k], stats.norm.pdf(x[k], guess, 2)
    user.qtbot.mouseClick(page.stems.viewport(), user.LEFT, pos=user.pixel(page.stems, *top))
    user.settle()
    own = marks(page.terms, Line)[-1]
    assert own.y == pytest.approx(stats.norm.logpdf(x[k], own.x, 2))
    assert not user.scene.own_data
    user.drag(page.stems, top, (-1, top[1]))
    assert user.scene.data.values[k] == pytest.approx(-1, abs=0.05)


def test_the_null_value_and_the_level_are_dragged(user, topic):
    page, mean = topic("tests"), observations(user.scene.problem).mean()
    slide(user, page.tests, "θ₀", 0.3)
    z2 = (mean - user.scene.guess[0]) ** 2 * 20 / 4
    for row in page.table.texts():
        assert number(row[2]) == pytest.approx(z2, rel=1e-3)
        assert number(row[3]) == pytest.approx(stats.chi2.sf(z2, 1), rel=1e-2)
        assert row[4] == "θ₀ is rejected"
    grip = spots(page.curvature)["−1.92"]
    edge = page.curvature.ranges[0][1]
    user.drag(page.curvature, (edge, grip.y), (edge, grip.y + 1.92 - 0.5))
    assert user.scene.level == pytest.approx(0.683, abs=0.02)


def test_with_several_parameters_the_user_picks_one_and_slice_or_profile(user, topic):
    page = topic("tests")
    assert page.picker.isHidden()
    user.choose_model("gamma")
    user.choose(page.picker.parameter, "rate β")
    widths = []
    for kind in ("Slice", "Profile"):
        user.choose(page.picker.kind, kind)
        widths.append(np.ptp(marks(page.curvature, Points)[0].x))
    assert page.tests.picture.x.label == "rate β"
    assert widths[1] > 2 * widths[0]


def test_a_target_that_is_not_one_to_one_can_be_chosen_or_typed(user, topic):
    page, mean = topic("invariance"), observations(user.scene.problem).mean()
    menu = page.tau.menu
    user.choose(
        menu, next(t for k in range(menu.count()) if "one-to-one" in (t := menu.itemText(k)))
    )
    assert "other θ" in key(page.induced)
    user.type(page.tau.box, "(mean - 1)^2")
    assert spots(page.induced)["τ(θ̂)"].x == pytest.approx((mean - 1) ** 2)
    slide(user, page.induced, "α", 0.25)
    assert user.scene.guess[0] == pytest.approx(1.5, abs=0.02)  # likelier than 0.5
    assert marks(page.source, Points)[0].x == pytest.approx([2 - user.scene.guess[0]], abs=1e-3)
    for refused in ("sd^2", "mean +", "nonsense"):
        user.type(page.tau.box, refused)
        assert user.window.notice.isVisible()
        assert user.scene.option(Estimating).tau == "(mean - 1)^2"


def test_white_noise_power_is_biased_though_its_variance_is_not(user, topic):
    user.edit(lambda s: replace(edits.set_family(s, CATALOGUE["white-noise"]), replicates=100_000))
    variance, power = topic("invariance").table.texts()
    square = np.mean(observations(user.scene.problem) ** 2)
    assert [number(variance[1]), number(power[1])] == pytest.approx(
        [square, 10 * np.log10(square)], rel=1e-5
    )
    exact = 10 / np.log(10) * (special.digamma(5) - np.log(5))
    assert round(exact, 3) == -0.449
    assert number(power[2].split()[0]) == pytest.approx(exact, abs=0.02)
    assert number(variance[2].split()[0]) == pytest.approx(0, abs=0.02)


def test_the_moments_cross_at_the_estimate_and_the_closest_model_is_the_fit(user, topic):
    user.choose_model("urn")
    user.edit(edits.load_data, Dataset(np.array([1.0, 2, 3, 18])))
    page = topic("moments")
    assert (spots(page.crossing)["θ̃"].x, spots(page.crossing)["θ̃"].y) == (11, 6)
    assert "rules out 18" in page.table.texts()[-1][0]
    page = topic("closest")
    assert spots(page.divergence)["θ̂"].y == pytest.approx(np.log(18 / 4))
    slide(user, page.divergence, "θ", 20)
    assert key(page.divergence)[:2] == ["KL(p̂ ‖ p) = 1.609", "reverse KL(p ‖ p̂) = ∞"]


def test_michelsons_data_get_a_prior_on_their_own_scale(user, topic):
    michelson = next(each for each in examples() if each.name == "michelson")
    user.edit(lambda scene: replace(edits.load_example(scene, michelson), resamples=100))
    page, x = topic("prior"), observations(user.scene.problem)
    assert "σ is known" in page.posterior.message
    user.click(page.prior.hold)
    user.click(page.prior.compete)
    slider = next(iter(page.prior.knobs.dials.values())).slider
    user.drag_pixels(slider, QPoint(10, 10), QPoint(slider.width() - 20, 10))
    m, s = map(user.scene.knob, page.prior.knobs.dials)
    assert x.mean() < m < x.mean() + x.std()
    expected = np.average([m, x.mean()], weights=[1 / s**2, 100 / x.var()])
    assert spots(page.posterior)[""].x == pytest.approx(expected)
    row = next(row for row in page.table.texts() if row[0] == "Posterior mean and mode")
    assert number(row[1]) == pytest.approx(expected, abs=0.1)


def test_every_topic_draws_or_says_why_not_for_awkward_families(user, topic):
    view, silent = user.window.tabs.view, set()
    for family in map(CATALOGUE.get, ("urn", "cauchy", "pareto", "poisson", "mixture-weights")):
        user.window.store.edit(lambda s, f=family: replace(edits.set_family(s, f), replicates=10))
        for name in view.topics.buttons:
            user.edit(edits.set_options, Estimating, topic=name)
            panels = [each for each in view.page.displays() if isinstance(each, Panel)]
            assert all(panel.picture or panel.message for panel in panels)
            if name != "prior" and not all(panel.picture for panel in panels):
                silent.add((family.name, name))
    assert silent == {("urn", "curves"), ("cauchy", "moments")}
