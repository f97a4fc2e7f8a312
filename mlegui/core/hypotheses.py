"""The curvature of ℓ along one parameter, and the three classical tests of a value for it."""

import math
from dataclasses import dataclass

import numpy as np

from mlegui.core.cuts import Cut
from mlegui.core.information import expected_information, interior, invert
from mlegui.core.model import Model
from mlegui.core.types import Array, Reason

_FLAT = Reason("ℓ does not curve downwards here")


@dataclass(frozen=True)
class Statistic:
    """Chi-square with one degree of freedom in large samples, if the value tested is true."""

    value: float
    p: float | Reason


@dataclass(frozen=True)
class Verdicts:
    wald: Statistic | Reason
    score: Statistic | Reason
    ratio: Statistic


def uncalibrated(cut: Cut) -> Reason | None:
    """Why the chi-square distribution is no guide to this cut, if it is not."""
    model = cut.fit.model
    concerned = (cut.index, *(model.integers if cut.profiled else ()))
    return next(filter(None, map(model.irregularity, concerned)), None)


def observed_information(cut: Cut) -> float | Reason:
    """−ℓ″ at the peak of the cut, for the whole sample."""
    fit, symbol = cut.fit, cut.parameter.symbol
    if reason := uncalibrated(cut):
        return reason
    if cut.index in fit.boundary:
        return Reason(f"the estimate of {symbol} is on the edge of its range")
    if cut.index not in fit.model.smooth:
        return Reason(f"ℓ has a corner in {symbol}, not a curve")
    model = interior(fit)
    curvature = -fit.likelihood.local(fit.theta[:, None], model.free).hessian[..., 0]
    return _along(cut, model, fit.theta, curvature)


def verdicts_on(cut: Cut, theta: Array, loglik: float, slope: float) -> Verdicts:
    """`theta` is the point of the cut to be tested, where ℓ has this value and slope."""
    null, doubt = float(theta[cut.index]), uncalibrated(cut)
    if null in cut.parameter.domain.edges:
        doubt = Reason("θ₀ is on the edge of its range")

    def statistic(value: float) -> Statistic:
        return Statistic(value, doubt or math.erfc(math.sqrt(value / 2)))

    observed, expected = observed_information(cut), doubt or _expected_information(cut, theta)
    if math.isnan(slope):
        expected = doubt or Reason("the data are impossible at θ₀")
    gap = cut.estimate - null
    return Verdicts(
        observed if isinstance(observed, Reason) else statistic(gap * gap * observed),
        expected if isinstance(expected, Reason) else statistic(slope * slope / expected),
        statistic(max(2 * (cut.fit.loglik - loglik), 0.0)),
    )


def _expected_information(cut: Cut, theta: Array) -> float | Reason:
    """For the whole sample. Other parameters that are irregular or on an edge are held."""
    model, parameters = cut.fit.model, cut.fit.model.family.parameters
    awkward = (
        i for i in model.free if model.irregularity(i) or theta[i] in parameters[i].domain.edges
    )
    model = model.holding({i: theta[i] for i in awkward})
    information = expected_information(model, theta)
    if isinstance(information, Reason):
        return information
    return _along(cut, model, theta, cut.fit.likelihood.n * information)


@np.errstate(all="ignore")
def _along(cut: Cut, model: Model, theta: Array, information: Array) -> float | Reason:
    """From a matrix over the model's free parameters. A profile is flatter than a slice."""
    if cut.profiled:
        covariance, k = invert(model, information), model.free.index(cut.index)
        if isinstance(covariance, Reason):
            return covariance
        along = 1 / covariance[k, k]
    else:
        way = cut.direction(theta)[list(model.free)]
        along = way @ information @ way
    return float(along) if 0 < along < np.inf else _FLAT
