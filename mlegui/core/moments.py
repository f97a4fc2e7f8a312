"""The equations behind the method of moments: a moment of the sample, set equal to the model's."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from mlegui.core.family import Family
from mlegui.core.model import Model
from mlegui.core.quadrature import nodes
from mlegui.core.samples import Samples
from mlegui.core.types import Array, Values

_ORDINALS = {3: "third", 4: "fourth", 5: "fifth"}


@dataclass(frozen=True, eq=False)
class Equation:
    name: str
    sample: float
    model: Callable[[Array], Values]  # of θ

    def holds(self, theta: Array) -> bool:
        return bool(np.isclose(self.model(theta), self.sample, rtol=1e-6, atol=0))


@np.errstate(all="ignore")
def equations(model: Model, samples: Samples, solution: Array) -> list[Equation]:
    """One for each number to be estimated: those that the family's own solution meets."""
    useful = [each for each in _candidates(model, samples) if _varies(model, each.model)]
    met = [each for each in useful if each.holds(solution)]
    # A mean of exactly 0 is met without being close in proportion, so the lowest orders fill up.
    chosen = list(dict.fromkeys([*met, *useful]))[: model.dimension]
    return [each for each in useful if each in chosen]


def _varies(model: Model, moment: Callable[[Array], Values]) -> bool:
    """Whether it exists, and depends on the free parameters."""
    low, high = np.array([parameter.slider for parameter in model.family.parameters]).T
    base, other = low + 0.3 * (high - low), low + 0.6 * (high - low)
    for i in model.free:
        values = moment(model.moved(base, {i: np.array([base[i], other[i]])})) + np.zeros(2)
        if abs(values[1] - values[0]) > 1e-12 * abs(values[0]):
            return True
    return False


def _candidates(model: Model, samples: Samples) -> Iterator[Equation]:
    family, x = model.family, samples.values[0]
    mean, variance = (functools.partial(family.moment, which) for which in ("mean", "variance"))
    yield Equation("mean", float(samples.mean[0]), mean)
    if _varies(model, mean):
        name, centre = "variance", samples.mean[0]
    else:
        name = "mean square deviation"
        centre = mean(model.complete([p.slider[1] for p in family.parameters])[:, 0])
    spread = float(samples.square_about(centre)[0])
    yield Equation(name, spread, variance)
    if family.kurtosis:
        fourth = float(np.mean(np.square(np.square(x - centre) / spread)))
        yield Equation("kurtosis", fourth, functools.partial(family.moment, "kurtosis"))
    for order in range(3, model.dimension + 1) if family.simplex else ():
        yield Equation(
            f"{_ORDINALS[order]} moment about x̄",
            float(np.mean((x - centre) ** order)),
            _weighted(family, order, centre),
        )

    def square_about(point: float, theta: Array) -> Values:
        return variance(theta) + np.square(mean(theta) - point)

    for known, value in model.known_values.items():
        yield Equation(
            f"mean square about the {known}",
            float(samples.square_about(value)[0]),
            functools.partial(square_about, value),
        )


def _weighted(family: Family, order: int, centre: float) -> Callable[[Array], Values]:
    """A mixture's moments are linear in its weights."""
    rules = (nodes(family, corner) for corner in np.eye(len(family.parameters)))
    parts = np.array([weights @ (x - centre) ** order for x, weights in rules])
    return lambda theta: np.tensordot(parts, theta, axes=1)
