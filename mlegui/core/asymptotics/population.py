"""The model at the truth as weighted values, and the limits of summaries of samples from it."""

import functools
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import expit, gamma, ndtri

from mlegui.core.asymptotics.pieces import (
    LINEAR,
    LOCKS,
    NEVER,
    ROOT_N,
    Assumption,
    Breach,
    Piece,
    Rate,
    fixed,
    unknown,
    wobbling,
)
from mlegui.core.family import Family
from mlegui.core.model import Model
from mlegui.core.quadrature import nodes
from mlegui.core.types import Array, Theta

DRAWS = 8192  # imagined samples, evenly spread, that stand for a limit law
type Term = Callable[[Array], Array]  # a function of one observation

_REACH, _CELLS = 26.0, 3000  # on the logit of the probability scale
_LEVELS = expit(_REACH * ((np.arange(_CELLS) + 0.5) * 2 / _CELLS - 1))
_TAIL = float(expit(-_REACH))  # the probability beyond each end
_ENDS = [0, -1]
_STRIDES = np.sqrt([k for k in range(2, 300) if all(k % d for d in range(2, k))]) % 1
_EXTREME = Breach(Assumption.AVERAGING, "it rests on the one most extreme value")


def itself(x: Array) -> Array:
    return x


@functools.lru_cache(maxsize=32)
def _nodes(family: Family, theta: tuple[float, ...]) -> tuple[Array, Array]:
    """Finer than the usual quadrature, so that terms with steps and corners integrate well."""
    if family.discrete:
        return nodes(family, theta)
    if family.landmarks:
        x, weights = nodes(family, theta)
    else:
        shares = _LEVELS * _LEVELS[::-1]
        x, weights = family.value_at(_LEVELS, theta), shares / shares.sum()
    low, high = family.value_at(np.array([_TAIL, 1 - _TAIL]), theta)
    inner = (low <= x) & (x <= high)
    return np.r_[low, x[inner], high], np.r_[_TAIL, weights[inner], _TAIL]


@functools.lru_cache(maxsize=len(_STRIDES))
def _lattice(dimension: int) -> Array:
    """The same evenly spaced levels, in an order that is unrelated to any other dimension's."""
    places = np.arange(DRAWS)
    if dimension:
        places = np.argsort(places * _STRIDES[dimension % len(_STRIDES)] % 1).argsort()
    return (places + 0.5) / DRAWS


class Population:
    """`x` increases, and E f(X) is the weighted sum of f(x). Its two ends stand for the tails."""

    def __init__(self, model: Model, theta: Theta) -> None:
        self.model, self.theta, self.family = model, np.array(theta, dtype=float), model.family
        self.x, self.weights = _nodes(self.family, tuple(self.theta))
        tails = self.family.tails(1, model.free_names, *theta)
        self._orders = np.array([tails.below, tails.above])
        self._used = 0
        self._basis: list[tuple[Array, Array]] = []  # orthonormal: influences, with their draws
        self._observations: dict[float, Piece] = {}

    def uniforms(self) -> Array:
        """Evenly spread draws, independent of all that were given before."""
        self._used += 1
        return _lattice(self._used - 1)

    def gaussian(self, influence: Array) -> Array:
        """The central limit theorem: draws of √n times the error in a mean of `influence`.

        They are correlated as they should be with all that were given before.
        """
        rest = (influence - self.weights @ influence) * np.sqrt(self.weights)
        whole, draws = np.linalg.norm(rest), np.zeros(DRAWS)
        for direction, normals in self._basis:
            along = direction @ rest
            rest, draws = rest - along * direction, draws + along * normals
        if not (length := np.linalg.norm(rest)) > 1e-7 * whole:
            return draws
        normals = ndtri(self.uniforms())
        normals -= self.gaussian_part(normals)
        self._basis.append((rest / length, normals / normals.std()))
        return draws + length * self._basis[-1][1]

    def gaussian_part(self, draws: Array) -> Array:
        parts = (normals * (normals @ draws / DRAWS) for _, normals in self._basis)
        return sum(parts, np.zeros(DRAWS))

    def orders(self, term: Term) -> Array:
        """In the lower and the upper tail of x, the order at which the term's moments give out."""
        far = np.abs(self.x[_ENDS]) * np.array([-1, 1]) * 1e3
        growth = np.log(np.abs(term(far * 1e3) / term(far))) / np.log(1e3)
        growth = np.where(growth > 0.2, np.round(growth, 1), 0)
        return self._orders / growth

    def expected(self, term: Term) -> float:
        values, orders = term(self.x).copy(), self.orders(term)
        values[_ENDS] /= np.where(orders > 1, 1 - 1 / orders, 1)  # the mean of a power-law tail
        return float(self.weights @ values)

    def mean(self, term: Term) -> Piece:
        centre, orders = self.expected(term), self.orders(term)
        influence = term(self.x) - centre
        if not np.isfinite(influence).all():
            return unknown()
        if orders.min() <= 2:
            ends = np.where(orders == orders.min(), influence[_ENDS], 0)
            return self._stable(centre, ends, float(orders.min()))
        if np.abs(influence).max() <= 1e-12 * abs(centre):
            return fixed(centre, exact=True)
        squares = self.weights * influence * influence
        # A variance that rests on a node or two is out of reach: at a pole, or in a long tail.
        beyond = np.isinf(orders) @ squares[_ENDS] > 0.01 * squares.sum()
        if not self.family.discrete and (beyond or squares[1:-1].max() > 0.2 * squares.sum()):
            return unknown()
        influence[_ENDS] /= np.sqrt(1 - 2 / orders)
        return wobbling(centre, self.gaussian(influence), ROOT_N, "normal")

    def _stable(self, centre: float, ends: Array, order: float) -> Piece:
        """The generalised central limit theorem, for P(|term| > t) ≈ mass · t^−order."""
        largest = np.abs(ends).max()
        masses = np.abs(ends / largest) ** order
        unit = largest * (_TAIL * masses.sum()) ** (1 / order)
        skew = round(float(np.sign(ends) @ masses / masses.sum()), 3)
        lacking = Assumption.VARIANCE if order > 1 else Assumption.MEAN
        noun = "variance" if order > 1 else "mean"
        breach = Breach(lacking, f"it averages terms whose tails are too heavy to have a {noun}")
        if order == 2:
            return wobbling(
                centre, unit * ndtri(self.uniforms()), Rate(0.5, True), "normal", breach
            )
        angle = np.pi * (self.uniforms() - 0.5)
        if order == 1:
            errors = unit * np.pi / 2 * np.tan(angle)
            return unknown(breach) if skew else wobbling(centre, errors, NEVER, "Cauchy", breach)
        # Chambers, Mallows and Stuck's construction.
        lean, wait = skew * np.tan(np.pi * order / 2), -np.log(self.uniforms())
        turned = order * angle + np.arctan(lean)
        errors = np.sin(turned) * (np.hypot(1, lean) / np.cos(angle)) ** (1 / order)
        errors *= (np.cos(angle - turned) / wait) ** (1 / order - 1)
        errors *= unit * (gamma(1 - order) * np.cos(np.pi * order / 2)) ** (1 / order)
        shape = f"stable, of index {order:.3g}"
        centre = centre if order > 1 else 0.0
        return wobbling(centre, errors, Rate(1 - 1 / order), shape, breach)

    def quantile(self, term: Term, level: float) -> Piece:
        if level in (0, 1):
            return self.extreme(term, level)
        values = term(self.x)
        if self.family.discrete:
            return self._step(values, level)
        if term is itself:
            centre = float(self.family.value_at(level, self.theta))
            density = float(np.exp(self.family.log_pdf(np.array(centre), self.theta)))
        else:
            centre, step = self._quantile_of(values, level), 0.02 * min(level, 1 - level)
            low, high = (self._quantile_of(values, level + move) for move in (-step, step))
            density = 2 * step / (high - low) if high > low else math.inf
        if not 0 < density < math.inf:
            return unknown(Breach(Assumption.DENSITY, "there is a gap or a spike at the quantile"))
        errors = self.gaussian(-self._below(values, centre))
        errors = errors * math.sqrt(level * (1 - level)) / (errors.std() * density)
        return wobbling(centre, errors, ROOT_N, "normal")

    def _below(self, values: Array, bound: float) -> Array:
        """For each node, the share of its cell in which the term is below the bound."""
        return np.clip(0.5 + (bound - values) / (np.abs(np.gradient(values)) + 1e-300), 0, 1)

    def _quantile_of(self, values: Array, level: float) -> float:
        order = np.argsort(values)
        reached = np.cumsum(self.weights[order])
        low, high = np.interp([level - 0.02, level + 0.02], reached, values[order])
        grid = np.linspace(low, high, 33)
        shares = [self.weights @ self._below(values, bound) for bound in grid]
        return float(np.interp(level, shares, grid))

    def _step(self, values: Array, level: float) -> Piece:
        """A quantile of counts ends up on one value, or for ever hops between two."""
        order = np.argsort(values)
        places = np.searchsorted(np.cumsum(self.weights[order]), [level - 1e-12, level + 1e-12])
        low, high = values[order][places]
        breach = Breach(Assumption.DENSITY, "a quantile of counts moves in whole steps")
        if low == high:
            return fixed(float(low), breach)
        sides = np.sign(self.gaussian(1.0 * (values > low))) * (high - low) / 2
        return wobbling((low + high) / 2, sides, NEVER, "two values", breach)

    def trimmed(self, term: Term, share: float) -> Piece:
        if share in (0, 0.5):
            return self.quantile(term, share) if share else self.mean(term)
        low, high = (self.quantile(term, level).centre for level in (share, 1 - share))
        kept = 1 - 2 * share
        return self.mean(lambda x: (np.clip(term(x), low, high) - share * (low + high)) / kept)

    def extreme(self, term: Term, level: float) -> Piece:
        """The least value (level 0) or the greatest (level 1), which has an exact law."""
        support = self.family.support_at(self.theta)
        end = float(support.high if level else support.low)
        if term is not itself or not math.isfinite(end):
            return unknown(_EXTREME)
        logs = np.log(self.uniforms())

        def at(n: float) -> Array:
            return self.family.value_at(
                np.exp(logs / n) if level else -np.expm1(logs / n), self.theta
            )

        if self.family.discrete:
            chance = float(np.exp(self.family.log_pdf(np.array(end), self.theta)))
            return Piece(end, at, LOCKS, "", (_EXTREME,), exact=True, chance=chance)
        return Piece(end, at, LINEAR, "exponential", (_EXTREME,), exact=True)

    def observation(self, term: Term, index: float) -> Piece:
        if index not in self._observations:
            values = self.family.value_at(self.uniforms(), self.theta)
            breach = Breach(Assumption.AVERAGING, "it ignores all but a few observations")
            piece = Piece(0.0, lambda _: values, NEVER, "the same at every n", (breach,), True)
            self._observations[index] = piece
        drawn = term(self._observations[index].at(1))
        return replace(self._observations[index], centre=np.median(drawn), at=lambda _: drawn)

    def noise(self) -> Piece:
        breach = Breach(Assumption.AVERAGING, "the noise that it adds does not shrink with n")
        return wobbling(0.0, ndtri(self.uniforms()), NEVER, "that of the noise", breach)
