"""A typed family's distribution, fits and moments, against scipy.stats and closed forms."""

import numpy as np
import pytest
from scipy import stats

from mlegui.core.estimators import match_moments
from mlegui.core.fit import fit_sample, maximise
from mlegui.core.information import cramer_rao_bound
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.samples import Samples
from mlegui.core.targets import Target
from mlegui.errors import Refusal
from mlegui.families.typed import family_for

UNIT, REAL, POSITIVE = "(0, 1)", "(-inf, inf)", "(0, inf)"
MODELS = {
    "normal": ("exp(-(x - m)^2/(2s^2))/sqrt(2pi*s^2)", REAL, {"m": REAL, "s": POSITIVE}),
    "gamma": ("b^a*x^(a-1)*exp(-b*x)/gamma(a)", POSITIVE, {"a": POSITIVE, "b": POSITIVE}),
    "beta": ("x^(a-1)*(1-x)^(b-1)/beta(a, b)", UNIT, {"a": POSITIVE, "b": POSITIVE}),
    "cauchy": ("1/(pi*(1 + (x - m)^2))", REAL, {"m": REAL}),
    "pareto": ("a*m^a/x^(a + 1)", "[m, inf)", {"m": POSITIVE, "a": POSITIVE}),
    "laplace": ("exp(-abs(x - m)/s)/(2s)", REAL, {"m": REAL, "s": POSITIVE}),
    "triangle": ("if(x < c, 2x/c, 2(1 - x)/(1 - c))", UNIT, {"c": UNIT}),
    "poisson": ("r^x*exp(-r)/factorial(x)", "0..inf", {"r": POSITIVE}),
    "logarithmic": ("-p^x/(x*log(1 - p))", "1..inf", {"p": UNIT}),
    "shifted": ("exp(-(x - m)/s)/s", "(m, inf)", {"m": REAL, "s": POSITIVE}),
    "uniform": ("1/(b - a)", "[a, b]", {"a": REAL, "b": REAL}),
    "centred": ("1/(2h)", "[m - h, m + h]", {"m": REAL, "h": POSITIVE}),
    "double": ("1/t", "[t, 2t]", {"t": POSITIVE}),
    "unit": ("1", "(t - 1/2, t + 1/2)", {"t": REAL}),
    "pieces": ("if(x < t, 1/t, 0)", POSITIVE, {"t": POSITIVE}),
    "urn": ("1/m", "1..m", {"m": "1..inf"}),
    "negatives": ("(1 - t)*(-x^(t - 2))", UNIT, {"t": "(1, inf)"}),
    "square": ("x^2*exp(-x^2/(2s^2))/(s^3*sqrt(2pi))", REAL, {"s": POSITIVE}),
    "tilted": ("t*exp(t*x)/(exp(t) - 1)", UNIT, {"t": REAL}),
    "linear": ("(1 + t*x)/2", "(-1, 1)", {"t": "(-1, 1)"}),
    "ramp": ("2(t - x)/t^2", "(0, t)", {"t": POSITIVE}),
    "tagged": ("choose(50, x)*choose(N - 50, 40 - x)/choose(N, 40)", "0..40", {"N": "90..inf"}),
    "three": (["p", "q", "1 - p - q"], "", {"p": UNIT, "q": UNIT}),
    "mixture": (
        "p*exp(-x/a)/a + (1-p)*exp(-x/b)/b",
        POSITIVE,
        {"p": UNIT, "a": POSITIVE, "b": POSITIVE},
    ),
}


@pytest.fixture
def model(define):
    def made(name):
        formula, support, ranges = MODELS[name]
        return Model.of(family_for(define(formula, support, **ranges)), {})

    return made


@pytest.mark.parametrize(
    ("name", "theta", "oracle"),
    [
        ("normal", (1e8, 0.5), stats.norm(1e8, 0.5)),
        ("normal", (-3e-12, 1e-12), stats.norm(-3e-12, 1e-12)),
        ("gamma", (0.1, 1e-9), stats.gamma(0.1, scale=1e9)),
        ("gamma", (1e4, 1e9), stats.gamma(1e4, scale=1e-9)),
        ("beta", (0.3, 0.4), stats.beta(0.3, 0.4)),
        ("pareto", (1e6, 2.5), stats.pareto(2.5, scale=1e6)),
        ("triangle", (0.3,), stats.triang(0.3)),
        ("poisson", (3000.0,), stats.poisson(3000)),
        ("logarithmic", (0.9,), stats.logser(0.9)),
    ],
)
def test_the_distribution_is_right_at_any_scale(model, name, theta, oracle):
    family, p = model(name).family, np.array([1e-5, 0.013, 0.37, 0.9, 0.999])
    assert oracle.cdf(family.value_at(p, theta)) == pytest.approx(
        oracle.cdf(oracle.ppf(p)), abs=1e-7
    )
    x = oracle.ppf(p)
    assert family.probability_below(x, theta) == pytest.approx(oracle.cdf(x), abs=1e-7)
    assert family.moment("mean", theta) == pytest.approx(oracle.mean(), rel=1e-7, abs=0)
    assert family.moment("variance", theta) == pytest.approx(oracle.var(), rel=1e-6, abs=0)
    drawn = family.sample(np.random.default_rng(1), (1, 2000), theta)
    levels = np.random.default_rng(1).random((1, 2000))
    assert oracle.cdf(drawn) == pytest.approx(oracle.cdf(oracle.ppf(levels)), abs=1e-7)


def test_targets_take_a_batch_and_have_bounds(model):
    gamma = model("gamma")
    a, b = theta = np.exp(np.random.default_rng(1).normal(0, [[1], [8]], (2, 300)))
    upper, mean = (Target.read(gamma.family, text) for text in ("quantile(0.95)", "E(x)"))
    assert upper(theta) * b == pytest.approx(stats.gamma.ppf(0.95, a), rel=1e-7)
    assert mean(theta) * b == pytest.approx(a, rel=1e-7)
    assert cramer_rao_bound(gamma, (2.0, 3.0), mean, 10) == pytest.approx(2 / 9 / 10, rel=1e-6)


def test_heavy_tails_are_declared(model):
    cauchy, pareto = model("cauchy").family, model("pareto").family
    assert (cauchy.mean, cauchy.tails(5, frozenset(), 1e6).below) == (None, 1)
    assert pareto.tails(5, frozenset(), 3.0, 1.5).above == 1.5
    assert pareto.moment("variance", (1.0, np.array([2.0, 3.0]))) == pytest.approx([np.inf, 0.75])


def spread(x):
    return np.abs(x - np.median(x)).mean()


@pytest.mark.parametrize(
    ("name", "theta", "known_fit"),
    [
        ("normal", (1e9, 0.01), lambda x: (x.mean(), x.std())),
        ("gamma", (0.3, 1e-9), lambda x: np.array(stats.gamma.fit(x, floc=0))[::2] ** [1, -1]),
        ("pareto", (1e-9, 3), lambda x: (x.min(), 1 / np.log(x / x.min()).mean())),
        ("shifted", (-1e6, 1e3), lambda x: (x.min(), x.mean() - x.min())),
        ("uniform", (1e6, 1e6 + 1), lambda x: (x.min(), x.max())),
        ("centred", (5, 3), lambda x: ((x.min() + x.max()) / 2, np.ptp(x) / 2)),
        ("double", (1e-9,), lambda x: (x.max() / 2,)),
        ("unit", (0.1,), lambda x: ((x.min() + x.max()) / 2,)),
        ("laplace", (1e3, 1e4), lambda x: (np.median(x), spread(x))),
        ("pieces", (1e5,), lambda x: (x.max(),)),
        ("urn", (1e9,), lambda x: (x.max(),)),
        ("negatives", (3,), lambda x: (1 - 1 / np.log(x).mean(),)),
        ("square", (1e7,), lambda x: (np.sqrt(np.mean(x**2) / 3),)),
    ],
)
def test_one_fit_and_a_batch_give_the_known_estimate(model, name, theta, known_fit):
    model = model(name)
    x = model.family.sample(np.random.default_rng(2), (6, 20), theta)
    expected = np.array([known_fit(row) for row in x]).T
    batch = maximise(Likelihood(model.family, Samples(x)), model).theta
    assert batch == pytest.approx(expected, rel=1e-7, abs=0)
    assert fit_sample(model, x[0]).theta == pytest.approx(expected[:, 0], rel=1e-7, abs=0)


@pytest.mark.parametrize(
    ("name", "theta", "grid", "pdf"),
    [
        ("cauchy", 0, lambda x: np.linspace(x.min(), x.max(), 20_000), stats.cauchy.pdf),
        ("triangle", 0.3, lambda x: x, stats.triang.pdf),
        ("linear", 0.8, lambda x: np.linspace(-1, 1, 2001), lambda x, t: (1 + t * x) / 2),
        (
            "tilted",
            -1,
            lambda x: np.linspace(-30, 30, 2000),
            lambda x, t: t * np.exp(t * x) / np.expm1(t),
        ),
        (
            "ramp",
            2,
            lambda x: np.linspace(1.001, 3, 999) * x.max(),
            lambda x, t: 2 * (t - x) / t**2,
        ),
    ],
)
def test_the_fit_is_the_highest_of_all_peaks(model, name, theta, grid, pdf):
    model = model(name)
    x = model.family.sample(np.random.default_rng(3), (60, 4), (theta,))
    [found] = maximise(Likelihood(model.family, Samples(x)), model).theta
    for row, estimate in zip(x, found, strict=True):
        best = np.log(pdf(row, grid(row)[:, None])).sum(axis=1).max()
        assert np.log(pdf(row, estimate)).sum() >= best - 1e-9


def test_parameters_that_limit_each_other_stay_within_that_limit(model):
    three = model("three")
    assert fit_sample(three, np.array([1.0, 2, 2, 3])).theta == pytest.approx([0.25, 0.5])
    x = np.repeat([1.0, 2], [9, 11])
    assert fit_sample(three, x).theta == pytest.approx([0.45, 0.55], rel=1e-5)
    with pytest.raises(Refusal, match="no distribution"):
        three.family.value_at(0.5, (0.7, 0.7))


def test_a_whole_number_is_found_far_from_the_data(model):
    assert fit_sample(model("tagged"), np.array([3.0])).theta == [50 * 40 // 3]


def test_data_far_beyond_a_range_are_fitted_on_its_edge(define):
    family = family_for(define(*MODELS["square"][:2], s=UNIT))
    assert fit_sample(Model.of(family, {}), np.array([4.9e8, -2.5e8])).theta == [1]


def test_a_mixture_has_its_components_in_order(model):
    mixture = model("mixture")
    x = mixture.family.sample(np.random.default_rng(1), (1, 3000), (0.6, 1e9, 1e6))[0]
    assert fit_sample(mixture, x).theta == pytest.approx([0.4, 1e6, 1e9], rel=0.1)


def test_edges_flat_tops_and_samples_with_no_fit_are_named(model):
    assert fit_sample(model("linear"), np.array([0.2, 0.9])).boundary == (0,)
    assert "flat top" in fit_sample(model("unit"), np.array([0.2, 0.9])).remarks[0]
    with pytest.raises(Refusal, match="equal, and ℓ has no peak"):
        fit_sample(model("normal"), np.array([2.0, 2.0]))
    with pytest.raises(Refusal, match="allow all these observations"):
        fit_sample(model("double"), np.array([1.0, 3.0]))


@pytest.mark.parametrize("count", [1, 200])
@pytest.mark.parametrize(
    ("name", "theta", "matched"),
    [
        ("gamma", (2, 1e-6), lambda m, v: (m * m / v, m / v)),
        ("uniform", (3, 5), lambda m, v: (m - np.sqrt(3 * v), m + np.sqrt(3 * v))),
        ("square", (2,), lambda m, v: (np.sqrt((v + m * m) / 3),)),
        ("urn", (20,), lambda m, v: (2 * m - 1,)),
    ],
)
def test_the_method_of_moments(model, name, theta, matched, count):
    model = model(name)
    x = model.family.sample(np.random.default_rng(4), (count, 30), theta)
    expected = np.array(matched(x.mean(axis=1), x.var(axis=1)))
    assert match_moments(model, Samples(x)).theta == pytest.approx(expected, rel=1e-6, abs=0)


def test_a_heavy_tail_has_its_bound(define):
    family = family_for(define("1/(pi*s*(1 + ((x - m)/s)^2))", REAL, "s", m=REAL))
    bound = cramer_rao_bound(Model.of(family, {}), (0.02, 1e6), Target.parameter(family, 1), 80)
    assert bound == pytest.approx(2 * 0.02**2 / 80, rel=1e-6)


def test_an_end_where_the_formula_is_only_a_limit_is_a_boundary(define):
    family = family_for(define("r*exp(-r*x)/(1 - exp(-10r))", "(0, 10)", "r"))
    fit = fit_sample(Model.of(family, {}), np.array([4.0, 7.0, 9.0]))
    assert (fit.boundary, fit.theta[0]) == ((0,), 0)
    assert fit.loglik == pytest.approx(3 * np.log(0.1), abs=1e-6)


def test_a_fit_against_a_joint_limit_is_a_boundary(define):
    model = Model.of(family_for(define(["p", "q", "1 - p - q"], p=UNIT, q=UNIT)), {})
    fit = fit_sample(model, np.array([1.0, 1, 2]))
    assert fit.boundary == (0, 1)
    assert fit.theta == pytest.approx([2 / 3, 1 / 3], abs=1e-5)
    assert fit_sample(model, np.array([1.0, 2, 3])).boundary == ()


@pytest.mark.parametrize("n, truth", [(6000, [0.3, 0.4, 0.3]), (30_000, [0.5, 0.5, 0])])
def test_a_large_sample_under_a_joint_limit_gets_the_exact_peak(define, n, truth):
    density = "p*exp(-x) + q*exp(-x/4)/4 + (1 - p - q)*exp(-x/20)/20"
    model = Model.of(family_for(define(density, POSITIVE, p=UNIT, q=UNIT)), {})
    rng = np.random.default_rng(3)
    x = rng.exponential(rng.choice([1, 4, 20], n, p=truth))
    parts, weights = stats.expon.pdf(x, scale=[[1], [4], [20]]), np.ones(3) / 3
    for _ in range(1000):  # EM
        weights *= (parts / (weights @ parts)).mean(axis=1)
    assert fit_sample(model, x).theta == pytest.approx(weights[:2], rel=1e-6)


@pytest.mark.parametrize("value", [0.0, 2.5, 1e6])
@pytest.mark.parametrize("name", ["laplace", "normal"])
def test_equal_values_have_no_scale(model, name, value):
    with pytest.raises(Refusal, match="all the values are equal"):
        fit_sample(model(name), np.full(3, value))


def test_data_outside_the_support_are_refused_in_plain_words(model):
    with pytest.raises(Refusal, match=r"In the model “Test”, .* than 1, but 2 of these 3 are not"):
        fit_sample(model("beta"), np.array([0.5, 2, 3]))


def test_rounding_makes_no_peak_for_one_value(model):
    gamma, x = model("gamma"), np.random.default_rng(1).gamma(20, 0.1, (40, 1))
    fits = maximise(Likelihood(gamma.family, Samples(x, drawn_at=(20, 10))), gamma)
    assert np.isnan(fits.theta).all()


def test_the_last_step_of_a_search_stays_within_a_joint_limit(define):
    density = "if(x < c, 2(x - a)/((b - a)*(c - a)), 2(b - x)/((b - a)*(b - c)))"
    family = family_for(define(density, "[a, b]", a=REAL, c=REAL, b=REAL))
    x = np.random.default_rng(1).triangular(0, 0, 3, (6, 10))[3:]
    likelihood = Likelihood(family, Samples(x))
    assert np.isfinite(likelihood(maximise(likelihood, Model.of(family, {})).theta)).all()


def test_starting_from_the_truth_changes_no_fit(model):
    gamma = model("gamma")
    x = np.random.default_rng(2).gamma(2, 1 / 3, (50, 10))
    fits = maximise(Likelihood(gamma.family, Samples(x, drawn_at=(2, 3))), gamma)
    assert fits.theta[0] == pytest.approx([stats.gamma.fit(row, floc=0)[0] for row in x], rel=1e-6)
