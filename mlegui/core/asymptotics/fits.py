"""The large-sample behaviour of maximum likelihood's parameters.

A parameter whose true value is infinite is followed as 1/θ.
"""

import itertools
from dataclasses import replace

import numpy as np

from mlegui.core.asymptotics.pieces import (
    CUT_OFF,
    ROOT_N,
    Assumption,
    Breach,
    Piece,
    fixed,
    unknown,
    wobbling,
)
from mlegui.core.asymptotics.population import DRAWS, Population, itself
from mlegui.core.asymptotics.slices import breach_of, partial_scores
from mlegui.core.estimators import Batch
from mlegui.core.information import invert
from mlegui.core.model import Model
from mlegui.core.samples import Samples
from mlegui.core.types import Array, Reason

_PROBE = np.sort(np.arange(1, 161).reshape(20, 8) * 0.6180339887 % 1)  # levels of some samples


def maximum_likelihood(population: Population) -> dict[int, Piece]:
    """By free parameter. Irregular ones are found so fast that the rest can take them as known."""
    model, theta = population.model, population.theta
    breaches = tuple(breach for i in model.free for breach in breach_of(model, theta, i))
    if len(population.x) == 1:
        return without_chance(population, "mle")
    pieces = {i: _irregular(population, i) for i in model.free if model.irregularity(i)}
    regular = model.holding({i: theta[i] for i in pieces})
    if regular.free:
        pieces |= _regular(population, regular)
    return {
        i: replace(piece, breaches=breaches + piece.breaches * (i in regular.free))
        for i, piece in pieces.items()
    }


def _origin(population: Population, index: int) -> float:
    return float(np.nan_to_num(population.theta[index], posinf=0))


def without_chance(population: Population, method: str) -> dict[int, Piece]:
    """Every observation is the same, so every sample has the same fit."""
    model = population.model
    fitted = Batch(model, Samples(np.repeat(population.x, 8))).fits(method).theta[:, 0]
    fitted = np.where(np.isinf(population.theta), 1 / fitted, fitted)
    breach = Breach(Assumption.INTERIOR, "on this edge, every observation is the same")
    return {i: fixed(fitted[i], breach, exact=True) for i in model.free}


def _irregular(population: Population, index: int) -> Piece:
    """Where ℓ rises right up to a cliff, the fit is the sample's extreme. A trial shows if so."""
    samples = Samples(population.family.value_at(_PROBE, population.theta))
    fitted = Batch(population.model, samples).fits("mle").theta[index]
    for level, extreme in enumerate((samples.min, samples.max)):
        if np.array_equal(fitted, extreme):
            return population.extreme(itself, level)
    whole = population.family.parameters[index].domain.integer
    return fixed(population.theta[index]) if whole else unknown()


def _regular(population: Population, model: Model) -> dict[int, Piece]:
    """The peak of ℓ's limiting parabola, hᵀS − ½hᵀIh, over the steps h that stay in the domain."""
    scores = partial_scores(model, population.theta, population.x)
    means = scores @ population.weights
    centred = scores - means[:, None]
    information = (centred * population.weights) @ centred.T
    covariance = invert(model, information)
    if isinstance(covariance, Reason):
        return dict.fromkeys(model.free, unknown(Breach(Assumption.IDENTIFIABLE, covariance.text)))
    if means @ covariance @ means > 1e-3:  # ℓ is still rising at the edge
        return dict.fromkeys(model.free, unknown())
    slopes = np.array([population.gaussian(score) for score in centred])
    unhindered = covariance @ slopes
    steps = _within_edges(population, model, information, slopes)
    hindered = np.abs(steps - unhindered).max(axis=1) > 1e-2 * unhindered.std(axis=1)
    shapes = np.where(hindered, CUT_OFF, "normal")
    return {
        i: wobbling(_origin(population, i), steps[k], ROOT_N, str(shapes[k]))
        for k, i in enumerate(model.free)
    }


def _within_edges(population: Population, model: Model, information: Array, slopes: Array) -> Array:
    """Try each set of edges that the peak could rest on, and keep the highest that is allowed."""
    theta, inward = population.theta, np.zeros(len(model.free))
    for k, i in enumerate(model.free):
        domain = model.family.parameters[i].domain
        if theta[i] in domain.edges:
            inward[k] = -1 if domain.low < theta[i] < np.inf else 1
    best, heights = np.zeros(slopes.shape), np.zeros(DRAWS)
    for resting in itertools.product(*[(False, True) if way else (False,) for way in inward]):
        moving = np.flatnonzero(~np.array(resting))
        held = model.holding({i: theta[i] for i in itertools.compress(model.free, resting)})
        if not held.dimension:
            continue
        covariance = invert(held, information[np.ix_(moving, moving)])
        if isinstance(covariance, Reason):
            continue
        steps = np.zeros(slopes.shape)
        steps[moving] = covariance @ slopes[moving]
        height = (steps * slopes).sum(axis=0)
        better = (height > heights) & (inward[:, None] * steps >= 0).all(axis=0)
        best, heights = np.where(better, steps, best), np.where(better, height, heights)
    return best
