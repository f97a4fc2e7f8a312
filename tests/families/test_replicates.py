"""Speed changes no answer, and no corner of the sliders loses a replicate."""

import itertools

import numpy as np
import pytest

from mlegui.core.estimators import Batch
from mlegui.core.fit import fit_sample
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.populations import Population
from mlegui.core.samples import Samples
from mlegui.core.simulate import Experiment, batch_rows, draw_batch, replicate
from mlegui.core.types import Status
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.families.typed import Definition, family_for

POSITIVE, REAL = "(0, inf)", "(-inf, inf)"
TYPED = {
    "gamma": ("b^a*x^(a-1)*exp(-b*x)/gamma(a)", POSITIVE, {"a": POSITIVE, "b": POSITIVE}, (2, 3)),
    "cauchy": ("1/(pi*(1 + (x - m)^2))", REAL, {"m": REAL}, (0,)),
    "laplace": ("exp(-abs(x - m)/s)/(2s)", REAL, {"m": REAL, "s": POSITIVE}, (0, 1)),
    "mixture": (
        "p*exp(-x/a)/a + (1-p)*exp(-x/b)/b",
        POSITIVE,
        {"p": "(0, 1)", "a": POSITIVE, "b": POSITIVE},
        (0.4, 1, 3),
    ),
}
every_family = pytest.mark.parametrize("name", [*CATALOGUE, *(f"typed {name}" for name in TYPED)])


def experiment(name, n, replicates):
    if name in CATALOGUE:
        family = CATALOGUE[name]
        truth = tuple(float(p.default) for p in family.parameters)
    else:
        density, support, ranges, truth = TYPED[name.removeprefix("typed ")]
        family = family_for(
            Definition(name="Test", density=density, support=support, parameters=(*ranges.items(),))
        )
    known = {p.name: p.default for p in family.parameters if p.known}
    return Experiment(Model.of(family, known), truth, n, replicates, seed=5)


@every_family
@pytest.mark.parametrize("n", [6, 150, 4500])
def test_a_simulated_replicate_gets_the_fit_of_its_sample(name, n):
    rows = batch_rows(n, index := int(n > 1000))  # the first batch of large samples holds only one
    assert_fitted_as_if_alone(draw_batch(experiment(name, n, rows.start + 5), index), name)


def test_large_samples_with_tied_outliers_get_the_mixture_that_they_would_alone():
    """The usual starts collapse onto the ties, and what is left is a scatter of low peaks."""
    family = CATALOGUE["normal-mixture"]
    population = Population(family, (0.71, 3.32, 1.56, 5.22, 2.05), 0.05, 16.2)
    values = population.sample(np.random.default_rng(9), (2, 10_000))
    assert_fitted_as_if_alone(Batch(Model.of(family, {}), Samples(values)), family.name)


def assert_fitted_as_if_alone(batch, name):
    fits = batch.fits("mle")
    for x, theta, status in zip(batch.samples.values, fits.theta.T, fits.status, strict=True):
        if status == Status.FAILED:
            with pytest.raises(Refusal, match="maximum likelihood estimate"):
                fit_sample(batch.model, x)
        else:
            alone = fit_sample(batch.model, x)
            assert Likelihood(batch.model.family, alone.likelihood.samples)(
                theta[:, None]
            ) == pytest.approx(alone.loglik, abs=1e-8)
            # Where a typed mixture's components coincide, their weights are arbitrary.
            if not (name == "typed mixture" and np.isclose(*theta[1:], rtol=1e-3) | status):
                assert theta == pytest.approx(alone.theta, rel=1e-6, abs=1e-8)


@every_family
def test_a_seed_gives_the_same_fits_on_any_number_of_threads(name, monkeypatch):
    monkeypatch.setattr("mlegui.core.simulate._FIRST_BATCH", 64)
    monkeypatch.setattr("mlegui.core.simulate._BATCH", 128)
    planned = experiment(name, 30, batch_rows(30, 2).stop)

    def fits(threads):
        *_, [theta] = replicate(planned, lambda batch, _: [batch.fits("mle").theta], threads)
        return theta

    assert np.isfinite(alone := fits(1)).any()
    assert np.array_equal(alone, fits(3), equal_nan=True)


@pytest.mark.parametrize("name", CATALOGUE)
@np.errstate(all="ignore")
def test_at_the_sliders_corners_each_replicate_has_a_fit_or_a_reason(name):
    family = CATALOGUE[name]
    corners = np.array([*itertools.product(*(p.slider for p in family.parameters))], dtype=float)
    if family.simplex:
        corners = corners[1:] / corners[1:].sum(axis=1, keepdims=True)
    model = Model.of(family, {})
    # Of a mixture's many corners, every fifth.
    truths = corners[::5].tolist() if len(corners) > 8 else corners.tolist() * 2
    for truth, n in zip(truths, itertools.cycle([50, 1, 10, 2, 200]), strict=False):
        batch = draw_batch(Experiment(model, tuple(truth), n, 8, seed=1), 0)
        fits = batch.fits("mle")
        failed = fits.status == Status.FAILED
        assert np.isfinite(Likelihood(family, batch.samples)(fits.theta)[~failed]).all()
        for x in batch.samples.values[failed][:1]:
            with pytest.raises(Refusal, match=r"There is no maximum likelihood|collapses"):
                fit_sample(model, x)
