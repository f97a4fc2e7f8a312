"""A batch of samples, with the summaries that fits and estimators share."""

from functools import cached_property

import numpy as np

from mlegui.core.types import Array, Indices, Values

CHUNK = 2**15  # values worked on at once: few enough to stay in the processor's cache
_SHORT = 500  # einsum adds short rows faster; long ones need numpy's pairwise sum
_FACTORS, _LARGEST_LOG = 64, 700  # in one product, and how far it may go and keep its digits


def average(terms: Values, weights: Array | None) -> Values:
    """The mean along the last axis. `weights`, if any, total 1."""
    if weights is None:
        if terms.shape[-1] <= _SHORT:
            return np.einsum("...i->...", terms) / terms.shape[-1]
        return np.add.reduce(terms, axis=-1) / terms.shape[-1]
    return np.add.reduce(terms * weights, axis=-1)


def mean_product(first: Array, second: Array) -> Values:
    if first.shape[-1] <= _SHORT:
        return np.einsum("...i,...i->...", first, second) / first.shape[-1]
    return average(first * second, None)


def mean_log(terms: Array) -> Values:
    """For terms that lie on one side of 1. The logs of their products take a sixth of the time."""
    n = terms.shape[-1]
    logs = np.log(np.multiply.reduceat(terms, np.arange(0, n, _FACTORS), axis=-1))
    means = np.add.reduce(logs, axis=-1) / n
    if (lost := np.abs(logs) > _LARGEST_LOG).any():
        rows = lost.any(axis=-1)
        means[rows] = average(np.log(terms[rows]), None)
    return means


def column(values: Values) -> Array:
    """One value for each sample, shaped to broadcast against the observations."""
    return np.asarray(values)[..., None]


class Samples:
    """`values` has a row for each sample. Each summary is worked out once, on first use."""

    def __init__(self, values: Array, drawn_at: tuple[float, ...] | None = None) -> None:
        """`drawn_at` is the θ of simulated samples: a place for a search to begin."""
        self.values, self.drawn_at = np.atleast_2d(values), drawn_at
        self.count, self.n = self.values.shape

    @cached_property
    def sorted(self) -> Array:
        return np.sort(self.values, axis=1)

    @cached_property
    def min(self) -> Array:
        return self.sorted[:, 0] if "sorted" in vars(self) else self.values.min(axis=1)

    @cached_property
    def max(self) -> Array:
        return self.sorted[:, -1] if "sorted" in vars(self) else self.values.max(axis=1)

    @cached_property
    def mean(self) -> Array:
        return average(self.values, None)

    @cached_property
    def variance(self) -> Array:
        """With divisor n."""
        deviations = self.values - column(self.mean)
        drift = average(deviations, None)  # the rounding error in the mean
        return np.maximum(mean_product(deviations, deviations) - drift * drift, 0)

    @cached_property
    def logs(self) -> Samples:
        return Samples(np.log(self.values))

    @property
    def median(self) -> Array:
        return self.quantile(0.5)

    @cached_property
    def width(self) -> Array:
        """The interquartile range, or where ties make that 0, the range over n."""
        width = self.quantile(0.75) - self.quantile(0.25)
        return np.where(width > 0, width, (self.max - self.min) / self.n)

    def bins(self, count: int) -> tuple[Indices, Indices]:
        """Each one's first rank and size. They narrow towards the ends: an outlier has its own."""
        ranks = self.n * (1 - np.cos(np.linspace(0, np.pi, count + 1))) / 2
        edges = np.unique(np.round(ranks).astype(np.intp))
        return edges[:-1], np.diff(edges)

    def square_about(self, centre: Values) -> Array:
        """The mean squared distance from `centre`."""
        return self.variance + np.square(self.mean - centre)

    def quantile(self, p: float) -> Array:
        """Interpolated between order statistics, as R and numpy do by default."""
        index, share = divmod(p * (self.n - 1), 1)
        below = self.sorted[:, int(index)]
        return below + share * (self.sorted[:, int(index) + 1] - below) if share else below
