"""Where the peaks of a normal mixture's ℓ lie, roughly. The core then climbs to the exact ones.

Many guesses take a few cheap EM steps, and the promising ones go on by Newton's method. θ has the
shape (parameter, guess, batch).
"""

import numpy as np

from mlegui.core.climb import ascend
from mlegui.core.likelihood import Local
from mlegui.core.model import Model
from mlegui.core.pacing import checkpoint
from mlegui.core.samples import CHUNK, Samples, column
from mlegui.core.types import Array, Indices, Mask, Theta
from mlegui.families.normal_pair import averaged, em_steps

_SPLITS = (0.1, 0.35, 0.65, 0.9)
_CROWDS = (3, 6, 12)  # neighbouring values that a narrow component might hold
_EM_STEPS = 10
_NEWTON_STEPS = 20  # a search that is still behind by then is lost on a plateau
_DOUBT = 0.001  # EM needs a little, to move a value across
_BINS = 100


class Draft:
    """ℓ in single precision and, for a large sample, on bins: several times quicker."""

    def __init__(self, model: Model, samples: Samples) -> None:
        self._model, self.samples, n = model, samples, samples.n
        self._x, self._shares, self._weights = samples.sorted, np.full(n, 1 / n), None
        if n > _BINS:
            firsts, counts = samples.bins(_BINS if n < 5000 else 4 * _BINS)
            self._x = np.add.reduceat(samples.sorted, firsts, axis=1) / counts
            self._shares, self._weights = counts / n, (counts / n).astype(np.float32)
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
        """The highest, and any that may prove higher; nan in place of the rest."""
        model, n = self._model, self.samples.n
        theta, levels = self._settled([*self._splits(), *self._crowds()], _EM_STEPS, _DOUBT)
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
        error = 0.05 if self._weights is None else 0.3 + 3e-4 * n
        hopeful = _distinct(model.relabelled(theta), heights > best - error, 0.03)
        return list(np.where(hopeful, theta, np.nan).swapaxes(0, 1))

    def windows(self) -> list[Theta]:
        """A narrow component at each place in turn, inside a wide one that takes the strays."""
        spans = [(middle, half) for half in (0.08, 0.17) for middle in np.linspace(0.15, 0.85, 6)]
        groups = [np.abs(self._places - middle) < half for middle, half in spans]
        return list(self._settled(groups, 0, 0.0)[0].swapaxes(0, 1))

    def _splits(self) -> list[Mask]:
        places = self._places
        groups = [*(places < share for share in _SPLITS), np.abs(places - 0.5) < 0.25]
        if len(places) >= 4:
            widest_gap = 1 + np.diff(self._x[:, 1:-1]).argmax(axis=1)
            groups.append(places <= column(places[widest_gap]))
        return groups

    def _crowds(self) -> list[Mask]:
        """The runs of values that are most tightly packed, for a single bell curve."""
        x, places, groups = self._x, self._places, []
        z = (x - column(self.samples.mean)) / column(np.sqrt(self.samples.variance))
        expected, ranks = 1 / (1 + np.exp(-1.7 * z)), np.arange(len(places))
        for size in (size for size in _CROWDS if 2 * size <= len(places)):
            last, first = slice(size - 1, None), slice(1 - size)
            room = (expected[:, last] - expected[:, first]) / (places[last] - places[first])
            start = column(room.argmin(axis=1))
            groups.append((start <= ranks) & (ranks < start + size))
        return groups

    def _settled(self, groups: list[Mask], steps: int, doubt: float) -> tuple[Array, Array]:
        """Give each group to one component and the rest to the other, then take EM steps."""
        x = self._x
        known: Theta = self._model.known
        if self._model.known_values:
            groups = groups + [~group for group in groups]
        members = np.stack([np.broadcast_to(group, x.shape) for group in groups], axis=1)
        count = max(len(x), *map(np.size, known))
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


def _distinct(theta: Array, kept: Mask, share: float) -> Mask:
    """`kept`, but for any guess within this share of its own scales from an earlier one."""
    near = np.array([theta[0] * (1 - theta[0]), *theta[[2, 2, 4, 4]]]) * share
    same = (np.abs(theta[:, :, None] - theta[:, None]) < near[:, None]).all(axis=0)
    for k in range(1, len(kept)):
        kept[k] &= ~(same[k, :k] & kept[:k]).any(axis=0)
    return kept
