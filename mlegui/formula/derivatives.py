"""A formula with its derivatives, as one program."""

from collections.abc import Sequence

from mlegui.formula.allowance import allowance
from mlegui.formula.program import Program
from mlegui.formula.symbolic import Expr, expression, symbol
from mlegui.formula.syntax import Tree

MAX_CALLS = 2_000_000  # in sympy: about a second


def differentiated(tree: Tree, names: Sequence[str], keys: Sequence[tuple[int, ...]]) -> Program:
    """A key lists the names to differentiate by, and comes after the key that it extends."""
    symbols = list(map(symbol, names))
    with allowance(MAX_CALLS, "This formula is too intricate to differentiate. Simplify it."):
        terms: dict[tuple[int, ...], Expr] = {(): expression(tree)}
        for key in filter(None, keys):
            terms[key] = terms[key[:-1]].diff(symbols[key[-1]])
        return Program([terms[key] for key in keys], symbols)
