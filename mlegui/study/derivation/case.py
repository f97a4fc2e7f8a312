"""One sample set against a model's algebra. Every number comes from the numeric core."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from mlegui.core.derivation.formulas import Check, Formula, letter, size_letter
from mlegui.core.derivation.notation import sloped
from mlegui.core.derivation.working import Working
from mlegui.core.fit import Fit, on_edge
from mlegui.core.likelihood import Likelihood, Local
from mlegui.core.samples import Samples
from mlegui.core.types import Array
from mlegui.errors import Refusal
from mlegui.study import wording
from mlegui.study.derivation.sheet import Maths
from mlegui.study.fitting import fitted, observations
from mlegui.study.scene import Problem

TOLERANCE = 1e-4  # looser than in the trials: real data can be tightly packed, and then sums cancel
_LISTED = 3  # more free parameters than this are written θ


class Case:
    def __init__(self, problem: Problem, working: Working) -> None:
        self.working, self.model, self.family = working, problem.model, problem.model.family
        self.x, self.n = observations(problem), size_letter(self.family)
        self.truth = None if problem.truth is None else np.array(problem.truth)
        self.fit: Fit | None = None
        self.no_fit, self.possible = "", False
        try:
            self.model.check_data(self.x)
            self.possible = True
            self.fit = fitted(problem)
        except Refusal as refusal:
            self.no_fit = str(refusal)
        self.estimate = self.fit.theta if self.fit else None
        # Enough to put in the known values.
        self.theta = self.model.complete([np.nan] * len(self.model.known))[:, 0]
        self.doubted = False  # a formula has been withheld

    def derivative(self, key: tuple[int, ...]) -> float:
        """ℓ, or a derivative of it, at the estimate."""
        return self._check(key).value

    def confirmed(self, formula: Formula | None, key: tuple[int, ...]) -> Formula | None:
        """A formula for ℓ or a derivative, unless it is at odds with the core on this sample."""
        return formula if self._local is None else self.agreeing(formula, self._check(key))

    def agreeing(self, formula: Formula | None, check: Check) -> Formula | None:
        error = formula.error(check) if formula else 0.0
        # On an edge a formula can hold only as a limit, such as 0 · log 0.
        limit = not np.isfinite(check.value) or on_edge(self.model, np.array(check.theta)).any()
        if error > TOLERANCE or (np.isnan(error) and not limit):
            self.doubted = True
            return None
        return formula

    def as_function(self, formula: Formula | None) -> Maths:
        """With the data put in, and the free parameters left as letters."""
        if not (formula and self.possible) or self.cancels:
            return ()
        filled = formula.filled(self.x, self.theta, number, keep_free=True)
        return () if filled == formula.terms else filled

    def at(self, formula: Formula | None, theta: Array) -> Maths:
        """With every number put in, where that shows some arithmetic."""
        if not formula or formula.expr.is_number or len(formula.terms) > _LISTED:
            return ()
        if not np.isfinite(formula.value(self.x, theta)):
            return ()
        filled = formula.filled(self.x, theta, number)
        return () if filled == (number(formula.value(self.x, theta)),) else filled

    def symbol(self, i: int) -> str:
        return self.family.parameters[i].symbol

    def listed(self, indices: Iterable[int]) -> str:
        *others, last = map(self.symbol, indices)
        return f"{', '.join(others)} and {last}" if others else last

    def letter(self, i: int, mark: str = "") -> str:
        """`mark` is "", or "^" for the estimate, or "*" for the truth."""
        return letter(self.symbol(i), "hat" * (mark == "^")) + "^*" * (mark == "*")

    def plain(self, i: int, mark: str = "") -> str:
        symbol = self.symbol(i)
        if mark != "^":
            return symbol + mark
        return f"{symbol[0]}\u0302{symbol[1:]}" if len(symbol.rstrip("₁₂₃₄₅₆")) == 1 else symbol

    def arguments(self, mark: str = "") -> str:
        if len(self.model.free) > _LISTED:
            return {"": "θ", "^": r"\hat{θ}", "*": "θ^*"}[mark]
        return ", ".join(self.letter(i, mark) for i in self.model.free)

    def plain_arguments(self, mark: str = "") -> str:
        if len(self.model.free) > _LISTED:
            return "θ" + mark.replace("^", "\u0302")
        return ", ".join(self.plain(i, mark) for i in self.model.free)

    def slope(self, key: tuple[int, ...], of: str = r"\ell") -> str:
        """The symbol for a derivative."""
        d = "d" if len(self.model.free) == 1 else r"\partial "
        by = [d + self.letter(i) for i in key]
        below = f"{by[0]}^2" if len(key) == 2 and key[0] == key[1] else r"\,".join(by)
        return rf"\frac{{{d}{'^2' * (len(key) == 2)}{of}}}{{{below}}}"

    @cached_property
    def cancels(self) -> bool:
        """Whether the data are so tightly packed that sums such as Σx² lose their digits."""
        opened = self.working.sufficiency and self.working.sufficiency.loglik
        if not opened or self._local is None:
            return False
        check = self._check(())
        return abs(opened.value(self.x, check.theta) - check.value) > TOLERANCE * (
            1 + abs(check.value)
        )

    @cached_property
    def _point(self) -> Array | None:
        return self.truth if self.estimate is None else self.estimate

    @cached_property
    def _local(self) -> Local | None:
        if self._point is None:
            return None
        likelihood = self.fit.likelihood if self.fit else Likelihood(self.family, Samples(self.x))
        return likelihood.local(self._point[:, None], sloped(self.model))

    def _check(self, key: tuple[int, ...]) -> Check:
        assert self._point is not None and self._local is not None
        return self.working.check(key, self.x, self._point, self._local)


def number(value: float, digits: int = 4, resolving: float | None = None) -> str:
    return as_latex(wording.number(value, digits, resolving))


def as_latex(text: str) -> str:
    """A number as `wording` writes it."""
    if text.startswith(("exp", "undefined")):
        return rf"\text{{{text.replace('−', '-')}}}"
    digits, _, power = text.replace("−", "-").replace(",", "{,}").partition("e")
    return rf"{digits}\times 10^{{{power}}}" if power else digits.replace("∞", r"\infty")


def equation(*sides: str | Maths | Formula | None, first: str = "=") -> Maths:
    """The sides that exist, joined by =, except that `first` is the first sign."""
    texts = (side.terms if isinstance(side, Formula) else side for side in sides if side)
    written = ((text,) if isinstance(text, str) else text for text in texts)
    pieces: list[str] = []
    for k, (head, *rest) in enumerate(dict.fromkeys(written)):
        pieces += [f"{first if k == 1 else '='} {head}" if k else head, *rest]
    return tuple(pieces)


def matrix(rows: Sequence[Sequence[float]] | Array) -> tuple[str, str]:
    """In LaTeX, and as plain text."""
    cells = [[wording.number(value, 3) for value in row] for row in rows]
    latex = r" \\ ".join(" & ".join(map(as_latex, row)) for row in cells)
    return rf"\begin{{pmatrix}} {latex} \end{{pmatrix}}", "\n".join(map("    ".join, cells))


def without_noise(values: Array) -> Array:
    """A symmetric matrix, with 0 for entries that are only rounding error."""
    scale = np.sqrt(np.abs(np.diag(values)))
    return np.where(np.abs(values) < 1e-8 * np.outer(scale, scale), 0.0, values)
