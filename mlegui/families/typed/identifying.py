"""Parameters that no amount of data can tell apart."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mlegui.core.family import Family
from mlegui.core.types import Array, Theta, Values
from mlegui.families.typed.shape import Shape
from mlegui.formula.syntax import names_in

_LEVELS = np.r_[1e-4, 1e-3, np.linspace(0.01, 0.99, 24), 0.999, 0.9999][:, None]


class Effects:
    """How each parameter changes the distribution, at a few ordinary θ."""

    @np.errstate(all="ignore")
    def __init__(self, family: Family, shape: Shape, theta: Array) -> None:
        self._family = family
        x = family.value_at(_LEVELS, theta)
        if family.discrete:
            x = np.r_[x, shape.points(theta)[:32]]
        bounds = shape.reading.bounds
        cliffs = [
            bounds.low,
            bounds.high,
            *(c for c in shape.corners if names_in(c) & family.jumps),
        ]
        self._changes = {}  # by parameter: a row for each effect, and a column for each θ
        for i, parameter in enumerate(family.parameters):
            if not parameter.domain.integer:
                ends = np.array([theta, theta])
                ends[:, i] += np.array([[-1e-5], [1e-5]]) * parameter.domain.stretch(theta[i])[0]
                before, after = (
                    np.r_[shape.log(x, end), [shape.value(tree, end) for tree in cliffs]]
                    for end in ends
                )
                self._changes[i] = np.nan_to_num(after - before, posinf=0, neginf=0)

    def confusion(self, free: Sequence[int]) -> str | None:
        """Says which of these can make up for each other, at every θ that was tried."""
        free = [i for i in free if i in self._changes]
        if not free:
            return None
        changes = np.array([self._changes[i] for i in free]).T
        sizes = np.linalg.norm(changes, axis=1, keepdims=True)
        _, strengths, ways = np.linalg.svd(changes / np.where(sizes > 1e-12, sizes, np.inf))
        if (strengths[:, -1] > 1e-6).any():
            return None
        involved = np.abs(ways[0][strengths[0] <= 1e-6]).max(axis=0) > 1e-3
        *others, last = (self._family.names[i] for i in np.array(free)[involved])
        if not others:
            return f"{last} is not identifiable: it makes no difference to the distribution"
        return (
            f"the data cannot tell {', '.join(others)} and {last} apart. They are not "
            "identifiable, as only a combination of them matters: make one of them known"
        )


@np.errstate(all="ignore")
def relabelling(family: Family, shape: Shape, theta: Array) -> Callable[..., Theta] | None:
    """Where two θ always give one distribution, a rule that picks one of them.

    A mixture's components can change places, and a parameter that is only squared its sign.
    """
    x = family.value_at(_LEVELS[2:-2:4], theta)
    logs, domains = shape.log(x, theta), [parameter.domain for parameter in family.parameters]
    ends = np.array([0.0 if d.unbounded else d.low + d.high for d in domains])
    for order in _swaps(family):
        still = [i for i, j in enumerate(order) if i == j and np.isfinite(ends[i])]
        moved = sorted(
            (i for i, j in enumerate(order) if i < j), key=lambda i: not domains[i].unbounded
        )
        for flipped in [*([()] if moved else []), *((i,) for i in still)]:

            def mirror(
                values: Theta, order: Sequence[int] = order, flipped: Sequence[int] = flipped
            ) -> Array:
                rows = (
                    ends[i] - values[j] if i in flipped else values[j] for i, j in enumerate(order)
                )
                return np.array(np.broadcast_arrays(*rows))

            other = mirror(theta)
            same = np.allclose(shape.log(x, other), logs, rtol=1e-9, atol=1e-9)
            if same and np.array_equal(shape.ends(other), shape.ends(theta)):
                return _ordering(mirror, *((moved[0], 1) if moved else (flipped[0], -1)))
    return None


def _swaps(family: Family) -> Iterator[tuple[int, ...]]:
    """Each way of exchanging pairs of parameters that have the same range."""
    domains = [parameter.domain for parameter in family.parameters]
    for order in itertools.permutations(range(len(domains))):
        if all(order[j] == i and domains[i] == domains[j] for i, j in enumerate(order)):
            yield order


def _ordering(mirror: Callable[[Theta], Array], index: int, sign: int) -> Callable[..., Theta]:
    def relabel(*theta: Values) -> Theta:
        other = mirror(theta)
        return np.where(
            sign * other[index] < sign * theta[index], other, np.broadcast_arrays(*theta)
        )

    return relabel
