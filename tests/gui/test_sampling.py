from dataclasses import replace

import numpy as np
import pytest
from pictures import key, marks, spot
from pytest import approx
from scipy import stats

from mlegui.families import CATALOGUE
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.batches import Blocks, Columns, Dust, Segments
from mlegui.gui.plotting.figures import Arrow
from mlegui.gui.plotting.marks import Bars, Points, Spot
from mlegui.study import edits, knobs
from mlegui.study.dataset import Dataset
from mlegui.study.laboratory.options import Laboratory


def click(user, panel, x, y):
    user.qtbot.mouseClick(panel.viewport(), user.LEFT, pos=user.pixel(panel, x, y))
    user.settle()


def sample_on_show(page):
    return marks(page.population, Points)[-1].x


@pytest.fixture
def topic(user, monkeypatch):
    """Opens a topic, on a scene with these changes."""
    monkeypatch.setattr("mlegui.gui.panels.laboratory.drawing._SLOW_MS", 20)
    monkeypatch.setattr("mlegui.study.laboratory.sweeps._POINTS", 5)
    monkeypatch.setattr("mlegui.study.laboratory.coverage._SWEPT", 3)
    monkeypatch.setattr("mlegui.study.laboratory.coverage._EXACT_POINTS", 3)
    monkeypatch.setattr("mlegui.study.laboratory.coverage.RUNGS", 6)
    monkeypatch.setattr("mlegui.study.laboratory.wrong_models._POINTS", 3)
    user.open_view("Sampling")

    def open_topic(name, family=None, **changes):
        if family:
            user.window.store.edit(edits.set_family, CATALOGUE[family])
        user.window.store.edit(replace, **changes)
        return user.open_topic(name)

    return open_topic


def test_samples_are_drawn_slowly_then_quickly_and_can_be_reopened(user, topic):
    page, moments = topic("draw"), []
    first = sample_on_show(page)
    page.pile._clock.valueChanged.connect(moments.append)
    user.click(page.options.add[1])
    assert moments[-1] == 1  # the animation ran to its end
    user.click(page.options.add[10])
    dots = marks(page.pile, Points)[0]
    assert dots.x[[0, 11]] == approx([first.mean(), sample_on_show(page).mean()])
    click(user, page.pile, dots.x[0], dots.y[0])
    assert sample_on_show(page).tolist() == first.tolist()
    assert spot(page.likelihood, "θ̂").x == approx(first.mean())
    user.click(page.options.add[1000])
    assert page.pile.picture.title == "Estimates from 1,012 samples"
    assert len(marks(page.pile, Bars)) == 3
    user.click(page.options.again)
    assert sample_on_show(page).tolist() == first.tolist()


def test_dragging_the_band_and_clicking_a_histogram(user, topic):
    page = topic("distributions")
    handle = marks(page.plot, Spot)[1]
    user.drag(page.plot, (handle.x, handle.y), (2, handle.y))
    epsilon = user.scene.option(Laboratory).epsilon[1]
    assert epsilon == approx(1, abs=0.02)
    exact = float(page.table.texts()[1][1].rstrip("%"))
    assert exact == approx(200 * stats.norm.sf(epsilon / 0.2**0.5), abs=0.02)
    user.type(page.options.epsilon.box, "-1")
    assert "must be 0 or more" in user.window.notice.text.text()
    click(user, page.plot, 4, 0.3)  # on the first observation's shelf
    assert sample_on_show(user.window.tabs.view.page)[0] == approx(4, abs=0.1)


def test_the_urn_has_bars_on_its_lattice_and_an_arrow_for_its_bias(user, topic):
    page = topic("distributions", "urn", n=1)
    largest, doubled, _ = marks(page.plot, Columns)
    assert (largest.x.tolist(), doubled.x.tolist()) == ([*range(1, 21)], [*range(1, 40, 2)])
    arrow = marks(page.plot, Arrow)[0]
    assert tuple(arrow.x) == approx((20, 10.5), abs=0.7)
    user.choose(page.options.arrangement, "Overlaid")
    assert len({columns.base for columns in marks(page.plot, Columns)}) == 1


def test_the_mse_is_stacked_and_follows_a_knob(user, topic):
    page = topic("errors", estimators=("c*mean(x)",))
    user.type(user.window.sidebar.estimators.knobs.dials[knobs.FACTOR].box, "0.5")
    variance, square = marks(page.plot, Blocks)
    assert (variance.x1, square.x1) == approx((0.05, 0.3), rel=0.1)
    assert page.table.texts()[1][1:5] == ["−0.5", "0.05", "0.3", "66.7%"]


def test_without_moments_the_tables_give_quartiles(user, topic):
    page = topic("errors", "cauchy", estimators=("mean(x)",))
    assert page.table.texts()[0][1].startswith("Bias, variance, MSE undefined; median")
    assert "quartiles" in user.open_view("Overview").table.texts()[0][2]


def test_the_cloud_needs_two_parameters_and_its_specks_open(user, topic):
    page = topic("cloud")
    assert "two free parameters" in page.mle.message
    user.edit(edits.set_known, 1, False)
    [dust] = marks(page.mle, Dust)
    k = np.argsort(dust.x)[3]
    click(user, page.mle, dust.x[k], dust.y[k])
    sample = sample_on_show(user.window.tabs.view.page)
    assert (sample.mean(), sample.std()) == approx((dust.x[k], dust.y[k]))


def test_sweeping_a_knob_brings_its_estimator_in(user, topic):
    page = topic("sweeps", estimators=("mle",))
    assert page.mse.picture.x.log and page.mse.picture.y.log
    click(user, page.mse, 2, -1)
    assert user.scene.n == approx(100, abs=2)
    user.choose(page.options.against, "factor a")
    best = spot(page.mse, "best")
    assert best.x == approx(1 / (1 + 4 / user.scene.n), abs=1e-4)
    click(user, page.mse, 0.3, 0.5)
    assert user.scene.knob(knobs.FACTOR) == approx(0.3, abs=0.011)


def test_the_ladder_marks_hits_and_misses(user, topic):
    page = topic("coverage", "bernoulli", n=20, values=(0.05,))
    assert "exact 63.9%" in key(page.wald)
    user.type(page.level.dial.box, "50")
    hits, misses = marks(page.profile, Segments)
    assert len(hits.x0) + len(misses.x0) == 6 > len(hits.x0) > 0
    assert ((hits.x0 <= 0.05) & (hits.x1 >= 0.05)).all()
    assert ((misses.x0 > 0.05) | (misses.x1 < 0.05)).all()
    assert page.curve.picture.x.label == "true p"


def test_a_wrong_model(user, topic):
    page = topic("wrong", estimators=("mle",), replicates=200)
    outliers = spot(page.source, "5% outliers")
    user.drag(page.source, (outliers.x, outliers.y), (11, outliers.y))
    assert float(page.table.texts()[0][1]) == approx(0.95 + 0.05 * 11, abs=0.02)
    user.choose(page.options.source, "Exponential")
    user.type(page.values.dials[0].box, "0.25")
    assert page.table.texts()[0][1:3] == ["4", "0"]


@pytest.mark.parametrize(("family", "values"), [("gamma", [1.2, 0.4, 3.1]), ("normal", [3.0, 3.0])])
def test_with_own_data_every_panel_draws_or_says_why_not(user, topic, family, values):
    user.window.store.edit(edits.set_family, CATALOGUE[family])
    user.window.store.edit(edits.load_data, Dataset(np.array(values)))
    for name in user.window.tabs.view.topics.buttons:
        for panel in topic(name, resamples=20).findChildren(Panel):
            assert bool(panel.picture) != bool(panel.message)
            assert not panel.picture or not any("truth " in text for text in key(panel))
