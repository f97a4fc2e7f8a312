import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mlegui.study.laboratory.clouds import clouds
from mlegui.study.laboratory.drawing import one_draw, pile
from mlegui.study.requests import ask
from mlegui.study.sampling import sampling


def test_more_samples_only_add_to_those_drawn(scene_of):
    scene = scene_of("zero-inflated-poisson", 50, ("mean(x)",), "(1 - zero)*rate", replicates=1000)
    few, many = (ask(pile, scene.problem, scene.contest, 1, k, k - 1).result() for k in (3, 1000))
    whole = ask(sampling, scene.problem, scene.contest, scene.repeats).result()
    assert few.first[0].tolist() == many.first[0][:3].tolist()
    assert many.summary.distributions[0].performance == whole.distributions[0].performance
    assert many.opened[0] == approx(one_draw(scene.problem, 1, 999).values.mean())


@pytest.mark.parametrize("name", ["normal", "mixture-weights"])
def test_an_estimate_leads_back_to_its_sample(scene_of, name):
    scene = scene_of(name, 100, replicates=3000)
    contest = scene.contest._replace(estimators=("mean(x)",))
    [found] = ask(sampling, scene.problem, contest, scene.repeats).result().distributions
    for level in (0.02, 0.5, 0.99):
        clicked = found.quantile(level).value
        sample = one_draw(scene.problem, 1, found.replicate_near(clicked, 1)).values
        assert sample.mean() == approx(clicked, abs=0.01)
    assert found.replicate_near(100, 1) is None


def test_the_ellipse_is_the_inverse_information_and_holds_its_share(scene_of):
    scene = scene_of("normal", 400, sd=2, replicates=4000)
    found = ask(clouds, scene.problem, (0, 1), scene.repeats).result()
    assert found.covariance == approx(np.diag([4 / 400, 4 / 800]), abs=1e-9)
    assert found.ellipse(0.9)[0].max() == approx(1 + 0.1 * np.sqrt(stats.chi2.ppf(0.9, 2)))
    share, error = found.by_method["mle"].inside(0.9)
    assert share == approx(0.9, abs=4 * error)
