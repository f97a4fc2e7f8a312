"""Logs of sums, rewritten so that they neither overflow nor cancel."""

import functools
from typing import Any

import numpy as np
import sympy

from mlegui.formula.symbolic import Expr, Log1p, Magnitude


class Largest(sympy.Function):
    """A shift that is added and taken away again, so its derivative does not matter."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return sympy.S.Zero


class LogGap(sympy.Function):
    """log |exp(z) − 1|."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return GapSlope(self.args[0])


class GapSlope(sympy.Function):
    def fdiff(self, argindex: int = 1) -> Expr:
        return self * GapSlope(-self.args[0])


def _log_gap(z: Any) -> Any:
    return np.maximum(z, 0) + np.log(-np.expm1(-np.abs(z)))


FUNCTIONS = {
    Largest: lambda *z: np.maximum(functools.reduce(np.fmax, z), -1e300),
    LogGap: _log_gap,
    GapSlope: lambda z: -1 / np.expm1(-z),
}


def steadied(log: Expr, x: Expr) -> Expr:
    """A mixture's terms are scaled by the largest, and exp(z) − 1 is taken in one piece."""

    def log_of(total: Expr, plain: Expr) -> Expr:
        if isinstance(total, Magnitude):
            gap = log_of(total.args[0], plain)
            return gap if isinstance(gap, LogGap) else plain
        for rest in (total + 1, 1 - total):
            if isinstance(rest, sympy.exp):
                return LogGap(rest.args[0])
        terms = [_split(term, x) for term in sympy.Add.make_args(total)]
        powers = list(dict.fromkeys(power for _, power in terms))
        if sum(power.has(x) for power in powers) < 2:
            return plain
        shift = Largest(*powers)
        return shift + sympy.log(sympy.Add(*(c * sympy.exp(power - shift) for c, power in terms)))

    log = log.replace(sympy.log, lambda z: log_of(z, sympy.log(z)))
    return log.replace(Log1p, lambda z: log_of(1 + z, Log1p(z)))


def _split(term: Expr, x: Expr) -> tuple[Expr, Expr]:
    """c and z of c · exp(z)."""
    coefficient, power = sympy.S.One, sympy.S.Zero
    for factor in sympy.Mul.make_args(term):
        if isinstance(factor, sympy.exp):
            power += factor.args[0]
        elif factor.is_Pow and factor.exp.has(x) and not factor.base.could_extract_minus_sign():
            power += factor.exp * sympy.log(factor.base)
        else:
            coefficient *= factor
    return coefficient, power
