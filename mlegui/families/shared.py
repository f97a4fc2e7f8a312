"""Pieces that several families use."""

from collections.abc import Callable

import numpy as np

from mlegui.core.family import Obstacles, Rival
from mlegui.core.parameter import POSITIVE, REAL, Parameter
from mlegui.core.samples import Samples
from mlegui.core.types import Array, Theta, Values

COUNTS = "Counts"
REAL_LINE = "Any real number"
POSITIVE_VALUES = "Positive numbers"
BOUNDED = "Bounded numbers"
MIXTURES = "Mixtures"

MEAN = Rival("Sample mean", "mean(x)")
MEDIAN = Rival("Sample median", "median(x)")
FIRST = Rival("First observation x₁", "x[1]")
TRIMMED = Rival("20% trimmed mean", "trimmed(x, 0.2)")
CENTRES = (MEAN, MEDIAN, TRIMMED, FIRST)

LOCATION_SCALE = (
    Parameter("location", "μ", REAL, 1, (-5, 5)),
    Parameter("scale", "s", POSITIVE, 1, (0.1, 5)),
)

_ROUNDING_LIMIT = 2e12  # n · shape at which the rounding error in ℓ reaches about 0.01


def given(known: Values | None, otherwise: Values) -> Values:
    return otherwise if known is None else known


def scaled_information(location: float, scale: float, both: float = 0.0) -> Callable[..., Array]:
    """Of a location and a scale, from its entries at a scale of 1."""
    standard = np.array([[location, both], [both, scale]])
    return lambda _, scale: standard / scale / scale


def symmetric_moments(variance_per_scale: float) -> Callable[..., Theta]:
    """The method of moments where the location is the mean."""

    def moments(x: Samples, location: Values | None, scale: Values | None) -> Theta:
        location = given(location, x.mean)
        return location, given(scale, np.sqrt(x.square_about(location) / variance_per_scale))

    return moments


def no_spread(x: Samples, centre: Values | None, spread: Values | None) -> Obstacles:
    """A free spread shrinks for ever onto values that are all at the centre."""
    if spread is None:
        why = "there is only one value" if x.n == 1 else "all the values are equal"
        at_centre = x.values[:, 0] == given(centre, x.values[:, 0])
        equal = x.values[:, 0] == x.values[:, -1]  # a quick test that nearly always settles it
        if equal.any():
            equal = x.min == x.max
        yield equal & at_centre, f"{why}, so ℓ grows without bound as the spread shrinks to 0"


def all_zero(x: Samples, outcome: str) -> Obstacles:
    yield x.mean == 0, f"every value is 0, so {outcome}"


def too_tight(x: Samples, shape: Values) -> Obstacles:
    """At enormous shapes, ℓ is the small difference of huge terms."""
    yield (
        x.n * shape > _ROUNDING_LIMIT if x.n > 2 else np.False_,
        "these values vary so little, for their size, that rounding swamps this model's "
        "likelihood. It is then as good as the normal model: use that",
    )
