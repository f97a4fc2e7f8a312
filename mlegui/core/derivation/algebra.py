"""Rewriting that always ends soon.

A thread cannot be killed, so sympy's open-ended routines (solve, simplify, integrate, summation)
are never called. Polynomials are multiplied out and factored only once they are known to be small.
"""

import functools
import math
from collections.abc import Callable, Iterator
from itertools import islice

import sympy

from mlegui.core.pacing import checkpoint
from mlegui.formula.symbolic import Expr

MAX_SIZE = 400  # nodes in any expression that is worked on
MAX_TERMS = 120  # in a polynomial, once multiplied out
MAX_DEGREE = 16
MAX_LETTERS = 12


class TooLong(Exception):
    """The algebra has outgrown what anyone would do by hand."""


def attempt[**Arguments, Result](
    work: Callable[Arguments, Result],
) -> Callable[Arguments, Result | None]:
    """Gives None where the algebra grows too long."""

    @functools.wraps(work)
    def attempted(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result | None:
        try:
            return work(*arguments, **named)
        except TooLong:
            return None

    return attempted


class Root(sympy.Function):
    """Arguments (z, order). sympy's own root would scatter the factors of z."""


def size(expr: Expr) -> int:
    return sum(1 for _ in islice(sympy.preorder_traversal(expr), MAX_SIZE + 1))


def limited(expr: Expr) -> Expr:
    checkpoint()
    if size(expr) > MAX_SIZE:
        raise TooLong
    return expr


def tidy(expr: Expr) -> Expr:
    """The shortest of a few ways to write it."""
    masked, back = _masked(limited(expr))
    forms = [expr]
    if (factors := _factored(masked)) is not None:
        forms.insert(0, factors.xreplace(back))
        above, below = sympy.fraction(factors)
        if _small(above):
            terms = sympy.Add.make_args(sympy.expand(above))
            forms.append(sympy.Add(*(term / below for term in terms)).xreplace(back))
    return min(forms, key=sympy.count_ops)


def factored(expr: Expr) -> Expr:
    """Over one denominator, with all that can cancel cancelled."""
    masked, back = _masked(limited(expr))
    if (factors := _factored(masked)) is None:
        raise TooLong
    return factors.xreplace(back)


def determinant(rows: list[list[Expr]]) -> Expr:
    """By cofactors, which needs no pivot to be told from 0."""
    if not rows:
        return sympy.S.One
    terms = (
        (-1) ** k * entry * determinant([row[:k] + row[k + 1 :] for row in rows[1:]])
        for k, entry in enumerate(rows[0])
        if entry != 0
    )
    return limited(sympy.Add(*terms))


def roots(expr: Expr, unknown: Expr) -> Iterator[Expr]:
    """Candidates for where `expr` is 0: from factors that are quadratic, or have just two terms,
    in the unknown or in one power, exp or log of it. Whoever asks must check them."""
    masked, back = _masked(limited(expr))
    if (factors := _factored(masked)) is None:
        return
    for factor in sympy.Mul.make_args(sympy.numer(factors)):
        base = factor.as_base_exp()[0]
        holders = [letter for letter in base.free_symbols if back[letter].has(unknown)]
        if len(holders) == 1:
            terms = sympy.Poly(base, *holders).as_dict()
            coefficients = {power: each.xreplace(back) for (power,), each in terms.items()}
            for value in _polynomial_roots(coefficients):
                yield from _undone(back[holders[0]], value, unknown)


def substituted(expr: Expr, unknown: Expr, value: Expr) -> Expr:
    """Powers and logs of a root are opened, so that they can cancel."""
    expr = expr.xreplace({unknown: value})
    if isinstance(value, Root):
        z, order = value.args
        expr = expr.xreplace({sympy.log(value): sympy.log(z) / order})
        expr = expr.replace(
            lambda part: part.is_Pow and part.base == value, lambda part: z ** (part.exp / order)
        )
    return tidy(expr)


def _polynomial_roots(coefficients: dict[int, Expr]) -> list[Expr]:
    degree = max(coefficients)
    if set(coefficients) == {0, degree}:
        value = tidy(-coefficients[0] / coefficients[degree])
        return [value] if degree == 1 else [Root(value, degree), -Root(value, degree)]
    if set(coefficients) == {0, 1, 2}:
        a, b, c = (tidy(coefficients[power]) for power in (2, 1, 0))
        return [(sign * Root(b * b - 4 * a * c, 2) - b) / (2 * a) for sign in (1, -1)]
    return [sympy.S.Zero] if len(coefficients) == 1 else []


def _undone(holder: Expr, value: Expr, unknown: Expr) -> Iterator[Expr]:
    """Solve holder = value. Each call peels one function off the unknown."""
    if holder == unknown:
        yield value
    elif value == 0 and not isinstance(holder, sympy.log):
        return
    elif isinstance(holder, sympy.log):
        yield from roots(holder.args[0] - sympy.exp(value), unknown)
    elif isinstance(holder, sympy.exp):
        yield from roots(holder.args[0] - sympy.log(value), unknown)
    elif holder.is_Pow and not holder.exp.has(unknown):
        undone = value ** (1 / holder.exp) if holder.exp.is_Rational else Root(value, holder.exp)
        yield from roots(holder.base - undone, unknown)
    elif holder.is_Pow and not holder.base.has(unknown):
        yield from roots(holder.exp - sympy.log(value) / sympy.log(holder.base), unknown)


def _masked(expr: Expr) -> tuple[Expr, dict[Expr, Expr]]:
    """As a ratio of polynomials in new letters, with what each letter stands for."""
    letters: dict[Expr, Expr] = {}

    def letter(part: Expr) -> Expr:
        return letters.setdefault(part, sympy.Symbol(f"u{len(letters):03}"))

    def power(base: Expr, exponent: Expr) -> Expr:
        times, rest = exponent.as_coeff_Mul(rational=True)
        unit = rest / times.q
        return (mask(base) if unit == 1 and base != sympy.E else letter(base**unit)) ** times.p

    def mask(part: Expr) -> Expr:
        if part.is_Rational:
            return part
        if part.is_Add or part.is_Mul:
            return part.func(*map(mask, part.args))
        if part.is_Pow or isinstance(part, sympy.exp):
            base, exponent = part.as_base_exp()
            return sympy.Mul(*(power(base, term) for term in sympy.Add.make_args(exponent)))
        return letter(part)

    return mask(expr), {name: part for part, name in letters.items()}


def _factored(ratio: Expr) -> Expr | None:
    joined = sympy.together(ratio)
    bases = (factor.as_base_exp()[0] for factor in sympy.Mul.make_args(joined))
    return sympy.factor(joined) if all(map(_small, bases)) else None


def _small(polynomial: Expr) -> bool:
    terms, degree = _extent(polynomial)
    letters = len(polynomial.free_symbols)
    return terms <= MAX_TERMS and degree <= MAX_DEGREE and letters <= MAX_LETTERS


def _extent(polynomial: Expr) -> tuple[int, int]:
    """Upper limits on the number of terms and the degree, found without multiplying out."""
    if polynomial.is_Pow:
        terms, degree = _extent(polynomial.base)
        power = min(abs(int(polynomial.exp)), MAX_DEGREE + 1)
        return math.comb(min(terms, MAX_TERMS + 1) + power - 1, power), degree * power
    if not polynomial.args:
        return 1, int(polynomial.is_Symbol)
    counts, degrees = zip(*map(_extent, polynomial.args), strict=True)
    return (sum(counts), max(degrees)) if polynomial.is_Add else (math.prod(counts), sum(degrees))
