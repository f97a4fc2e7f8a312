"""What every family must do, with nothing known and with each parameter known in turn."""

import numpy as np
import pytest
from scipy import integrate, stats

from mlegui.core.estimators import Batch, Estimator
from mlegui.core.fit import fit_sample
from mlegui.core.information import expected_information
from mlegui.core.intervals import Interval, profile_interval, wald_interval
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.quadrature import nodes
from mlegui.core.samples import Samples
from mlegui.core.simulate import estimate_all
from mlegui.core.tails import tail_index
from mlegui.core.targets import Target
from mlegui.core.types import Reason, Status
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.study import menus


class Mixed:
    def __init__(self, weights, parts):
        self.pairs = list(zip(weights, parts, strict=True))

    def logpdf(self, x):
        return np.logaddexp.reduce([np.log(w) + log_density(part, x) for w, part in self.pairs])

    def cdf(self, x):
        return sum(w * part.cdf(x) for w, part in self.pairs)

    def mean(self):
        return sum(w * part.mean() for w, part in self.pairs)

    def var(self):
        return sum(w * (part.var() + (part.mean() - self.mean()) ** 2) for w, part in self.pairs)


ORACLES = {
    "bernoulli": stats.bernoulli,
    "binomial": lambda p, trials: stats.binom(trials, p),
    "poisson": stats.poisson,
    "geometric": stats.geom,
    "negative-binomial": lambda mean, size: stats.nbinom(size, size / (size + mean)),
    "zero-inflated-poisson": lambda w, rate: Mixed((w, 1 - w), map(stats.poisson, (0, rate))),
    "urn": lambda m: stats.randint(1, m + 1),
    "normal": stats.norm,
    "white-noise": lambda variance: stats.norm(0, variance**0.5),
    "laplace": stats.laplace,
    "logistic": stats.logistic,
    "cauchy": stats.cauchy,
    "student-t": lambda location, scale, df: stats.t(df, location, scale),
    "gumbel": stats.gumbel_r,
    "exponential": lambda rate: stats.expon(0, 1 / rate),
    "gamma": lambda shape, rate: stats.gamma(shape, 0, 1 / rate),
    "weibull": lambda shape, scale: stats.weibull_min(shape, 0, scale),
    "lognormal": lambda meanlog, sdlog: stats.lognorm(sdlog, 0, np.exp(meanlog)),
    "rayleigh": lambda scale: stats.rayleigh(0, scale),
    "pareto": lambda minimum, shape: stats.pareto(shape, 0, minimum),
    "uniform": lambda upper: stats.uniform(0, upper),
    "beta": stats.beta,
    "normal-mixture": lambda w, *t: Mixed((w, 1 - w), (stats.norm(*t[:2]), stats.norm(*t[2:]))),
    "mixture-weights": lambda *w: Mixed(w, [stats.norm(mean) for mean in (-2, 0, 2)]),
}


def log_density(oracle, x):
    return oracle.logpmf(x) if hasattr(oracle, "logpmf") else oracle.logpdf(x)


def truth(family):
    """The defaults, but for values of 1, which would hide a wrong power."""
    return np.array([1.3 if p.default == 1 else p.default for p in family.parameters], dtype=float)


def draw(family, count, n):
    return family.sample(np.random.default_rng(7), (count, n), truth(family))


def models():
    for family in CATALOGUE.values():
        singly = [{name: value} for name, value in family.named(truth(family)).items()]
        for known in [{}, *(singly if len(singly) > 1 else [])]:
            yield pytest.param(Model.of(family, known), id="-".join([family.name, *known]))


every_family = pytest.mark.parametrize("family", CATALOGUE.values(), ids=CATALOGUE)
every_model = pytest.mark.parametrize("model", list(models()))


def expectation(family, function):
    """Against scipy's distribution, and by other rules than mlegui's own."""
    oracle = ORACLES[family.name](*truth(family))
    if family.discrete:
        x = np.arange(400.0)
        x = x[log_density(oracle, x) > -300]
        return function(x) @ np.exp(log_density(oracle, x))
    if isinstance(oracle, Mixed):
        x = np.linspace(-14, 14, 2001)
        return integrate.simpson(function(x) * np.exp(oracle.logpdf(x)), x=x)
    half, weights = np.polynomial.legendre.leggauss(60)
    z = 3.5 * np.r_[half - 1, half + 1]  # each side of the median, where there may be a corner
    return function(oracle.ppf(stats.norm.cdf(z))) @ (3.5 * np.tile(weights, 2) * stats.norm.pdf(z))


@every_family
def test_density_is_scipys_and_totals_one(family):
    theta, x = truth(family), np.r_[draw(family, 1, 50)[0], -3]
    oracle = ORACLES[family.name](*theta)
    assert family.log_pdf(x, theta) == pytest.approx(log_density(oracle, x))
    ratio = expectation(family, lambda x: np.exp(family.log_pdf(x, theta) - log_density(oracle, x)))
    assert ratio == pytest.approx(1)
    if family.precise_log:
        assert family.precise_log(x[:50], *theta) == pytest.approx(log_density(oracle, x[:50]))


@every_family
def test_cdf_and_quantile_agree_with_the_density(family):
    theta, p = truth(family), np.linspace(0.0013, 0.9987, 40)
    oracle, x = ORACLES[family.name](*theta), family.value_at(p, theta)
    around = np.r_[x, x - 0.5, -300, 1e3]
    assert family.probability_below(around, theta) == pytest.approx(oracle.cdf(around), abs=1e-12)
    if family.discrete:
        assert np.all((oracle.cdf(x - 1) < p) & (p <= oracle.cdf(x)))
    else:
        assert oracle.cdf(x) == pytest.approx(p)


@every_family
def test_sampler_follows_the_distribution(family):
    x = np.sort(draw(family, 20, 1000).ravel())
    points = x[::100]
    shares = np.searchsorted(x, points, side="right") / len(x)
    gap = np.abs(shares - ORACLES[family.name](*truth(family)).cdf(points)).max()
    assert gap < 2 / np.sqrt(len(x))  # Kolmogorov's bound, at the 0.1% level


@every_family
def test_mean_and_variance_formulas(family):
    oracle = ORACLES[family.name](*truth(family))
    found = [family.moment(which, truth(family)) for which in ("mean", "variance")]
    assert found == pytest.approx([oracle.mean(), oracle.var()], nan_ok=True)


def oracle_scores(model, x):
    """Along each direction in which the free parameters can move, by differences."""
    theta, rows = truth(model.family), []
    for way in model.directions.T:
        step = np.zeros(len(theta))
        step[list(model.free)] = 1e-6 * way
        up, down = (log_density(ORACLES[model.family.name](*(theta + s)), x) for s in (step, -step))
        rows.append((up - down) / 2e-6)
    return np.array(rows)


@every_model
def test_derivatives_match_differences(model):
    likelihood = Likelihood(model.family, Samples(draw(model.family, 1, 40)))
    theta, free = truth(model.family)[:, None], model.smooth
    local = likelihood.local(theta, free)
    oracle = ORACLES[model.family.name](*theta[:, 0])
    assert local.value == pytest.approx(log_density(oracle, likelihood.samples.values).sum())
    for k, i in enumerate(free):
        step = 1e-6 * np.eye(len(theta))[:, [i]]
        up, down = likelihood.local(theta + step, free), likelihood.local(theta - step, free)
        assert local.gradient[k] == pytest.approx((up.value - down.value) / 2e-6, abs=1e-5)
        assert local.hessian[k] == pytest.approx((up.gradient - down.gradient) / 2e-6, abs=1e-4)


@every_model
def test_information_is_the_variance_of_a_score_with_mean_zero(model):
    family, theta, ways = model.family, truth(model.family), model.directions
    information = expected_information(model, theta)
    if any(map(model.irregularity, model.free)):
        assert "support depends" in information.text
        return
    x, weights = nodes(family, theta)
    scores = family.log_density.pointwise(x, theta, ((), *((i,) for i in model.free)))[1:]
    assert ways.T @ np.array(scores) @ weights == pytest.approx(0, abs=1e-7)

    def products(x):
        scores = oracle_scores(model, x)
        return scores * scores[:, None]

    wanted = expectation(family, products)
    assert ways.T @ information @ ways == pytest.approx(wanted, rel=1e-5, abs=1e-7)


@every_model
def test_no_nearby_point_beats_the_fit(model):
    family, x = model.family, draw(model.family, 1, 60)[0]
    fit, generator = fit_sample(model, x), np.random.default_rng(1)
    assert fit.loglik == pytest.approx(log_density(ORACLES[family.name](*fit.theta), x).sum())
    sizes = np.geomspace(1e-6, 0.3, 300)
    nearby = model.complete(fit.theta, len(sizes))
    nearby[list(model.free)] += (
        model.directions @ generator.normal(size=(model.dimension, 300)) * sizes
    )
    for i in model.integers:
        nearby[i] = fit.theta[i] + generator.integers(-2, 3, 300)
    if model.integers and "p" in model.free_names:  # along the ridge on which N·p is constant
        nearby[0] = x.mean() / nearby[1]
    assert fit.likelihood(nearby).max() <= fit.loglik + 1e-9


@every_model
def test_a_replicate_gets_the_estimate_that_it_would_alone(model):
    x = draw(model.family, 150, 12)
    fits = Batch(model, Samples(x)).fits("mle")
    for k in {0, 1, 149, *np.flatnonzero(fits.status != Status.OK)[:2]}:
        if fits.status[k] == Status.FAILED:
            with pytest.raises(Refusal, match="maximum likelihood estimate"):
                fit_sample(model, x[k])
        else:
            alone = fit_sample(model, x[k])
            assert fits.theta[:, k] == pytest.approx(alone.theta, rel=1e-7)
            assert bool(alone.boundary) == (fits.status[k] == Status.BOUNDARY)


@every_model
def test_moments_estimator_matches_the_moments(model):
    family, x = model.family, draw(model.family, 1, 4000)[0]
    if isinstance(family.moments, Reason):
        assert Estimator.read(model, "moments").obstacle(model, 10) == family.moments
        return
    theta = Batch(model, Samples(x)).fits("moments").theta[:, 0]
    mean, variance = (family.moment(which, theta) for which in ("mean", "variance"))
    # A known centre leaves the mean nothing to say, and then the mean square about it is used.
    centre = next(
        (v for name, v in model.known_values.items() if name in ("mean", "location")), None
    )
    centre = {"white-noise": 0, "gumbel": None, "weibull": model.known[-1]}.get(family.name, centre)
    if centre is not None:
        assert variance + (mean - centre) ** 2 == pytest.approx(np.mean((x - centre) ** 2))
    else:
        assert mean == pytest.approx(x.mean())
        assert model.dimension == 1 or variance == pytest.approx(x.var())


@every_model
def test_everything_on_the_menus_works(model):
    family, theta, n = model.family, truth(model.family), 400
    batch = Batch(model, Samples(draw(family, 5, n)))
    for quantity in menus.targets(model):
        target = Target.read(family, quantity.formula)
        rivals = [
            Estimator.read(model, r.tuned({})) for r in menus.estimators(model, quantity.formula)
        ]
        usable = tuple(rival for rival in rivals if not rival.obstacle(model, n))
        found = estimate_all(batch, usable, target, 1)
        assert all(tail_index(model, theta, n, each, target) >= 0 for each in usable)
        assert np.isfinite([np.nanmedian(values) for values, _ in found]).all()
        assert np.nanmedian(found[0].values) == pytest.approx(target(theta), rel=0.5, abs=0.2)


@every_family
def test_every_usual_target_has_intervals_or_a_reason(family):
    model = Model.of(family, {p.name: p.default for p in family.parameters if p.known})
    fit = fit_sample(model, draw(family, 1, 80)[0])
    for quantity in menus.targets(model):
        target = Target.read(family, quantity.formula)
        slow = family.landmarks and target.index is None
        for method in (wald_interval,) if slow else (wald_interval, profile_interval):
            found = method(fit, target, 0.9)
            if isinstance(found, Interval):
                assert found.low <= target(fit.theta) <= found.high, quantity
            else:
                assert model.smooth != model.free, (quantity, found)
