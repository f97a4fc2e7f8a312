"""What a family of distributions declares. Everything else is derived from it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mlegui.core.density import Density, FormulaDensity
from mlegui.core.domains import Domain, Support
from mlegui.core.parameter import Parameter, spellings
from mlegui.core.types import Array, Mask, Reason, Theta, Values
from mlegui.formula.arrays import evaluate
from mlegui.formula.syntax import parse

Obstacles = Iterable[tuple[Values, str]]  # which samples have no estimate, and why


@dataclass(frozen=True)
class Rival:
    """An estimator that is usually set against maximum likelihood."""

    label: str
    formula: str


@dataclass(frozen=True)
class Quantity:
    """A function of the parameters that is often estimated."""

    label: str
    formula: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Family:
    """Below, θ stands for one argument for each parameter, in order.

    So does `known`, with None for the free ones. Known values may be arrays, along the batch.
    """

    name: str
    title: str
    group: str
    parameters: tuple[Parameter, ...]
    density: str | Density
    support: str

    draw: Callable[..., Values]  # (generator, size, θ)
    quantile: Callable[..., Values]  # (p, θ)
    cdf: Callable[..., Values]  # (x, θ), for x in the support

    # The maximum likelihood fit: `solve` gives it outright, or None to have it searched for
    # from each θ that `starts` gives. A start that is nan for a sample is passed over.
    solve: Callable[..., Theta | None] = lambda *_: None  # (samples, known)
    starts: Callable[..., Sequence[Theta]] = lambda *_: ()  # (samples, known)
    obstacles: Callable[..., Obstacles] = lambda *_: ()  # (samples, known)
    remark: Callable[..., str | None] = lambda *_: None  # (one sample, known): on its fit
    collapsed: Callable[..., Mask] | None = None  # (n, width, θ): in a corner of unbounded ℓ
    relabel: Callable[..., Theta] | None = None  # (θ): the same mixture, components in order

    moments: Callable[..., Theta] | Reason  # (samples, known): the method of moments
    mean: str | None = None  # formulas in the parameters, where these exist
    variance: str | None = None
    kurtosis: str | None = None  # only where the method of moments matches it
    quantities: tuple[Quantity, ...] = ()
    rivals: Mapping[str, tuple[Rival, ...]] = field(default_factory=dict)  # by target formula
    # Heavy tails: moments exist only below this order. Keys are "x" and "1/x", for one value,
    # and parameters, for their fits. Formulas may use n, and k, the number of free parameters.
    tails: Mapping[str, str] = field(default_factory=dict)

    limit: Mapping[str, str] | None = None  # the density when a parameter is infinite
    simplex: bool = False  # the parameters are weights that total 1
    landmarks: Callable[..., Array] | None = None  # (p, θ): the quantiles of each component
    sample_size: int = 30  # to open with

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    @cached_property
    def log_density(self) -> Density:
        if isinstance(self.density, str):
            return FormulaDensity(self.density, self.parameters, self.limit)
        return self.density

    @cached_property
    def bounds(self) -> Support:
        return Support.read(self.support, spellings(self.parameters))

    @property
    def discrete(self) -> bool:
        return self.bounds.integer

    def moment(self, which: str, theta: Theta) -> Values:
        """The "mean" or the "variance"; nan or ∞ where there is none."""
        return self._value_of(getattr(self, which) or "inf - inf", self.named(theta))

    def tail_of(self, key: str, theta: Theta, n: int = 1, free: int = 0) -> float:
        sizes = {"n": float(n), "k": float(free)}
        return float(self._value_of(self.tails.get(key, "inf"), {**self.named(theta), **sizes}))

    @staticmethod
    def _value_of(formula: str, values: Mapping[str, Values]) -> Values:
        return evaluate(parse(formula, {name: name for name in values}), values)

    def named(self, theta: Theta) -> dict[str, Values]:
        return dict(zip(self.names, theta, strict=True))

    def admits(self, theta: Theta) -> Values:
        """Whether θ lies in the parameters' domains."""
        inside: Values = True
        for parameter, value in zip(self.parameters, theta, strict=True):
            inside = inside & parameter.domain.contains(value)
        return inside

    def support_at(self, theta: Theta) -> Domain:
        return self.bounds.at(self.named(theta))

    @np.errstate(all="ignore")
    def log_pdf(self, x: Array, theta: Theta) -> Array:
        """The log of the density or mass; −∞ outside the support."""
        theta = [np.asarray(value, dtype=float)[()] for value in theta]
        [logs] = self.log_density.pointwise(x, theta, ((),))
        return np.where(self.support_at(theta).contains(x) & ~np.isnan(logs), logs, -np.inf)

    @np.errstate(all="ignore")
    def probability_below(self, x: Array, theta: Theta) -> Array:
        """The distribution function, anywhere on the line."""
        support = self.support_at(theta)
        inside = support.project(np.floor(x) if self.discrete else x)
        return np.where(x < support.low, 0.0, self.cdf(inside, *theta))

    @np.errstate(all="ignore")
    def value_at(self, p: Values, theta: Theta) -> Array:
        """The quantile function, kept off the open ends of the support."""
        return self.support_at(theta).project(self.quantile(p, *theta))

    @np.errstate(all="ignore")
    def sample(self, generator: np.random.Generator, size: tuple[int, int], theta: Theta) -> Array:
        values = np.asarray(self.draw(generator, size, *theta), dtype=float)
        support = self.support_at(theta)
        # Extreme shapes round to an exact 0 or 1, where the density is infinite.
        return values if self.discrete or support.unbounded else support.project(values)
