"""The distribution of an estimate as a small table, whether it comes from theory or simulation."""

import math
from dataclasses import dataclass

import numpy as np

from mlegui.core.performance import Figure
from mlegui.core.types import Array, Values

_KNOTS = 3000
_ROUNDING = 1e-9  # 0.75 − 0.65 is not more than 0.1, whatever floating point says


@dataclass(frozen=True, eq=False)
class Law:
    """At each of some increasing values, the probability below it and up to it."""

    values: Array
    below: Array
    up_to: Array

    @classmethod
    def of_sample(cls, ordered: Array) -> Law:
        """A large sample is thinned, least of all in its tails."""
        count, kept = len(ordered), ordered
        if count > _KNOTS:
            places = (count - 1) * (1 - np.cos(np.linspace(0, np.pi, _KNOTS))) / 2
            kept = ordered[np.round(places).astype(np.intp)]
        values = np.concatenate((kept[:1], kept[1:][kept[1:] > kept[:-1]]))
        below, up_to = np.searchsorted(ordered, values), np.searchsorted(ordered, values, "right")
        return cls(values, below / max(count, 1), up_to / max(count, 1))

    @classmethod
    def of_atoms(cls, values: Array, weights: Array) -> Law:
        distinct, which = np.unique(values, return_inverse=True)
        up_to = np.cumsum(np.bincount(which, weights), dtype=float)
        return cls(distinct, np.r_[0, up_to[:-1]], up_to)

    @property
    def masses(self) -> Array:
        return self.up_to - self.below

    @property
    def discrete(self) -> bool:
        return bool(self.masses.sum() > 0.9)

    @property
    def _graph(self) -> tuple[Array, Array]:
        values = np.clip(np.repeat(self.values, 2), -1e300, 1e300)
        return values, np.c_[self.below, self.up_to].ravel()

    def probability_up_to(self, x: Values) -> Values:
        return np.interp(x, *self._graph, left=0, right=1)

    def quantile(self, p: Values) -> Values:
        values, levels = self._graph
        found = np.interp(p, levels, values)
        return np.where(np.abs(found) > 1e290, np.copysign(np.inf, found), found)

    def density(self, edges: Array) -> tuple[Array, Array]:
        """As a curve. A discrete law's is averaged over the bins with these edges."""
        if self.discrete:
            shares = np.diff(self.probability_up_to(edges))
            return (edges[:-1] + edges[1:]) / 2, shares / np.diff(edges)
        x, heights = (
            (self.values[:-1] + self.values[1:]) / 2,
            np.diff(self.up_to) / np.diff(self.values),
        )
        return np.r_[x[0], x, x[-1]], np.r_[0, heights, 0]

    def beyond(self, centre: float, reach: float) -> float:
        """The probability of lying more than `reach` from `centre`."""
        reach += _ROUNDING * reach + 4 * math.ulp(centre)
        low, high = self.probability_up_to(np.array([centre - reach, centre + reach]))
        return float(np.clip(low + 1 - high, 0, 1))

    def simulated_quantile(self, p: float, count: int) -> Figure:
        """For the law of `count` draws. Its error is how far the level's own error moves it."""
        wobble = 2 * math.sqrt(p * (1 - p) / count)
        low, middle, high = self.quantile(np.array([p - wobble, p, p + wobble])).tolist()
        return Figure(middle, (high - low) / 4 if math.isfinite(high - low) else None)


def simulated_share(share: float, count: int) -> Figure:
    return Figure(share, math.sqrt(share * (1 - share) / count))
