"""Sets of numbers: the values that a parameter, or an observation, can take."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from mlegui.core.types import Values
from mlegui.errors import Refusal
from mlegui.formula.arrays import evaluate
from mlegui.formula.latex import latex
from mlegui.formula.syntax import Tree, names_in, parse

_INTERVAL = re.compile(r"([\[(])(.+?),(.+)([\])])")
_INTEGERS = re.compile(r"(.+?)\.\.(.+)")


@dataclass(frozen=True)
class Domain:
    """An interval, or the integers in one. An infinite end can be closed: df = ∞ is a model."""

    low: Values
    high: Values
    closed: tuple[bool, bool] = (False, False)
    integer: bool = False

    @property
    def edges(self) -> tuple[float, ...]:
        """The ends at which an estimate can come to rest."""
        ends = zip((self.low, self.high), self.closed, strict=True)
        return () if self.integer else tuple(end for end, closed in ends if closed)

    @property
    def unbounded(self) -> bool:
        return self.low == -np.inf and self.high == np.inf

    def spans(self, least: Values, most: Values) -> Values:
        above = least >= self.low if self.closed[0] else least > self.low
        below = most <= self.high if self.closed[1] else most < self.high
        return above & below

    def contains(self, value: Values) -> Values:
        inside = self.spans(value, value)
        return inside & (np.floor(value) == value) if self.integer else inside

    def project(self, value: Values) -> Values:
        """The nearest member."""
        low = self.low if self.closed[0] else np.nextafter(self.low, np.inf)
        high = self.high if self.closed[1] else np.nextafter(self.high, -np.inf)
        return np.minimum(np.maximum(np.round(value) if self.integer else value, low), high)

    @np.errstate(all="ignore")
    def to_line(self, value: Values) -> Values:
        """Stretch the domain over the whole real line, by a log or a logit."""
        if self.integer or self.unbounded:
            return value
        if self.high == np.inf:
            return np.log(value - self.low)
        if self.low == -np.inf:
            return -np.log(self.high - value)
        return logit((value - self.low) / (self.high - self.low))

    @np.errstate(all="ignore")
    def from_line(self, u: Values) -> Values:
        if self.integer or self.unbounded:
            return u
        if self.high == np.inf:
            return self.low + np.exp(u)
        if self.low == -np.inf:
            return self.high - np.exp(-u)
        return self.low + (self.high - self.low) * expit(u)

    def stretch(self, value: Values) -> tuple[Values, Values]:
        """The first and second derivatives of `from_line`, where it gives `value`."""
        if self.integer or self.unbounded:
            return 1.0, 0.0
        above, below = value - self.low, self.high - value
        if self.high == np.inf:
            return above, above
        if self.low == -np.inf:
            return below, -below
        width = self.high - self.low
        slope = above * below / width
        return slope, slope * (below - above) / width

    def __str__(self) -> str:
        """In words, to follow "must be"."""
        low, high = (f"{end:,.15g}" for end in (self.low, self.high))
        if self.integer:
            if self.high == self.low + 1:
                return f"{low} or {high}"
            top = f"to {high}" if self.high < np.inf else "up"
            return f"a whole number from {low} {top}"
        limits = []
        if self.low > -np.inf:
            limits.append(f"at least {low}" if self.closed[0] else f"greater than {low}")
        if self.high < np.inf:
            limits.append(f"at most {high}" if self.closed[1] else f"less than {high}")
        return " and ".join(limits) or "a finite number"


@dataclass(frozen=True)
class Support:
    """A domain whose ends are formulas in the parameters."""

    low: Tree
    high: Tree
    closed: tuple[bool, bool]
    integer: bool

    @classmethod
    def read(cls, text: str, names: Mapping[str, str]) -> Support:
        """From "(0, 1)", "[minimum, inf)" or, for integers, "0..trials"."""
        if match := _INTERVAL.fullmatch(text.strip()):
            closed = (match[1] == "[", match[4] == "]")
            return cls(parse(match[2], names), parse(match[3], names), closed, integer=False)
        if match := _INTEGERS.fullmatch(text.strip()):
            closed = ("inf" not in match[1], "inf" not in match[2])
            return cls(parse(match[1], names), parse(match[2], names), closed, integer=True)
        raise Refusal(f"“{text}” is neither an interval such as (0, 1) nor integers such as 0..9.")

    @cached_property
    def parameters(self) -> frozenset[str]:
        return names_in(self.low) | names_in(self.high)

    def at(self, values: Mapping[str, Values]) -> Domain:
        low, high = evaluate(self.low, values), evaluate(self.high, values)
        return Domain(low, high, self.closed, self.integer)

    def latex(self, symbols: Mapping[str, str]) -> str:
        low, high = latex(self.low, symbols), latex(self.high, symbols)
        if self.integer:
            first = [str(int(low) + k) for k in range(3)] if low.isdigit() else [low]
            if high in first:
                return "x = " + ", ".join(first[: first.index(high) + 1])
            return "x = " + ", ".join([*first[:2], r"\dots", *[high] * ("infty" not in high)])
        below, above = (r"\le" if closed else "<" for closed in self.closed)
        return f"{low} {below} x {above} {high}"


def domain(text: str) -> Domain:
    return Support.read(text, {}).at({})
