"""How one ingredient of an estimator, such as a mean or a fitted parameter, behaves at large n."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np

from mlegui.core.types import Array, Values


class Assumption(Enum):
    """What large-sample theory takes for granted."""

    FIXED_SUPPORT = "a fixed support"
    CONTINUOUS = "a continuous parameter"
    INTERIOR = "a truth inside its range"
    IDENTIFIABLE = "parameters that can be told apart"
    SMOOTH = "a smooth likelihood"
    SLOPE = "a target with a slope"
    MEAN = "a finite mean"
    MOMENTS = "moments to match"
    VARIANCE = "a finite variance"
    AVERAGING = "errors that average out"
    DENSITY = "a density at the quantile"
    AIM = "an aim at the target"


class Breach(NamedTuple):
    assumption: Assumption
    how: str


class Rate(NamedTuple):
    """Errors shrink as n to the minus `power`, times √log n if `logged`."""

    power: float
    logged: bool = False

    def scale(self, n: Values) -> Values:
        """What the error is multiplied by to hold its size."""
        scale = np.float_power(n, self.power if math.isfinite(self.power) else 0)
        return scale / np.sqrt(np.maximum(np.log(n), 1)) if self.logged else scale


ROOT_N, LINEAR, NEVER = Rate(0.5), Rate(1.0), Rate(0.0)
CUT_OFF = "a normal cut off at the edge"
LOCKS = Rate(math.inf)  # sooner or later there is no error at all


@dataclass(frozen=True)
class Piece:
    """`at(n)` gives its value in each of a fixed set of imagined samples, for a large n.

    If it is `exact`, that holds at every n. If nothing is known of it, it is nan.
    """

    centre: float
    at: Callable[[float], Values]
    rate: Rate
    shape: str = "normal"
    breaches: tuple[Breach, ...] = ()
    exact: bool = False
    chance: float | None = None  # of one observation being the value that it locks on


def wobbling(centre: float, errors: Array, rate: Rate, shape: str, *breaches: Breach) -> Piece:
    return Piece(centre, lambda n: centre + errors / rate.scale(n), rate, shape, breaches)


def fixed(value: float, *breaches: Breach, exact: bool = False) -> Piece:
    return Piece(value, lambda _: value, LOCKS, "", breaches, exact)


def unknown(*breaches: Breach) -> Piece:
    return fixed(math.nan, *breaches)


def typical(errors: Array) -> float:
    """The mean size of the errors, without the largest tenth of those that are not 0.

    Heavy tails do not upset it, and unlike a median it still tells when most errors are 0.
    """
    sizes = np.sort(np.abs(errors[~np.isnan(errors)]))
    kept = sizes[: len(sizes) - np.count_nonzero(sizes) // 10]
    return float(kept.mean()) if len(kept) else math.nan
