"""A derived result: its LaTeX, its value, and its LaTeX with a sample's numbers put in."""

import functools
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

import numpy as np
import sympy

from mlegui.core.derivation.algebra import TooLong, attempt
from mlegui.core.derivation.notation import Notation, written_size
from mlegui.core.derivation.sums import N, Statistic, separated, tangled
from mlegui.core.derivation.writing import BLANK, Writer
from mlegui.core.family import Family
from mlegui.core.types import Array, Theta
from mlegui.formula.latex import symbol_latex
from mlegui.formula.symbolic import Expr

TOLERANCE = 1e-5
_LONGEST = 150  # nodes in a formula that is worth reading


class Check(NamedTuple):
    """What the numeric core finds. `scale` is a size against which an error is small."""

    x: Array
    theta: Theta
    value: float
    scale: float = 0.0


class Formula:
    """With `hats`, the free parameters stand for their estimates."""

    def __init__(self, notation: Notation, expr: Expr, hats: bool = False) -> None:
        if written_size(expr) > _LONGEST:
            raise TooLong
        self.expr = expr = _without_minus(_facing_up(expr, notation), notation)
        self._notation = notation
        self._evaluate = notation.evaluator(sympy.Add.make_args(expr))
        self._letters = {N: size_letter(notation.family)}
        for symbol, parameter in zip(notation.theta, notation.family.parameters, strict=True):
            self._letters[symbol] = letter(
                parameter.symbol, "hat" * (hats and symbol in notation.free)
            )
        self.terms = Writer(self._letters, notation.family.discrete).terms(expr)

    def value(self, x: Array, theta: Theta) -> float:
        return float(sum(self._evaluate(x, theta)))

    @np.errstate(all="ignore")
    def error(self, check: Check) -> float:
        """Relative to the sizes of its terms; nan where it cannot be evaluated, as at 0 · log 0."""
        terms = np.array(self._evaluate(check.x, check.theta), dtype=float)
        gap = abs(terms.sum() - check.value)
        return float(gap / (np.abs(terms).sum() + abs(check.scale))) if gap else 0.0

    def crosses_zero(self, x: Array, theta: Array, i: int) -> bool:
        """Whether it has a root in parameter i at θ."""
        step = np.eye(len(theta))[i] * 10 * TOLERANCE * (abs(theta[i]) or 1)
        return self.value(x, theta - step) * self.value(x, theta + step) <= 0

    def filled(
        self, x: Array, theta: Theta, write: Callable[[float], str], keep_free: bool = False
    ) -> tuple[str, ...]:
        """Its terms with numbers put in; none if some number does not exist."""
        terms, evaluate = self._with_free if keep_free else self._with_none
        values = [float(value) for value in evaluate(x, theta)]
        if not np.isfinite(values).all():
            return ()
        texts = [write(value) for value in values]
        texts = [f"({text})" if text[0] == "-" or "times" in text else text for text in texts]
        return tuple(BLANK.sub(lambda at: texts[int(at[1])], term) for term in terms)

    @functools.cached_property
    def _with_free(self) -> tuple[tuple[str, ...], Callable[..., list[float]]]:
        return self._with_blanks(self._opened() or self.expr, self._notation.free)

    @functools.cached_property
    def _with_none(self) -> tuple[tuple[str, ...], Callable[..., list[float]]]:
        return self._with_blanks(self.expr, ())

    @attempt
    def _opened(self) -> Expr | None:
        """The same with the free parameters outside the sums, so that each sum is a number."""
        notation = self._notation
        opened = separated(self.expr, notation.free)
        if opened == self.expr or tangled(opened, notation.free):
            return None
        checks = (Check(t.x[:3], t.theta, self.value(t.x[:3], t.theta)) for t in notation.trials)
        return opened if checked(notation, opened, checks) else None

    def _with_blanks(
        self, expr: Expr, kept: Collection[Expr]
    ) -> tuple[tuple[str, ...], Callable[..., list[float]]]:
        blanks: dict[Expr, str] = {}

        def blank(part: Expr) -> str | None:
            if (part in self._letters or isinstance(part, Statistic)) and not part.has(*kept):
                return blanks.setdefault(part, f"<<{len(blanks)}>>")
            return None

        terms = Writer(self._letters, self._notation.family.discrete, blank).terms(expr)
        return terms, self._notation.evaluator(list(blanks))


@attempt
def checked(
    notation: Notation, expr: Expr | None, checks: Iterable[Check], hats: bool = False
) -> Formula | None:
    """The formula, if it agrees with the numeric core in every check, and there are some."""
    if expr is None:
        return None
    formula = Formula(notation, expr, hats)
    errors = [formula.error(check) for check in checks]
    return formula if errors and all(error < TOLERANCE for error in errors) else None


def letter(symbol: str, accent: str = "") -> str:
    stem, mark, index = symbol_latex(symbol).rpartition("_{")
    stem, index = (stem, mark + index) if mark else (index, "")
    return ("\\" + f"{'wide' * (len(stem) > 1)}{accent}{{{stem}}}" if accent else stem) + index


def size_letter(family: Family) -> str:
    """n, unless a parameter has taken that letter."""
    taken = {parameter.symbol for parameter in family.parameters}
    return next(each for each in "nmNMkK" if each not in taken)


def _facing_up(expr: Expr, notation: Notation) -> Expr:
    """Factors such as p − 1, which are always negative, are turned round."""
    if expr.is_Add:
        return sympy.Add(*(_facing_up(term, notation) for term in expr.args))
    factors = []
    for factor in sympy.Mul.make_args(expr):
        base, power = factor.args if factor.is_Pow else (factor, sympy.S.One)
        backward = base.is_Add and power.is_Integer and notation.sign(base) < 0
        factors += [(-1) ** power, (-base) ** power] if backward else [factor]
    return sympy.Mul(*factors) if len(factors) > len(sympy.Mul.make_args(expr)) else expr


def _without_minus(expr: Expr, notation: Notation) -> Expr:
    """−(a − b)/c is (b − a)/c, unless a − b is always positive."""
    if expr.is_Mul and expr.as_coeff_Mul()[0].is_negative:
        for factor in expr.args:
            if factor.is_Add and not notation.sign(factor):
                return sympy.Mul(*(each for each in expr.args if each != factor), -1, -factor)
    return expr
