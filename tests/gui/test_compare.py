import numpy as np
import pytest
from pictures import marks
from scipy import stats

from mlegui.families import CATALOGUE
from mlegui.gui.plotting.marks import Points
from mlegui.study import edits
from mlegui.study.comparison import comparison
from mlegui.study.dataset import Dataset
from mlegui.study.examples import examples
from mlegui.study.fitting import observations
from mlegui.study.requests import ask

TITLES = {family.title: family for family in CATALOGUE.values()}


def families(view):
    return [TITLES[row[0].removesuffix("  ✓").split(",")[0]] for row in view.ranking.texts()]


def click_row(user, table, row):
    at = table.visualItemRect(table.item(row, 0)).center()
    user.qtbot.mouseClick(table.viewport(), user.LEFT, pos=at)
    user.settle()


def test_the_criteria_match_scipy():
    x = stats.gamma.rvs(3, size=80, random_state=4)
    scene = edits.load_data(edits.opening_scene(), Dataset(x))
    found = {
        each.model.family.name: each
        for each in ask(comparison, scene.problem, None).result().fitted
    }
    for name, peer in {
        "gamma": stats.gamma,
        "lognormal": stats.lognorm,
        "weibull": stats.weibull_min,
    }.items():
        loglik = peer.logpdf(x, *peer.fit(x, floc=0)).sum()
        assert found[name].aic == pytest.approx(4 - 2 * loglik, abs=1e-4)
        assert found[name].bic == pytest.approx(2 * np.log(80) - 2 * loglik, abs=1e-4)
    assert "beta" not in found and "poisson" not in found


def test_counts_and_densities_are_never_ranked_together(user):
    user.edit(edits.load_example, next(each for each in examples() if each.name == "horsekicks"))
    view = user.open_view("Compare models")
    assert families(view)[0].name == "poisson"
    assert all(family.discrete for family in families(view))
    user.choose(view.controls.kind, "Continuous models")
    assert not any(family.discrete for family in families(view))


def test_a_click_adopts_a_model_and_keeps_the_sample(user):
    view, sample = user.open_view("Compare models"), observations(user.scene.problem)
    user.choose(view.controls.criterion, "BIC")
    scores = [float(row[2].split()[0].replace(",", "")) for row in view.ranking.texts() if row[2]]
    assert scores == sorted(scores)
    row = families(view).index(CATALOGUE["laplace"])
    click_row(user, view.ranking, row)
    assert user.scene.family.name == "laplace"
    assert np.array_equal(user.scene.data.values, sample)
    assert view.controls.criterion.currentText() == "BIC"
    own = marks(view.quantiles, Points)[-1]
    assert own.x == pytest.approx(
        stats.laplace.ppf((np.arange(20) + 0.5) / 20, *stats.laplace.fit(sample))
    )
    assert view.densities.picture and view.distributions.picture
