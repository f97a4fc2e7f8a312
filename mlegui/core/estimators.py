"""Estimators: rules that turn each sample of a batch into an estimate of a target."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlegui.core.family import Family
from mlegui.core.fit import Fits, classify, maximise
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.parameter import spellings
from mlegui.core.samples import Samples, average, column
from mlegui.core.targets import Target
from mlegui.core.types import Array, Reason, Status, Values
from mlegui.errors import Refusal
from mlegui.formula.arrays import OPERATIONS, Operations, evaluate
from mlegui.formula.syntax import FUNCTIONS, Call, Name, Tree, names_in, parse

METHODS = {"mle": "Maximum likelihood", "moments": "Method of moments"}
SUMMARIES = {
    **dict.fromkeys(("mean", "median", "sum", "min", "max", "var", "sd"), 1),
    **{"quantile": 2, "trimmed": 2, "[]": 2},
}


class Estimates(NamedTuple):
    values: Array  # nan where the estimator failed
    status: Array


@dataclass(frozen=True)
class Estimator:
    """A formula in the sample x, its size n, the known parameters, `mle` and `moments`."""

    text: str
    tree: Tree

    @staticmethod
    def parse(family: Family, text: str) -> Tree:
        names = {**spellings(family.parameters), **{w: w for w in ("x", "n", *METHODS)}}
        return parse(text, names, {**FUNCTIONS, **SUMMARIES, "noise": 0})

    @classmethod
    def read(cls, model: Model, text: str) -> Estimator:
        tree = cls.parse(model.family, text)
        if unknown := sorted(names_in(tree) & model.free_names):
            raise Refusal(f"The estimator “{text}” uses {unknown[0]}, which is not known.")
        if _varies_within_a_sample(tree):
            raise Refusal(
                f"The estimator “{text}” gives a number for each observation. "
                "Reduce them to one, as with mean(…) or x[1]."
            )
        return cls(text, tree)

    def obstacle(self, model: Model, n: int) -> Reason | None:
        """Why it cannot be applied to any sample of this size."""
        if "moments" in names_in(self.tree) and isinstance(model.family.moments, Reason):
            return model.family.moments
        values = {**model.known_values, **dict.fromkeys(METHODS, np.ones((1, 1))), "n": float(n)}
        blank = Samples(np.ones((1, n)))
        try:
            evaluate(self.tree, {**values, "x": blank.values}, _operations(blank, lambda: 0.0))
        except Refusal as refusal:
            return Reason(str(refusal))
        return None


class Batch:
    """Samples under a model. However many estimators use a fit, it is made once."""

    def __init__(self, model: Model, samples: Samples, mle: Fits | None = None) -> None:
        self.model, self.samples = model, samples
        self._fits = {} if mle is None else {"mle": mle}

    def fits(self, method: str) -> Fits:
        if method not in self._fits:
            model, samples = self.model, self.samples
            self._fits[method] = (
                maximise(Likelihood(model.family, samples), model)
                if method == "mle"
                else match_moments(model, samples)
            )
        return self._fits[method]

    def estimate(
        self, estimator: Estimator, target: Target, noise: Callable[[], np.random.Generator]
    ) -> Estimates:
        samples = self.samples
        values = {**self.model.known_values, "x": samples.values, "n": float(samples.n)}
        status: Values = Status.OK
        for method in sorted(names_in(estimator.tree) & set(METHODS)):
            fits = self.fits(method)
            values[method] = column(target(fits.theta))
            status = np.maximum(status, fits.status)
        operations = _operations(samples, lambda: noise().standard_normal((samples.count, 1)))
        estimates = evaluate(estimator.tree, values, operations) + np.zeros((samples.count, 1))
        failed = np.isnan(estimates[:, 0]) | (status == Status.FAILED)
        status = np.where(failed, Status.FAILED, status).astype(np.int8)
        return Estimates(np.where(failed, np.nan, estimates[:, 0]), status)


@np.errstate(all="ignore")
def match_moments(model: Model, samples: Samples) -> Fits:
    """The method of moments. Its answer need not be a whole number, nor allow the data."""
    family = model.family
    assert not isinstance(family.moments, Reason)
    theta = model.complete(family.moments(samples, *model.known), samples.count)
    for i in model.free:
        domain = family.parameters[i].domain
        if not domain.integer:
            theta[i] = np.where(domain.contains(theta[i]), theta[i], np.nan)
    return classify(model, theta)


def _varies_within_a_sample(tree: Tree) -> bool:
    if isinstance(tree, Call):
        return tree.function not in SUMMARIES and any(map(_varies_within_a_sample, tree.arguments))
    return tree == Name("x")


def _operations(samples: Samples, noise: Callable[[], Values]) -> Operations:
    """Every summary keeps its axis, so that x - mean(x) lines up."""

    def summary(method: Callable[..., Array]) -> Callable[..., Array]:
        def apply(terms: Values, *options: Values) -> Array:
            if any(np.ndim(option) for option in options):
                raise Refusal("an index, a level or a share cannot depend on the data")
            if terms is samples.values:
                return column(method(samples, *options))
            return column(method(Samples(np.broadcast_to(terms, samples.values.shape)), *options))

        return apply

    return {
        **OPERATIONS,
        "noise": noise,
        "mean": summary(lambda s: s.mean),
        "median": summary(lambda s: s.median),
        "sum": summary(lambda s: s.values.sum(axis=1)),
        "min": summary(lambda s: s.min),
        "max": summary(lambda s: s.max),
        "var": summary(_variance),
        "sd": summary(lambda s: np.sqrt(_variance(s))),
        "quantile": summary(_quantile),
        "trimmed": summary(_trimmed),
        "[]": summary(_observation),
    }


def _variance(samples: Samples) -> Array:
    if samples.n < 2:
        raise Refusal("the divisor n − 1 needs at least two observations")
    return samples.variance * (samples.n / (samples.n - 1))


def _quantile(samples: Samples, p: float) -> Array:
    if not 0 <= p <= 1:
        raise Refusal(f"a quantile's level must be from 0 to 1, not {p:g}")
    return samples.quantile(p)


def _trimmed(samples: Samples, share: float) -> Array:
    """The mean without that share of the values at each end."""
    if not 0 <= share <= 0.5:
        raise Refusal(f"the trimmed share must be from 0 to 0.5, not {share:g}")
    cut = trimmed_count(samples.n, share)
    return average(samples.sorted[:, cut : samples.n - cut], None)


def trimmed_count(n: int, share: float) -> int:
    return min(int(n * share + 1e-9), (n - 1) // 2)


def _observation(samples: Samples, index: float) -> Array:
    if not (1 <= index <= samples.n and index == int(index)):
        raise Refusal(f"there is no observation {index:g} in a sample of {samples.n}")
    return samples.values[:, int(index) - 1]
