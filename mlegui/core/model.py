"""A family with some of its parameters held known: what every algorithm works on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlegui.core.domains import Domain
from mlegui.core.family import Family
from mlegui.core.types import Array, Reason, Theta, Values
from mlegui.errors import Refusal

_NAMED_VALUES = 5


@dataclass(frozen=True)
class Model:
    family: Family
    known: tuple[Values | None, ...]  # for each parameter its value, or None if it is free

    @classmethod
    def of(cls, family: Family, known: Mapping[str, float]) -> Model:
        return cls(family, tuple(known.get(name) for name in family.names))

    @cached_property
    def free(self) -> tuple[int, ...]:
        return tuple(i for i, value in enumerate(self.known) if value is None)

    @cached_property
    def free_names(self) -> frozenset[str]:
        return frozenset(self.family.names[i] for i in self.free)

    @property
    def integers(self) -> tuple[int, ...]:
        """The free parameters that are whole numbers."""
        return tuple(i for i in self.free if self.family.parameters[i].domain.integer)

    @property
    def dimension(self) -> int:
        """How many numbers there are to choose: weights that total 1 leave one fewer."""
        return max(len(self.free) - self.family.simplex, 0)

    @property
    def directions(self) -> Array:
        """Columns span the ways that the free parameters can move: weights keep their total."""
        ways = np.eye(len(self.free))
        return ways[:, :-1] - ways[:, -1:] if self.family.simplex else ways

    @property
    def unassigned(self) -> Values:
        """For weights that total 1, how much is left for the free ones."""
        return 1 - sum(self.known_values.values())

    @property
    def known_values(self) -> dict[str, Values]:
        return {name: v for name, v in self.family.named(self.known).items() if v is not None}

    @cached_property
    def pattern(self) -> Model:
        """The same parameters known, at their defaults: a key for what no value affects."""
        usual = {i: p.default for i, p in enumerate(self.family.parameters) if i not in self.free}
        return self.holding(usual)

    def holding(self, values: Mapping[int, Values]) -> Model:
        return Model(self.family, tuple(values.get(i, old) for i, old in enumerate(self.known)))

    def complete(self, theta: Theta, count: int = 1) -> Array:
        """θ as an array with at least `count` columns, and the known values in their places."""
        rows = [v if known is None else known for v, known in zip(theta, self.known, strict=True)]
        filled = np.empty((len(rows), max(count, *map(np.size, rows))))
        for i, row in enumerate(rows):
            filled[i] = row
        return filled

    @np.errstate(all="ignore")
    def moved(self, theta: Array, values: Mapping[int, Values]) -> Array:
        """θ with some values changed. Other free weights share what is left, in proportion."""
        # A batch has its known values in place already, and they may differ along it.
        base = Model.of(self.family, {}) if theta.ndim > 1 else self
        theta = base.holding(values).complete(theta, np.size(theta[0]))
        others = [i for i in self.free if i not in values]
        if self.family.simplex and others:
            total = theta[others].sum(axis=0)
            left = 1 - np.delete(theta, others, axis=0).sum(axis=0)
            left = np.where(np.abs(left) < 1e-14, 0.0, left)
            theta[others] = left * np.where(total > 0, theta[others] / total, 1 / len(others))
        return theta

    def inside(self, theta: Array) -> Array:
        """θ with free parameters that lie on an edge moved a little way in, to search from."""
        for i in self.free:
            domain = self.family.parameters[i].domain
            for edge in domain.edges:
                near = domain.from_line(-4.0 if edge == domain.low else 4.0)
                theta = np.where(theta[i] == edge, self.moved(theta, {i: near}), theta)
        return theta

    def irregularity(self, index: int) -> Reason | None:
        """Why the theory of smooth likelihoods does not cover a parameter, if it does not."""
        parameter = self.family.parameters[index]
        if parameter.name in self.family.bounds.parameters:
            return Reason(f"the support depends on {parameter.symbol}")
        if parameter.name in self.family.jumps:
            return Reason(f"the density jumps at a point that depends on {parameter.symbol}")
        if parameter.domain.integer:
            return Reason(f"the parameter {parameter.symbol} is a whole number")
        return None

    @cached_property
    def smooth(self) -> tuple[int, ...]:
        """The free parameters in which ℓ has a slope and a curvature at its peak."""
        kinks, names = self.family.log_density.kinks, self.family.names
        return tuple(i for i in self.free if not self.irregularity(i) and names[i] not in kinks)

    def relabelled(self, theta: Array) -> Array:
        """θ with a mixture's components in order, unless known values tell them apart."""
        if self.family.relabel is None:
            return theta
        swapped = np.array(self.family.relabel(*theta))
        known = [i for i, value in enumerate(self.known) if value is not None]
        return np.where((swapped[known] == theta[known]).all(axis=0), swapped, theta)

    def ordered(self, theta: Theta) -> tuple[float, ...]:
        """One θ, labelled as its fit would be."""
        return tuple(self.relabelled(np.array(theta, dtype=float)).tolist())

    def check_free(self) -> None:
        if not self.dimension:
            raise Refusal("Every parameter is known, so there is nothing to estimate.")
        if self.family.simplex and self.unassigned < 1e-12:
            raise Refusal("The known weights already total 1, so there is nothing to estimate.")

    def check_values(self, values: Mapping[str, float]) -> None:
        """Refuse values that these parameters cannot take."""
        for parameter in self.family.parameters:
            value = values.get(parameter.name)
            if value is not None and not parameter.domain.contains(value):
                raise Refusal(f"{parameter.name} must be {parameter.domain}, not {value:.12g}.")
        if self.family.simplex:
            total = sum(values.values())
            if total > 1 + 1e-9 or (len(values) == len(self.known) and total < 1 - 1e-9):
                raise Refusal(f"The weights must total 1, not {total:.12g}.")

    @cached_property
    def widest_support(self) -> Domain:
        """Each end is at its farthest with every free parameter at an end of its own, or at 0."""
        family = self.family
        if not family.bounds.parameters:
            return family.support_at(self.known)
        tried = ((d.low, d.high, d.project(0.0)) for d in (p.domain for p in family.parameters))
        ends = family.support_at(self.complete([axis.ravel() for axis in np.meshgrid(*tried)]))
        low, high = np.fmin.reduce(np.ravel(ends.low)), np.fmax.reduce(np.ravel(ends.high))
        return replace(ends, low=low, high=high)

    def check_data(self, x: Array) -> None:
        """Refuse values that no choice of the free parameters allows, and name them."""
        widest = self.widest_support
        outside = ~widest.contains(x)
        if count := int(outside.sum()):
            distinct = np.unique(x[outside])
            listed = ", ".join(f"{value:.12g}" for value in distinct[:_NAMED_VALUES])
            more = " and others" if len(distinct) > _NAMED_VALUES else ""
            held = [name for name in self.known_values if name in self.family.bounds.parameters]
            given = "".join(f" with {name} = {self.known_values[name]:.12g}" for name in held)
            some = f"{count:,} of these {len(x):,}" if len(x) > 1 else "this one"
            raise Refusal(
                f"In {self.family.in_prose}{given}, every value must be {widest}, "
                f"but {some} {'is' if count == 1 else 'are'} not: {listed}{more}."
            )
