"""The large-sample behaviour of the method of moments."""

from collections.abc import Callable

import numpy as np

from mlegui.core.asymptotics.pieces import Assumption, Breach, Piece
from mlegui.core.asymptotics.population import Population, Term
from mlegui.core.estimators import match_moments
from mlegui.core.model import Model
from mlegui.core.samples import Samples
from mlegui.core.types import Array, Status, Values

_HIGHEST_POWER = 10
_STEP = 1e-4  # as a share of each parameter's own scale
_LACKING = Breach(Assumption.MOMENTS, "the tails are too heavy for one that it relies on to exist")


def often_fails(population: Population) -> bool:
    """Whether, in a trial, the method finds no match for a good many large samples."""
    levels = np.random.default_rng(0).random((24, 400))
    samples = Samples(population.family.value_at(levels, population.theta))
    return bool(np.mean(match_moments(population.model, samples).status == Status.FAILED) > 0.15)


class Matching:
    """The lowest moments that pin `model`'s parameters down, and what follows from them."""

    def __init__(self, population: Population, model: Model) -> None:
        self._population, self._model = population, model
        self.pieces: list[Piece] = []
        self.breaches: list[Breach] = []
        self._rows = np.empty((0, model.dimension))  # each moment's change over each step
        low, middle, high = model.family.value_at(np.array([0.02, 0.5, 0.98]), population.theta)
        self._width = high - low or 1.0
        self._steps = [self._step(way) for way in model.directions.T]
        powers = [_power(middle, self._width, power) for power in range(1, _HIGHEST_POWER + 1)]
        for term in model.family.matched(*model.known) or powers:
            if len(self.pieces) == model.dimension:
                break
            if population.orders(term).min() <= 1:
                self.breaches.append(_LACKING)
                break
            self._consider(term)

    def gains(self, quantity: Callable[[Array], Values]) -> Array | None:
        """How a function of θ follows each piece's error; None if they leave it open."""
        if not self.pieces:
            return None if self._steps else np.zeros(0)
        ends = np.array([[quantity(end.theta) for end in step] for step in self._steps])
        changes = ends[:, 1] - ends[:, 0]
        bends = ends.sum(axis=1) - 2 * quantity(self._population.theta)
        if np.abs(changes).max() <= 1e-2 * np.abs(bends).max():
            return np.zeros(len(self.pieces))
        gains = changes @ np.linalg.pinv(self._rows)
        if not np.abs(changes - gains @ self._rows).max() <= 1e-3 * np.abs(changes).max():
            return None
        pulls = np.abs(gains) * np.linalg.norm(self._rows, axis=1)
        return np.where(pulls > 1e-4 * pulls.max(), gains, 0)  # less is the error of integration

    def _consider(self, term: Term) -> None:
        """A moment is matched if it tells something that those before it do not."""
        population = self._population
        row = np.array(
            [after.expected(term) - first.expected(term) for first, after in self._steps]
        )
        new = row - row @ np.linalg.pinv(self._rows) @ self._rows if self.pieces else row
        noise = 1e-8 * (population.weights @ np.abs(term(population.x)))
        if np.linalg.norm(new) > noise + 1e-3 * np.linalg.norm(row):
            self._rows = np.vstack([self._rows, row])
            self.pieces.append(population.mean(term))

    def _step(self, way: Array) -> tuple[Population, Population]:
        """The populations a small way to each side of the truth, or on an edge, to one side."""
        model, theta = self._model, self._population.theta
        sizes = []
        for i in np.array(model.free)[way != 0]:
            domain = model.family.parameters[i].domain
            if domain.integer:
                sizes.append(max(round(_STEP * theta[i]), 1))
            elif theta[i] in domain.edges:
                sizes.append(_STEP)
            else:
                sizes.append(
                    _STEP * (self._width if domain.unbounded else domain.stretch(theta[i])[0])
                )
        moves = np.zeros((2, len(theta)))
        moves[:, list(model.free)] = np.outer([-1, 1], way * min(sizes))
        ends = np.where(np.isinf(theta) & (moves > 0), 1 / moves, theta + moves)
        first, after = (Population(model, e if model.family.admits(e) else theta) for e in ends)
        return first, after


def _power(centre: float, width: float, power: int) -> Term:
    return lambda x: ((x - centre) / width) ** power
