"""Fits on awkward samples."""

import mpmath as mp
import numpy as np
import pytest
from scipy import optimize, stats

from mlegui.core.fit import fit_sample
from mlegui.core.model import Model
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.study.examples import examples

Z = np.random.default_rng(3).normal(size=30)
TWO_GROUPS = np.r_[Z[:12] * 0.5, 6 + Z[12:]]


def fit(name, x, **known):
    return fit_sample(Model.of(CATALOGUE[name], known), np.array(x, dtype=float))


@pytest.mark.parametrize(
    ("name", "x", "known", "why"),
    [
        *(
            (name, [2.5] * 4, {}, "all the values are equal")
            for name in ("normal", "gamma", "weibull", "pareto", "student-t", "normal-mixture")
        ),
        ("logistic", [1], {}, "only one value"),
        ("laplace", [2, 2], {"location": 2}, "equal"),
        *(
            (name, [0, 0], {}, "every value is 0")
            for name in (
                "exponential",
                "uniform",
                "white-noise",
                "negative-binomial",
                "zero-inflated-poisson",
            )
        ),
        ("zero-inflated-poisson", [0, 0], {"rate": 0}, "equally likely"),
        ("zero-inflated-poisson", [0, 0], {"zero": 1}, "equally likely"),
        ("zero-inflated-poisson", [0, 3], {"rate": 0}, "impossible"),
        ("weibull", [0, 1, 2], {}, "greater than 0.*not: 0"),
        ("beta", [0.5, 1], {}, "less than 1.*not: 1"),
        ("poisson", [1, 2.5], {}, "whole number.*2.5"),
        ("binomial", [3, 13], {"trials": 12}, "trials = 12.*13"),
        ("binomial", [0, 1, 9], {}, "Poisson"),
        ("pareto", [1, 3], {"minimum": 2}, "at least 2"),
        ("cauchy", [1, 2], {}, "half-circle"),
        ("cauchy", [1, 1, 2, 3], {}, "half the values"),
        ("cauchy", [1, 2, 3, 3, 3], {}, "half the values"),
        ("normal-mixture", [1, 2] * 10, {}, "collapses"),
        ("student-t", 1e160 * Z, {}, "Change their units"),
        ("white-noise", 1e-300 * Z, {}, "Change their units"),
        ("gamma", 1 + 1e-9 * Z, {}, "normal model"),
        ("mixture-weights", [0, 1], {"weight1": 1}, "nothing to estimate"),
    ],
)
def test_where_there_is_no_estimate_the_message_says_why(name, x, known, why):
    with pytest.raises(Refusal, match=why):
        fit(name, x, **known)


@pytest.mark.parametrize(
    ("name", "x", "theta", "limit"),
    [
        ("bernoulli", [0, 0, 0], [0], lambda x: 0 * x),
        ("poisson", [0, 0], [0], lambda x: 0 * x),
        ("geometric", [1, 1], [1], lambda x: 0 * x),
        ("negative-binomial", [3, 4, 5], [4, np.inf], stats.poisson(4).logpmf),
        ("negative-binomial", [0, 2], [1, np.inf], stats.poisson(1).logpmf),
        ("zero-inflated-poisson", [1, 2, 3], [0, 2], stats.poisson(2).logpmf),
        ("student-t", [-1, -1, 1, 1, 0], [0, 0.8**0.5, np.inf], stats.norm(0, 0.8**0.5).logpdf),
        ("mixture-weights", [-2.405036], [1, 0, 0], stats.norm(-2).logpdf),
    ],
)
def test_boundary_answers_are_exact_and_explained(name, x, theta, limit):
    found = fit(name, x)
    assert found.theta == pytest.approx(theta, abs=1e-8)
    assert found.loglik == pytest.approx(limit(np.array(x)).sum(), abs=1e-10)
    assert found.model.family.names[found.boundary[0]] in found.remarks[0]


def test_slight_overdispersion_is_not_a_boundary():
    x = np.repeat([0, 1, 2, 3], [500, 303, 118, 30])
    x = np.r_[x, [5] * 3]
    assert x.mean() < x.var() < 1.1 * x.mean()
    size = optimize.brentq(
        lambda r: (
            ((x > np.c_[:5]).sum(axis=1) / (r + np.arange(5))).sum()
            - len(x) * np.log1p(x.mean() / r)
        ),
        1,
        1e4,
    )
    assert fit("negative-binomial", x).theta[1] == pytest.approx(size, rel=1e-5)


def exact_log(name, x, a, b=None):
    x, a, b = (None if v is None else mp.mpf(float(v)) for v in (x, a, b))
    log, lgamma = mp.log, mp.loggamma
    return {
        "gamma": lambda: a * log(b) - lgamma(a) + (a - 1) * log(x) - b * x,
        "beta": lambda: (a - 1) * log(x) + (b - 1) * log(1 - x) - log(mp.beta(a, b)),
        "weibull": lambda: log(a / x) + a * log(x / b) - (x / b) ** a,
        "poisson": lambda: x * log(a) - a - lgamma(x + 1),
        "binomial": lambda: log(mp.binomial(b, x)) + x * log(a) + (b - x) * log(1 - a),
        "negative-binomial": lambda: (
            log(mp.binomial(x + b - 1, x)) + x * log(a / (a + b)) + b * log(b / (a + b))
        ),
    }[name]()


@pytest.mark.parametrize(
    ("name", "x", "known"),
    [
        ("gamma", 250 * (1 + 1e-3 * Z), {}),
        ("gamma", 250 * (1 + 2e-5 * Z), {}),
        ("gamma", 250 * (1 + 2e-5 * Z), {"rate": 1e7}),
        ("gamma", np.exp(-40 * Z**2), {}),
        ("beta", 0.3 + 3e-4 * Z, {}),
        ("beta", 0.3 + 1e-5 * Z, {}),
        ("weibull", 1e9 + Z, {}),
        ("poisson", np.round(1e11 + 3e5 * Z), {}),
        ("binomial", np.round(3e11 + 5e5 * Z), {"trials": 1e12}),
        ("negative-binomial", np.round(1e10 + 3e5 * Z), {}),
    ],
)
def test_huge_terms_do_not_cancel(name, x, known):
    found = fit(name, x, **known)
    with mp.workdps(50):

        def loglik(theta):
            return sum(exact_log(name, value, *theta) for value in x)

        top = loglik(found.theta)
        assert found.loglik == pytest.approx(float(top), abs=1e-6)
        free = np.array([value is None for value in found.model.known])
        for way in (free, free * np.eye(len(free))[0]):  # along the ridge, and across it
            for step in (-1e-3, 1e-3, -1e-8, 1e-8):
                assert loglik(found.theta * (1 + step * way)) < top + 1e-6


@pytest.mark.parametrize("seed", range(8))
def test_the_highest_of_many_cauchy_peaks_is_found(seed):
    x = np.random.default_rng(seed).standard_cauchy(9) * 5
    grid = np.add.outer(x, np.linspace(-1, 1, 401)).ravel()
    best = stats.cauchy.logpdf(x[:, None], grid, 0.3).sum(axis=0).max()
    assert best - 1e-9 <= fit("cauchy", x, scale=0.3).loglik < best + 1e-3


@pytest.mark.parametrize(
    ("name", "x", "known", "tied"),
    [
        ("cauchy", [-5, 5], {"scale": 1}, True),
        ("cauchy", [-0.5, 0.5], {"scale": 1}, False),
        ("student-t", [1.958975, 2.563161], {"df": 4}, False),
        ("normal-mixture", TWO_GROUPS, {}, False),
        ("normal-mixture", TWO_GROUPS, {"sd1": 1, "sd2": 1}, False),
    ],
)
def test_only_distinct_equal_peaks_are_called_not_unique(name, x, known, tied):
    assert ("not unique" in " ".join(fit(name, x, **known).remarks)) == tied


@pytest.mark.parametrize(
    ("name", "remark"), [("laplace", "flat top"), ("urn", "discrete maximum"), ("uniform", "cliff")]
)
def test_unusual_peaks_are_remarked_on(name, remark):
    assert remark in fit(name, [1, 2, 4, 7]).remarks[0]


def test_components_that_known_values_cannot_tell_apart_are_ordered():
    assert fit("normal-mixture", -TWO_GROUPS, weight1=0.5).theta[[1, 3]] == pytest.approx(
        [-6, 0], abs=0.5
    )


def test_a_component_with_a_known_spread_cannot_collapse():
    found = fit("normal-mixture", [*(3 * Z), 20, 20.1], sd1=0.1, sd2=3)
    assert found.theta[:2] == pytest.approx([2 / 32, 20.05])


def test_a_component_that_is_not_needed_is_a_boundary():
    found = fit("normal-mixture", Z, mean1=50, sd1=1)
    assert found.boundary == (0,)
    assert found.theta == pytest.approx([0, 50, 1, Z.mean(), Z.std()])


def test_a_spike_on_tied_values_is_not_the_fit():
    found = fit("normal-mixture", [*TWO_GROUPS, 3, 3, 3.0001])
    assert min(found.theta[[2, 4]]) > 0.2


def test_a_stray_value_joins_a_wide_component():
    x = np.r_[TWO_GROUPS, TWO_GROUPS + 0.01, TWO_GROUPS - 0.01, 600]
    assert min(fit("normal-mixture", x).theta[[2, 4]]) > 0.2


def test_a_large_sample_is_fitted_exactly_although_a_sketch_finds_the_way():
    x = np.random.default_rng(1).logistic(3, 2, 20_000)
    assert fit("logistic", x).theta == pytest.approx(stats.logistic.fit(x), rel=1e-7)


def test_proschans_air_conditioners():
    [example] = (each for each in examples() if each.name == "aircondit")
    x = example.dataset().values
    shape, _, scale = stats.gamma.fit(x, floc=0)
    assert fit("gamma", x).theta == pytest.approx([shape, 1 / scale])
