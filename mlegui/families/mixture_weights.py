"""Known components, whose weights are to be estimated. Each set of components is a family."""

import functools

import numpy as np

from mlegui.core.family import Family, Obstacles, Tails
from mlegui.core.latent import Latent
from mlegui.core.mixtures import (
    Component,
    KnownMixture,
    mixture_cdf,
    mixture_draw,
    mixture_landmarks,
    mixture_quantile,
)
from mlegui.core.model import Model
from mlegui.core.parameter import PROBABILITY, Parameter
from mlegui.core.quadrature import nodes
from mlegui.core.samples import Samples, average
from mlegui.core.types import Array, Reason, Theta, Values
from mlegui.errors import Refusal
from mlegui.families import normal
from mlegui.families.shared import MIXTURES

MOST_COMPONENTS = 6
_EDGES = {0.0: "the data give no support to this component", 1.0: "this component alone fits best"}


@functools.lru_cache(maxsize=32)
def weights_of(components: tuple[Component, ...]) -> Family:
    _check(components)
    count = len(components)
    defaults = (
        2 * np.arange(1, count + 1) / (count * (count + 1)) if count != 3 else (0.2, 0.5, 0.3)
    )
    parameters = tuple(
        Parameter(
            f"weight{k + 1}", "w" + "₁₂₃₄₅₆"[k], PROBABILITY, float(value), (0, 1), at_edge=_EDGES
        )
        for k, value in enumerate(defaults)
    )
    supports = [c.family.support_at(c.theta) for c in components]
    low, high = min(s.low for s in supports), max(s.high for s in supports)
    opens = "[" if all(s.closed[0] for s in supports if s.low == low) else "("
    closes = "]" if all(s.closed[1] for s in supports if s.high == high) else ")"
    tail = _tails(components, 1, frozenset(), *defaults).above
    means, variances = (
        [c.family.moment(m, c.theta) for c in components] for m in ("mean", "variance")
    )

    def weighted(values: list[float]) -> str:
        return " + ".join(
            f"({float(value)!r})*{p.name}" for value, p in zip(values, parameters, strict=True)
        )

    squares = [v + m * m for m, v in zip(means, variances, strict=True)]
    return Family(
        name="mixture-weights",
        title="Weights of known components",
        group=MIXTURES,
        parameters=parameters,
        density=KnownMixture(components),
        support=f"{low}..{high}" if supports[0].integer else f"{opens}{low}, {high}{closes}",
        simplex=True,
        information=functools.partial(_information, components),
        draw=lambda generator, size, *weights: mixture_draw(generator, size, weights, components),
        quantile=lambda p, *weights: mixture_quantile(p, weights, components),
        cdf=lambda x, *weights: mixture_cdf(x, weights, components),
        landmarks=lambda p, *weights: mixture_landmarks(p, components),
        latent=Latent(
            labels=tuple(map(str, components)),
            joint=functools.partial(_joint, components),
            refit=_refit,
        ),
        starts=lambda x, *known: [_shared_equally(known)],
        obstacles=functools.partial(_obstacles, components),
        moments=functools.partial(_moments, components)
        if tail > count - 1
        else Reason("a component has too few moments to match"),
        mean=weighted(means) if tail > 1 else None,
        variance=f"{weighted(squares)} - ({weighted(means)})^2" if tail > 2 else None,
        tails=functools.partial(_tails, components),
        sample_size=100,
    )


def _check(components: tuple[Component, ...]) -> None:
    if not 2 <= len(components) <= MOST_COMPONENTS:
        raise Refusal(f"A mixture needs from 2 to {MOST_COMPONENTS} components.")
    if len({c.family.discrete for c in components}) > 1:
        raise Refusal("The components must all be for counts, or all for continuous values.")
    if len(set(components)) < len(components):
        raise Refusal("Two components are the same, so their weights cannot be told apart.")
    for component in components:
        if component.family.landmarks:
            raise Refusal("A component cannot itself be a mixture.")
        Model.of(component.family, {}).check_values(component.family.named(component.theta))


def _tails(
    components: tuple[Component, ...], n: int, free: frozenset[str], *weights: float
) -> Tails:
    present = (c for c, weight in zip(components, weights, strict=True) if weight > 0)
    own = [c.family.tails(n, frozenset(), *c.theta) for c in present]
    return Tails(above=min(t.above for t in own), below=min(t.below for t in own))


def _information(components: tuple[Component, ...], *weights: float) -> Array | None:
    if min(weights) < 1e-4:  # the far tails then matter
        return None
    ratios, masses = _against_even_mixture(components)
    return (ratios * (masses / np.dot(weights, ratios))) @ ratios.T


@functools.lru_cache(maxsize=4)
def _against_even_mixture(components: tuple[Component, ...]) -> tuple[Array, Array]:
    """At that mixture's nodes: each component's density as a multiple of its own, and its mass."""
    family, even = weights_of(components), [1 / len(components)] * len(components)
    x, masses = nodes(family, even)
    densities = family.log_density.summarise(x, None)[1]
    return densities / densities.mean(axis=0), masses


def _joint(components: tuple[Component, ...], x: Array, *weights: Array) -> Array:
    return np.log(weights) + _log_densities(components, x.tobytes())


@functools.lru_cache(maxsize=2)
def _log_densities(components: tuple[Component, ...], sample: bytes) -> Array:
    """They are the same at every step of EM."""
    return np.array([c.family.log_pdf(np.frombuffer(sample)[None], c.theta) for c in components])


def _refit(x: Array, shares: Array, known: Theta) -> Theta:
    """The free weights divide what the known ones leave, in proportion to their shares."""
    means = average(shares, None)
    left = 1 - sum(value for value in known if value is not None)
    return left * means / means[[value is None for value in known]].sum(axis=0)


def _shared_equally(known: Theta) -> Theta:
    left = 1 - sum(value for value in known if value is not None)
    return [left / sum(value is None for value in known)] * len(known)


def _obstacles(components: tuple[Component, ...], x: Samples, *known: Values | None) -> Obstacles:
    if x.count == 1:  # a simulated value always comes from some component
        covered = np.any(
            [c.family.support_at(c.theta).contains(x.values) for c in components], axis=0
        )
        if not covered.all():
            yield True, f"no component can give the value {x.values[~covered][0]:.12g}"


def _moments(components: tuple[Component, ...], x: Samples, *known: Values | None) -> Theta:
    """The weights are linear in the moments. They can come out negative, which is a failure."""
    free = [k for k, value in enumerate(known) if value is None]
    rules = [nodes(c.family, c.theta) for c in components]
    middles = mixture_landmarks(np.array([0.1, 0.9]), components)

    def powers(values: Array, weights: Array | None) -> Array:
        z = (values - middles.mean()) / (np.ptp(middles) or 1)
        return np.array([average(z**order, weights) for order in range(len(free))])

    table = np.array([powers(*rule) for rule in rules]).T
    held = np.array([value or 0.0 for value in known])
    weights = np.full((len(known), x.count), np.nan)
    if np.linalg.cond(table[:, free]) < 1e10:
        weights[free] = np.linalg.solve(
            table[:, free], powers(x.values, None) - (table @ held)[:, None]
        )
    return tuple(weights)


FAMILY = weights_of(tuple(Component(normal.FAMILY, (mean, 1.0)) for mean in (-2.0, 0.0, 2.0)))
