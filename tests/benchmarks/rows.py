"""What the benchmarks share: the models, their random truths, and a row of the table."""

import math
import zlib
from typing import NamedTuple

import numpy as np

from mlegui.families import CATALOGUE
from mlegui.families.typed import Definition, family_for

SIZES = (10, 50, 1000, 100_000)
TYPED = ("gamma", "cauchy", "weibull", "laplace", "poisson")
MODELS = (*CATALOGUE, *(f"typed-{name}" for name in TYPED))


class Row(NamedTuple):
    measure: str  # rows of one measure are summed up together
    case: str
    value: float
    goal: float
    unit: str = "×"
    at_most: bool = False  # whether the goal is a ceiling
    detail: str = ""

    @property
    def merit(self):
        """Under 1, it is short of its goal."""
        over, under = (self.goal, self.value) if self.at_most else (self.value, self.goal)
        return over / under if under else math.inf

    def __str__(self):
        goal = f"{'≤' if self.at_most else '≥'} {self.goal:g}"
        value = f"{self.value:,.{0 if self.value >= 100 else 1}f}{self.unit}"
        return f"{self.measure:26} {self.case:54} {value:>10} {goal:>7}  {self.detail}"


def family_named(name):
    """typed-gamma is the gamma's formula as a user would type it: nothing else is known of it."""
    if name in CATALOGUE:
        return CATALOGUE[name]
    family = CATALOGUE[name.removeprefix("typed-")]
    ranges = tuple((p.name, f"({p.domain.low}, {p.domain.high})") for p in family.parameters)
    return family_for(
        Definition(name=name, density=family.density, support=family.support, parameters=ranges)
    )


def random_truth(name, n, seed):
    """Each parameter from anywhere on its slider but the outermost tenths."""
    family = CATALOGUE[name.removeprefix("typed-")]
    generator = np.random.default_rng([seed, n, zlib.crc32(name.encode())])

    def value(parameter):
        (low, high), share = parameter.slider, generator.uniform(0.1, 0.9)
        on_a_log_scale = low > 0 and parameter.domain.high == math.inf
        drawn = low * (high / low) ** share if on_a_log_scale else low + share * (high - low)
        return round(drawn) if parameter.domain.integer else drawn

    truth = np.array([value(parameter) for parameter in family.parameters], dtype=float)
    return tuple((truth / truth.sum() if family.simplex else truth).tolist())
