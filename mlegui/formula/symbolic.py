"""A syntax tree as a sympy expression, for differentiating.

Expressions are built node by node, because sympy's own parsers call `eval`.
"""

import itertools
import math
import operator
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import sympy

from mlegui.errors import Refusal
from mlegui.formula.arrays import Operations, evaluate
from mlegui.formula.syntax import COMPARISONS, Call, Name, Number, Tree, functions_in, names_in

type Expr = Any

_EXACT = 64  # exact arithmetic on larger powers can take for ever
_TOO_LARGE = "Part of the formula is a number that is too large, or is undefined."


class Log1p(sympy.Function):
    def fdiff(self, argindex: int = 1) -> Expr:
        return 1 / (1 + self.args[0])


class Softplus(sympy.Function):
    def fdiff(self, argindex: int = 1) -> Expr:
        return Expit(self.args[0])


class Expit(sympy.Function):
    def fdiff(self, argindex: int = 1) -> Expr:
        return self * (1 - self)


class Magnitude(sympy.Function):
    """|z|. sympy's Abs brings in complex parts and delta functions."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return Sign(self.args[0])


class Sign(sympy.Function):
    def fdiff(self, argindex: int = 1) -> Expr:
        return sympy.S.Zero


class Polygamma(sympy.Function):
    """Arguments (order, z); order −1 is log Γ."""

    def fdiff(self, argindex: int = 2) -> Expr:
        return Polygamma(self.args[0] + 1, self.args[1])


class PolygammaGap(sympy.Function):
    """Arguments (order, a, b): Polygamma(order, a + b) − Polygamma(order, a)."""

    def fdiff(self, argindex: int = 2) -> Expr:
        order, a, b = self.args
        return PolygammaGap(order + 1, a, b) if argindex == 2 else Polygamma(order + 1, a + b)


def symbol(name: str) -> Expr:
    return sympy.Symbol(name)


def expression(tree: Tree) -> Expr:
    if not names_in(tree) and not (isinstance(tree, Call) and tree.function in COMPARISONS):
        return _constant(tree)
    if isinstance(tree, Name):
        return symbol(tree.text)
    assert isinstance(tree, Call)
    arguments = [expression(argument) for argument in tree.arguments]
    try:
        return tamed(_OPERATIONS[tree.function](*arguments))
    except TypeError:  # sympy will not compare what is undefined
        raise Refusal("The formula compares something that is undefined.") from None


def logarithm(tree: Tree, variable: str) -> Expr:
    """The log of a density in `variable`, as a sum that neither overflows nor cancels."""
    return _pair_log_gammas(tamed(_log(tree)), symbol(variable))


def tamed(expr: Expr) -> Expr:
    """Safe to build on. sympy's numbers never overflow, so a tower of them would never end.

    Names can cancel, as in (x − x + 9)^9, so this is needed after every operation.
    """
    large = (r for r in expr.atoms(sympy.Rational) if max(abs(r.p), r.q) > _EXACT**2)
    expr = expr.xreplace({r: sympy.Float(r) for r in large})
    size = abs(expr.evalf()) if expr.is_number else sympy.S.Zero
    if size.is_Float and math.isinf(size):
        raise Refusal(_TOO_LARGE)
    return expr


def with_values(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Substitution, tamed at every step."""
    if not expr.args or not expr.has(*values):
        return values.get(expr, expr)
    return tamed(expr.func(*(with_values(part, values) for part in expr.args)))


def _constant(tree: Tree) -> Expr:
    value = float(evaluate(tree, {}))
    if "inf" in functions_in(tree) and not math.isfinite(value):
        return sympy.Float(value)
    if not math.isfinite(value):
        raise Refusal(_TOO_LARGE)
    exact = Fraction(value)
    if exact.denominator <= _EXACT and abs(value) <= _EXACT:
        return sympy.Rational(exact.numerator, exact.denominator)
    return sympy.Float(value)


def _log_gamma(z: Expr) -> Expr:
    return Polygamma(-1, z)


def _log_of(value: Expr) -> Expr:
    if value.is_Add and sympy.S.One in value.args:
        rest = value - 1
        return Softplus(rest.args[0]) if isinstance(rest, sympy.exp) else Log1p(rest)
    return sympy.log(value)


_LOGS: Operations = {
    "exp": lambda z: z,
    "gamma": _log_gamma,
    "factorial": lambda k: _log_gamma(k + 1),
    "beta": lambda a, b: _log_gamma(a) + _log_gamma(b) - _log_gamma(a + b),
    "choose": lambda n, k: _log_gamma(n + 1) - _log_gamma(k + 1) - _log_gamma(n - k + 1),
}

ARITHMETIC: Operations = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
}

_OPERATIONS: Operations = {
    **{name: lambda *z, log=log: sympy.exp(log(*z)) for name, log in _LOGS.items()},
    **ARITHMETIC,
    "<": sympy.Lt,
    "<=": sympy.Le,
    ">": sympy.Gt,
    ">=": sympy.Ge,
    "==": sympy.Eq,
    "!=": sympy.Ne,
    "if": lambda test, yes, no: sympy.Piecewise((yes, test), (no, True)),
    "log": _log_of,
    "log10": lambda z: sympy.log(z) / math.log(10),
    "sqrt": sympy.sqrt,
    "abs": Magnitude,
    "sin": sympy.sin,
    "cos": sympy.cos,
    "lgamma": _log_gamma,
}


def _log(tree: Tree) -> Expr:
    """Splits products, so the factors of a density must each be positive."""
    match tree:
        case Number(0):
            return -sympy.oo
        case Call("*", (a, b)):
            return _log(a) + _log(b)
        case Call("/", (a, b)):
            return _log(a) - _log(b)
        case Call("^", (base, Number(power))) if power % 2 == 0 and _may_be_negative(base):
            return power * sympy.log(Magnitude(expression(base)))
        case Call("^", (base, power)):
            return expression(power) * _log(base)
        case Call("sqrt", (a,)):
            return _log(a) / 2
        case Call("if", (test, yes, no)):
            return _OPERATIONS["if"](expression(test), _log(yes), _log(no))
        case Call(function, arguments) if function in _LOGS:
            return _LOGS[function](*map(expression, arguments))
    return _log_of(expression(tree))


def _may_be_negative(tree: Tree) -> bool:
    return not (isinstance(tree, Call) and tree.function == "+" and Number(1) in tree.arguments)


def _pair_log_gammas(total: Expr, x: Expr) -> Expr:
    """Take log Γ(a + b) − log Γ(a) in one piece where a holds the parameters, and may be huge."""
    terms = sympy.Add.make_args(total)
    added = [term for term in terms if isinstance(term, Polygamma)]
    taken = [-term for term in terms if isinstance(-term, Polygamma)]
    for upper, lower in itertools.product(added, taken):
        a, b = lower.args[1], upper.args[1] - lower.args[1]
        if a.free_symbols - {x} and b.free_symbols <= {x}:
            return total - upper + lower + PolygammaGap(-1, a, b)
    return total
