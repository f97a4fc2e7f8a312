"""Densities that are weighted sums of other families' densities, with their own derivatives."""

from collections.abc import Callable, Sequence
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
        self.family, self.latex = family, latex

    def summarise(self, x: Array, weights: Array | None) -> Summary:
        return (x,)

    def average(self, summary: Summary, weights: Array | None, theta: Array, keys: Keys) -> Array:
        if theta.shape[1] == 1:  # scalars and plain dot products are faster
            [x] = summary[0]
            shares = np.full(len(x), 1 / len(x)) if weights is None else weights
            means = self._terms(x, [*theta.flat], keys, shares.dot, lambda a, b: shares.dot(a * b))
            return np.array(means)[:, None]

        def mean_product(a: Array, b: Array) -> Values:
            if weights is None:
                return np.einsum("bi,bi->b", a, b) / a.shape[1]
            return average(a * b, weights)

        def mean(a: Array) -> Values:
            return average(a, weights)

        return np.array(self._terms(summary[0], list(theta[..., None]), keys, mean, mean_product))

    def pointwise(self, x: Array, theta: Theta, keys: Keys) -> list[Values]:
        return self._terms(x, theta, keys, np.asarray, np.multiply)

    def _terms(
        self,
        x: Array,
        theta: Theta,
        keys: Keys,
        mean: Callable[[Array], Values],
        mean_product: Callable[[Array, Array], Values],
    ) -> list[Values]:
        """The Hessian's terms are all products, which are quickest averaged as they are formed."""
        size, weights = len(self.family.parameters), (theta[0], 1 - theta[0])
        own_keys = derivative_keys(tuple(range(size)), len(keys[-1]))
        parts = [
            dict(zip(own_keys, self.family.log_density.pointwise(x, own, own_keys), strict=True))
            for own in (theta[1 : 1 + size], theta[1 + size :])
        ]
        largest = np.maximum(parts[0][()], parts[1][()])
        densities = [np.exp(part[()] - largest) for part in parts]
        total = weights[0] * densities[0] + weights[1] * densities[1]
        log_density = mean(largest + np.log(total))
        if len(keys) == 1:
            return [log_density]
        ratios = [density / total for density in densities]
        shares = [weight * ratio for weight, ratio in zip(weights, ratios, strict=True)]
        scores = [ratios[0] - ratios[1]]
        scores += [shares[k] * parts[k][i,] for k in (0, 1) for i in range(size)]

        def curvature(i: int, j: int) -> Values:
            """The mixture density's second derivative, over that density."""
            (owner, a), (k, b) = divmod(i - 1, size), divmod(j - 1, size)
            if i == 0 < j:
                return (-1) ** k * mean_product(ratios[k], parts[k][b,])
            if j == 0 or owner != k:
                return 0.0
            own = parts[k][a, b]
            if np.shape(own) != total.shape:
                own = np.broadcast_to(own, total.shape)
            return mean_product(shares[k], own) + mean_product(scores[i], parts[k][b,])

        return [log_density] + [
            mean(scores[key[0]])
            if len(key) == 1
            else curvature(*key) - mean_product(scores[key[0]], scores[key[1]])
            for key in keys[1:]
        ]
