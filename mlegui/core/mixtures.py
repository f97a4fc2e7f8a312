"""Densities that are weighted sums of other families' densities, with their own derivatives."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlegui.core.density import Keys, Summary, derivative_keys
from mlegui.core.family import Family
from mlegui.core.roots import bisect
from mlegui.core.samples import average
from mlegui.core.types import Array, Theta, Values


@dataclass(frozen=True)
class Component:
    family: Family
    theta: tuple[Values, ...]

    def __str__(self) -> str:
        return f"{self.family.name}({', '.join(f'{value:.12g}' for value in self.theta)})"


def mixture_cdf(x: Array, weights: Sequence[Values], components: Sequence[Component]) -> Array:
    parts = (c.family.probability_below(x, c.theta) for c in components)
    return sum(weight * part for weight, part in zip(weights, parts, strict=True))  # type: ignore[return-value]


def mixture_landmarks(p: Values, components: Sequence[Component]) -> Array:
    return np.array(np.broadcast_arrays(*(c.family.value_at(p, c.theta) for c in components)))


def mixture_quantile(
    p: Values, weights: Sequence[Values], components: Sequence[Component]
) -> Array:
    ends = mixture_landmarks(p, components)
    x = bisect(lambda x: mixture_cdf(x, weights, components) >= p, ends.min(0), ends.max(0))
    return np.round(x) if components[0].family.discrete else x


def mixture_draw(
    generator: np.random.Generator,
    size: tuple[int, int],
    weights: Sequence[float],
    components: Sequence[Component],
) -> Array:
    labels = np.searchsorted(np.cumsum(weights[:-1]), generator.random(size), side="right")
    values = np.empty(size)
    for k, component in enumerate(components):
        chosen = labels == k
        values[chosen] = component.family.sample(generator, (1, chosen.sum()), component.theta)[0]
    return values


class KnownMixture:
    """Known components; the parameters are their weights."""

    kinks: frozenset[str] = frozenset()

    def __init__(self, components: Sequence[Component]) -> None:
        self.components = components
        self.latex = rf"\sum_{{k=1}}^{{{len(components)}}} w_k\,f_k(x)"

    def summarise(self, x: Array, weights: Array | None) -> Summary:
        """The log of the largest component density, then each density as a share of that."""
        logs = np.array([c.family.log_pdf(x, c.theta) for c in self.components])
        largest = logs.max(axis=0)
        return largest, *np.exp(logs - largest)

    def pointwise(self, x: Array, theta: Theta, keys: Keys) -> list[Values]:
        return self._terms(self.summarise(x, None), theta, keys)

    def average(self, summary: Summary, weights: Array | None, theta: Array, keys: Keys) -> Array:
        return np.array([average(t, weights) for t in self._terms(summary, theta[..., None], keys)])

    @staticmethod
    def _terms(summary: Summary, theta: Theta, keys: Keys) -> list[Values]:
        largest, *densities = summary
        total = sum(weight * density for weight, density in zip(theta, densities, strict=True))
        terms: dict[tuple[int, ...], Values] = {(): largest + np.log(total)}
        for key in keys[1:]:
            terms[key] = (
                densities[key[0]] / total if len(key) == 1 else -terms[key[:1]] * terms[key[1:]]
            )
        return list(terms.values())


class PairMixture:
    """Two members of one family. θ is the first one's weight, its parameters, then the other's."""

    kinks: frozenset[str] = frozenset()

    def __init__(self, family: Family, latex: str) -> None:
        self._family, self.latex = family, latex

    def summarise(self, x: Array, weights: Array | None) -> Summary:
        return (x,)

    def average(self, summary: Summary, weights: Array | None, theta: Array, keys: Keys) -> Array:
        terms = self.pointwise(summary[0], list(theta[..., None]), keys)
        return np.array([average(term, weights) for term in terms])

    def pointwise(self, x: Array, theta: Theta, keys: Keys) -> list[Values]:
        size, weights = len(self._family.parameters), (theta[0], 1 - theta[0])
        own_keys = derivative_keys(tuple(range(size)), len(keys[-1]))
        parts = [
            dict(zip(own_keys, self._family.log_density.pointwise(x, own, own_keys), strict=True))
            for own in (theta[1 : 1 + size], theta[1 + size :])
        ]
        largest = np.maximum(parts[0][()], parts[1][()])
        densities = [np.exp(part[()] - largest) for part in parts]
        total = weights[0] * densities[0] + weights[1] * densities[1]
        terms: dict[tuple[int, ...], Values] = {(): largest + np.log(total)}
        if len(keys) == 1:
            return [terms[()]]
        ratios = [density / total for density in densities]
        shares = [weight * ratio for weight, ratio in zip(weights, ratios, strict=True)]

        def relative(key: tuple[int, ...]) -> Values:
            """A derivative of the mixture's density, over that density."""
            owners = {(i - 1) // size for i in key if i}
            own = tuple((i - 1) % size for i in key if i)
            if key == (0,):
                return ratios[0] - ratios[1]
            if len(owners) != 1:
                return 0.0
            k = owners.pop()
            if key[0] == 0:
                return (-ratios[k] if k else ratios[k]) * parts[k][own]
            if len(own) == 1:
                return shares[k] * parts[k][own]
            return shares[k] * (parts[k][own] + parts[k][own[:1]] * parts[k][own[1:]])

        for key in keys[1:]:
            terms[key] = relative(key)
            if len(key) == 2:
                terms[key] = terms[key] - terms[key[:1]] * terms[key[1:]]
        return list(terms.values())
