from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mlegui.core.laws import Law
from mlegui.families import CATALOGUE
from mlegui.families.facts import Facts, facts
from mlegui.study import edits, menus
from mlegui.study.requests import ask
from mlegui.study.sampling import sampling, theory
from mlegui.study.scene import Contest


def exact_of(scene, formula, target=None):
    return ask(theory, scene.problem, Contest(target or scene.target, (formula,))).result().exact[0]


@pytest.mark.parametrize(
    ("name", "n", "formula", "target", "oracle"),
    [
        ("normal", 8, "mle", "sd^2", stats.chi2(7, scale=4 / 8)),
        ("normal", 8, "mean(x) + 3*noise()", "mean", stats.norm(1, 9.5**0.5)),
        ("exponential", 6, "mle", "rate", stats.invgamma(6, scale=12)),
        ("exponential", 6, "n*min(x)", "1/rate", stats.expon(scale=0.5)),
        ("uniform", 7, "mle", "upper", stats.beta(7, 1, scale=3)),
        ("uniform", 7, "2*median(x)", "upper", stats.beta(4, 4, scale=6)),
        ("pareto", 9, "mle", "minimum", stats.pareto(27)),
        ("poisson", 1000, "sum(x)", "rate", stats.poisson(3000)),
        ("geometric", 5, "sum(x)", "p", stats.nbinom(5, 0.3, loc=5)),
        ("poisson", 12, "sum(if(x == 0, 1, 0))", "rate", stats.binom(12, np.exp(-3))),
    ],
)
def test_exact_laws_match_scipy(scene_of, name, n, formula, target, oracle):
    scene = scene_of(name, n)
    exact = exact_of(scene, formula, target)
    truth = ask(
        sampling, scene.problem, Contest(target, ("mle",)), scene.repeats._replace(replicates=2)
    )
    x = oracle.ppf([0.01, 0.3, 0.5, 0.9, 0.999])
    assert exact.law.probability_up_to(x) == approx(oracle.cdf(x), abs=1e-4)
    assert (truth.result().truth + exact.bias, exact.variance) == approx(oracle.stats(), rel=1e-6)


def test_power_in_decibels_is_biased(scene_of):
    exact = exact_of(scene_of("white-noise", 10), "mle", "10*log10(variance)")
    assert round(exact.bias, 3) == -0.449


@pytest.mark.parametrize(
    "formula",
    ["if(mean(x) > 1.3, 1, 0)", "median(x)", "trimmed(x, 0.2)", "x[1]*x[2]", "mean(x)/sd(x)"],
)
def test_nothing_is_claimed_beyond_theory(scene_of, formula):
    assert exact_of(scene_of("normal", 10), formula) == (None, None, None)


@pytest.mark.parametrize("name", [name for name, f in CATALOGUE.items() if facts(f) != Facts()])
def test_every_declared_fact_agrees_with_simulation(name):
    """For each parameter, with the others as usual and with them known."""
    usual, checked = replace(edits.scene_for(CATALOGUE[name]), n=9, replicates=2000), 0
    scenes = [usual]
    if len(usual.model.free) == 2:
        scenes += [edits.set_known(usual, i, True) for i in usual.model.free]
    for scene, i in [(each, i) for each in scenes for i in each.model.free]:
        target = scene.family.names[i]
        offered = (offer.tuned({}) for offer in menus.estimators(scene.model, target))
        known = {f: e for f in offered if any(e := exact_of(scene, f, target))}
        if not known:
            continue
        found = ask(sampling, scene.problem, Contest(target, tuple(known)), scene.repeats).result()
        for exact, simulated in zip(known.values(), found.distributions, strict=True):
            checked += 1
            if exact.variance is not None:
                bias, variance = simulated.performance.bias, simulated.performance.variance
                assert bias.value == approx(exact.bias, abs=4.5 * bias.error)
                assert variance.value == approx(exact.variance, abs=6 * variance.error)
            if exact.law:
                x = simulated.law.values + 1e-9
                assert np.abs(exact.law.probability_up_to(x) - simulated.law.up_to).max() < 0.045
    assert checked


@pytest.mark.parametrize("draw", [stats.cauchy(), stats.poisson(30)])
def test_a_thinned_law_keeps_its_tails(draw):
    values = np.sort(draw.rvs(200_000, random_state=1).astype(float))
    law, centre = Law.of_sample(values), draw.median()
    assert len(law.values) <= 3000
    for reach in (0.3, 2, 15, 500):
        assert law.beyond(centre, reach) == approx((abs(values - centre) > reach).mean(), abs=1e-4)
