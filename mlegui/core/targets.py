"""What is estimated: a scalar function τ of the parameters."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mlegui.core.density import derivative_keys
from mlegui.core.family import Family
from mlegui.core.likelihood import Local, hessian_rows
from mlegui.core.model import Model
from mlegui.core.parameter import spellings
from mlegui.core.types import Array, Theta, Values
from mlegui.errors import Refusal
from mlegui.formula.arrays import evaluate
from mlegui.formula.syntax import FUNCTIONS, Call, Name, Number, Tree, functions_in, names_in, parse

if TYPE_CHECKING:
    from mlegui.formula.program import Program

_STEP = 1e-4  # for a quantile's derivatives, as a share of each parameter's own scale
# The mean and the variance, as targets, of a family that has no formulas for them.
MOMENTS = {"E(x)": "mean", "Var(x)": "variance"}


@dataclass(frozen=True)
class Target:
    """A formula in the parameters, or `quantile(p)`, the model's own quantile."""

    family: Family
    tree: Tree

    @classmethod
    def read(cls, family: Family, text: str) -> Target:
        if family.integrated and (moment := text.replace(" ", "")) in MOMENTS:
            return cls(family, Call(moment.removesuffix("(x)"), (Name("x"),)))
        target = cls(
            family, parse(text, spellings(family.parameters), {**FUNCTIONS, "quantile": 1})
        )
        if "quantile" in functions_in(target.tree) and (family.discrete or target.level is None):
            raise Refusal(
                "As a target, quantile(p) stands alone, with a number p between 0 and 1, "
                "and needs a continuous model."
            )
        return target

    @classmethod
    def parameter(cls, family: Family, index: int) -> Target:
        return cls(family, Name(family.names[index]))

    @property
    def index(self) -> int | None:
        """Which parameter this is, if it is simply one."""
        return self.family.names.index(self.tree.text) if isinstance(self.tree, Name) else None

    @property
    def level(self) -> float | None:
        match self.tree:
            case Call("quantile", (Number(p),)) if 0 < p < 1:
                return p
        return None

    @property
    def moment(self) -> str | None:
        return MOMENTS.get(f"{self.tree.function}(x)") if isinstance(self.tree, Call) else None

    def depends_on(self, model: Model) -> tuple[int, ...]:
        """The free parameters that it involves."""
        used = self.family.names if self.level or self.moment else names_in(self.tree)
        return tuple(i for i in model.free if self.family.names[i] in used)

    def __call__(self, theta: Theta) -> Array:
        if (index := self.index) is not None:
            return np.add(theta[index], 0.0)
        if self.level:
            return self.family.value_at(self.level, theta)
        if self.moment:
            return self.family.moment(self.moment, theta)
        return evaluate(self.tree, self.family.named(theta)) + np.zeros(np.shape(theta[0]))

    @np.errstate(all="ignore")
    def local(self, theta: Array, free: tuple[int, ...]) -> Local:
        """τ with its derivatives, for θ of shape (parameters, batch)."""
        if self.level or self.moment or not (program := _derivatives(self, free)):
            return self._by_differences(theta, free)
        if (index := self.index) is not None:
            slopes = np.zeros((len(free), 1 + len(free), theta.shape[1]))
            slopes[np.equal(free, index), 0] = 1
            return Local(self(theta), slopes[:, 0], slopes[:, 1:])
        rows = np.array(np.broadcast_arrays(*program(*theta), theta[0]))
        return Local(self(theta), rows[1 : 1 + len(free)], rows[hessian_rows(len(free))])

    def _by_differences(self, theta: Array, free: tuple[int, ...]) -> Local:
        domains = [self.family.parameters[i].domain for i in free]
        spread: Values = 0.0
        if any(domain.unbounded for domain in domains):
            spread = self.family.value_at(0.75, theta) - self.family.value_at(0.25, theta)
        steps = np.zeros((len(free), *theta.shape))
        for k, (i, domain) in enumerate(zip(free, domains, strict=True)):
            size = _STEP * domain.stretch(theta[i])[0]
            if domain.unbounded:
                size = _STEP * self.family.own_scale(i, theta, spread)
            if self.family.simplex:  # a tiny weight's own scale would leave only rounding error
                size = _STEP / 10
            steps[k, i] = (theta[i] + np.maximum(size, 1e-12 * np.abs(theta[i]))) - theta[i]
        sizes = steps.sum(axis=1)
        along, across = steps[:, None] + steps, steps[:, None] - steps
        # Every neighbour in one call: a mixture's quantile is slow to start up.
        moves = np.array([along, -along, across, -across])
        points = np.moveaxis(theta + moves, -2, 0)
        ahead, behind, left, right = self(points.reshape(len(theta), -1)).reshape(points.shape[1:])
        gradient = np.einsum("iib->ib", ahead - behind) / (4 * sizes)
        hessian = (ahead + behind - left - right) / (4 * sizes * sizes[:, None])
        return Local(left[0, 0], gradient, hessian)


@functools.lru_cache(maxsize=64)
def _derivatives(target: Target, free: tuple[int, ...]) -> Program | None:
    """None if the formula is too intricate."""
    from mlegui.formula.derivatives import differentiated  # sympy is slow to import

    try:
        return differentiated(target.tree, target.family.names, derivative_keys(free, 2))
    except Refusal:
        return None
