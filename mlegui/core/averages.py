"""From one observation's log-density to its mean over a sample, with derivatives.

Whatever does not involve the parameters is averaged once, ahead of them: those averages are
the sufficient statistics, and where nothing else remains, ℓ costs the same for any n.
"""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy

from mlegui.core.samples import average
from mlegui.core.types import Array
from mlegui.formula import steady
from mlegui.formula.derivatives import slope
from mlegui.formula.program import Functions, Program
from mlegui.formula.symbolic import Expr, logarithm, symbol
from mlegui.formula.syntax import Tree

_X, _WEIGHTS = symbol("x"), sympy.Dummy("weights")


class Mean(sympy.Function):
    """Arguments (term, weights)."""


class Variance(sympy.Function):
    """Arguments (term, weights); divisor n."""


class Drift(sympy.Function):
    """Arguments (term, weights): the rounding error in its Mean."""


class Shifted(sympy.Function):
    """Arguments (mean, shift, drift), added in that order: the first two may nearly cancel."""


class Times(sympy.Function):
    """Arguments (coefficient, average): a product in which 0 · log 0 is 0."""


def _mean(terms: Array, weights: Array | None) -> Any:
    means = average(terms, weights)
    return means[0] if len(means) == 1 else means[:, None]  # scalars are ten times faster


def _variance(terms: Array, weights: Array | None) -> Any:
    deviations = terms - _mean(terms, weights)
    return _mean(deviations * deviations, weights) - _mean(deviations, weights) ** 2


def _drift(terms: Array, weights: Array | None) -> Any:
    return _mean(terms - _mean(terms, weights), weights)


def _times(coefficient: Any, mean: Any) -> Any:
    if not isinstance(mean, np.ndarray):
        return coefficient * mean if mean != 0 else mean
    product = coefficient * mean
    lone = isinstance(coefficient, float)  # numpy is slow to test one number
    finite = math.isfinite(coefficient) if lone else np.isfinite(coefficient).all()
    return product if finite else np.where(mean == 0, 0.0, product)


_FUNCTIONS: Functions = {
    **steady.FUNCTIONS,
    Drift: _drift,
    Shifted: lambda mean, shift, drift: mean + shift + drift,
    Mean: _mean,
    Variance: _variance,
    Times: _times,
}


def mean_of(term: Expr) -> Expr:
    """The sample mean of `term`, with the parameters moved outside the averaging where they can."""
    if not term.has(_X):
        return term
    if term.free_symbols == {_X}:
        return Mean(term, _WEIGHTS)
    if term.is_Add:
        shift, data = term.as_independent(_X, as_Add=True)
        if data in (_X, -_X):  # x − location: keep the digits that a large offset would lose
            return Shifted(Mean(data, _WEIGHTS), shift, Drift(data, _WEIGHTS))
        return sympy.Add(*map(mean_of, term.args))
    coefficient, varying = term.as_independent(_X, as_Add=False)
    if coefficient.is_number and coefficient != 1:
        return coefficient * mean_of(varying)
    if coefficient != 1:
        return Times(coefficient, mean_of(varying))
    if term.is_Pow and term.exp == 2 and term.base.is_Add:
        shift, data = term.base.as_independent(_X, as_Add=True)
        if data.free_symbols == {_X}:  # centred, or tightly packed values would cancel
            return Variance(data, _WEIGHTS) + mean_of(term.base) ** 2
    if isinstance(term, sympy.Piecewise) and (pieces := _mean_of_pieces(term)) is not None:
        return pieces
    return Mean(term, _WEIGHTS)


def _mean_of_pieces(pieces: Expr) -> Expr | None:
    """Only where each piece is a sum of (function of θ) · (function of x)."""
    total = sympy.S.Zero
    tests = [test for _, test in pieces.args]
    if any(test.free_symbols - {_X} for test in tests):
        return None
    for k, (piece, _) in enumerate(pieces.args):
        for term in sympy.Add.make_args(piece) if piece != 0 else ():
            coefficient, data = term.as_independent(_X, as_Add=False)
            if data.free_symbols - {_X}:
                return None
            alone = sympy.Piecewise(*((data if j == k else 0, t) for j, t in enumerate(tests)))
            total += Times(coefficient, Mean(alone, _WEIGHTS))
    return total


def _of_one_value(mean: Expr) -> Expr:
    unshifted = mean.replace(Shifted, lambda mean, shift, _: mean + shift)
    return unshifted.replace(Mean, lambda term, _: term).replace(Variance, lambda *_: 0)


class Averages:
    """The log of a density, and its derivatives, as programs for a sample or for single values."""

    def __init__(self, density: Tree, names: Sequence[str], smooth: Sequence[int]) -> None:
        self._theta = [symbol(name) for name in names]
        terms: dict[tuple[int, ...], Expr] = {(): steady.steadied(logarithm(density, "x"), _X)}
        for i in smooth:
            terms[i,] = slope(terms[()], self._theta[i])
        for i, j in itertools.combinations_with_replacement(smooth, 2):
            terms[i, j] = slope(terms[i,], self._theta[j])
        self._means = {key: mean_of(term) for key, term in terms.items()}
        averages = set().union(
            *(mean.atoms(Mean, Variance, Drift) for mean in self._means.values())
        )
        fixed = [term for term in averages if term.free_symbols == {_X, _WEIGHTS}]
        self._statistics = sorted(fixed, key=sympy.default_sort_key)
        self.sufficient = len(fixed) == len(averages)
        self.statistics = Program(self._statistics, [_X, _WEIGHTS], _FUNCTIONS)
        self._programs: dict[Any, Program] = {}

    def over_sample(self, keys: tuple[tuple[int, ...], ...]) -> Program:
        """Takes x, weights, θ and the statistics. A key lists what to differentiate by."""
        if keys not in self._programs:
            inputs = [_X, _WEIGHTS, *self._theta, *self._statistics]
            self._programs[keys] = Program([self._means[key] for key in keys], inputs, _FUNCTIONS)
        return self._programs[keys]

    def pointwise(self, keys: tuple[tuple[int, ...], ...]) -> Program:
        """Takes x and θ: each value is a sample of one."""
        if (keys, "pointwise") not in self._programs:
            terms = [_of_one_value(self._means[key]) for key in keys]
            self._programs[keys, "pointwise"] = Program(terms, [_X, *self._theta], _FUNCTIONS)
        return self._programs[keys, "pointwise"]
