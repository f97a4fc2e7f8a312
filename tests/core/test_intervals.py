import numpy as np
import pytest
from scipy import optimize, stats

from mlegui.core.extremes import target_range
from mlegui.core.fit import fit_sample
from mlegui.core.information import cramer_rao_bound, standard_error
from mlegui.core.intervals import bootstrap_interval, profile_interval, wald_interval
from mlegui.core.model import Model
from mlegui.core.targets import Target
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE

FALL = stats.chi2.ppf(0.95, 1) / 2
Z = np.random.default_rng(5).normal(size=20)
INF = np.inf


def fitted(name, x, target, **known):
    family = CATALOGUE[name]
    return fit_sample(Model.of(family, known), np.array(x, float)), Target.read(family, target)


def ends(interval):
    return [interval.low, interval.high]


def test_wald_interval_for_a_share():
    found = wald_interval(*fitted("binomial", [65], "p", trials=100), 0.9)
    assert ends(found) == pytest.approx(stats.norm(0.65, (0.65 * 0.35 / 100) ** 0.5).interval(0.9))
    assert found.flag is None


@pytest.mark.parametrize(
    ("name", "x", "target", "flag"),
    [
        ("bernoulli", [1, 0, 0, 0], "p", "below 0"),
        ("bernoulli", [1, 0, 0], "p*(1 - p)", "above 0.25"),
        ("bernoulli", [1, 0, 0, 0], "log(p/(1 - p))", None),
        ("gamma", [1, 2, 9], "shape/rate^2", "below 0"),
    ],
)
def test_an_interval_outside_the_targets_range_is_flagged(name, x, target, flag):
    found = wald_interval(*fitted(name, x, target), 0.95)
    assert found.flag == (flag and f"It reaches {flag}, where the target cannot be.")


@pytest.mark.parametrize(
    ("name", "known", "target", "wanted"),
    [
        ("binomial", {"trials": 12}, "trials*p", (0, 12)),
        ("white-noise", {}, "10*log10(variance)", (-INF, INF)),
        ("poisson", {}, "exp(-rate)", (0, 1)),
        ("beta", {}, "a/(a + b)", (0, 1)),
        ("beta", {}, "quantile(0.95)", (0, 1)),
        ("lognormal", {}, "quantile(0.5)", (0, INF)),
        ("normal", {"mean": 7}, "mean + 2*sd", (7, INF)),
        ("normal", {}, "-sd^2", (-INF, 0)),
        ("mixture-weights", {"weight1": 0.25}, "weight2", (0, 0.75)),
        ("mixture-weights", {}, "weight3 - weight1", (-1, 1)),
    ],
)
def test_target_range(name, known, target, wanted):
    family = CATALOGUE[name]
    assert target_range(Model.of(family, known), Target.read(family, target)) == wanted


def normal_mean_ends(x):
    return x.mean() + np.array([-1, 1]) * x.std() * np.sqrt(np.expm1(2 * FALL / len(x)))


@pytest.mark.parametrize("offset", [0, 1000, -1e6])
def test_profile_of_a_normal_mean_and_of_a_function_of_it(offset):
    x = Z + offset
    for target, factor in (("mean", 1), ("2*mean", 2)):
        found = profile_interval(*fitted("normal", x, target), 0.95)
        assert ends(found) == pytest.approx(factor * normal_mean_ends(x), abs=1e-6)


def test_profile_of_a_target_with_a_turning_point_or_a_pole():
    x = Z - Z.mean() + 0.1
    square = profile_interval(*fitted("normal", x, "mean^2"), 0.95)
    assert ends(square) == pytest.approx([0, normal_mean_ends(x)[1] ** 2], abs=1e-6)
    assert ends(profile_interval(*fitted("normal", x, "1/(mean - 0.03)"), 0.95)) == [-INF, INF]
    assert "not defined" in profile_interval(*fitted("normal", x, "log(mean)"), 0.95).text


@pytest.mark.parametrize(
    ("name", "x", "target", "tau", "log_density"),
    [
        ("normal", Z + 3, "sd/mean", lambda m, s: s / m, stats.norm.logpdf),
        (
            "gamma",
            np.exp(Z),
            "shape/rate",
            np.divide,
            lambda x, a, b: stats.gamma.logpdf(x, a, 0, 1 / b),
        ),
        (
            "gumbel",
            Z + 3,
            "quantile(0.99)",
            lambda m, s: stats.gumbel_r.ppf(0.99, m, s),
            stats.gumbel_r.logpdf,
        ),
        (  # its fit is on the boundary zero = 0
            "zero-inflated-poisson",
            np.array([0, 1, 1, 2, 2, 3, 4]),
            "(1 - zero)*rate",
            lambda w, r: (1 - w) * r,
            lambda x, w, r: np.log(w * (x == 0) + (1 - w) * stats.poisson.pmf(x, r)),
        ),
    ],
)
def test_profile_of_a_joint_target_against_a_constrained_optimiser(
    name, x, target, tau, log_density
):
    fit, read = fitted(name, x, target)
    inside = {"type": "ineq", "fun": lambda t: log_density(x, *t).sum() - fit.loglik + FALL}
    bounds = [(value / 5, 5 * value or 0.9) for value in fit.theta]

    def extreme(sign):
        return tau(
            *optimize.minimize(
                lambda t: -sign * tau(*t),
                fit.theta,
                method="SLSQP",
                bounds=bounds,
                constraints=inside,
                tol=1e-9,
            ).x
        )

    found = profile_interval(fit, read, 0.95)
    assert ends(found) == pytest.approx([extreme(-1), extreme(1)], rel=1e-5)
    assert found.flag is None


def test_profile_from_a_boundary():
    fit, target = fitted("bernoulli", [0] * 20, "p")
    assert ends(profile_interval(fit, target, 0.95)) == pytest.approx([0, -np.expm1(-FALL / 20)])
    assert "edge" in standard_error(fit, target).text


def test_profile_with_an_unbounded_end():
    x = [3, 4, 5, 2, 6, 4]
    fit, target = fitted("negative-binomial", x, "size")
    low, high = ends(profile_interval(fit, target, 0.95))
    assert high == INF
    assert stats.nbinom.logpmf(x, low, low / (low + 4)).sum() == pytest.approx(fit.loglik - FALL)
    inverse = profile_interval(fit, Target.read(fit.model.family, "1/size"), 0.95)
    assert ends(inverse) == pytest.approx([0, 1 / low])


def test_a_weight_reaches_only_what_the_known_ones_leave():
    fit, target = fitted("mixture-weights", [-2.5, -1.4, -1.1], "weight1", weight2=0.25)
    found = profile_interval(fit, target, 0.95)
    assert (found.high, found.flag) == (0.75, None)
    assert "edge" in standard_error(fit, target).text


def test_irregular_parameters_give_reasons_and_are_held_for_the_rest():
    x = 2 * np.exp(Z**2)
    assert "support" in profile_interval(*fitted("pareto", x, "minimum"), 0.95).text
    shape = 1 / np.log(x / x.min()).mean()
    assert standard_error(*fitted("pareto", x, "shape")) == pytest.approx(shape / 20**0.5)
    assert "corner" in standard_error(*fitted("laplace", x, "location")).text
    assert "support" in profile_interval(*fitted("binomial", [4, 5, 6], "p"), 0.95).text


def test_bootstrap_takes_percentiles_and_needs_enough_refits():
    fit, target = fitted("exponential", [1, 2], "1/rate")
    refits = 1 / np.arange(1.0, 1001)[None]
    assert ends(bootstrap_interval(fit, target, 0.9, refits)) == pytest.approx([50, 950])
    assert "too few" in bootstrap_interval(fit, target, 0.9, refits[:, :50]).text


def test_bootstrap_of_an_upper_end_lies_above_the_data():
    fit, target = fitted("uniform", [1, 4], "upper")
    found = bootstrap_interval(fit, target, 0.9, np.linspace(3, 4, 1000)[None])
    assert ends(found) == pytest.approx([4.05, 4.95], abs=0.002)


@pytest.mark.parametrize("level", [0, 1, 95, np.nan])
def test_a_level_must_be_a_share(level):
    with pytest.raises(Refusal, match="between 0 and 1"):
        wald_interval(*fitted("urn", [3], "m"), level)


@pytest.mark.parametrize(
    ("name", "known", "theta", "target", "wanted"),
    [
        ("normal", {}, (1, 2), "sd^2", 2 * 2**4),
        ("normal", {}, (1, 2), "quantile(0.95)", 4 * (1 + stats.norm.ppf(0.95) ** 2 / 2)),
        ("laplace", {}, (1, 2), "location", 4),
        ("laplace", {"location": 1}, (1, 2), "scale", 4),
        ("cauchy", {}, (1, 2), "location", 8),
        ("gamma", {}, (1, 3), "shape", 1 / (np.pi**2 / 6 - 1)),
        ("gamma", {"rate": 3}, (1, 3), "shape", 6 / np.pi**2),
        ("poisson", {}, (1e9,), "rate", 1e9),
    ],
)
def test_cramer_rao_bound(name, known, theta, target, wanted):
    family = CATALOGUE[name]
    bound = cramer_rao_bound(Model.of(family, known), theta, Target.read(family, target), 10)
    assert bound == pytest.approx(wanted / 10)
