"""Estimators, their simulated performance, and the course's check values."""

import numpy as np
import pytest
from scipy import special, stats

from mlegui.core.estimators import Batch, Estimates, Estimator
from mlegui.core.model import Model
from mlegui.core.pacing import Cancelled, pacer
from mlegui.core.performance import performance
from mlegui.core.samples import Samples
from mlegui.core.simulate import Experiment, displayed_sample, estimate_all, simulate
from mlegui.core.targets import Target
from mlegui.core.types import Status
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE

NORMAL = Model.of(CATALOGUE["normal"], {"sd": 2.0})
X = np.random.default_rng(2).normal(size=(3, 11))


def run(name, truth, n, target, *texts, replicates=40_000, threads=1):
    model = Model.of(CATALOGUE[name], {})
    estimators = tuple(Estimator.read(model, text) for text in texts)
    experiment = Experiment(model, truth, n, replicates, seed=1)
    *_, last = simulate(experiment, Target.read(model.family, target), estimators, threads)
    return last


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("mle + sd", X.mean(axis=1) + 2),
        ("median(x)", np.median(X, axis=1)),
        ("var(x)", X.var(axis=1, ddof=1)),
        ("sd(abs(x))", np.abs(X).std(axis=1, ddof=1)),
        ("max(x) - min(x)", np.ptp(X, axis=1)),
        ("quantile(x, 0.33)", np.quantile(X, 0.33, axis=1)),
        ("trimmed(x, 0.2)", stats.trim_mean(X, 0.2, axis=1)),
        ("x[1] + x[n]", X[:, 0] + X[:, -1]),
        ("sum((x - mean(x))^2)/(n + 1)", X.var(axis=1) * 11 / 12),
        ("3", [3, 3, 3]),
    ],
)
def test_estimator_formulas(text, wanted):
    target = Target.parameter(NORMAL.family, 0)
    [found] = estimate_all(Batch(NORMAL, Samples(X)), (Estimator.read(NORMAL, text),), target, 1)
    assert found.values == pytest.approx(wanted)


@pytest.mark.parametrize(("text", "why"), [("x + 1", "each observation"), ("mean", "not known")])
def test_what_is_no_estimator_is_refused(text, why):
    with pytest.raises(Refusal, match=why):
        Estimator.read(NORMAL, text)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("x[2]", "no observation 2"),
        ("x[0.5]", "no observation"),
        ("var(x)", "at least two"),
        ("quantile(x, 2)", "level"),
        ("trimmed(x, 0.6)", "share"),
        ("x[max(x)]", "cannot depend on the data"),
    ],
)
def test_obstacles_in_a_sample_of_one(text, why):
    assert why in Estimator.read(NORMAL, text).obstacle(NORMAL, 1).text


def test_threads_and_rivals_change_nothing():
    [alone] = run("gamma", (2, 1), 50, "shape", "mle + noise()", replicates=9000)
    _, beside = run(
        "gamma", (2, 1), 50, "shape", "noise()", "mle + noise()", replicates=9000, threads=2
    )
    assert np.array_equal(alone.values, beside.values)
    assert len(np.unique(alone.values)) == 9000


def test_all_estimators_see_the_same_samples():
    mle, mean = run("poisson", (3,), 5, "rate", "mle", "sum(x)/n", replicates=1000)
    assert np.array_equal(mle.values, mean.values)


DECIBEL = 10 / np.log(10)


@pytest.mark.parametrize(
    ("name", "truth", "n", "target", "text", "bias", "variance"),
    [
        ("normal", (1, 2), 10, "mean", "(2*x[2] + x[3])/3", 0, 5 * 4 / 9),
        ("normal", (1, 2), 10, "mean", "mle + noise()", 0, 1.4),
        ("normal", (1, 2), 10, "sd^2", "mle", -0.4, 2 * 16 * 9 / 100),
        ("urn", (20,), 1, "m", "mle", -9.5, 399 / 12),
        ("urn", (20,), 1, "m", "moments", 0, 399 / 3),
        ("uniform", (3,), 10, "upper", "(n + 1)/n*max(x)", 0, 9 / 120),
        ("exponential", (2,), 20, "rate", "mle", 2 / 19, 4 * 400 / (19**2 * 18)),
        (
            "white-noise",
            (4,),
            10,
            "10*log10(variance)",
            "mle",
            -0.449,
            DECIBEL**2 * special.polygamma(1, 5),
        ),
    ],
)
def test_exact_values_lie_within_the_monte_carlo_error(
    name, truth, n, target, text, bias, variance
):
    [estimates] = run(name, truth, n, target, text)
    done = performance(estimates, float(Target.read(CATALOGUE[name], target)(truth)))
    for figure, exact in (
        (done.bias, bias),
        (done.variance, variance),
        (done.mse, variance + bias**2),
    ):
        assert abs(figure.value - exact) < 4 * figure.error
    assert done.bias.error == pytest.approx(np.sqrt(variance / 40_000), rel=0.03)


def test_boundary_estimates_count_and_failures_are_left_out():
    status = np.array([Status.OK, Status.BOUNDARY, Status.FAILED])
    done = performance(Estimates(np.array([4, 0, np.nan]), status), truth=1)
    assert (done.bias.value, done.variance.value, done.mse.value) == (1, 8, 5)
    assert (done.boundary, done.failed) == (1, 1)


def test_moments_that_do_not_exist_are_not_printed():
    estimates = Estimates(np.array([1.0, 3.0]), np.zeros(2))
    assert "no finite mean" in performance(estimates, 1, tail_index=0).bias.text
    assert "no mean" in performance(estimates, 1, tail_index=1).bias.text
    assert performance(estimates, 1, tail_index=2).bias == (1, None)
    assert "infinite" in performance(estimates, 1, tail_index=2).variance.text
    assert performance(Estimates(np.array([1, np.inf]), np.zeros(2)), 1).mse == (np.inf, None)


def test_the_displayed_sample_glides_and_grows():
    first = displayed_sample(NORMAL, (0, 2), 5, seed=1, draw=0)
    assert displayed_sample(NORMAL, (3, 2), 9, seed=1, draw=0)[:5] == pytest.approx(first + 3)


@pytest.mark.parametrize(("name", "truth"), [("poisson", (1e30,)), ("pareto", (1, 0.001))])
def test_samples_too_large_for_floating_point_are_refused(name, truth):
    with pytest.raises(Refusal, match="too large"):
        run(name, truth, 5, "1", "mle")


def test_extreme_shapes_never_draw_an_end_of_the_support():
    [estimates] = run("beta", (0.1, 0.1), 20, "a", "mle", replicates=1000)
    assert (estimates.status == Status.OK).all()


def test_a_pacer_can_cancel():
    def cancel():
        raise Cancelled

    token = pacer.set(cancel)
    with pytest.raises(Cancelled):
        run("normal", (0, 1), 5, "mean", "mle")
    pacer.reset(token)
