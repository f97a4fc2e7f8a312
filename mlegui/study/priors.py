"""Conjugate priors: the Bayesian contrast to maximum likelihood."""

from dataclasses import dataclass

from mlegui.core.model import Model
from mlegui.core.parameter import POSITIVE, REAL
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


def _beta(trials: str) -> Conjugate:
    return Conjugate(
        "p",
        "beta",
        (
            Knob("a", "prior a", 4, (0.5, 100), POSITIVE, "As if so many successes had been seen."),
            Knob("b", "prior b", 4, (0.5, 100), POSITIVE, "As if so many failures had been seen."),
        ),
        ("a + sum(x)", f"b + {trials} - sum(x)"),
        "{0}/({0} + {1})",
        "if({0} <= 1, 0, if({1} <= 1, 1, ({0} - 1)/({0} + {1} - 2)))",
    )


_CONJUGATES = {
    "bernoulli": _beta("n"),
    "binomial": _beta("n*trials"),
    "poisson": Conjugate(
        "rate",
        "gamma",
        (
            Knob(
                "a", "prior shape", 8, (0.5, 100), POSITIVE, "As if so many events had been seen."
            ),
            Knob("b", "prior rate", 4, (0.1, 100), POSITIVE, "As if from so many observations."),
        ),
        ("a + sum(x)", "b + n"),
        "{0}/{1}",
        "if({0} <= 1, 0, ({0} - 1)/{1})",
    ),
    "normal": Conjugate(
        "mean",
        "normal",
        (
            Knob("m", "prior mean", 0, (-5, 5), REAL, "Where the prior puts the mean."),
            Knob("s", "prior sd", 1, (0.1, 10), POSITIVE, "How unsure the prior is."),
        ),
        ("m + (mean(x) - m)/(1 + sd^2/(n*s^2))", "1/sqrt(1/s^2 + n/sd^2)"),
        "{0}",
        "{0}",
    ),
}


def conjugate(model: Model) -> Conjugate | None:
    """The model's conjugate prior, if it has one and only that parameter is free."""
    pair, free = _CONJUGATES.get(model.family.name), [model.family.names[i] for i in model.free]
    return pair if pair and free == [pair.parameter] else None
