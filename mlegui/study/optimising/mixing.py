"""Mixtures being fitted: weights on their simplex, and components sharing out the values."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mlegui.core.model import Model
from mlegui.core.optimisers import Path
from mlegui.core.types import Array, Mask
from mlegui.errors import Refusal
from mlegui.study.densities import MOST_DOTS, data_picture
from mlegui.study.fitting import fit_if_any, fitted
from mlegui.study.landscape import FALLS, Band
from mlegui.study.optimising.contours import Contours
from mlegui.study.optimising.options import Heat
from mlegui.study.optimising.race import Race, deferral, raced
from mlegui.study.refining import refined
from mlegui.study.scene import Problem, Scene, Simulated

CORNERS = np.array([[0.0, 1.0, 0.5], [0.0, 0.0, 0.75**0.5]])  # of the triangle of three weights
_SIDE = 41
_DRAWS = 60  # samples looked through for a weight of 0
_LEVELS = np.linspace(0.001, 0.999, 41)


def is_triangle(model: Model) -> bool:
    return model.family.simplex and len(model.free) == 3


@dataclass(frozen=True, eq=False)
class TriangleMap:
    bands: tuple[Band, ...]  # the regions within each of FALLS of the peak
    contours: tuple[Band, ...]  # their edges, without the seam of the grid


@refined(slowly=True)
def triangle(problem: Problem) -> TriangleMap:
    fit, free = fitted(problem), list(problem.model.free)
    # Rays from the peak to the sides, with rings that are closest together near the peak.
    along = np.linspace(0, 1, _SIDE)[:-1]
    sides = [
        np.outer(a, 1 - along) + np.outer(b, along)
        for a, b in zip(np.eye(3), np.eye(3)[[1, 2, 0]], strict=True)
    ]
    rim, total = np.hstack([*sides, np.eye(3)[:, :1]]), fit.theta[free].sum()
    peak = fit.theta[free, None, None] / total
    rings = np.r_[0, np.geomspace(min(0.02, 0.2 / problem.n**0.5), 1, 22)][:, None]
    shares = np.clip(peak + rings * (rim[:, None] - peak), 0, 1)
    theta = problem.model.complete(fit.theta, shares[0].size)
    theta[free] = total * shares.reshape(3, -1)
    falls = np.clip(fit.loglik - fit.likelihood(theta), 0, 1e12).reshape(shares[0].shape)
    x, y = np.tensordot(CORNERS, shares, 1)
    contours, levels = Contours(x, y, np.sqrt(falls)), np.sqrt(FALLS)
    return TriangleMap(contours.bands(-1, levels), contours.lines(levels))


@dataclass(frozen=True, eq=False)
class Lagrange:
    """At one iterate: for each free weight, the sum Σᵢ Pⱼ(xᵢ)/Σₖ wₖPₖ(xᵢ), which is ℓ's slope."""

    number: int
    weights: Array
    sums: Array
    multiplier: float  # λ, which the sums meet at the maximum
    vanishing: Mask  # whether each weight is 0 at the maximum


def lagrange(heat: Heat, number: int | None) -> Iterator[Lagrange | None]:
    yield from deferral(heat)
    yield _lagrange(raced(heat), number)


def _lagrange(found: Race, number: int | None) -> Lagrange:
    course, (_, path) = found.course, found.lone
    number = _last_possible(path, path.steps if number is None else number)
    weights, best = path.theta[course.free, number], course.fit.theta[course.free]
    sums = course.local(weights[:, None]).gradient[:, 0]
    multiplier = float(best @ course.peak.gradient[:, 0] / course.total)
    return Lagrange(number, weights, sums, multiplier, best == 0)


def _last_possible(path: Path, number: int) -> int:
    possible = np.flatnonzero(path.height[: number + 1] > -np.inf)
    if not len(possible):
        raise Refusal("At this start L = 0: some observation cannot come from any component.")
    return int(possible[-1])


def vanishing_weight(problem: Problem) -> Iterator[Simulated | None]:
    """A truth with one weight of 0, and a sample from it whose fit has that weight at 0 too."""
    model, source, _ = problem
    if not isinstance(source, Simulated):
        raise Refusal("This simulates a sample, so it is not on offer with your own data.")
    yield None
    index = model.free[-1]
    truth = tuple(model.moved(np.array(source.truth), {index: 0.0})[:, 0].tolist())
    for draw in range(source.draw, source.draw + _DRAWS):
        candidate = source._replace(truth=truth, draw=draw)
        if (fit := fit_if_any(Problem(model, candidate))) and fit.theta[index] == 0:
            yield candidate
            return
        yield None
    raise Refusal("No sample was found whose fit has a weight of 0.")


def simulate(scene: Scene, source: Simulated) -> Scene:
    return replace(scene, values=source.truth, draw=source.draw)


@dataclass(frozen=True, eq=False)
class Sharing:
    """A mixture at one of EM's iterates."""

    number: int
    theta: Array
    x: Array
    components: Array  # along x, each one's weight times its density
    values: Array  # the observations, or of many, evenly spaced order statistics
    responsibilities: Array  # (component, value)


def sharing(heat: Heat, number: int) -> Iterator[Sharing | None]:
    yield from deferral(heat)
    yield _sharing(heat.problem, raced(heat), number)


def _sharing(problem: Problem, found: Race, number: int) -> Sharing:
    family, data, (_, path) = problem.model.family, data_picture(problem), found.lone
    assert family.latent
    number, (low, high) = _last_possible(path, number), data.span
    theta = path.theta[:, number]
    drawn = theta.copy()
    for _, spread in family.latent.places:  # a collapsed component is drawn as a spike
        drawn[spread] = max(drawn[spread], 1e-6 * (high - low))
    x = np.linspace(low - (high - low) / 4, high + (high - low) / 4, 200)
    if family.discrete:
        x = np.round(x)
    elif family.landmarks:
        x = np.r_[x, family.landmarks(np.r_[1e-9, _LEVELS[::2], 1 - 1e-9], *drawn).ravel()]
    x = np.unique(x[problem.model.widest_support.contains(x)])
    components = np.exp(np.minimum(family.latent.logs(x[None], drawn[:, None])[:, 0], 700))
    ordered = found.course.fit.likelihood.samples.sorted
    values = ordered[:, np.linspace(0, problem.n - 1, min(problem.n, MOST_DOTS)).astype(int)]
    _, shares = family.latent.expect(values, drawn[:, None])
    return Sharing(number, theta, x, components, values[0], np.nan_to_num(shares[:, 0]))
