"""A checked syntax tree as an exact expression: ½ and π stay as they are."""

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np
import sympy

from mlegui.core.derivation.algebra import TooLong, limited
from mlegui.formula.arrays import Operations
from mlegui.formula.symbolic import ARITHMETIC, Expr, Magnitude
from mlegui.formula.syntax import Call, Name, Number, Tree

_LARGEST = 1000  # exact arithmetic on larger numbers, as powers, can take for ever


class Literal(sympy.Symbol):
    """A long number, carried along like a letter. Its name is its value."""


class Choose(sympy.Function):
    pass


class LogChoose(sympy.Function):
    def fdiff(self, argindex: int = 1) -> Expr:
        n, k = self.args
        rest = sympy.polygamma(0, n - k + 1)
        return sympy.polygamma(0, n + 1) - rest if argindex == 1 else rest - sympy.digamma(k + 1)


class If(sympy.Function):
    """Arguments (test, yes, no). sympy's Piecewise would try to solve its tests."""

    is_commutative = True

    def _eval_derivative(self, by: Expr) -> Expr:
        test, yes, no = self.args
        return If(test, yes.diff(by), no.diff(by))


def _test(relation: type) -> Expr:
    return lambda left, right: relation(left, right, evaluate=False)


_OPERATIONS: Operations = {
    **ARITHMETIC,
    "<": _test(sympy.Lt),
    "<=": _test(sympy.Le),
    ">": _test(sympy.Gt),
    ">=": _test(sympy.Ge),
    "==": _test(sympy.Eq),
    "!=": _test(sympy.Ne),
    "if": If,
    "pi": lambda: sympy.pi,
    "e": lambda: sympy.E,
    "inf": lambda: Literal("inf"),
    "exp": sympy.exp,
    "log": sympy.log,
    "log10": lambda z: sympy.log(z) / sympy.log(10),
    "sqrt": sympy.sqrt,
    "abs": lambda z: abs(z) if z.is_number else Magnitude(z),
    "sin": sympy.sin,
    "cos": sympy.cos,
    "gamma": sympy.gamma,
    "lgamma": sympy.loggamma,
    "factorial": lambda k: sympy.gamma(k + 1),
    "beta": lambda a, b: sympy.gamma(a) * sympy.gamma(b) / sympy.gamma(a + b),
    "choose": lambda n, k: (sympy.binomial if n.is_Integer and k.is_Integer else Choose)(n, k),
}
_TAMED = {"^", "exp", "gamma", "lgamma", "factorial", "beta", "choose", "sin", "cos"}


def exact(tree: Tree, names: Mapping[str, Expr]) -> Expr:
    match tree:
        case Number(value):
            return number(value)
        case Name(text):
            return names[text]
        case Call(function, arguments):
            if function not in _OPERATIONS:  # a quantile or a moment, which has no formula
                raise TooLong
            parts = [exact(argument, names) for argument in arguments]
            if function in _TAMED and any(map(_is_large, parts)):
                raise TooLong
            return _checked(_OPERATIONS[function](*parts))


def number(value: float) -> Expr:
    if math.isclose(value, np.euler_gamma, rel_tol=1e-12):
        return sympy.EulerGamma
    if abs(value) <= _LARGEST:
        ratio = Fraction(repr(float(value)))
        if ratio.denominator <= 20:
            return sympy.Rational(ratio.numerator, ratio.denominator)
    return Literal(repr(float(value)))


def _is_large(expr: Expr) -> bool:
    return expr.is_number and (abs(expr) <= _LARGEST) is not sympy.true


def _checked(expr: Expr) -> Expr:
    ratios = limited(expr).atoms(sympy.Rational)
    undefined = expr.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo, sympy.I)
    if undefined or any(max(abs(each.p), each.q) > 20 * _LARGEST for each in ratios):
        raise TooLong
    return expr
