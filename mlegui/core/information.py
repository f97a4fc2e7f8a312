"""Fisher information, standard errors and the Cramér–Rao bound. Each is a value or a reason."""

import functools

import numpy as np

from mlegui.core.density import derivative_keys
from mlegui.core.fit import Fit
from mlegui.core.likelihood import Local, hessian_rows
from mlegui.core.model import Model
from mlegui.core.quadrature import nodes
from mlegui.core.targets import Target
from mlegui.core.types import Array, Reason, Theta

_FLAT = Reason("the data cannot tell the free parameters apart here")


@np.errstate(all="ignore")
def expected_information(model: Model, theta: Theta) -> Array | Reason:
    """The information in one observation, over the free parameters."""
    family, size = model.family, len(model.free)
    for i in model.free:
        parameter = family.parameters[i]
        if reason := model.irregularity(i):
            return reason
        if theta[i] in parameter.domain.edges:
            return Reason(f"the true {parameter.symbol} is on the edge of its range")
    point = np.array(theta, dtype=float)
    if (exact := family.information(*point)) is not None:
        return exact.take(model.free, axis=0).take(model.free, axis=1)
    x, weights = nodes(family, theta)
    by_scores = model.smooth != model.free  # at a kink only their variance is the information
    terms = family.log_density.pointwise(x, point, derivative_keys(model.free, 2 - by_scores))
    rows = np.empty((len(terms), len(x)))
    for row, term in zip(rows, terms, strict=True):
        row[:] = term
    lost = ~np.isfinite(rows).all(axis=0)  # far out in a heavy tail, a power overflows
    if weights[lost].sum() < 1e-7:
        rows[:, lost] = 0
    if by_scores:
        return (rows[1:] * weights) @ rows[1:].T
    return -(rows * weights).sum(axis=-1)[hessian_rows(size)]


@np.errstate(all="ignore")
def invert(model: Model, information: Array) -> Array | Reason:
    """Information as covariance."""
    ways = model.directions
    reduced = ways.T @ information @ ways
    if not np.isfinite(reduced).all():
        return Reason("these numbers are too large or too small to compute ℓ's curvature with")
    units = np.sqrt(np.diag(reduced))
    scaled = reduced / units / units[:, None]
    if not np.isfinite(scaled).all() or np.linalg.eigvalsh(scaled).min(initial=1) < 1e-13:
        return _FLAT
    return ways @ (np.linalg.inv(scaled) / units / units[:, None]) @ ways.T


def cramer_rao_bound(model: Model, theta: Theta, target: Target, n: int) -> float | Reason:
    """The least variance that an unbiased estimator of the target can have, from n values."""
    information = expected_information(model, theta)
    if isinstance(information, Reason):
        return information
    return _variance(target, np.array(theta), model.free, invert(model, n * information))


def interior(fit: Fit) -> Model:
    """The fit's model, with parameters that are irregular or on an edge held at their estimates."""
    model = fit.model
    held = (i for i in model.free if i not in model.smooth or i in fit.boundary)
    return model.holding({i: fit.theta[i] for i in held})


@functools.lru_cache(maxsize=2)
def at_peak(fit: Fit, free: tuple[int, ...]) -> Local:
    return fit.likelihood.local(fit.theta[:, None], free)


@functools.lru_cache(maxsize=2)
def observed_covariance(fit: Fit) -> Array | Reason:
    """The inverse of ℓ's curvature at its peak, over the free parameters of `interior(fit)`."""
    model = interior(fit)
    return invert(model, -at_peak(fit, model.free).hessian[..., 0])


def curvature_obstacle(
    model: Model, target: Target, boundary: tuple[int, ...] = ()
) -> Reason | None:
    """Why ℓ's curvature gives no standard error, with these parameters' estimates on an edge."""
    for i in (*target.depends_on(model), *model.integers):
        symbol = model.family.parameters[i].symbol
        if i in boundary:
            return Reason(f"the estimate of {symbol} is on the edge of its range")
        if i not in model.smooth:
            return model.irregularity(i) or Reason(f"ℓ has a corner in {symbol}, not a curve")
    return None


def standard_error(fit: Fit, target: Target) -> float | Reason:
    """From the observed information, by the delta method."""
    if reason := curvature_obstacle(fit.model, target, fit.boundary):
        return reason
    if fit.boundary and not interior(fit).dimension:
        return Reason("the estimate is on the edge of its range")
    variance = _variance(target, fit.theta, interior(fit).free, observed_covariance(fit))
    return variance if isinstance(variance, Reason) else float(np.sqrt(variance))


@np.errstate(all="ignore")
def _variance(
    target: Target, theta: Array, free: tuple[int, ...], covariance: Array | Reason
) -> float | Reason:
    if isinstance(covariance, Reason):
        return covariance
    local = target.local(theta[:, None], free)
    gradient = local.gradient[:, 0]
    variance = float(gradient @ covariance @ gradient)
    if not np.isfinite([variance, local.value[0]]).all():
        return Reason("the target has no finite value and slope here")
    return max(variance, 0.0)
