"""The log-likelihood along one parameter, with the others at the truth."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlegui.core.asymptotics.pieces import Assumption, Breach
from mlegui.core.asymptotics.population import Population
from mlegui.core.density import derivative_keys
from mlegui.core.domains import Domain
from mlegui.core.likelihood import Likelihood, hessian_rows
from mlegui.core.model import Model
from mlegui.core.pacing import checkpoint
from mlegui.core.parameter import NON_NEGATIVE, Parameter
from mlegui.core.quadrature import nodes
from mlegui.core.samples import CHUNK, Samples
from mlegui.core.scales import Ruler
from mlegui.core.sketches import sketch_about
from mlegui.core.types import Array, Reason, Theta

_NEARLY_INFINITE = 1e5
_PROBES = 2.0 ** np.arange(-40, 40, 0.75)
_LONGEST_LOG = 1.6
_SPACING = np.sinh(np.linspace(0, 2, 51)) / np.sinh(2)  # closest at the truth


class Slopes(NamedTuple):
    """Of one observation's log-density at the truth."""

    mean_score: float
    score_variance: float
    curvature: float | Reason  # the mean of minus the second derivative


def breach_of(model: Model, theta: Theta, index: int) -> tuple[Breach, ...]:
    """The assumptions of likelihood theory that this parameter breaks."""
    family = model.family
    parameter = family.parameters[index]
    symbol = parameter.symbol
    tests = {
        Breach(Assumption.FIXED_SUPPORT, f"the support moves with {symbol}"): (
            parameter.name in family.bounds.parameters
        ),
        Breach(Assumption.CONTINUOUS, f"{symbol} is a whole number"): parameter.domain.integer,
        Breach(Assumption.INTERIOR, f"{symbol} is on the edge of its range"): (
            theta[index] in parameter.domain.edges
        ),
        Breach(Assumption.SMOOTH, f"ℓ has a kink in {symbol} at every observation"): (
            parameter.name in family.log_density.kinks
        ),
    }
    return tuple(breach for breach, broken in tests.items() if broken)


@np.errstate(all="ignore")
def partial_scores(model: Model, theta: Array, x: Array) -> Array:
    """For each free parameter, the score of each value. An infinite θ gives way to 1/θ."""
    infinite = np.isinf(theta)
    keys = derivative_keys(model.free, 1)
    terms = model.family.log_density.pointwise(x, np.where(infinite, _NEARLY_INFINITE, theta), keys)
    factors = np.where(infinite, -(_NEARLY_INFINITE**2), 1)
    return np.array([factors[i] * t + 0 * x for i, t in zip(model.free, terms[1:], strict=True)])


@dataclass(frozen=True)
class Slice:
    """Other free weights make room in proportion. An infinite truth is looked at as 1/θ = 0."""

    model: Model
    truth: tuple[float, ...]
    index: int

    @property
    def parameter(self) -> Parameter:
        return self.model.family.parameters[self.index]

    @property
    def inverted(self) -> bool:
        return self.truth[self.index] == np.inf

    @property
    def symbol(self) -> str:
        return "1/" * self.inverted + self.parameter.symbol

    @property
    def origin(self) -> float:
        return 0.0 if self.inverted else self.truth[self.index]

    @property
    def domain(self) -> Domain:
        if self.model.family.simplex:
            return Domain(0.0, self.model.unassigned, (True, True))
        return NON_NEGATIVE if self.inverted else self.parameter.domain

    @property
    def breaches(self) -> tuple[Breach, ...]:
        return breach_of(self.model, self.truth, self.index)

    @np.errstate(all="ignore")
    def theta(self, values: Array) -> Array:
        moved = 1 / values if self.inverted else values
        return self.model.moved(np.array(self.truth), {self.index: moved})

    @cached_property
    def _population(self) -> Likelihood:
        family = self.model.family
        x, weights = nodes(family, self.truth)
        # The very ends of the support, however rare, rule out a θ that excludes them.
        support = family.support_at(self.truth)
        ends = support.project(np.array([support.low, support.high]))
        reached = np.r_[x, ends[np.isfinite([support.low, support.high])]]
        return Likelihood(family, Samples(reached), (x, weights))

    def expected(self, values: Array) -> Array:
        """E log p(X; θ) under the truth, which ℓ/n tends to."""
        return self._population(self.theta(values)) / self._population.n

    @np.errstate(all="ignore")
    def grid(self, fall: float) -> Array:
        """Values out to where the expected log-likelihood has fallen by about so much."""
        warps = Ruler.warps(self.domain)
        ruler = Ruler(self.domain, self.origin, 1.0 if warps else self._unit)
        probes = _PROBES[_PROBES < _LONGEST_LOG] if warps else _PROBES
        peak = self.expected(np.array([self.origin]))[0]
        reaches = []
        for side in (-1, 1):
            values = ruler.value(side * probes)
            falls = np.maximum.accumulate(np.maximum(peak - self.expected(values), 0))
            usable = np.isfinite(falls) & (values != self.origin)
            if not usable.any():  # a cliff, or the end of the domain
                reaches.append(0.0)
                continue
            # Where ℓ levels off short of the fall, most of the way down is far enough.
            wanted = min(fall, 0.9 * falls[usable][-1])
            reach = np.interp(wanted, falls[usable], probes[usable]) if wanted > 1e-12 else 1.0
            reaches.append(float(reach))
        low, high = (reach or 0.6 * max(reaches) or 1.0 for reach in reaches)
        if self.domain.integer:
            low, high = max(low, 3), max(high, 3)
        return np.unique(ruler.value(np.r_[-low * _SPACING, high * _SPACING]))

    @property
    def _unit(self) -> float:
        if self.domain.unbounded:
            return (
                float(np.ptp(self.model.family.value_at(np.array([0.25, 0.75]), self.truth))) or 1
            )
        return 1.0

    def curve(self, x: Array, grid: Array, rough: bool = False) -> tuple[Array, Array]:
        """A sample's ℓ on the grid, with more points at any cliff."""
        likelihood = Likelihood(self.model.family, Samples(x))
        if self.model.irregularity(self.index) and not self.domain.integer:
            ends = np.array([x.min(), x.max()])
            cliffs = np.r_[ends, np.nextafter(ends, [np.inf, -np.inf])]
            grid = np.union1d(grid, cliffs[(grid[0] < cliffs) & (cliffs < grid[-1])])
        if rough:
            likelihood = sketch_about(likelihood, self.model, np.array(self.truth))
        return grid, likelihood(self.theta(grid))

    def derivatives(self, x: Array) -> tuple[Array, Array | Reason]:
        """Each value's score and curvature. For a whole number, the score is a step of one."""
        parts = np.array_split(x, -(-x.shape[-1] // CHUNK), axis=-1)  # a long row in pieces
        scores, bends = zip(*map(self._derivatives, parts), strict=True)
        return np.hstack(scores), bends[0] if isinstance(bends[0], Reason) else np.hstack(bends)

    @np.errstate(all="ignore")
    def _derivatives(self, x: Array) -> tuple[Array, Array | Reason]:
        checkpoint()
        family, truth = self.model.family, np.array(self.truth)
        if self.domain.integer:
            after = self.theta(np.array([self.origin + 1]))[:, 0]
            steps = family.log_pdf(x, after) - family.log_pdf(x, truth)
            return steps, Reason("between whole numbers there is no curve")
        model = self.model
        if not family.simplex:
            model = model.holding({i: truth[i] for i in model.free if i != self.index})
        if self.inverted:
            return partial_scores(model, truth, x)[0], Reason("the truth is at infinity")
        # The way that θ moves as this parameter does.
        ends = self.theta(np.array([0.0, self.domain.high])) if family.simplex else None
        way = np.ones(1) if ends is None else np.diff(ends)[list(model.free), 0] / self.domain.high
        terms = family.log_density.pointwise(x, truth, derivative_keys(model.free, 2))
        score, curvature = np.zeros(x.shape), np.zeros(x.shape)
        for k, step in enumerate(way):
            score += step * terms[1 + k]
            for other, row in zip(way, hessian_rows(len(way))[k], strict=True):
                curvature -= step * other * terms[row]
        return score, curvature

    @cached_property
    def slopes(self) -> Slopes:
        population = Population(self.model, self.truth)
        weights = population.weights
        score, curvature = self.derivatives(population.x)
        mean = float(weights @ score)
        variance = float(weights @ np.square(score - mean))
        size = mean * mean + variance  # what is far below this is rounding
        return Slopes(
            mean if mean * mean > 1e-6 * size else 0.0,
            variance if variance > 1e-16 * size else 0.0,
            curvature if isinstance(curvature, Reason) else float(weights @ curvature) + 0.0,
        )
