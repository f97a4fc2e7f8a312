"""A sympy expression as LaTeX, written as a textbook would have it."""

from collections.abc import Mapping

import sympy
from sympy.printing.latex import LatexPrinter

from mlegui.formula import symbolic
from mlegui.formula.symbolic import Expr

_ROOT = sympy.Symbol(r"\sqrt{2\pi}", positive=True)


class Indicator(sympy.Function):
    """1 where its argument holds, and otherwise 0."""

    @classmethod
    def eval(cls, test: Expr) -> Expr | None:
        return {sympy.true: sympy.S.One, sympy.false: sympy.S.Zero}.get(test)


class _Printer(LatexPrinter):
    def _as_ordered_terms(self, expr: Expr, order: str | None = None) -> list[Expr]:
        terms = super()._as_ordered_terms(expr, order)
        return sorted(terms, key=lambda term: term.could_extract_minus_sign())

    def _print_log(self, expr: Expr, exp: str | None = None) -> str:
        [z] = expr.args
        inside = self._print(z)
        bare = z.is_Atom or isinstance(z, sympy.gamma)
        text = rf"\log {inside}" if bare else rf"\log\left({inside}\right)"
        return rf"\left({text}\right)^{{{exp}}}" if exp else text

    def _print_Float(self, expr: Expr) -> str:
        return str(super()._print_Float(expr)).removesuffix(".0")

    def _print_Indicator(self, expr: Expr, exp: str | None = None) -> str:
        return rf"\mathbf{{1}}\left[{self._print(expr.args[0])}\right]"


def expression_latex(expr: Expr, symbols: Mapping[Expr, str]) -> str:
    """`symbols` gives the LaTeX for each symbol that has its own."""
    expr = familiar(expr)
    if expr.has(sympy.sqrt(2)):
        expr = expr.subs(sympy.pi, _ROOT**2 / 2)
    return _Printer({"symbol_names": {**symbols, _ROOT: _ROOT.name}}).doprint(expr)


def familiar(expr: Expr) -> Expr:
    """In sympy's own functions."""

    def log_gamma(order: Expr, z: Expr) -> Expr:
        counts = (z - 1).is_Symbol and (z - 1).name == "x"
        return sympy.log(sympy.factorial(z - 1) if counts else sympy.gamma(z))

    return expr.replace(symbolic.Polygamma, log_gamma).replace(symbolic.Magnitude, sympy.Abs)


def exponential(log: Expr) -> Expr:
    """exp of a sum, with each term a · log b as a power."""
    product = sympy.S.One
    for term in sympy.Add.make_args(familiar(log)):
        logs = [factor for factor in sympy.Mul.make_args(term) if isinstance(factor, sympy.log)]
        power = logs[0].args[0] ** (term / logs[0]) if logs else sympy.exp(term)
        product *= symbolic.tamed(power)
    return sympy.powsimp(product)


def with_plain_logs(expr: Expr) -> Expr:
    """Roots and reciprocals are brought out of logs: log √(1/z) is −½ log z."""

    def plain(z: Expr) -> Expr:
        powers = (factor.exp for factor in sympy.Mul.make_args(z) if factor.is_Pow)
        power = next((each for each in powers if not each.is_integer), sympy.S.One)
        z = sympy.powsimp(sympy.together(sympy.powdenest(z ** (1 / power), force=True)), deep=True)
        if sympy.numer(z).is_number:
            power, z = -power, 1 / z
        return power * sympy.log(z)

    return expr.replace(sympy.log, plain)
