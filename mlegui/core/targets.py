"""What is estimated: a scalar function τ of the parameters."""

import functools
import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mlegui.core.density import derivative_keys
from mlegui.core.family import Family
from mlegui.core.likelihood import Local, hessian_rows
from mlegui.core.model import Model
from mlegui.core.parameter import spellings
from mlegui.core.types import Array, Theta
from mlegui.errors import Refusal
from mlegui.formula.arrays import evaluate
from mlegui.formula.syntax import FUNCTIONS, Call, Name, Number, Tree, names_in, parse, walk

if TYPE_CHECKING:
    from mlegui.formula.program import Program

_STEP = 1e-4  # for a quantile's derivatives, as a share of each parameter's own scale


@dataclass(frozen=True)
class Target:
    """A formula in the parameters, or `quantile(p)`, the model's own quantile."""

    family: Family
    tree: Tree

    @classmethod
    def read(cls, family: Family, text: str) -> "Target":
        target = cls(
            family, parse(text, spellings(family.parameters), {**FUNCTIONS, "quantile": 1})
        )
        calls = {node.function for node, _ in walk(target.tree) if isinstance(node, Call)}
        if "quantile" in calls and (family.discrete or target._level is None):
            raise Refusal(
                "As a target, quantile(p) stands alone, with a number p between 0 and 1, "
                "and needs a continuous model."
            )
        return target

    @classmethod
    def parameter(cls, family: Family, index: int) -> "Target":
        return cls(family, Name(family.names[index]))

    @property
    def index(self) -> int | None:
        """Which parameter this is, if it is simply one."""
        return self.family.names.index(self.tree.text) if isinstance(self.tree, Name) else None

    @property
    def _level(self) -> float | None:
        match self.tree:
            case Call("quantile", (Number(p),)) if 0 < p < 1:
                return p
        return None

    def depends_on(self, model: Model) -> tuple[int, ...]:
        """The free parameters that it involves."""
        used = self.family.names if self._level else names_in(self.tree)
        return tuple(i for i in model.free if self.family.names[i] in used)

    def __call__(self, theta: Theta) -> Array:
        if self._level:
            return self.family.value_at(self._level, theta)
        return evaluate(self.tree, self.family.named(theta)) + np.zeros(np.shape(theta[0]))

    @np.errstate(all="ignore")
    def local(self, theta: Array, free: tuple[int, ...]) -> Local:
        """τ with its derivatives, for θ of shape (parameters, batch)."""
        if self._level:
            return self._by_differences(theta, free)
        rows = np.array(np.broadcast_arrays(*_derivatives(self, free)(*theta), theta[0]))
        return Local(self(theta), rows[1 : 1 + len(free)], rows[hessian_rows(len(free))])

    def _by_differences(self, theta: Array, free: tuple[int, ...]) -> Local:
        spread = self.family.value_at(0.75, theta) - self.family.value_at(0.25, theta)
        steps = np.zeros((len(free), *theta.shape))
        for k, i in enumerate(free):
            domain = self.family.parameters[i].domain
            size = _STEP * (spread if domain.unbounded else domain.stretch(theta[i])[0])
            steps[k, i] = (theta[i] + np.maximum(size, 1e-12 * np.abs(theta[i]))) - theta[i]
        sizes = steps.sum(axis=1)
        gradient = np.array([self(theta + h) - self(theta - h) for h in steps]) / (2 * sizes)
        hessian = np.empty((len(free), *sizes.shape))
        for a, b in itertools.combinations_with_replacement(range(len(free)), 2):
            along, across = steps[a] + steps[b], steps[a] - steps[b]
            bend = self(theta + along) + self(theta - along)
            bend -= self(theta + across) + self(theta - across)
            hessian[a, b] = hessian[b, a] = bend / (4 * sizes[a] * sizes[b])
        return Local(self(theta), gradient, hessian)


@functools.lru_cache(maxsize=64)
def _derivatives(target: Target, free: tuple[int, ...]) -> "Program":
    from mlegui.formula.program import Program  # sympy is slow to import
    from mlegui.formula.symbolic import expression, symbol

    theta = [symbol(name) for name in target.family.names]
    terms: dict[tuple[int, ...], Any] = {(): expression(target.tree)}
    for key in derivative_keys(free, 2)[1:]:
        terms[key] = terms[key[:-1]].diff(theta[key[-1]])
    return Program(list(terms.values()), theta)
