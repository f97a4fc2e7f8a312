"""Where the peaks of a normal mixture's ℓ lie, roughly. The core then climbs to the exact ones.

Many guesses take a few cheap EM steps, and the promising ones go on by Newton's method. θ has the
shape (parameter, guess, batch).
"""

from collections.abc import Iterable

import numpy as np
from scipy.special import ndtr

from mlegui.core.climb import ascend
from mlegui.core.likelihood import Local
from mlegui.core.model import Model
from mlegui.core.pacing import checkpoint
from mlegui.core.samples import CHUNK, Samples, column
from mlegui.core.types import Array, Indices, Mask, Theta
from mlegui.families.normal_pair import averaged, em_steps
from mlegui.families.shared import given

_SPLITS = (0.1, 0.3, 0.5, 0.7, 0.9)
_CROWDS = (3, 6, 12)  # neighbouring values that a narrow component might hold
_EM_STEPS = 10
_NEWTON_STEPS = 20  # a search that is still behind by then is lost on a plateau
_DOUBT = 0.001  # EM needs a little, to move a value across
_BINS = 100
_SPIKES = (6, 10)  # values in a component too narrow for the bins
_MOST_FOR_SPIKES = 4000
_SCATTERED = 100  # guesses, when all else fails


class Draft:
    """ℓ in single precision and, for a large sample, on bins: several times quicker."""

    def __init__(self, model: Model, samples: Samples) -> None:
        self._model, self.samples, n = model, samples, samples.n
        self._x, self._shares, self._weights = samples.sorted, np.full(n, 1 / n), None
        if n > _BINS:
            firsts, counts = samples.bins(_BINS if n < 5000 else 4 * _BINS)
            self._x = np.add.reduceat(samples.sorted, firsts, axis=1) / counts
            self._shares, self._weights = counts / n, (counts / n).astype(np.float32)
        self._count = model.complete(np.zeros(5), samples.count).shape[1]
        self._places = self._shares.cumsum() - self._shares / 2  # along the sample, from 0 to 1

    def local(self, theta: Array, free: tuple[int, ...], rows: Indices) -> Local:
        width, parts = CHUNK // self._x.shape[1], []
        for first in range(0, len(rows), width):
            checkpoint()
            part = slice(first, first + width)
            x = self._x[rows[part]] if len(self._x) > 1 else self._x
            parts.append(averaged(x, self._weights, theta[:, part], 2, np.float32))
        value, gradient, hessian = (
            self.samples.n * np.concatenate(each, axis=-1, dtype=float)
            for each in zip(*parts, strict=True)
        )
        if len(free) < len(theta):
            gradient, hessian = gradient.take(free, 0), hessian.take(free, 0).take(free, 1)
        return Local(value, gradient, hessian)

    def peaks(self) -> list[Theta]:
        """The highest, and any that may prove higher."""
        theta, levels = self._settled([*self._splits(), *self._crowds(_CROWDS)], _EM_STEPS, _DOUBT)
        error = 0.05 if self._weights is None else 0.3 + 3e-4 * self.samples.n
        if self._model.known_values:  # EM then often leaves the basin in which it began
            theta = np.hstack([theta, self._settled(self._splits(), 1, _DOUBT)[0]])
            levels = _unranked(theta)
        found, best = self._climbed(theta, levels, error)
        hidden = self._weights is not None and not self._model.known_values
        return found + (_spikes(self.samples, best) if hidden else [])

    def rare_peaks(self) -> list[Theta]:
        """For samples on which all the usual guesses collapse: a fixed scatter of many more."""
        x, count = self._x, self._count
        u: Array = np.random.default_rng(0).random((5, min(_SCATTERED, 4 * x.shape[1] ** 2), 1))
        theta = np.empty((5, u.shape[1], count))
        theta[0] = 1 / (1 + np.exp(7 * u[0] - 3.5))
        for i in (1, 3):
            theta[i] = x[:, (u[i, :, 0] * x.shape[1]).astype(np.intp)].T
            theta[i + 1] = np.sqrt(self.samples.variance) * np.exp(-4 * np.square(u[i + 1]))
        spans = [(middle, half) for half in (0.08, 0.17) for middle in np.linspace(0.15, 0.85, 6)]
        windows = [np.abs(self._places - middle) < half for middle, half in spans]
        theta = np.hstack(
            [self._settled([*windows, *self._crowds(range(2, 10))], 0, 0.0)[0], theta]
        )
        for i, value in enumerate(self._model.known):
            theta[i] = given(value, theta[i])
        return self._climbed(theta, _unranked(theta), np.inf)[0]

    def _climbed(self, theta: Array, levels: Array, margin: float) -> tuple[list[Theta], Array]:
        """Distinct peaks within `margin` of each sample's highest, padded with nan; and its ℓ."""
        model, n = self._model, self.samples.n
        waiting = _distinct(model.relabelled(theta), levels > -np.inf, 0.1)
        heights, best = np.full(levels.shape, -np.inf), np.full(levels.shape[1], -np.inf)
        leader = levels.max(axis=0)  # if it collapses, those behind it get their turn
        while (ready := waiting & (levels >= leader - 1.5 - 0.01 * n)).any():
            rows, enough = np.nonzero(ready)[1], max(1e-3, 3e-6 * n)
            theta[:, ready], heights[ready], found = ascend(
                self, model, theta[:, ready], rows, enough, _NEWTON_STEPS
            )
            np.maximum.at(best, rows[found], heights[ready][found])
            waiting, leader = waiting & ~ready, best
        hopeful = _distinct(model.relabelled(theta), heights > best - margin, 0.03)
        order = np.argsort(~hopeful, axis=0, kind="stable")[: hopeful.sum(axis=0).max()]
        theta = np.where(hopeful, theta, np.nan)[:, order, np.arange(len(best))]
        return list(theta.swapaxes(0, 1)), best

    def _splits(self) -> list[Mask]:
        places = self._places
        groups = [*(places < share for share in _SPLITS), np.abs(places - 0.5) < 0.25]
        if len(places) >= 4:
            widest_gap = 1 + np.diff(self._x[:, 1:-1]).argmax(axis=1)
            groups.append(places <= column(places[widest_gap]))
        return groups

    def _crowds(self, sizes: Iterable[int]) -> list[Mask]:
        """The runs of values that are most tightly packed, for a single bell curve."""
        x, places, groups = self._x, self._places, []
        z = (x - column(self.samples.mean)) / column(np.sqrt(self.samples.variance))
        expected, ranks = 1 / (1 + np.exp(-1.7 * z)), np.arange(len(places))
        for size in (size for size in sizes if 2 * size <= len(places)):
            last, first = slice(size - 1, None), slice(1 - size)
            room = (expected[:, last] - expected[:, first]) / (places[last] - places[first])
            start = column(room.argmin(axis=1))
            groups.append((start <= ranks) & (ranks < start + size))
        return groups

    def _settled(self, groups: list[Mask], steps: int, doubt: float) -> tuple[Array, Array]:
        """Give each group to one component and the rest to the other, then take EM steps."""
        x, count = self._x, self._count
        known: Theta = self._model.known
        if self._model.known_values:
            groups = groups + [~group for group in groups]
        members = np.stack([np.broadcast_to(group, x.shape) for group in groups], axis=1)
        theta, levels = np.empty((5, len(groups), count)), np.empty((len(groups), count))
        width = max(1, 2 * CHUNK // members[0].size)
        for first in range(0, count, width):
            part = slice(first, first + width)
            own = part if len(x) > 1 else slice(None)
            held = [column(value[part]) if np.size(value) > 1 else value for value in known]
            chances = np.where(members[own], 1 - doubt, doubt)
            found, level = em_steps(x[own], self._shares, chances, held, steps)
            theta[..., part], levels[:, part] = found.swapaxes(1, 2), self.samples.n * level.T
        return theta, np.where(levels < np.inf, levels, -np.inf)


def _spikes(samples: Samples, best: Array) -> list[Theta]:
    """Narrow components that bins hide. They can win only where one normal nearly does."""
    n, mean, sd = samples.n, samples.mean, np.sqrt(samples.variance)
    lead = best + n * np.log(sd * np.sqrt(2 * np.pi * np.e))
    rows = np.flatnonzero(np.isfinite(lead) & (lead < 15))
    if n > _MOST_FOR_SPIKES or not len(rows):
        return []
    x, each = samples.sorted[rows], np.arange(len(rows))
    expected = n * ndtr((x - column(mean[rows])) / column(sd[rows]))
    starts = np.full((len(_SPIKES), 5, samples.count), np.nan)
    for start, size in zip(starts, _SPIKES, strict=True):
        rooms = expected[:, size - 1 :] - expected[:, : 1 - size]
        first = rooms.argmin(axis=1)
        room, run = rooms[each, first], x[each[:, None], first[:, None] + np.arange(size)]
        gain = size * np.log(size / room) - size + room  # as for a Poisson count, and too hopeful
        theta = (size - room) / n, run.mean(axis=1), run.std(axis=1), mean[rows], sd[rows]
        start[:, rows] = np.where(gain > lead[rows] + 1, theta, np.nan)
    return list(starts)


def _unranked(theta: Array) -> Array:
    return np.where(np.isnan(theta).any(axis=0), -np.inf, 0)


def _distinct(theta: Array, kept: Mask, share: float) -> Mask:
    """`kept`, but for any guess within this share of its own scales from an earlier one."""
    near = np.array([theta[0] * (1 - theta[0]), *theta[[2, 2, 4, 4]]]) * share
    for k in range(1, len(kept)):
        if kept[k].any():
            same = (np.abs(theta[:, :k] - theta[:, k, None]) < near[:, :k]).all(axis=0)
            kept[k] &= ~(same & kept[:k]).any(axis=0)
    return kept
