"""What a built-in family knows in closed form, worked out for a typed one."""

import functools
from collections.abc import Callable, Iterator

import numpy as np

from mlegui.core.family import Tails
from mlegui.core.pacing import checkpoint
from mlegui.core.samples import CHUNK
from mlegui.core.types import Array, Indices, Mask, Values
from mlegui.errors import Refusal
from mlegui.families.typed.blocks import Blocks
from mlegui.families.typed.panels import Panels
from mlegui.families.typed.pieces import Pieces
from mlegui.families.typed.shape import Shape

_AT_ONCE = 256  # values of θ
_CELLS = 512  # of the sampler's table
_KNOTS = np.array([0, 0.25, 0.75, 1, 0.5])  # a cubic through four, tested at the fifth
_CUBIC = np.linalg.inv(np.vander(_KNOTS[:4]))


class Law:
    """Each method takes one argument for each parameter, and these may be arrays."""

    def __init__(self, shape: Shape, feasible: Callable[..., Values]) -> None:
        self.shape, self._feasible = shape, feasible
        self._kind = Blocks if shape.reading.bounds.integer else Panels
        self._one = functools.lru_cache(maxsize=16)(self._pieces_at)
        self._sampler = functools.lru_cache(maxsize=4)(self._sampler_at)

    def cdf(self, x: Values, *theta: Values) -> Array:
        return self._look_up(Pieces.cdf, x, theta)

    def quantile(self, p: Values, *theta: Values) -> Array:
        return self._look_up(Pieces.quantile, p, theta)

    def draw(self, generator: np.random.Generator, size: tuple[int, int], *theta: Values) -> Array:
        levels = generator.random(size)
        if any(map(np.ndim, theta)):
            return self.quantile(levels, *theta)
        return self._sampler(tuple(map(float, theta)))(levels.ravel()).reshape(size)

    def rule(self, *theta: float) -> tuple[Array, Array]:
        x, weights = self._existing(tuple(map(float, theta))).nodes()
        return x[weights > 1e-100], weights[weights > 1e-100]

    @np.errstate(all="ignore")
    def totals(self, theta: Array) -> Array:
        totals = np.empty(theta.shape[1])
        for columns, pieces in self._batches(theta, 0):
            totals[columns] = pieces.total
        return totals

    @np.errstate(all="ignore")
    def moments(self, order: int, *theta: Values) -> Array:
        """The mean and the central moments up to `order`; ∞ or nan where there is none."""
        whole = np.array(np.broadcast_arrays(*theta), dtype=float)
        return self._moments(order, whole.reshape(len(theta), -1)).reshape(order, *whole.shape[1:])

    @np.errstate(all="ignore")
    def tails(self, n: int, free: frozenset[str], *theta: float) -> Tails:
        column, size = np.array(theta, dtype=float)[:, None], self._one(theta).size
        below, above = self._tail_orders(column, size)[:, 0]
        near_zero = np.inf
        if self._kind is Panels and self.shape.ends(column)[0] == 0:
            near_zero = self._order(column, size * np.array([[1e-12], [1e-24]]))[0]
        return Tails(above=float(above), below=float(below), near_zero=float(near_zero))

    def _moments(self, order: int, theta: Array) -> Array:
        # The method of moments looks between the values of a whole-number parameter.
        for i, domain in enumerate(self.shape.reading.domains):
            if domain.integer and ((share := theta[i] % 1) > 0).any():
                down, up = theta.copy(), theta.copy()
                down[i], up[i] = np.floor(theta[i]), np.ceil(theta[i])
                below, above = self._moments(order, down), self._moments(order, up)
                return np.where(share > 0, below + share * (above - below), below)
        each: Values = slice(None)
        if self._kind is Blocks:  # samples of counts often have the same estimate
            theta, inverse = np.unique(theta, axis=1, return_inverse=True)
            each = inverse.ravel()
        moments = np.empty((order, theta.shape[1]))
        orders = np.arange(1, order + 1)[:, None]
        for columns, pieces in self._batches(theta, order):
            below, above = self._tail_orders(theta[:, columns], pieces.size)
            endless = np.where(orders >= below, (-np.inf) ** orders, 0)
            moments[:, columns] = pieces.moments(order) + endless
            moments[:, columns] += np.where(orders >= above, np.inf, 0)
        return np.where(self._feasible(*theta), moments, np.nan)[:, each]

    def _tail_orders(self, theta: Array, size: Array) -> Array:
        far = size * np.array([[1e12], [1e24]] if self._kind is Panels else [[1e5], [1e7]])
        orders = np.full((2, len(size)), np.inf)
        for side, end in enumerate(self.shape.ends(theta)):
            if (endless := np.isinf(end)).any():
                orders[side, endless] = self._order(theta, np.sign(end) * far)[endless]
        return orders

    def _order(self, theta: Array, x: Array) -> Array:
        """That of a power law, if the density follows the same one at both of these x."""
        x = np.round(x) if self._kind is Blocks else x
        slopes = (self.shape.log(8 * x, theta) - self.shape.log(x, theta)) / np.log(8)
        near, far = np.abs(1 + slopes)
        return np.where(far < 1.05 * near, np.round(far, 4), np.inf)

    @np.errstate(all="ignore")
    def _pieces_at(self, theta: tuple[float, ...]) -> Pieces:
        column = np.array(theta, dtype=float)[:, None]
        pieces = self._kind(self.shape, column, 2)
        return self._kind(self.shape, column, 2, fine=True) if self._missed(pieces)[0] else pieces

    def _missed(self, pieces: Pieces) -> Mask:
        """Whether a finer look might find a second, narrow peak."""
        return (pieces.total < 1 - 1e-6) & (self._kind is Panels)

    def _existing(self, theta: tuple[float, ...]) -> Pieces:
        pieces = self._one(theta)
        if not (self._feasible(*theta) and len(pieces.mass) and 0.5 < pieces.total[0] < 2):
            pairs = zip(self.shape.reading.symbols.values(), theta, strict=True)
            where = ", ".join(f"{symbol} = {value:.6g}" for symbol, value in pairs)
            raise Refusal(f"With {where}, this model is no distribution that can be worked with.")
        return pieces

    def _batches(self, theta: Array, order: int) -> Iterator[tuple[Indices, Pieces]]:
        """A θ can come a second time, with a better result."""
        if theta.shape[1] == 1 and order <= 2:
            yield np.zeros(1, np.intp), self._one(tuple(theta[:, 0].tolist()))
            return
        for first in range(0, theta.shape[1], _AT_ONCE):
            columns = np.arange(first, min(first + _AT_ONCE, theta.shape[1]))
            yield columns, (pieces := self._kind(self.shape, theta[:, columns], order))
            if len(columns := columns[self._missed(pieces) & (pieces.total > 0)]):
                yield columns, self._kind(self.shape, theta[:, columns], order, fine=True)

    @np.errstate(all="ignore")
    def _look_up(
        self, look: Callable[[Pieces, Array, Indices], Array], at: Values, theta: tuple[Values, ...]
    ) -> Array:
        whole = np.array(np.broadcast_arrays(*theta), dtype=float)
        columns = whole.reshape(len(theta), -1)
        values, owners = np.broadcast_arrays(at, np.arange(whole[0].size).reshape(whole.shape[1:]))
        if whole.ndim == 1:
            self._existing(tuple(whole.tolist()))
        found, flat, owners = np.empty(values.size), values.astype(float).ravel(), owners.ravel()
        for chosen, pieces in self._batches(columns, 0):
            wanted = np.flatnonzero(np.isin(owners, chosen) if whole.ndim > 1 else owners == 0)
            for first in range(0, len(wanted), CHUNK // 8):
                checkpoint()
                part = wanted[first : first + CHUNK // 8]
                found[part] = look(pieces, flat[part], np.searchsorted(chosen, owners[part]))
        return np.where(self._feasible(*theta), found.reshape(values.shape), np.nan)

    @np.errstate(all="ignore")
    def _sampler_at(self, theta: tuple[float, ...]) -> Callable[[Array], Array]:
        """The quantile function from a table of cubics, and in full where none will do."""
        x = self.quantile((np.arange(_CELLS) + _KNOTS[:, None]) / _CELLS, *theta)
        table = _CUBIC @ (x[:4] - x[0])
        rise = x[3] - x[0]
        miss = np.abs(np.polyval(table, 0.5) - (x[4] - x[0])) - 4 * np.spacing(np.abs(x[4]))
        fits = rise == 0 if self._kind is Blocks else miss <= 5e-5 * rise  # 1e-7 in probability
        fits[[0, -1]] = False
        table[-1] = np.where(fits, x[0], np.nan)

        def sample(levels: Array) -> Array:
            values = np.empty(len(levels))
            for first in range(0, len(levels), CHUNK // 2):
                part = slice(first, first + CHUNK // 2)
                place = levels[part] * _CELLS
                cell = place.astype(np.intp)
                place -= cell
                total = table[0].take(cell)
                for row in table[1:]:
                    total *= place
                    total += row.take(cell)
                values[part] = total
            hard = np.flatnonzero(np.isnan(values))
            values[hard] = self.quantile(levels[hard], *theta)
            return values

        return sample
