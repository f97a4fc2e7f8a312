"""What the core asks of a density, and the usual way to give one: as a formula."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from mlegui.core.parameter import Parameter, spellings
from mlegui.core.types import Array, Theta, Values
from mlegui.formula.latex import latex
from mlegui.formula.syntax import Call, Tree, names_in, parse, walk

if TYPE_CHECKING:
    from mlegui.core.averages import Averages

# Which derivative: () is the log-density itself, (i,) a score, (i, j) an entry of the Hessian.
type Keys = tuple[tuple[int, ...], ...]
# What a density keeps of a batch of samples; each array has a row for each sample.
type Summary = tuple[Array, ...]


@functools.cache
def derivative_keys(free: tuple[int, ...], order: int) -> Keys:
    levels = (itertools.combinations_with_replacement(free, k) for k in range(order + 1))
    return tuple(itertools.chain(*levels))


class Density(Protocol):
    """The log-density and its derivatives, inside the support."""

    @property
    def latex(self) -> str: ...

    @property
    def kinks(self) -> frozenset[str]:
        """The parameters in which the log-density has corners."""

    def pointwise(self, x: Array, theta: Theta, keys: Keys) -> list[Values]:
        """A result for each key, with x and θ broadcast together."""

    def summarise(self, x: Array, weights: Array | None) -> Summary: ...

    def average(self, summary: Summary, weights: Array | None, theta: Array, keys: Keys) -> Array:
        """Sample means, of shape (keys, batch). A lone sample serves every θ."""


class FormulaDensity:
    """`limit` names a parameter that may be infinite, with the density that it then gives.

    `written` is the formula to show, if that differs from the one to compute with.
    """

    def __init__(
        self,
        formula: str | Tree,
        parameters: Sequence[Parameter],
        limit: Mapping[str, str] | None = None,
        written: Tree | None = None,
    ) -> None:
        self._parameters = parameters
        self._names = [parameter.name for parameter in parameters]
        names = {"x": "x", **spellings(parameters)}
        self.tree = parse(formula, names) if isinstance(formula, str) else formula
        self.written = written or self.tree
        self._limits = {
            self._names.index(name): FormulaDensity(formula, parameters)
            for name, formula in (limit or {}).items()
        }

    @functools.cached_property
    def latex(self) -> str:
        return latex(self.written, {p.name: p.symbol for p in self._parameters})

    @functools.cached_property
    def kinks(self) -> frozenset[str]:
        calls = (node for node, _ in walk(self.tree) if isinstance(node, Call))
        inside = (names_in(call) for call in calls if call.function == "abs")
        return frozenset().union(*(names - {"x"} for names in inside if "x" in names))

    @functools.cached_property
    def _averages(self) -> Averages:
        from mlegui.core.averages import Averages  # sympy is slow to import

        smooth = [i for i, p in enumerate(self._parameters) if not p.domain.integer]
        return Averages(self.tree, self._names, smooth)

    def prepare(self) -> None:
        """Differentiate now, so that a formula that will not go fails here."""
        smooth = tuple(i for i, p in enumerate(self._parameters) if not p.domain.integer)
        self._averages.over_sample(derivative_keys(smooth, 2))
        self._averages.pointwise(((),))

    def pointwise(self, x: Array, theta: Theta, keys: Keys) -> list[Values]:
        results = self._averages.pointwise(keys)(x, *theta)
        for limit, there in self._limits_reached(theta):
            pairs = zip(limit.pointwise(x, theta, keys), results, strict=True)
            results = [np.where(there, at_limit, plain) for at_limit, plain in pairs]
        return results

    def summarise(self, x: Array, weights: Array | None) -> Summary:
        statistics = self._averages.statistics(x, weights)
        table = np.hstack([np.empty((len(x), 0)), *(np.reshape(s, (-1, 1)) for s in statistics)])
        sufficient = self._averages.sufficient and not self._limits
        return table, x[:, :0] if sufficient else x

    def average(self, summary: Summary, weights: Array | None, theta: Array, keys: Keys) -> Array:
        table, x = summary
        program = self._averages.over_sample(keys)
        results = program(x, weights, *_columns(theta), *_columns(table.T))
        if theta.shape[1] == 1 and not (self._limits and np.inf in theta[:, 0].tolist()):
            return np.array(results, dtype=float).reshape(-1, 1)
        means = np.empty((len(keys), theta.shape[1], 1))
        for row, mean in enumerate(results):
            means[row] = mean
        for limit, there in self._limits_reached(theta):
            summary = limit.summarise(x[there] if len(x) > 1 else x, weights)
            means[:, there, 0] = limit.average(summary, weights, theta[:, there], keys)
        return means[..., 0]

    def _limits_reached(self, theta: Theta) -> Iterator[tuple[FormulaDensity, Values]]:
        for index, limit in self._limits.items():
            if (there := np.isinf(theta[index])).any():
                yield limit, there


def _columns(rows: Array) -> Iterable[Values]:
    """Rows shaped to broadcast against observations; for a batch of one, scalars, for speed."""
    return rows.flat if rows.shape[1] == 1 else rows[:, :, None]
