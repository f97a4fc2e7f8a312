"""The log-likelihood ℓ of a batch of samples, with its gradient and Hessian."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from mlegui.core.density import Keys, Summary, derivative_keys
from mlegui.core.family import Family
from mlegui.core.pacing import checkpoint
from mlegui.core.samples import CHUNK, Samples, average
from mlegui.core.types import Array, Indices, Mask

_SKETCH = 2000  # bins in the sketch of a large sample


class Local(NamedTuple):
    """A function near some points. Shapes: (batch,), (free, batch) and (free, free, batch)."""

    value: Array
    gradient: Array
    hessian: Array


class Likelihood:
    """Column j of θ goes with sample `rows[j]`, or else sample j. A lone sample serves every θ."""

    def __init__(
        self,
        family: Family,
        samples: Samples,
        table: tuple[Array, Array] | None = None,
        precise: bool = False,
        rough: bool = False,
    ) -> None:
        """`table` stands for the samples: a row of values for each, and the share at each value.

        With `precise`, for a lone sample, ℓ itself comes from the family's `precise_log`.
        A `rough` table only approximates the sample.
        """
        self._precise, self.rough = precise, rough
        self.family, self.samples, self.n = family, samples, samples.n
        self._given = table

    @cached_property
    def _table(self) -> tuple[Array, Array | None]:
        """Rows of values, with their shares if these differ. A closed-form fit never asks."""
        samples, table = self.samples, self._given
        if table is None and self.family.discrete and samples.count == 1 and samples.n > 100:
            values, counts = np.unique(samples.values, return_counts=True)
            table = values, counts / samples.n
        return (samples.values, None) if table is None else (np.atleast_2d(table[0]), table[1])

    @cached_property
    def _summary(self) -> Summary:
        with np.errstate(all="ignore"):
            return self.family.log_density.summarise(*self._table)

    @cached_property
    def cost(self) -> int:
        """How many numbers are read for each value of ℓ: few, given sufficient statistics."""
        least = self._table[0].shape[1] if self._precise else 1
        return max(least, *(part.shape[-1] for part in self._summary))

    @property
    def sketch(self) -> Likelihood:
        """A close and cheap stand-in for large samples, to find the way with.

        A batch has one wherever each of its samples would, or their searches could end apart.
        """
        tallied_alone = self.family.discrete and self.samples.count > 1
        if self.rough or tallied_alone or self.cost <= 2 * _SKETCH:
            return self  # to store this would keep each batch alive until garbage is collected
        return self._sketch

    @cached_property
    def _sketch(self) -> Likelihood:
        return Likelihood(self.family, self.samples, self.binned(_SKETCH), rough=True)

    def binned(self, bins: int) -> tuple[Array, Array]:
        """The middle value of each bin of each sample, and each bin's share."""
        firsts, counts = self.samples.bins(bins)
        return self.samples.sorted.take(firsts + counts // 2, axis=1), counts / self.n

    def __call__(self, theta: Array, rows: Indices | None = None) -> Array:
        """ℓ; −∞ where θ is outside its domain, or rules out an observation."""
        return self.totals(theta, rows, ((),))[0]

    def local(self, theta: Array, free: tuple[int, ...], rows: Indices | None = None) -> Local:
        totals = self.totals(theta, rows, derivative_keys(free, 2))
        return Local(totals[0], totals[1 : 1 + len(free)], totals[hessian_rows(len(free))])

    def score(self, theta: Array, free: tuple[int, ...]) -> tuple[Array, Array]:
        """ℓ and its gradient."""
        totals = self.totals(theta, None, derivative_keys(free, 1))
        return totals[0], totals[1:]

    def gradient(self, theta: Array, free: tuple[int, ...]) -> Array:
        """Often far cheaper than ℓ itself. Not finite where θ is impossible."""
        return self.totals(theta, None, derivative_keys(free, 1)[1:])

    @np.errstate(all="ignore")
    def totals(self, theta: Array, rows: Indices | None, keys: Keys) -> Array:
        density, lone, weights = self.family.log_density, self.samples.count == 1, self._table[1]
        if lone and theta.shape[1] == 1 and not self._precise:  # an optimiser's every step
            checkpoint()
            totals = self.n * density.average(self._summary, weights, theta, keys)
            if not self._possible(theta[:, 0], None, totals[0, 0]):
                totals[0] = -np.inf
            return totals
        totals = np.empty((len(keys), theta.shape[1]))
        width = max(1, CHUNK // self.cost)
        for first in range(0, theta.shape[1], width):
            checkpoint()
            part = slice(first, first + width)
            chosen = slice(None) if lone else part if rows is None else rows[part]
            summary = tuple(array[chosen] for array in self._summary)
            totals[:, part] = density.average(summary, weights, theta[:, part], keys)
            if self._precise:
                totals[0, part] = self._precise_mean(theta[:, part])
        totals *= self.n
        totals[0, ~self._possible(theta, None if lone else rows, totals[0])] = -np.inf
        return totals

    @np.errstate(all="ignore")
    def rounds_badly(self, theta: Array) -> bool:
        """Whether a lone sample's ℓ at one θ needs the family's `precise_log`."""
        if self.family.precise_log is None:
            return False
        return bool(1e-7 < abs(self.n * self._precise_mean(theta) - self(theta))[0] < np.inf)

    def _precise_mean(self, theta: Array) -> Array:
        assert self.family.precise_log is not None
        x, weights = self._table
        return average(self.family.precise_log(x, *theta[..., None]), weights)

    def _possible(self, theta: Array, rows: Indices | None, values: Array) -> Mask:
        possible = self.family.admits(theta) & (values < np.inf)
        if self.family.bounds.parameters:
            chosen = slice(None) if rows is None else rows
            least, most = self.samples.min[chosen], self.samples.max[chosen]
            possible = possible & self.family.support_at(theta).spans(least, most)
        return possible


@cache
def hessian_rows(size: int) -> Indices:
    """Where each entry of the Hessian stands among `derivative_keys`."""
    keys = derivative_keys(tuple(range(size)), 2)
    rows = [[keys.index((min(i, j), max(i, j))) for j in range(size)] for i in range(size)]
    return np.array(rows, dtype=np.intp).reshape(size, size)
