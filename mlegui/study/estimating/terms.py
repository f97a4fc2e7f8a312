"""ℓ as a sum, with a term for each observation."""

from dataclasses import dataclass

import numpy as np

from mlegui.core.types import Array
from mlegui.study.densities import MOST_DOTS, Curve, data_picture, density_curve
from mlegui.study.estimating.curves import probe, section
from mlegui.study.estimating.options import Along, Guess
from mlegui.study.fitting import fitted, observations
from mlegui.study.refining import refined
from mlegui.study.requests import shared
from mlegui.study.scene import Problem

MOST_CURVES = 40
_MOST_STEMS = 150


@dataclass(frozen=True, eq=False)
class Terms:
    values: Array  # the distinct observations or, of many, some that are evenly spread by rank
    distinct: int  # how many there are in all
    grid: Array
    curves: Array  # log f(x; θ), a row for each of the values


@dataclass(frozen=True, eq=False)
class Factors:
    """At the guess."""

    density: Curve
    values: Array  # the observations in their own order or, of many, some of them
    logs: Array


@dataclass(frozen=True, eq=False)
class Term:
    number: int  # of the observation, counting from 1
    value: float
    repeats: int
    curve: Array


@shared
def _distinct(problem: Problem) -> Array:
    return np.unique(fitted(problem).likelihood.samples.sorted[0])


def _some(ordered: Array, most: int) -> Array:
    return ordered[np.linspace(0, len(ordered) - 1, min(most, len(ordered))).round().astype(int)]


@refined(slowly=True, refits=True)
def terms(along: Along) -> Terms:
    values = _some(_distinct(along.problem.exact), MOST_CURVES)
    curves = along.problem.model.family.log_pdf(values[:, None], section(along).section.theta)
    return Terms(
        values, len(_distinct(along.problem.exact)), section(along).section.grid[0], curves
    )


@refined(slowly=True, refits=True)
def term(along: Along, observation: int) -> Term:
    x = observations(along.problem)
    k = min(observation, len(x) - 1)
    curve = along.problem.model.family.log_pdf(x[k : k + 1], section(along).section.theta)
    return Term(k + 1, float(x[k]), int((x == x[k]).sum()), curve)


@refined()
def factors(along: Along, where: Guess) -> Factors:
    family, theta = along.problem.model.family, probe(along, where).theta
    data = data_picture(along.problem.exact)
    values = (
        data.values
        if len(data.values) <= MOST_DOTS
        else _some(_distinct(along.problem.exact), _MOST_STEMS)
    )
    density = density_curve(family, theta, data.span, data.by_integer)
    return Factors(density, values, family.log_pdf(values, theta))


@refined()
def own_log(along: Along, where: Guess, observation: int) -> float:
    """One observation's term at the guess."""
    x = observations(along.problem)
    family, theta = along.problem.model.family, probe(along, where).theta
    return float(family.log_pdf(x[[min(observation, len(x) - 1)]], theta)[0])
