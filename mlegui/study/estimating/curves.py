"""ℓ and its slope along one parameter, and their values at the guess and at pins."""

from dataclasses import dataclass

import numpy as np

from mlegui.core.cuts import Cut
from mlegui.core.information import interior
from mlegui.core.sections import curve
from mlegui.core.types import Array
from mlegui.study.estimating.options import Along, Guess
from mlegui.study.fitting import fitted
from mlegui.study.landscape import Landscape, framed, guessed_theta
from mlegui.study.refining import refined
from mlegui.study.requests import shared


@dataclass(frozen=True, eq=False)
class Probe:
    """One point of a cut."""

    value: float
    theta: Array
    loglik: float
    slope: float  # nan where there is none


@dataclass(frozen=True, eq=False)
class Scores:
    slopes: Array | None  # on the section's grid; None for a whole number
    log_area: float | None  # under L, where there is just one parameter


def cut_for(along: Along) -> Cut:
    return Cut(fitted(along.problem), along.axis, along.profiled)


@refined(slowly=True, refits=True)
@shared
def section(along: Along) -> Landscape:
    fit, problem = fitted(along.problem), along.problem
    found = curve(fit, along.axis, framed(problem, (along.axis,)), along.profiled, problem.rough)
    return Landscape(problem.model, found, fit.theta, problem.truth, fit.loglik, (), ())


@refined(slowly=True, refits=True)
def scores(along: Along) -> Scores:
    cut = cut_for(along)
    if cut.parameter.domain.integer:
        return Scores(None, None)
    area = cut.log_area(section(along).section) if cut.fit.model.dimension == 1 else None
    slopes = cut.slopes(section(along).section.theta)
    return Scores(np.where(section(along).section.height > -np.inf, slopes, np.nan), area)


@refined()
def probes(along: Along, values: tuple[float, ...]) -> tuple[Probe, ...]:
    cut = cut_for(along)
    if not values:
        return ()
    theta, at_peak = cut.points(np.array(values)), np.equal(values, cut.estimate)
    theta[:, at_peak] = cut.fit.theta[:, None]
    logliks = cut.fit.likelihood(theta)
    slopes = np.full(len(values), np.nan) if cut.parameter.domain.integer else cut.slopes(theta)
    if along.axis in interior(cut.fit).free and not (
        cut.fit.boundary and cut.fit.model.family.simplex
    ):
        slopes[at_peak] = 0  # and not its rounding error
    return tuple(map(Probe, values, theta.T, logliks.tolist(), slopes.tolist(), strict=True))


def guessed_value(along: Along, where: Guess) -> float:
    return float(guessed_theta(along.problem.exact, *where)[along.axis])


@refined()
@shared
def probe(along: Along, where: Guess) -> Probe:
    return probes(along, (guessed_value(along, where),))[0]


@refined()
def summit(along: Along) -> Probe:
    return probes(along, (cut_for(along).estimate,))[0]
