"""What a family of distributions declares. Everything else is derived from it."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mlegui.core.density import Density, FormulaDensity
from mlegui.core.domains import Domain, Support
from mlegui.core.latent import Latent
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


@dataclass(frozen=True, kw_only=True)
class Tails:
    """Heavy tails, each as the order at which moments cease to exist. 0 stands for "any order"."""

    above: float = math.inf  # of one value
    below: float = math.inf
    near_zero: float = math.inf  # of the reciprocal of one value, if all are positive
    mle: Mapping[str, float] = field(default_factory=dict)  # of its estimates, by target formula
    moments: Mapping[str, float] = field(default_factory=dict)
    rivals: Mapping[str, float] = field(default_factory=dict)  # by estimator formula


@dataclass(frozen=True, eq=False, kw_only=True)
class Family:
    """Below, θ stands for one argument for each parameter, in order.

    So does `known`, with None for the free ones. Known values may be arrays, along the batch.
    `free` is the set of the free parameters' names.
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
    # (x, θ): the log-density again, slower, for where the formula's terms are huge and cancel.
    precise_log: Callable[..., Values] | None = None
    # (θ): the information in one value, over every parameter. Where None, it is integrated.
    information: Callable[..., Array | None] = lambda *_: None

    # The maximum likelihood fit. `solve` gives it outright; where it gives None or nan, it is
    # searched for from each θ of `starts`, and failing that of `more_starts`. A start that is
    # nan for a sample is passed over.
    solve: Callable[..., Theta | None] = lambda *_: None  # (samples, known)
    starts: Callable[..., Sequence[Theta]] = lambda *_: ()  # (samples, known)
    more_starts: Callable[..., Sequence[Theta]] = lambda *_: ()
    obstacles: Callable[..., Obstacles] = lambda *_: ()  # (samples, known)
    remark: Callable[..., str | None] = lambda *_: None  # (one sample, known): on its fit
    collapsed: Callable[..., Mask] | None = None  # (n, width, free, θ): in a degenerate corner
    relabel: Callable[..., Theta] | None = None  # (θ): the same mixture, components in order

    moments: Callable[..., Theta] | Reason  # (samples, known): the method of moments
    # (known): the functions of x whose means it matches, if not the lowest powers that will do.
    matched: Callable[..., Sequence[Callable[[Array], Array]]] = lambda *_: ()
    mean: str | None = None  # formulas in the parameters, where these exist
    variance: str | None = None
    kurtosis: str | None = None  # only where the method of moments matches it
    quantities: tuple[Quantity, ...] = ()
    rivals: Mapping[str, tuple[Rival, ...]] = field(default_factory=dict)  # by target formula
    tails: Callable[..., Tails] = lambda *_: Tails()  # (n, free, θ)

    limit: Mapping[str, str] | None = None  # the density when a parameter is infinite
    simplex: bool = False  # the parameters are weights that total 1
    landmarks: Callable[..., Array] | None = None  # (p, θ): the quantiles of each component
    latent: Latent | None = None  # a mixture's components, for EM
    sample_size: int = 30  # to open with

    # What only a typed model needs.
    definition: Hashable = None  # as its author wrote it
    feasible: Callable[..., Values] = lambda *_: True  # (θ): limits that tie parameters together
    jumps: frozenset[str] = frozenset()  # the parameters that move a jump in the density
    rule: Callable[..., tuple[Array, Array]] | None = None  # (θ): nodes and weights for E f(X)
    integrated: Callable[..., Array] | None = None  # (order, θ): the mean, then central moments

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    @property
    def in_prose(self) -> str:
        """A typed model's title is its author's, and may be any words."""
        return f"the model “{self.title}”" if self.definition else f"the {self.title} model"

    @cached_property
    def log_density(self) -> Density:
        if isinstance(self.density, str):
            return FormulaDensity(self.density, self.parameters, self.limit)
        return self.density

    @cached_property
    def bounds(self) -> Support:
        return Support.read(self.support, spellings(self.parameters))

    @cached_property
    def _fixed_support(self) -> Domain | None:
        return None if self.bounds.parameters else self.bounds.at({})

    @property
    def discrete(self) -> bool:
        return self.bounds.integer

    def moment(self, which: str, theta: Theta) -> Values:
        """The "mean", "variance" or "kurtosis"; nan or ∞ where there is none."""
        if self.integrated and which != "kurtosis":
            return self.integrated(2, *theta)[int(which == "variance")]
        tree = parse(getattr(self, which) or "inf - inf", spellings(self.parameters))
        return evaluate(tree, self.named(theta))

    def named(self, theta: Theta) -> dict[str, Values]:
        return dict(zip(self.names, theta, strict=True))

    def admits(self, theta: Theta) -> Values:
        """Whether θ lies in the parameters' domains."""
        # For one θ, plain floats are faster.
        values = theta.tolist() if isinstance(theta, np.ndarray) and theta.ndim == 1 else theta
        inside: Values = True
        for parameter, value in zip(self.parameters, values, strict=True):
            inside = inside & parameter.domain.contains(value)
        return np.logical_and(inside, self.feasible(*theta))

    @np.errstate(all="ignore")
    def own_scale(self, index: int, theta: Array, spread: Values) -> Values:
        """A change in an unbounded parameter that matters: it need not be in the data's units."""
        domain = self.parameters[index].domain
        if domain.integer or self.definition is None:
            return spread
        x = self.value_at(np.array([[0.05], [0.35], [0.65], [0.95]]), theta)
        [scores] = self.log_density.pointwise(x, theta, ((index,),))
        scale = 1 / np.abs(scores + 0 * x).max(axis=0)
        return np.where((scale > 0) & (scale < np.inf), scale, spread)

    def support_at(self, theta: Theta) -> Domain:
        return self._fixed_support or self.bounds.at(self.named(theta))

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
