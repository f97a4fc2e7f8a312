"""A continuous density, integrated at any scale.

The support is cut into rays that leave each anchor. Along a ray the variable is u, the log of the
distance: a pole or a heavy tail then decays exponentially, and a change of units is a shift.
"""

from functools import cached_property

import numpy as np
from numpy.polynomial import legendre

from mlegui.core.pacing import checkpoint
from mlegui.core.types import Array, Indices, Values
from mlegui.families.typed.pieces import Pieces, summit
from mlegui.families.typed.shape import Shape

_DEGREE = 16
_NODES, _WEIGHTS = legendre.leggauss(_DEGREE)
# From values at the nodes: the polynomial's Legendre series, and its integral in powers.
_SERIES = np.linalg.inv(legendre.legvander(_NODES, _DEGREE - 1))
_INTEGRAL = np.array([legendre.leg2poly(legendre.legint(each, lbnd=-1)) for each in _SERIES.T])
_MARKS = np.linspace(-1, 1, 17)

_TOLERANCE = 1e-9  # of the distribution function
_NEGLIGIBLE = 40.0  # a fall in the log-density
_FARTHEST = 345.0  # 1e150
_MAX_PANELS = 1500  # being refined at once, for each θ
_STEPS = np.array([2, 4, 8, 16, 32, 64, 256, 1024, 1e5])
_LADDER = np.r_[-_STEPS[::-1], 0, _STEPS]
_FINE = np.linspace(-25, 25, 401)


class Rays:
    """Nearer its anchor than rounding allows, and beyond 1e150, a ray goes on as a power law."""

    def __init__(self, shape: Shape, theta: Array) -> None:
        anchors = shape.anchors(theta).T
        origins = np.stack([anchors[:, :-1], anchors[:, 1:]], axis=-1).reshape(len(anchors), -1)
        low, high = shape.ends(theta)
        lengths = np.where((low < high)[:, None], np.diff(anchors).repeat(2, axis=1) / 2, 0)
        self.owner, column = np.nonzero(lengths > np.abs(origins) * 2.0**-44 + 1e-280)
        self._shape, self._theta = shape, theta[:, self.owner, None]
        self.origin, self.sign = origins[self.owner, column], 1.0 - 2 * (column % 2)
        self.endless = np.isinf(lengths[self.owner, column])
        self.far = np.minimum(np.log(lengths[self.owner, column]), _FARTHEST)
        size = np.log(np.abs(self.origin) + 1e-280)
        self.near = size - 46 * np.log(2)
        self.peak, self.step = summit(self._worked_out, self.near, self.far)
        self.near = np.maximum(self.near, np.minimum(size - 21, self.peak - 16))
        every = np.arange(len(self.owner))
        u = np.stack([self.near, self.near + 1, self.far - 1, self.far], axis=1)
        exact = np.log(np.abs(self.at(every, u) - self.origin[:, None]))
        heights = self._worked_out(every, u) - u + exact
        self.inner = np.nan_to_num((heights[:, 1] - heights[:, 0]) / (exact[:, 1] - exact[:, 0]))
        self.outer = np.where(self.endless, np.nan_to_num(heights[:, 2] - heights[:, 3]), 1e3)
        self.inner, self.outer = np.clip([self.inner, self.outer], 1e-12, 1e3)

    def at(self, ray: Indices, u: Array) -> Array:
        return self.origin[ray, None] + self.sign[ray, None] * np.exp(np.minimum(u, 700))

    def height(self, ray: Indices, u: Array) -> Array:
        """The log of the density of u."""
        inside = np.clip(u, self.near[ray, None], self.far[ray, None])
        heights = self._worked_out(ray, inside)
        if (beyond := np.flatnonzero((u[:, 0] < inside[:, 0]) | (u[:, -1] > inside[:, -1]))).size:
            ray, past = ray[beyond, None], (u - inside)[beyond]
            heights[beyond] += np.where(past < 0, self.inner[ray], -self.outer[ray]) * past
        return heights

    def edges(self, fine: bool) -> Array:
        near, far = self.near[:, None], self.far[:, None]
        offsets = np.minimum(self.step[:, None], 2) * _LADDER
        offsets = np.c_[offsets, np.tile(_FINE, (len(near), 1))] if fine else offsets
        first = near - _NEGLIGIBLE / self.inner[:, None]
        last = far + (self.endless * _NEGLIGIBLE / self.outer)[:, None]
        middle = np.clip(self.peak[:, None] + offsets, near, far)
        return np.sort(np.concatenate([first, near, middle, far, last], axis=1))

    def _worked_out(self, ray: Indices, u: Array) -> Array:
        return self._shape.log(self.at(ray, u), self._theta[:, ray]) + u


class Panels(Pieces):
    """On each panel, a polynomial in u. Far tails are kept for moments up to `order`."""

    def __init__(self, shape: Shape, theta: Array, order: int, fine: bool = False) -> None:
        self._rays = rays = Rays(shape, theta)
        self._order, count = order, theta.shape[1]
        edges = rays.edges(fine)
        heights = rays.height(np.arange(len(edges)), edges)
        self._top, self.size = np.full(count, -np.inf), np.zeros(count)
        np.maximum.at(self._top, rays.owner, heights.max(axis=1, initial=-np.inf))
        heights -= self._top[rays.owner, None]
        bulk = np.where(heights.max(axis=1, initial=-np.inf) > -5, np.exp(rays.peak), 0)
        np.maximum.at(self.size, rays.owner, np.abs(rays.origin) + bulk)
        heights += self._leverage(np.arange(len(edges))[:, None], edges)
        matters = np.maximum(heights[:, :-1], heights[:, 1:]) > -_NEGLIGIBLE
        ray, k = np.nonzero(matters & (np.diff(edges) > 0))
        ray, middle, half, values = self._refined(ray, edges[ray, k], edges[ray, k + 1])

        mass = values @ _WEIGHTS
        totals = np.bincount(rays.owner[ray], mass, count)
        self.total = totals * np.exp(self._top)
        kept = np.flatnonzero((mass > 0) & np.isfinite(totals)[rays.owner[ray]])
        kept = kept[np.lexsort(((rays.sign[ray] * middle)[kept], ray[kept]))]
        self._ray, self._middle, self._half = ray[kept], middle[kept], half[kept]
        self.owner, self._values = rays.owner[self._ray], values[kept] / mass[kept, None]
        self.mass = mass[kept] / totals[self.owner]
        self.left = self._x(slice(None), np.array([[-1.0]]))[:, 0]

    def nodes(self) -> tuple[Array, Array]:
        return self._x(slice(None), _NODES), self._values * _WEIGHTS * self.mass[:, None]

    def share_below(self, piece: Indices, x: Array) -> Array:
        ray = self._ray[piece]
        sign = self._rays.sign[ray]
        u = np.log(np.maximum(sign * (x - self._rays.origin[ray]), 0))
        t = np.clip(sign * (u - self._middle[piece]) / self._half[piece], -1, 1)
        return _horner(self._powers[:, piece], t)[0]

    def value_at_share(self, piece: Indices, share: Array) -> Array:
        powers, marks = self._powers[:, piece], self._marks
        cell = (marks[piece, 1:-1] < share[:, None]).sum(axis=1)
        low, high = _MARKS[cell], _MARKS[cell + 1]
        below, above = marks[piece, cell], marks[piece, cell + 1]
        t = low + (high - low) * np.fmin(np.fmax((share - below) / (above - below), 0), 1)
        for _ in range(4):
            value, slope = _horner(powers, t)
            t = np.fmin(np.fmax(t - (value - share) / slope, low), high)
        return self._x(piece, t[:, None])[:, 0]

    @cached_property
    def _powers(self) -> Array:
        """A column for each panel: the share of it below t, for t from −1 to 1."""
        return np.ascontiguousarray((self._values @ _INTEGRAL).T)

    @cached_property
    def _marks(self) -> Array:
        return self._powers.T @ np.vander(_MARKS, _DEGREE + 1, increasing=True).T

    def _x(self, piece: Values, t: Array) -> Array:
        """t runs from left to right, whichever way the ray does."""
        rays, ray = self._rays, self._ray[piece]
        x = rays.at(
            ray, self._middle[piece, None] + (self._half[piece] * rays.sign[ray])[:, None] * t
        )
        origin = rays.origin[ray, None]  # a pole, perhaps, so no value may round onto it
        return np.where(x == origin, np.nextafter(origin, rays.sign[ray, None] * np.inf), x)

    def _leverage(self, ray: Indices, u: Array) -> Array:
        rays = self._rays
        return self._order * rays.endless[ray] * np.maximum(u - rays.peak[ray], 0)

    def _refined(self, ray: Indices, low: Array, high: Array) -> list[Values]:
        """Halve panels until a polynomial fits each, or rounding error is all that is left."""
        rays, count = self._rays, len(self.size)
        settled, found = np.zeros(count), []
        for depth in range(40, -1, -1):
            checkpoint()
            owner, middle, half = rays.owner[ray], (low + high) / 2, (high - low) / 2
            heights = rays.height(ray, middle[:, None] + half[:, None] * _NODES)
            values = np.exp(heights - self._top[owner, None]) * half[:, None]
            mass, error = values @ _WEIGHTS, np.abs(values @ _SERIES[-2:].T).sum(axis=1)
            total = (settled + np.bincount(owner, mass, count))[owner]
            distance = np.exp(np.maximum(low, rays.near[ray]))
            rounding = 1e-15 * np.abs(rays.origin[ray]) / (distance * np.minimum(half, 1))
            allowed = _TOLERANCE * total * np.exp(-self._leverage(ray, low))
            rough = (error > allowed + mass * (rounding + _TOLERANCE)) & (depth > 0)
            rough &= np.bincount(owner, rough, count)[owner] < _MAX_PANELS / 2
            values = np.where(rays.sign[ray, None] < 0, values[:, ::-1], values)
            found.append([array[~rough] for array in (ray, middle, half, values)])
            if not rough.any():
                break
            settled += np.bincount(owner, np.where(rough, 0, mass), count)
            ray, low, middle, high = (array[rough] for array in (ray, low, middle, high))
            ray, low, high = (
                np.concatenate(p) for p in ((ray, ray), (low, middle), (middle, high))
            )
        return [np.concatenate(parts) for parts in zip(*found, strict=True)]


def _horner(powers: Array, t: Array) -> tuple[Array, Array]:
    """A polynomial and its slope."""
    value, slope = powers[-1], np.zeros(t.shape)
    for coefficient in powers[-2::-1]:
        value, slope = value * t + coefficient, slope * t + value
    return value, slope
