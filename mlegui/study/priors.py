"""Conjugate priors: the Bayesian contrast to maximum likelihood."""

import functools
import math
from dataclasses import dataclass

from mlegui.core.histograms import Range
from mlegui.core.model import Model
from mlegui.core.parameter import POSITIVE, REAL
from mlegui.study.dataset import Dataset
from mlegui.study.knobs import Knob, Offer


@dataclass(frozen=True)
class Conjugate:
    """Prior and posterior are both of `family`. The formulas are written as estimators are."""

    parameter: str
    family: str
    knobs: tuple[Knob, Knob]  # the prior's parameters
    posterior: tuple[str, str]
    mean: str  # of the posterior, whose parameters are {0} and {1}
    mode: str

    @property
    def offers(self) -> tuple[Offer, ...]:
        updated = [f"({formula})" for formula in self.posterior]
        mean, mode = self.mean.format(*updated), self.mode.format(*updated)
        if mean == mode:
            return (Offer("Posterior mean and mode", mean, self.knobs),)
        return Offer("Posterior mean", mean, self.knobs), Offer("Posterior mode", mode, self.knobs)


def _round(size: float) -> float:
    """The nearest of 1, 2 and 5 times a power of ten."""
    power = math.floor(math.log10(size))
    options = (float(f"{digit}e{power}") for digit in (1, 2, 5, 10))
    return min(options, key=lambda option: abs(math.log(option / size)))


@functools.lru_cache(maxsize=4)
def _mean_and_sd(data: Dataset) -> tuple[float, float]:
    largest = float(abs(data.values).max()) or 1.0  # so that squares cannot overflow
    scaled = data.values / largest
    return float(scaled.mean()) * largest, float(scaled.std()) * largest


def _beside(centre: float, error: float) -> tuple[float, float]:
    """A round mean and sd for a prior that differs from the data by enough to see."""
    sd = _round(1.5 * error)
    return float(f"{(round(centre / sd) - 2) * sd:.15g}"), sd


def _normal_prior(model: Model, data: Dataset) -> tuple[float, float]:
    mean, sd = _mean_and_sd(data)
    return _beside(mean, (sd or model.known_values.get("sd", 1.0)) / math.sqrt(len(data.values)))


def _suit_mean(model: Model, data: Dataset) -> tuple[float, Range]:
    mean, sd = _normal_prior(model, data)
    return mean, (mean - 5 * sd, mean + 9 * sd)


def _suit_sd(model: Model, data: Dataset) -> tuple[float, Range]:
    sd = _normal_prior(model, data)[1]
    return sd, (sd / 10, sd * 10)


def _suit_gamma(which: int, model: Model, data: Dataset) -> tuple[float, Range]:
    """The shape, or the rate. The larger the shape, the less of a change it takes to show."""
    n = len(data.values)
    centre = max(_mean_and_sd(data)[0], 1 / n)
    mean, sd = _beside(centre, math.sqrt(centre / n))
    rate = _round(max(mean, sd) / sd / sd)
    shape = max(float(f"{max(mean, sd) * rate:.12g}"), 2.0)
    value, reach = (shape, rate)[which], math.exp(min(3, 10 / math.sqrt(shape)))
    return value, (value / reach, value * reach)


def _suit_count(model: Model, data: Dataset) -> tuple[float, Range]:
    """The prior can be made to weigh as much as the data."""
    return 4, (0.5, max(100, _round(len(data.values) * model.known_values.get("trials", 1))))


def _count(name: str, what: str) -> Knob:
    about = f"As if so many {what} had been seen."
    return Knob(name, f"prior {name}", 4, (0.5, 100), POSITIVE, about, _suit_count)


def _beta(trials: str) -> Conjugate:
    return Conjugate(
        "p",
        "beta",
        (_count("a", "successes"), _count("b", "failures")),
        ("a + sum(x)", f"b + {trials} - sum(x)"),
        "{0}/({0} + {1})",
        "if({0} <= 1, 0, if({1} <= 1, 1, ({0} - 1)/({0} + {1} - 2)))",
    )


CONJUGATES = {
    "bernoulli": _beta("n"),
    "binomial": _beta("n*trials"),
    "poisson": Conjugate(
        "rate",
        "gamma",
        (
            Knob(
                "a",
                "prior shape",
                8,
                (0.5, 100),
                POSITIVE,
                "As if so many events had been seen.",
                functools.partial(_suit_gamma, 0),
            ),
            Knob(
                "b",
                "prior rate",
                4,
                (0.1, 100),
                POSITIVE,
                "As if from so many observations.",
                functools.partial(_suit_gamma, 1),
            ),
        ),
        ("a + sum(x)", "b + n"),
        "{0}/{1}",
        "if({0} <= 1, 0, ({0} - 1)/{1})",
    ),
    "normal": Conjugate(
        "mean",
        "normal",
        (
            Knob("m", "prior mean", 0, (-5, 5), REAL, "Where the prior puts the mean.", _suit_mean),
            Knob("s", "prior sd", 1, (0.1, 10), POSITIVE, "How unsure the prior is.", _suit_sd),
        ),
        ("m + (mean(x) - m)/(1 + sd^2/(n*s^2))", "1/sqrt(1/s^2 + n/sd^2)"),
        "{0}",
        "{0}",
    ),
}


def conjugate(model: Model) -> Conjugate | None:
    """The model's conjugate prior, if it has one and only that parameter is free."""
    pair, free = CONJUGATES.get(model.family.name), [model.family.names[i] for i in model.free]
    return pair if pair and free == [pair.parameter] else None
