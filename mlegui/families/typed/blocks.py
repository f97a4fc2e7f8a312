"""A mass function, summed: integer by integer near its start and its peak, in blocks beyond."""

import functools

import numpy as np

from mlegui.core.pacing import checkpoint
from mlegui.core.types import Array, Indices, Values
from mlegui.families.typed.pieces import Pieces, summit
from mlegui.families.typed.shape import Shape

_FARTHEST_PEAK = 1e12  # beyond this, log Γ is too rough to steer by
_REACHES = (24, 128, 2e4, 1e9, 1e13)
_VALUES_AT_ONCE = 2**19


@functools.cache
def _ladder(reach: float, fineness: int) -> Array:
    """Offsets up to `reach`. Each block is odd, so that its middle is an integer."""
    offsets = [0.0]
    while offsets[-1] < reach:
        offsets.append(offsets[-1] + 1 + 2 * (offsets[-1] // (2 * fineness)))
    return np.array(offsets)


class Blocks(Pieces):
    """Far tails are kept for moments up to `order`."""

    def __init__(self, shape: Shape, theta: Array, order: int, fine: bool = False) -> None:
        self._shape, self._theta = shape, theta
        self._low, self._high = low, high = shape.ends(theta)
        self._origin = origin = np.where(np.isfinite(low), low, np.minimum(high, 0))
        self._fineness = 512 if fine or len(low) == 1 else 64

        def integer(rows: Values, u: Array) -> Array:
            return np.clip(np.round(origin[rows, None] + np.sinh(u)), *self._ends(rows))

        def height(rows: Indices, u: Array) -> Array:
            x = integer(rows, u)
            return shape.log(x, theta[:, rows, None]) + np.log1p(np.abs(x - origin[rows, None])) / 2

        span = np.arcsinh(np.clip([low - origin, high - origin], -_FARTHEST_PEAK, _FARTHEST_PEAK))
        self._peak = integer(slice(None), summit(height, *span)[0][:, None])[:, 0]
        self.size, self.total = np.abs(self._peak) + np.abs(origin) + 1, np.zeros(len(low))
        rows, found = np.flatnonzero(low <= high), [(np.zeros(0, np.intp), *np.zeros((3, 0)))]
        for reach in _REACHES:
            if not len(rows):
                break
            ladder, unfinished = _ladder(reach, self._fineness), []
            for part in np.array_split(rows, 1 + 3 * len(rows) * len(ladder) // _VALUES_AT_ONCE):
                checkpoint()
                left, width, mass, beyond = self._sum(part, ladder)
                self.total[part] = total = mass.sum(axis=1) + beyond
                done = (abs(total - 1) < 1e-9) & (beyond * reach**order < 1e-14)
                done |= reach >= np.clip(1e3 * self.size[part], *_REACHES[-2:])
                done |= reach > high[part] - low[part]
                row, k = np.nonzero((done & np.isfinite(total))[:, None] & (mass > 0))
                found.append((part[row], left[row, k], width[row, k], mass[row, k]))
                unfinished.append(part[~done])
            rows = np.concatenate(unfinished)
        owner, *parts = map(np.concatenate, zip(*found, strict=True))
        ordered = np.argsort(owner, kind="stable")
        self.owner, self.left, self._width, mass = (each[ordered] for each in (owner, *parts))
        self.mass = mass / self.summed(mass)[self.owner]

    def nodes(self) -> tuple[Array, Array]:
        return (self.left + self._width // 2)[:, None], self.mass[:, None]

    def share_below(self, piece: Indices, x: Array) -> Array:
        return (x - self.left[piece] + 1) / self._width[piece]

    def value_at_share(self, piece: Indices, share: Array) -> Array:
        return self.left[piece] + np.maximum(np.ceil(share * self._width[piece]) - 1, 0)

    def _ends(self, rows: Values) -> tuple[Array, Array]:
        return self._low[rows, None], self._high[rows, None]

    def _sum(self, rows: Indices, ladder: Array) -> tuple[Array, Array, Array, Array]:
        """Each block's start, width and mass; and the mass beyond them, as of a power law."""
        (low, high), theta = self._ends(rows), self._theta[:, rows, None]
        peak, origin = self._peak[rows, None], self._origin[rows, None]
        near = ladder[ladder <= (peak - origin).max()]
        edges = np.concatenate([origin + near, peak - ladder, peak + ladder], axis=1)
        edges = np.sort(np.clip(edges, low, high + 1))
        left, width = edges[:, :-1], np.diff(edges)
        row, k = np.nonzero(width)
        middle, mass = left[row, k] + width[row, k] // 2, np.zeros(left.shape)
        mass[row, k] = width[row, k] * np.exp(self._shape.log(middle, theta[:, row, 0]))
        offsets = np.round(ladder[-1] * np.array([-1, 1, -0.5, 0.5]))
        logs = self._shape.log(peak + offsets, theta)
        index = np.fmax((logs[:, 2:] - logs[:, :2]) / np.log(2) - 1, 1e-12)
        inside = (low <= peak + offsets[:2]) & (peak + offsets[:2] <= high)
        return left, width, mass, (np.exp(logs[:, :2]) * ladder[-1] / index).sum(1, where=inside)
