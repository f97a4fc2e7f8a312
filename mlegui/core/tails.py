"""How heavy an estimator's tails are, and so whether its bias and variance exist.

Simulation cannot show this: the average of values that have no mean still looks like a number.
"""

import math

from mlegui.core.estimators import METHODS, Estimator, trimmed_count
from mlegui.core.model import Model
from mlegui.core.targets import Target
from mlegui.core.types import Theta
from mlegui.formula.arrays import OPERATIONS, evaluate
from mlegui.formula.syntax import Call, Name, Tree, names_in, walk


def tail_index(model: Model, theta: Theta, n: int, estimator: Estimator, target: Target) -> float:
    """The estimator's moments exist only below this order. Infinite unless known to be less."""

    def declared(key: str) -> float:
        if key in model.known_values:
            return math.inf
        return model.family.tail_of(key, theta, n, model.dimension)

    fixed = {**model.known_values, "n": float(n)}

    def constant(tree: Tree) -> float | None:
        calls = (node.function for node, _ in walk(tree) if isinstance(node, Call))
        if names_in(tree) <= fixed.keys() and all(call in OPERATIONS for call in calls):
            return float(evaluate(tree, fixed))
        return None

    def index(tree: Tree) -> float:
        match tree:
            case Name(method) if method in METHODS:
                return index(target.tree)
            case Name(name):
                return declared(name)
            case Call("+" | "-", (a, b)):
                return min(index(a), index(b))
            case Call("*", (a, b)) if constant(a):
                return index(b)
            case Call("*" | "/", (a, b)) if constant(b):
                return index(a)
            case Call("/", (a, Call(summary, (Name("x"), *_)))) if constant(a):
                # It is near 0 only when this many of the values are.
                small = {"sum": n, "mean": n, "max": n, "median": n // 2 + 1, "min": 1, "[]": 1}
                return declared("1/x") * small.get(summary, math.inf)
            case Call("^", (a, b)) if (power := constant(b)) and power > 0:
                return index(a) / power
            case Call("neg" | "abs" | "mean" | "sum" | "max" | "sd" | "[]", (a, *_)):
                return index(a)
            case Call("min", (a,)):
                one_sided = model.family.support_at(theta).low > -math.inf
                return index(a) * (n if one_sided else 1)
            case Call("sqrt", (a,)):
                return index(a) * 2
            case Call("var", (a,)):
                return index(a) / 2
            # An order statistic goes far out only when all the values beyond it do.
            case Call("median", (a,)):
                return index(a) * ((n + 1) // 2)
            case Call("trimmed", (a, b)) if (share := constant(b)) is not None:
                return index(a) * (trimmed_count(n, share) + 1)
        return math.inf

    return index(estimator.tree)
