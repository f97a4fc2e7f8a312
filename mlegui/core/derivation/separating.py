"""Multiplies a term out into products (function of θ) × (function of x), within limits."""

import functools
from collections.abc import Sequence

import sympy

from mlegui.core.derivation.algebra import MAX_DEGREE, MAX_TERMS, TooLong, attempt, factored
from mlegui.core.pacing import checkpoint
from mlegui.formula.symbolic import Expr, tamed


class Tangled(Exception):
    """x and a parameter stand together inside something that does not come apart."""


def products(expr: Expr, x: Expr, free: Sequence[Expr]) -> tuple[Expr, ...]:
    """They total `expr`. Powers and logs are opened as if all their factors were positive."""

    def opened(part: Expr) -> Expr:
        if not part.has(x) or not part.args:
            return part
        if part.is_Add:
            return sympy.Add(*map(opened, part.args))
        if part.is_Mul:
            return _multiplied(*map(opened, part.args))
        if part.is_Pow and part.exp.is_Integer and part.exp > 0 and part.base.is_Add:
            base = opened(part.base)
            if part.exp > MAX_DEGREE:
                raise TooLong
            return _multiplied(*[base] * int(part.exp))
        if not part.has(*free):
            return part
        if isinstance(part, sympy.log):
            return sympy.Add(*map(sympy.log, halves(part.args[0])))
        if part.is_Pow or isinstance(part, sympy.exp):
            base, exponent = part.as_base_exp()
            powers = sympy.Add.make_args(opened(exponent))
            return sympy.Mul(*(apart(tamed(b**p)) for b in halves(base) for p in powers))
        raise Tangled

    def halves(product: Expr) -> tuple[Expr, Expr]:
        """Without x, and with it."""
        if product.has(x) and product.has(*free):
            product = opened(product)
            product = attempt(factored)(product) or product if product.is_Add else product
        rest, data = apart(product).as_independent(x, as_Add=False)
        return (-rest, -data) if rest.could_extract_minus_sign() else (rest, data)

    def apart(product: Expr) -> Expr:
        if product.as_independent(x, as_Add=False)[1].has(*free):
            raise Tangled
        return product

    return tuple(map(apart, sympy.Add.make_args(opened(expr))))


def _multiplied(*sums: Expr) -> Expr:
    def times(left: Expr, right: Expr) -> Expr:
        checkpoint()
        these, those = sympy.Add.make_args(left), sympy.Add.make_args(right)
        if len(these) * len(those) > MAX_TERMS:
            raise TooLong
        return sympy.Add(*(a * b for a in these for b in those))

    return functools.reduce(times, sums)
