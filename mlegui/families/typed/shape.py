"""Where a typed density does something: its ends, its centres, its corners and its signs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlegui.core.density import FormulaDensity, Keys, Summary
from mlegui.core.types import Array, Theta, Values
from mlegui.families.typed.reading import Reading
from mlegui.formula.arrays import OPERATIONS, evaluate
from mlegui.formula.solving import isolate
from mlegui.formula.syntax import COMPARISONS, Call, Name, Number, Tree, names_in, walk

_MAX_ROOTS = 12
_X, _ZERO = Name("x"), Number(0)
_SHARES = np.r_[1e-9, 1e-4, np.linspace(0.01, 0.99, 32), 1 - 1e-4, 1 - 1e-9][:, None]
_DISTANCES = np.geomspace(1e-5, 1e5, len(_SHARES))[:, None]


@dataclass(frozen=True, eq=False)
class Outline:
    """All that can be had from the syntax tree alone. θ has a row for each parameter."""

    reading: Reading

    @cached_property
    def switches(self) -> tuple[Tree, ...]:
        """The formula changes its form wherever one of these is 0."""
        found: list[Tree] = []
        for node, _ in walk(self.reading.tree):
            if isinstance(node, Call) and "x" in names_in(node):
                if node.function in COMPARISONS:
                    found.append(Call("-", node.arguments))
                elif node.function == "abs":
                    found.append(node.arguments[0])
        return tuple(dict.fromkeys(found))

    @cached_property
    def corners(self) -> tuple[Tree, ...]:
        """The x of each switch, where it can be solved for."""
        return tuple(filter(None, (_root(switch) for switch in self.switches)))

    @cached_property
    def kinks(self) -> frozenset[str]:
        """The parameters that move a switch."""
        names = (names_in(_root(switch) or switch) for switch in self.switches)
        return frozenset().union(*names) - {"x"}

    @cached_property
    def roots(self) -> tuple[Tree, ...]:
        """The x at which a part such as x − μ vanishes. Peaks, poles and corners lie at these."""
        return tuple(dict.fromkeys((*self.corners, *_roots(self.reading.tree))))[:_MAX_ROOTS]

    def value(self, tree: Tree, theta: Theta, x: Values = np.nan) -> Values:
        return evaluate(tree, self._named(theta, x)) + np.zeros(np.shape(theta[0]))

    def ends(self, theta: Theta) -> tuple[Array, Array]:
        bounds = self.reading.bounds
        low, high = self.value(bounds.low, theta), self.value(bounds.high, theta)
        return (np.ceil(low), np.floor(high)) if bounds.integer else (low, high)

    def anchors(self, theta: Array) -> Array:
        """The ends and the roots between them, in order; a column for each θ."""
        low, high = self.ends(theta)
        roots = np.array([self.value(root, theta) for root in self.roots or (_ZERO,)])
        return np.sort([low, *np.clip(np.where(np.isfinite(roots), roots, 0), low, high), high], 0)

    def points(self, theta: Array) -> Array:
        """Values of x all over the support."""
        anchors = self.anchors(theta)
        a, b = anchors[:-1, None], anchors[1:, None]
        beyond = np.where(np.isinf(a), b - _DISTANCES, a + _DISTANCES)
        x = np.where(np.isinf(b - a), beyond, a + (b - a) * _SHARES)
        x = np.where(a < b, x, np.nan).reshape(-1, theta.shape[1])
        if not self.reading.bounds.integer:
            return x
        first = np.where(np.isfinite(anchors[0]), anchors[0], -32) + np.arange(64)[:, None]
        return np.minimum(np.round(np.r_[first, x]), anchors[-1])

    def saturated(self, tree: Tree, theta: Theta, x: Array) -> Array:
        """Nothing overflows, so the sign is right, and nan means undefined, as √−1 is."""
        return evaluate(tree, self._named(theta, x), _SATURATING) + 0 * x

    def with_positive_factors(self, theta: Array) -> Tree:
        """The same density at these θ, but with no negative factor: its log splits products."""
        x = self.points(theta)

        def positive(tree: Tree, here: Values) -> Tree:
            match tree:
                case Call("*" | "/" | "sqrt", parts):
                    return replace(tree, arguments=tuple(positive(part, here) for part in parts))
                case Call("^", (base, power)):
                    squared = isinstance(power, Number) and power.value % 2 == 0
                    if squared and not (isinstance(base, Call) and base.function == "+"):
                        return tree  # its log is that of a magnitude already
                    return Call("^", (positive(base, here), power))
                case Call("if", (test, yes, no)):
                    holds = evaluate(test, self._named(theta, x), _SATURATING)
                    pieces = positive(yes, here & holds), positive(no, here & np.logical_not(holds))
                    return Call("if", (test, *pieces))
                case Call("gamma" | "factorial" | "beta" | "choose"):
                    return tree
            values = self.saturated(tree, theta, x)[here]
            if not (values < 0).any():
                return tree
            return Call("abs", (tree,)) if (values > 0).any() else _negated(tree)

        return positive(self.reading.tree, np.isfinite(x))

    def _named(self, theta: Theta, x: Values) -> dict[str, Values]:
        return {"x": x, **dict(zip(self.reading.names, theta, strict=True))}


class TypedDensity(FormulaDensity):
    """At an end of a range the formula can be 0/0 and yet have a limit, which is then its value."""

    stand_ins: tuple[tuple[int, float, float], ...] = ()  # a parameter, its end, a value beside it

    def pointwise(self, x: Array, theta: Theta, keys: Keys) -> list[Values]:
        return super().pointwise(x, self._beside(theta), keys)

    def average(self, summary: Summary, weights: Array | None, theta: Array, keys: Keys) -> Array:
        return super().average(summary, weights, np.asarray(self._beside(theta)), keys)

    def _beside(self, theta: Theta) -> Theta:
        for i, end, beside in self.stand_ins:
            nearer = np.abs(theta[i] - end) < abs(beside - end)
            theta = [*theta[:i], np.where(nearer, beside, theta[i]), *theta[i + 1 :]]
        return theta


@dataclass(frozen=True, eq=False)
class Shape(Outline):
    density: TypedDensity

    def log(self, x: Array, theta: Theta) -> Array:
        """The log-density inside the support; −∞ wherever it cannot be worked out."""
        [logs] = self.density.pointwise(x, theta, ((),))
        return np.where((logs < np.inf) & np.isfinite(x), logs, -np.inf)


def _root(tree: Tree) -> Tree | None:
    while isinstance(tree, Call) and tree.function in ("*", "/"):  # x/σ vanishes whatever σ is
        holding = [part for part in tree.arguments if "x" in names_in(part)]
        if len(holding) > 1:
            break
        [tree] = holding
    return isolate(tree, _ZERO, "x")


def _roots(tree: Tree, inside: bool = False) -> Iterator[Tree]:
    if tree == _X and not inside:
        yield _ZERO
    if isinstance(tree, Call) and tree.function not in COMPARISONS and "x" in names_in(tree):
        root = _root(tree) if tree.function in ("+", "-") else None
        yield from filter(None, [root])
        for part in tree.arguments:
            yield from _roots(part, inside or root is not None)


def _negated(tree: Tree) -> Tree:
    match tree:
        case Call("neg", (inner,)):
            return inner
        case Call("-", (a, b)):
            return Call("-", (b, a))
    return Call("neg", (tree,))


def _saturating(name: str) -> Callable[..., Any]:
    def apply(*arguments: Values) -> Values:
        value = OPERATIONS[name](*arguments)
        if name not in ("log", "log10", "sqrt", "^", "if"):
            value = np.where(np.isnan(value) & ~np.isnan(sum(arguments)), 0, value)
        return np.clip(value, -1e150, 1e150)

    return OPERATIONS[name] if name in COMPARISONS else apply


_SATURATING = {name: _saturating(name) for name in OPERATIONS}
