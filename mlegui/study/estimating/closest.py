"""Maximum likelihood as the search for the model that is closest to the data."""

from dataclasses import dataclass

import numpy as np

from mlegui.core.divergences import Empirical
from mlegui.core.types import Array
from mlegui.study.densities import Curve, data_picture, density_curve
from mlegui.study.estimating.curves import cut_for, probe, section
from mlegui.study.estimating.options import Along, Guess
from mlegui.study.fitting import fitted
from mlegui.study.refining import refined
from mlegui.study.requests import shared
from mlegui.study.scene import Problem

_MOST_STEPS = 400


@dataclass(frozen=True, eq=False)
class Divergences:
    """On the section's grid. For a continuous model, `forward` is the cross-entropy."""

    forward: Array
    least: float
    reverse: Array | None  # None for a continuous model
    reverse_least: tuple[float, float] | None  # where, and how much, if it is ever finite


@dataclass(frozen=True, eq=False)
class Comparison:
    """At the guess."""

    forward: float
    reverse: float
    model: Curve  # its probabilities or, where the values are not drawn one by one, its CDF
    unseen: Curve | None  # the probabilities that fall on values that were not observed
    unseen_mass: float


@shared
def _empirical(problem: Problem) -> Empirical:
    return Empirical.of(fitted(problem).likelihood.samples.values[0])


def _forward(problem: Problem, loglik: Array) -> Array:
    if not problem.model.family.discrete:
        return -loglik / problem.n
    divergence = -loglik / problem.n - _empirical(problem.exact).entropy
    return np.where(divergence < 1e-14, 0.0, divergence)


@refined(slowly=True, refits=True)
def divergences(along: Along) -> Divergences:
    problem, land, cut = along.problem, section(along), cut_for(along)
    forward = _forward(problem, land.loglik + np.r_[0, land.section.height])
    if not (family := problem.model.family).discrete:
        return Divergences(forward[1:], float(forward[0]), None, None)
    reverse = _empirical(problem.exact).reverse_divergence(family, section(along).section.theta)
    [grid], values, least = land.section.grid, reverse, None
    # On an edge a model can shrink to one value. That lone finite point makes no curve.
    finite = np.isfinite(reverse) & ~np.isin(grid, cut.parameter.domain.edges)
    for _ in range(3 if finite.any() else 0):  # close in on its lowest point
        k = int(values.argmin())
        least = float(grid[k]), float(values[k])
        around = np.linspace(grid[max(k - 1, 0)], grid[min(k + 1, len(grid) - 1)], 41)
        grid = np.unique(np.r_[cut.parameter.domain.project(around), grid[k]])
        values = _empirical(problem.exact).reverse_divergence(family, cut.points(grid))
    return Divergences(forward[1:], float(forward[0]), reverse, least)


def staircase(problem: Problem) -> Curve:
    """The empirical distribution function."""
    ordered, n = fitted(problem).likelihood.samples.sorted[0], problem.n
    x = np.unique(ordered[np.linspace(0, n - 1, min(n, _MOST_STEPS)).round().astype(int)])
    y = np.searchsorted(ordered, x, "right") / n
    return np.r_[-np.inf, np.repeat(x, 2), np.inf], np.repeat(np.r_[0, y], 2)


@refined()
def comparison(along: Along, where: Guess) -> Comparison:
    problem, at, data = along.problem, probe(along, where), data_picture(along.problem.exact)
    family, forward = problem.model.family, float(_forward(problem, np.array(at.loglik)))
    x, y = density_curve(family, at.theta, data.span, data.by_integer)
    model = (x, y) if data.by_integer else (x, family.probability_below(x, at.theta))
    if not family.discrete:
        return Comparison(forward, np.inf, model, None, 1.0)
    seen = _empirical(problem.exact)
    [reverse] = seen.reverse_divergence(family, at.theta[:, None])
    missed = ~np.isin(x, seen.values) & (y > 0)
    left = max(1 - np.exp(family.log_pdf(seen.values, at.theta)).sum(), y[missed].sum())
    unseen = (x[missed], y[missed]) if data.by_integer else None
    return Comparison(forward, float(reverse), model, unseen, float(left) * (reverse == np.inf))
