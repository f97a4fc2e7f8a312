"""Densities that are weighted sums of other families' densities, with their own derivatives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mlegui.core.density import Density, Keys, Summary
from mlegui.core.family import Family
from mlegui.core.likelihood import Local
from mlegui.core.pacing import checkpoint
from mlegui.core.roots import bisect, invert
from mlegui.core.samples import CHUNK, average, column, mean_log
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
    low, high = ends.min(axis=0), ends.max(axis=0)

    def cdf(x: Array) -> Array:
        return mixture_cdf(x, weights, components)

    def pdf(x: Array) -> Values:
        pairs = zip(weights, components, strict=True)
        return sum(weight * np.exp(c.family.log_pdf(x, c.theta)) for weight, c in pairs)

    if components[0].family.discrete:
        return np.round(bisect(lambda x: cdf(x) >= p, low, high))
    return invert(cdf, pdf, p, low, high)


def mixture_draw(
    generator: np.random.Generator,
    size: tuple[int, int],
    weights: Sequence[float],
    components: Sequence[Component],
) -> Array:
    uniforms, ends = generator.random(size).ravel(), [0, *np.cumsum(weights[:-1]), np.inf]
    values = np.empty(len(uniforms))
    for k, component in enumerate(components):
        chosen = np.flatnonzero((ends[k] <= uniforms) & (uniforms < ends[k + 1]))
        values[chosen] = component.family.sample(generator, (1, len(chosen)), component.theta)[0]
    return values.reshape(size)


class KnownMixture:
    """Known components; the parameters are their weights."""

    kinks: frozenset[str] = frozenset()

    def __init__(self, components: Sequence[Component]) -> None:
        self.components = components
        self.latex = rf"\sum_{{k=1}}^{{{len(components)}}} w_k\,f_k(x)"

    def summarise(self, x: Array, weights: Array | None) -> Summary:
        """The mean log of the largest component density, then each density as a share of that."""
        logs = np.array([c.family.log_pdf(x, c.theta) for c in self.components])
        largest = logs.max(axis=0)
        logs -= largest
        return column(average(largest, weights)), np.exp(np.moveaxis(logs, 0, -2), order="C")

    def pointwise(self, x: Array, theta: Theta, keys: Keys) -> list[Values]:
        return _one_by_one(self, x, theta, keys)

    def average(self, summary: Summary, weights: Array | None, theta: Array, keys: Keys) -> Array:
        largest, densities = summary
        total = (theta.T[:, None] @ densities)[:, 0]
        logs = mean_log(total) if weights is None else average(np.log(total), weights)
        means = [largest[..., 0] + logs]
        if keys[-1]:
            scores = densities * (1 / total)[:, None]
            means.append(average(scores, weights).T)
        if len(keys[-1]) == 2:
            weighted = scores * (-1 / total.shape[1] if weights is None else -weights)
            means.append((weighted @ scores.swapaxes(1, 2)).transpose(1, 2, 0))
        return np.array([means[len(key)][key] for key in keys])


class PairMixture:
    """Two members of one family. θ is the first one's weight, its parameters, then the other's.

    `averaged(x, weights, θ, order)` gives the log-density's mean along rows, with derivatives.
    """

    kinks: frozenset[str] = frozenset()

    def __init__(self, family: Family, latex: str, averaged: Callable[..., Local]) -> None:
        self.family, self.latex, self._averaged = family, latex, averaged

    def summarise(self, x: Array, weights: Array | None) -> Summary:
        return (x,)

    def average(self, summary: Summary, weights: Array | None, theta: Array, keys: Keys) -> Array:
        [x], means = summary, np.zeros((len(keys), theta.shape[1]))
        for first in range(0, x.shape[1], CHUNK):  # a large sample would need some 20 copies
            part = x[:, first : first + CHUNK]
            shares = None if weights is None else weights[first : first + CHUNK]
            local = self._averaged(part, shares, theta, len(keys[-1]))
            share = part.shape[1] / x.shape[1] if weights is None else 1
            means += share * np.array([local[len(key)][key] for key in keys])
            checkpoint()
        return means

    def pointwise(self, x: Array, theta: Theta, keys: Keys) -> list[Values]:
        return _one_by_one(self, x, theta, keys)


def _one_by_one(density: Density, x: Array, theta: Theta, keys: Keys) -> list[Values]:
    """Each value is a sample of one."""
    whole = np.array(np.broadcast_arrays(x, *theta), dtype=float)
    flat = whole.reshape(len(whole), -1)
    means = density.average(density.summarise(flat[0, :, None], None), None, flat[1:], keys)
    return list(means.reshape(len(keys), *whole.shape[1:]))
