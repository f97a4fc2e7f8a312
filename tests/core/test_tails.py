import math

import numpy as np
import pytest

from mlegui.core.estimators import Batch, Estimator
from mlegui.core.model import Model
from mlegui.core.samples import Samples
from mlegui.core.simulate import estimate_all
from mlegui.core.tails import tail_index
from mlegui.core.targets import Target
from mlegui.families import CATALOGUE, gamma


def read(name, theta, known, target, text):
    family = CATALOGUE[name]
    model = Model.of(family, {key: family.named(theta)[key] for key in known.split()})
    target = getattr(family, target[1:]) if target[0] == "." else target
    return model, Estimator.read(model, text), Target.read(family, target)


@pytest.mark.parametrize(
    ("name", "theta", "known", "n", "target", "text"),
    [
        ("exponential", (2,), "", 2, "rate", "mle"),
        ("exponential", (2,), "", 3, "rate", "log(2)/median(x)"),
        ("gamma", (2, 1), "", 4, "shape", "mle"),
        ("gamma", (2, 1), "", 4, "shape", "moments"),
        ("gamma", (2, 1), "", 4, "shape", gamma.FAMILY.rivals["shape"][0].formula),
        ("gamma", (0.2, 1), "", 6, "rate", "mle"),
        ("gamma", (0.4, 1), "shape", 3, "rate", "mle"),
        ("beta", (2, 3), "", 3, "a", "mle"),
        ("beta", (0.3, 1), "a", 4, "b", "mle"),
        ("beta", (1, 0.3), "b", 4, "a", "moments"),
        ("weibull", (2, 1), "", 3, "shape", "mle"),
        ("weibull", (2, 1), "scale", 2, "shape", "mle"),
        ("weibull", (2, 1), "scale", 2, "shape", "moments"),
        ("weibull", (0.5, 1), "", 3, "1/scale", "mle"),
        ("lognormal", (0, 2), "meanlog", 3, ".mean", "mle"),
        ("pareto", (1, 3), "", 3, "shape", "mle"),
        ("pareto", (1, 3), "", 3, "shape", "moments"),
        ("pareto", (1, 0.5), "", 3, "minimum", "mle"),
        ("pareto", (1, 0.8), "", 4, "minimum", "moments"),
        ("pareto", (1, 1), "minimum", 2, "quantile(0.95)", "mle"),
        ("pareto", (1, 1), "", 4, ".variance", "moments"),
        ("pareto", (1, 1), "", 4, "1", "median(x)"),
        ("pareto", (1, 1), "", 30, "1", "quantile(x, 0.95)"),
        ("cauchy", (0, 1), "", 3, "location", "mle"),
        ("cauchy", (0, 1), "", 3, "scale", "mle"),
        ("cauchy", (0, 1), "scale", 2, "location", "mle"),
        ("cauchy", (0, 1), "scale", 3, "location", "mle"),
        ("cauchy", (0, 1), "location", 2, "scale", "mle"),
        ("cauchy", (0, 1), "", 5, "1", "trimmed(x, 0.2)"),
        ("cauchy", (0, 1), "", 4, "1", "(quantile(x, 0.75) - quantile(x, 0.25))/2"),
        ("cauchy", (0, 1), "", 9, "1", "(2*x[2] + x[3])/3"),
        ("student-t", (0, 1, 2), "df", 2, "location", "mle"),
        ("student-t", (0, 1, 2), "", 5, "1", "sum((x - mean(x))^2)/(n + 1)"),
        ("student-t", (0, 1, 1), "", 5, "scale", "moments"),
    ],
)
def test_the_index_is_the_one_that_simulation_shows(name, theta, known, n, target, text):
    model, estimator, target = read(name, theta, known, target, text)
    x = model.family.sample(np.random.default_rng(1), (30_000, n), theta)
    with np.errstate(all="ignore"):
        [(values, _)] = estimate_all(Batch(model, Samples(x)), (estimator,), target, 1)
    largest = np.sort(np.abs(values[np.isfinite(values)]))[-200:]
    hill = 1 / np.log(largest[1:] / largest[0]).mean()
    assert tail_index(model, theta, n, estimator, target) == pytest.approx(hill, rel=0.25)


@pytest.mark.parametrize(
    ("name", "theta", "target", "sample"),
    [
        ("bernoulli", (0.5,), "p/(1 - p)", [1, 1, 1]),
        ("negative-binomial", (5, 2), "size", [4, 5, 6]),
        ("student-t", (0, 1, 4), "df", [-1, 0, 1]),
        ("pareto", (1, 3), ".mean", [1, 10, 100]),
    ],
)
def test_an_estimate_that_can_be_infinite_has_no_moments(name, theta, target, sample):
    model, estimator, target = read(name, theta, "", target, "mle")
    batch = Batch(model, Samples(np.array(sample, dtype=float)))
    assert estimate_all(batch, (estimator,), target, 1)[0].values == math.inf
    assert tail_index(model, theta, 3, estimator, target) == 0


@pytest.mark.parametrize(
    ("name", "theta", "n", "target", "text"),
    [
        ("cauchy", (0, 1), 9, "1", "sum(x) - max(x) - min(x)"),
        ("cauchy", (0, 1), 9, "1", "min(abs(x))"),
        ("cauchy", (0, 1), 9, "1", "0*mean(x)"),
        ("cauchy", (0, 1), 9, "1", "log(abs(mean(x)))"),
        ("cauchy", (0, 1), 5, "location", "mle"),
        ("cauchy", (0, 1), 5, "1", "median(x)"),
        ("pareto", (1, 1), 9, "1", "max(-x)"),
        ("pareto", (1, 1), 9, "1", "min(x)"),
        ("exponential", (1,), 1, "1/rate", "mle"),
        ("gamma", (1, 1), 2, ".mean", "mle"),
        ("lognormal", (0, 3), 2, ".mean", "moments"),
        ("weibull", (1, 1), 5, ".mean", "moments"),
    ],
)
def test_a_variance_that_exists_is_not_denied(name, theta, n, target, text):
    model, estimator, target = read(name, theta, "", target, text)
    assert tail_index(model, theta, n, estimator, target) > 2
