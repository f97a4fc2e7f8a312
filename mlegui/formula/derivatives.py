"""A formula with its derivatives, as one program."""

import functools
import operator
from collections.abc import Sequence

import sympy

from mlegui.formula.allowance import allowance
from mlegui.formula.program import Program
from mlegui.formula.symbolic import Expr, expression, symbol
from mlegui.formula.syntax import Tree

MAX_CALLS = 2_000_000  # in sympy: about a second


@functools.lru_cache(maxsize=4096)
def slope(expr: Expr, by: Expr) -> Expr:
    """As `diff`, but faster: a shared part is done once, and none is asked whether it is 0."""
    if not expr.has(by):
        return sympy.S.Zero
    parts = expr.args
    if expr.is_Add:
        return sympy.Add(*(slope(part, by) for part in parts))
    if expr.is_Mul:
        terms = ((*parts[:k], slope(part, by), *parts[k + 1 :]) for k, part in enumerate(parts))
        return sympy.Add(*(functools.reduce(operator.mul, term) for term in terms if 0 not in term))
    if expr.is_Pow and expr.exp.is_number:
        return expr * (slope(expr.base, by) * expr.exp / expr.base)
    if type(expr)._eval_derivative is sympy.Function._eval_derivative:
        moving = ((k, part) for k, part in enumerate(parts, 1) if part.has(by))
        return sympy.Add(*(expr.fdiff(k) * slope(part, by) for k, part in moving))
    return expr.diff(by)


def differentiated(tree: Tree, names: Sequence[str], keys: Sequence[tuple[int, ...]]) -> Program:
    """A key lists the names to differentiate by, and comes after the key that it extends."""
    symbols = list(map(symbol, names))
    with allowance(MAX_CALLS, "This formula is too intricate to differentiate. Simplify it."):
        terms: dict[tuple[int, ...], Expr] = {(): expression(tree)}
        for key in filter(None, keys):
            terms[key] = terms[key[:-1]].diff(symbols[key[-1]])
        return Program([terms[key] for key in keys], symbols)
