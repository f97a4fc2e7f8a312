"""How heavy an estimator's tails are, and so whether its bias and variance exist.

Simulation cannot show this: the average of values that have no mean still looks like a number.
"""

import math
from collections.abc import Mapping

import numpy as np

from mlegui.core.estimators import METHODS, Estimator, trimmed_count
from mlegui.core.family import Tails
from mlegui.core.model import Model
from mlegui.core.targets import Target
from mlegui.core.types import Theta
from mlegui.formula.arrays import OPERATIONS, evaluate
from mlegui.formula.syntax import Call, Name, Tree, functions_in, names_in

_X = Name("x")
_UNKNOWN = math.nan  # spreads through the arithmetic, so that nothing is claimed


def tail_index(model: Model, theta: Theta, n: int, estimator: Estimator, target: Target) -> float:
    """The estimator's moments exist only below this order. Infinite unless known to be less."""
    rules = _Rules(model, theta, n, target)
    if rules.tails == Tails():
        return math.inf
    rivals = {Estimator.parse(model.family, f): order for f, order in rules.tails.rivals.items()}
    index = rules.index(estimator.tree, rivals)
    return math.inf if math.isnan(index) else index


class _Rules:
    """From the tails that a family declares to those of a formula."""

    def __init__(self, model: Model, theta: Theta, n: int, target: Target) -> None:
        self.family, self.n, self.target = model.family, n, target
        self.tails = model.family.tails(n, model.free_names, *theta)
        self.fixed = {**model.known_values, "n": float(n)}

    def index(self, tree: Tree, declared: Mapping[Tree, float]) -> float:
        def of(part: Tree) -> float:
            return self.index(part, declared)

        if self.constant(tree) is not None:
            return math.inf
        if tree in declared:
            return declared[tree]
        if (level := self.level(tree)) is not None:
            # An order statistic goes far out only when all the values beyond it do.
            place = level * (self.n - 1)
            higher, lower = self.n - math.ceil(place), math.floor(place) + 1
            return min(self.tails.above * higher, self.tails.below * lower)
        match tree:
            case Name("x"):
                return min(self.tails.above, self.tails.below)
            case Name(method) if method in METHODS:
                fits = getattr(self.tails, method).items()
                by_tree = {Target.read(self.family, text).tree: order for text, order in fits}
                return self.index(self.target.tree, by_tree)
            case Call("+" | "-", (a, b)) if of(a) != of(b) or self.cannot_cancel(tree):
                return float(np.minimum(of(a), of(b)))
            case Call("*", (a, b)) if self.constant(a):
                return of(b)
            case Call("*" | "/", (a, b)) if self.constant(b):
                return of(a)
            case Call("/", (a, b)) if self.constant(a):
                return self.tails.near_zero * self.values_to_vanish(b)
            case Call("^", (a, b)) if (power := self.constant(b)) and power > 0:
                return of(a) / power
            case Call("neg" | "abs" | "mean" | "sum" | "sd" | "[]", (a, *_)):
                return of(a)
            case Call("sqrt", (a,)):
                return of(a) * 2
            case Call("var", (a,)):
                return of(a) / 2
            case Call("trimmed", (Name("x"), b)) if (share := self.constant(b)) is not None:
                return of(_X) * (trimmed_count(self.n, share) + 1)
        return _UNKNOWN

    def constant(self, tree: Tree) -> float | None:
        if names_in(tree) <= self.fixed.keys() and functions_in(tree) <= OPERATIONS.keys():
            return float(evaluate(tree, self.fixed))
        return None

    def level(self, tree: Tree) -> float | None:
        """Which quantile of the sample this is, if it is one."""
        match tree:
            case Call("quantile", (Name("x"), level)):
                return self.constant(level)
            case Call(summary, (Name("x"),)):
                return {"min": 0.0, "median": 0.5, "max": 1.0}.get(summary)
        return None

    def cannot_cancel(self, tree: Call) -> bool:
        """Equally heavy terms may cancel, as in sum(x) − max(x) − min(x)."""
        a, b = tree.arguments
        if tree.function == "+":
            return not {"neg", "-"} & functions_in(tree)
        levels = {self.level(a), self.level(b)}
        return self.n > 1 and ((a == _X != b) or (None not in levels and len(levels) == 2))

    def values_to_vanish(self, tree: Tree) -> float:
        """How many of the values must be near 0 for this summary of them to be."""
        if (level := self.level(tree)) is not None:
            return math.ceil(level * (self.n - 1)) + 1
        match tree:
            case Call("sum" | "mean", (Name("x"),)):
                return self.n
            case Name("x") | Call("[]", (Name("x"), _)):
                return 1
        return _UNKNOWN
