import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mlegui.core.types import Reason
from mlegui.errors import Refusal
from mlegui.study.laboratory import wrong_models
from mlegui.study.laboratory.wrong_models import Mischief, outlook, spread
from mlegui.study.requests import ask


def ahead(scene):
    return ask(outlook, scene.problem, scene.contest, Mischief.of(scene)).result()


def test_outliers_drag_the_mean_and_barely_move_the_median(scene_of):
    scene = scene_of("normal", 500, ("mle", "median(x)", "x[1]"), mean=1, sd=2, replicates=400)
    scene = wrong_models.set_outliers(scene, 10)
    mean, median, first = ahead(scene).limits
    assert mean.value == approx(1 + 0.1 * 5 * 2 * stats.norm.ppf(0.75, scale=2), abs=1e-3)
    assert median.value == approx(stats.norm.ppf(0.5 / 0.9, 1, 2), abs=1e-3)
    assert "does not settle" in first.text
    found = ask(spread, scene.problem, scene.contest, Mischief.of(scene), scene.repeats).result()
    for limit, (_, middle, _) in zip((mean, median), found.quartiles, strict=False):
        assert middle.value == approx(limit.value, abs=4 * middle.error)


def test_the_fit_converges_to_the_closest_member_of_the_model(scene_of):
    scene = wrong_models.set_source(scene_of("exponential", 20), "lognormal")
    found = ahead(scene)
    assert found.limits[0].value == approx(np.exp(-0.5 - 0.6**2 / 2), rel=1e-3)
    assert found.intended is None  # lognormal data have no rate
    x, density = found.closest
    assert density == approx(stats.expon.pdf(x, scale=np.exp(0.68)), abs=1e-3)


def test_on_cauchy_data_a_normal_fit_never_settles(scene_of):
    scene = wrong_models.set_source(scene_of("normal", 20, ("mle", "median(x)")), "cauchy")
    mean, median = ahead(scene).limits
    assert isinstance(mean, Reason)
    assert median.value == approx(1, abs=1e-4)


def test_data_that_the_model_rules_out_are_not_offered_or_drawn(scene_of):
    names = {family.name for family in wrong_models.other_families(scene_of("gamma", 9).model)}
    assert "weibull" in names
    assert not names & {"normal", "poisson", "gamma"}
    with pytest.raises(Refusal, match="likelihood would be 0"):
        ahead(wrong_models.set_source(scene_of("beta", 9), "uniform"))
    below = wrong_models.set_distance(scene_of("gamma", 9), -20)
    assert ahead(below).population.outlier > 0
