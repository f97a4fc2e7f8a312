"""An expression as LaTeX, in the order and the notation of a textbook."""

import re
from collections.abc import Callable, Mapping

import sympy

from mlegui.core.derivation import sums
from mlegui.core.derivation.algebra import Root
from mlegui.core.derivation.exact import Choose, If, Literal, LogChoose
from mlegui.core.derivation.notation import Component, Larger, Mixed, Smaller, written_size
from mlegui.core.derivation.sums import N, Statistic, Where, X
from mlegui.formula.latex import latex
from mlegui.formula.symbolic import Expr, Magnitude, Sign
from mlegui.formula.syntax import Number

BLANK = re.compile(r"<<(\d+)>>")  # where a number is to be put in

_CONSTANTS = {sympy.pi: r"\pi", sympy.E: "e", sympy.EulerGamma: r"\gamma", X: "x_i"}
_SIGNS = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "==": "=", "!=": r"\ne"}
# Each # takes an argument.
_FORMS = {
    Magnitude: r"\left|#\right|",
    Choose: r"\binom{#}{#}",
    LogChoose: r"\log\binom{#}{#}",
    Where: r"\mathbf{1}\left[#\right]",
    If: r"\begin{cases} #2 & #1 \\ #3 & \text{otherwise} \end{cases}",
    Component: "f_{#}(x_i)",
    Mixed: "f(x_i)",
    sums.Average: r"\bar{x}",
}
_NAMES = {
    Sign: r"\mathrm{sign}",
    Larger: r"\max",
    Smaller: r"\min",
    sympy.gamma: r"\Gamma",
    sympy.loggamma: r"\log\Gamma",
    sympy.sin: r"\sin",
    sympy.cos: r"\cos",
    sums.Median: r"\mathrm{median}",
}
_ORDER_STATISTICS = {sums.Least: r"\min", sums.Greatest: r"\max"}
_LOGS = (sympy.log, sympy.loggamma, LogChoose)


class Writer:
    """`letters` gives the LaTeX for each symbol, and `blank` may stand something in for a part."""

    def __init__(
        self,
        letters: Mapping[Expr, str],
        whole_numbers: bool,
        blank: Callable[[Expr], str | None] = lambda _: None,
    ) -> None:
        self._letters, self._whole, self._blank = {**_CONSTANTS, **letters}, whole_numbers, blank

    def terms(self, expr: Expr) -> tuple[str, ...]:
        """Each with its sign, so that a line can break between them."""
        first, *rest = map(self._term, sorted(sympy.Add.make_args(expr), key=_term_order))
        return first, *(f"- {term[1:]}" if term[0] == "-" else f"+ {term}" for term in rest)

    def __call__(self, expr: Expr) -> str:
        if expr.is_Relational:
            return f"{self(expr.lhs)} {_SIGNS[expr.rel_op]} {self(expr.rhs)}"
        share, rest = expr.as_content_primitive() if expr.is_Add else (sympy.S.One, expr)
        if share.p == 1 < share.q and all(term.is_Atom for term in rest.args):
            return rf"\frac{{{self(rest)}}}{{{share.q}}}"
        return " ".join(self.terms(expr))

    def _term(self, expr: Expr) -> str:
        number, rest = expr.as_coeff_Mul(rational=True)
        above = [sympy.Integer(abs(number.p))] * (abs(number.p) != 1)
        below = [sympy.Integer(number.q)] * (number.q != 1)
        for factor in sympy.Mul.make_args(rest) if rest != 1 else ():
            if factor.is_Pow and all(map(_is_negative, sympy.Add.make_args(factor.exp))):
                below.append(factor.base if factor.exp == -1 else _power(factor.base, -factor.exp))
            else:
                above.append(factor)
        if not below:
            return "-" * (number.p < 0) + self._product(above, alone=number.p > 0)
        after = [factor for factor in above if self._stands_apart(factor)]
        if len(below) == 1 and below[0].is_Integer and number.p**2 != 1:  # (3/2) Σ log x
            after = above[1:]
        above = [factor for factor in above if factor not in after]
        fraction = rf"\frac{{{self._product(above)}}}{{{self._product(below)}}}"
        return "-" * (number.p < 0) + _joined(
            [fraction, self._product(after, False)][: 1 + bool(after)]
        )

    def _stands_apart(self, factor: Expr) -> bool:
        """Long factors follow a fraction, and do not sit on it."""
        if isinstance(factor, sums.Total):
            return written_size(factor) > 4 and not self._is_short(factor)
        return isinstance(factor, _LOGS) or (
            isinstance(factor, sympy.exp) and factor.has(Statistic)
        )

    def _is_short(self, expr: Expr) -> bool:
        """Whether it is written as one letter or number."""
        named = isinstance(expr, (sums.Average, Component, Mixed)) or sums.counted(expr) is not None
        return expr.is_Atom or named or self._blank(expr) is not None

    def _product(self, factors: list[Expr], alone: bool = True) -> str:
        if len(factors) == 1 and factors[0].is_Add and alone:
            return self(factors[0])
        has_log = any(isinstance(factor, _LOGS) for factor in factors)
        factors, texts = sorted(factors, key=lambda f: _factor_order(f, has_log)), []
        factors.sort(key=lambda f: not (f.is_Rational or self._blank(f)))  # 13.2 λ, not λ · 13.2
        for k, factor in enumerate(factors):
            # Σ and log reach over whatever follows them.
            reaches = isinstance(factor, (Statistic, sympy.log)) and not self._is_short(factor)
            closed = factor.is_Add or factor.is_Mul or (reaches and k + 1 < len(factors))
            texts.append(_bracketed(self(factor)) if closed else self._factor(factor))
        return _joined(texts) or "1"

    def _factor(self, expr: Expr) -> str:
        if blank := self._blank(expr):
            return blank
        if isinstance(expr, Literal) or expr.is_Float:
            value = float(expr.name if expr.is_Symbol else expr)
            return r"\infty" if value == sympy.oo else latex(Number(float(f"{value:.6g}")), {})
        if expr.is_Atom:
            return self._letters.get(expr) or str(expr)
        if isinstance(expr, sympy.exp):
            power = self(expr.args[0])
            long = "frac" in power or len(power) > 36
            return rf"\exp{_bracketed(power)}" if long else f"e^{{{power}}}"
        if expr.is_Pow or isinstance(expr, Root):
            return self._raised(expr)
        return self._statistic(expr) or self._function(expr)

    def _raised(self, expr: Expr) -> str:
        base, power = expr.args if expr.is_Pow else (expr.args[0], 1 / expr.args[1])
        if power == sympy.S.Half:
            return rf"\sqrt{{{self(base)}}}"
        above, below = sympy.fraction(power)
        simple = below != 1 and above.is_Atom and below.is_Atom
        exponent = f"{self(above)}/{self(below)}" if simple else self(power)
        text = self(base)
        bare = self._is_short(base) or isinstance(base, (Magnitude, sympy.gamma, sympy.polygamma))
        if not bare or (base.is_Rational and not base.is_Integer) or "times" in text:
            text = _bracketed(text)
        return f"{text}^{{{exponent}}}"

    def _statistic(self, expr: Expr) -> str | None:
        if (value := sums.counted(expr)) is not None:
            return f"{self._letters[N]}_{{{value}}}"
        if type(expr) in _ORDER_STATISTICS:
            return f"{_ORDER_STATISTICS[type(expr)]} {self(expr.args[0])}"
        if not isinstance(expr, (sums.Total, sums.Product)):
            return None
        [term] = expr.args
        sign = r"\sum" if isinstance(expr, sums.Total) else r"\prod"
        return f"{sign} {_bracketed(self(term)) if term.is_Add else self(term)}"

    def _function(self, expr: Expr) -> str:
        kind, z = type(expr), expr.args[-1]
        if kind in (sympy.gamma, sympy.loggamma) and self._whole and z - 1 == X:
            return r"\log x_i!" if kind is sympy.loggamma else "x_i!"
        if kind in (Mixed, sums.Average):
            return _FORMS[kind]
        if kind is Component:
            return _FORMS[kind].replace("#", str(expr.args[0]))
        if kind is sympy.polygamma:
            return r"\psi" + "'" * int(expr.args[0]) + _bracketed(self(z))
        if kind is sympy.log:
            return rf"\log {self(z)}" if self._is_short(z) else rf"\log{_bracketed(self(z))}"
        parts = [self(argument) for argument in expr.args]
        if kind in _FORMS:
            order = iter(parts)
            return re.sub(
                r"#(\d)?", lambda at: parts[int(at[1]) - 1] if at[1] else next(order), _FORMS[kind]
            )
        return _NAMES[kind] + _bracketed(", ".join(parts))


def _power(base: Expr, exponent: Expr) -> Expr:
    return sympy.Pow(base, exponent, evaluate=False)


def _bracketed(text: str) -> str:
    tall = re.search(r"\\(frac|sum|prod|binom|begin|sqrt)", text)
    return rf"\left({text}\right)" if tall else f"({text})"


def _joined(factors: list[str]) -> str:
    """Side by side, with a dot before a number."""
    gaps = (r" \cdot " if re.match(r"\d|<<", text) else r"\," for text in factors[1:])
    return "".join(gap + text for gap, text in zip(["", *gaps], factors, strict=False))


def _is_negative(term: Expr) -> bool:
    return bool(term.as_coeff_Mul()[0].is_negative)


def _term_order(term: Expr) -> tuple[object, ...]:
    counts = [int(k) for each in sums.totals(term) if (k := sums.counted(each)) is not None]
    # 1 + x², but α + 1.
    rank = 1 if term.is_number else 2 if term.has(X) else 0
    return (
        _is_negative(term),
        rank - 2 * (term == X),
        counts,
        written_size(term),
        sympy.default_sort_key(term),
    )


def _factor_order(factor: Expr, has_log: bool) -> tuple[object, ...]:
    base = factor.base if factor.is_Pow else factor
    if factor.is_number and base.is_Atom:
        rank = 0 if factor.is_Rational else 1
    elif base == N or isinstance(base, Literal):
        rank = 2
    elif base.is_Atom:
        rank = 3 + (base == X)
    elif isinstance(base, Statistic):
        rank = 5 if has_log or sums.counted(base) is not None else 9
    else:
        rank = 8 if isinstance(base, _LOGS) else 7 if base.is_Function else 6
    return rank, written_size(factor), sympy.default_sort_key(factor)
