"""Where the likelihood lives along each parameter: the rulers that grids are laid out with."""

import math
from dataclasses import dataclass

import numpy as np

from mlegui.core.domains import Domain
from mlegui.core.fit import Fit
from mlegui.core.information import interior, observed_covariance
from mlegui.core.profiles import profile
from mlegui.core.sketches import sketched
from mlegui.core.types import Array, Reason, Values

_LONGEST_LOG = 0.9  # a flatter likelihood still gets a frame of only a few powers of e


@dataclass(frozen=True)
class Ruler:
    """Measures a parameter from its estimate, in units of about one standard error."""

    domain: Domain
    origin: float  # the estimate, unless that is infinite
    unit: float  # a step on the log or logit scale, if the ruler warps

    @staticmethod
    def warps(domain: Domain) -> bool:
        """Open ends are pushed off to infinity. A closed end is a place to be drawn."""
        return not (domain.unbounded or domain.integer or any(map(math.isfinite, domain.edges)))

    def value(self, distance: Values) -> Array:
        if self.warps(self.domain):
            step = np.minimum(np.maximum(self.unit * distance, -30), 30)
            place = self.domain.to_line(self.origin) + step
            # The origin to the last digit: ℓ may have a cliff there.
            return np.where(distance == 0, self.origin, self.domain.from_line(place))
        return self.domain.project(self.origin + self.unit * distance)


@dataclass(frozen=True)
class Frame:
    """A ruler for each of one or two parameters. Two that are correlated share a ridge."""

    rulers: tuple[Ruler, ...]
    correlation: float = 0.0

    def values(self, *distances: Values) -> list[Array]:
        """The first distance runs along the ridge, the second across it."""
        along, across = distances[0], distances[-1]
        second = self.correlation * along + np.sqrt(1 - self.correlation**2) * across
        return [ruler.value(d) for ruler, d in zip(self.rulers, (along, second), strict=False)]


def frame_for(fit: Fit, axes: tuple[int, ...]) -> Frame:
    covariance, smooth = observed_covariance(fit), interior(fit).free
    parameters = fit.model.family.parameters
    if isinstance(covariance, Reason) or any(parameters[i].domain.integer for i in fit.model.free):
        return Frame(tuple(_probed(fit, i) for i in axes))
    errors = dict(zip(smooth, np.sqrt(np.diag(covariance)), strict=True))
    rulers = tuple(_ruler(fit, i, errors[i]) if errors.get(i) else _probed(fit, i) for i in axes)
    if len(axes) < 2 or not all(errors.get(i) for i in axes):
        return Frame(rulers)
    a, b = axes
    shared = covariance[smooth.index(a), smooth.index(b)] / errors[a] / errors[b]
    return Frame(rulers, float(np.clip(shared, -1 + 1e-12, 1 - 1e-12)))


def _ruler(fit: Fit, index: int, error: float) -> Ruler:
    domain, estimate = fit.model.family.parameters[index].domain, fit.theta[index]
    if not Ruler.warps(domain):
        return Ruler(domain, estimate, error)
    unit = min(error / domain.stretch(estimate)[0], _LONGEST_LOG)
    return Ruler(domain, estimate, unit)


def _probed(fit: Fit, index: int) -> Ruler:
    """Without a curvature, find by trial how far it is to a fall of 2 in the profile."""
    domain, estimate = fit.model.family.parameters[index].domain, fit.theta[index]

    def falls(values: Array) -> Array:
        return fit.loglik - profile(sketched(fit), {index: values}).value

    if np.isinf(estimate):
        places = np.arange(-3.0, 16)
        low = places[falls(domain.from_line(places)) > 0.5]
        return Ruler(domain, domain.from_line(low.max(initial=0) + 0.5), 0.5)
    if Ruler.warps(domain):
        ruler = Ruler(domain, estimate, _LONGEST_LOG)
    else:
        width = 4 * float(fit.likelihood.samples.width[0]) if domain.unbounded else 0
        ruler = Ruler(domain, estimate, width or (estimate if domain.integer else max(estimate, 1)))
    distances = 2.0 ** np.arange(-int(np.log2(fit.likelihood.n)) - 6, 2.1)
    reach = distances[0]
    for side in (-1, 1):
        values = ruler.value(side * distances)
        fall = falls(values)
        inner = (values != estimate) & np.isfinite(fall) & np.r_[True, values[1:] != values[:-1]]
        if inner.any():  # interpolated, so that the ruler glides as the data do
            rising = np.maximum.accumulate(fall[inner])
            reach = max(reach, np.interp(2, rising, distances[inner]))
    unit = ruler.unit * reach / 2
    return Ruler(domain, ruler.origin, max(unit, 1) if domain.integer else unit)
