"""Distributions at many θ at once, each cut into pieces whose probabilities are known."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from mlegui.core.pacing import checkpoint
from mlegui.core.types import Array, Indices, Values

_FIRST_LOOK, _CLOSER_LOOK = np.linspace(0, 1, 33), np.linspace(0, 1, 9)


class Pieces:
    """The pieces of one θ follow each other from left to right, and then come the next θ's."""

    total: Array  # for each θ, before scaling to 1
    size: Array  # for each θ, about how far from 0 the bulk reaches
    owner: Indices  # for each piece, its θ
    left: Array
    mass: Array

    def nodes(self) -> tuple[Array, Array]:
        """Values and their probabilities, with a row for each piece."""
        raise NotImplementedError

    def share_below(self, piece: Indices, x: Array) -> Array:
        raise NotImplementedError

    def value_at_share(self, piece: Indices, share: Array) -> Array:
        raise NotImplementedError

    def cdf(self, x: Array, owner: Indices) -> Array:
        if not len(self.owner):
            return np.full(x.shape, np.nan)
        piece = self._piece(self.left, x, owner)
        p = self._before[piece] + self.mass[piece] * np.clip(self.share_below(piece, x), 0, 1)
        return np.where(self.owner[piece] == owner, np.minimum(p, 1), np.nan)

    def quantile(self, p: Array, owner: Indices) -> Array:
        if not len(self.owner):
            return np.full(p.shape, np.nan)
        piece = self._piece(self._before, np.nextafter(p, 0), owner)
        share = np.fmin(np.fmax((p - self._before[piece]) / self.mass[piece], 0), 1)
        return np.where(self.owner[piece] == owner, self.value_at_share(piece, share), np.nan)

    def moments(self, order: int) -> Array:
        """The mean, and then the central moments, whether or not their sums converge."""
        x, terms = self.nodes()
        mean = self.summed(np.einsum("pi,pi->p", x, terms))
        deviations = x - mean[self.owner, None]
        rows, terms = [mean], terms * deviations
        for _ in range(order - 1):
            terms = terms * deviations
            rows.append(self.summed(terms.sum(axis=1)))
        return np.where(self.summed(self.mass) > 0, rows, np.nan)

    def summed(self, terms: Array) -> Array:
        return np.bincount(self.owner, terms, len(self.size)).astype(float)

    @cached_property
    def _before(self) -> Array:
        running = np.r_[0, np.cumsum(self.mass[:-1])]
        return running - running[np.searchsorted(self.owner, self.owner)]

    def _piece(self, starts: Array, values: Array, owner: Indices) -> Indices:
        """The last of the owner's pieces to start at or before each value."""
        if len(self.size) == 1:
            return np.maximum(np.searchsorted(starts, values, side="right") - 1, 0)
        found = np.searchsorted(_pairs(self.owner, starts), _pairs(owner, values), side="right")
        first = np.minimum(np.searchsorted(self.owner, owner), len(starts) - 1)
        return np.maximum(found - 1, first)


def _pairs(first: Indices, second: Array) -> Values:
    """numpy orders complex numbers as a dictionary does."""
    return np.stack([first, second], axis=-1).view(complex)[..., 0]


def summit(
    height: Callable[[Indices, Array], Array], low: Array, high: Array
) -> tuple[Array, Array]:
    """Where each of several log-densities peaks, and a step over which it falls only a little."""
    place, step = np.empty((2, len(low)))
    rows, look = np.arange(len(low)), _FIRST_LOOK
    for _ in range(24):
        checkpoint()
        grid = low[:, None] + (high - low)[:, None] * look
        heights, each = height(rows, grid), np.arange(len(rows))
        best = heights.argmax(axis=1)
        before, after = np.maximum(best - 1, 0), np.minimum(best + 1, len(look) - 1)
        place[rows], step[rows] = grid[each, best], (high - low) * look[1]
        fall = heights[each, best] - np.minimum(heights[each, before], heights[each, after])
        sharp = fall > 3
        if not sharp.any():
            break
        low, high = grid[each, before][sharp], grid[each, after][sharp]
        rows, look = rows[sharp], _CLOSER_LOOK
    return place, step
