"""Profile likelihoods: the highest ℓ that is possible with something held."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mlegui.core.climb import Peaks, climb
from mlegui.core.fit import Fit, highest_peak, maximise
from mlegui.core.likelihood import Likelihood, Local
from mlegui.core.model import Model
from mlegui.core.samples import Samples
from mlegui.core.targets import Target
from mlegui.core.types import Array, Indices, Mask

_VALUES_AT_ONCE = 2**20
_ROUNDS = 12
_STIFFNESS = 50.0  # against ℓ's own curvature of about 1, in standard errors


@np.errstate(all="ignore")
def profile(
    fit: Fit, held: Mapping[int, Array], near: Array | None = None, follow: bool = False
) -> Peaks:
    """The best θ for each of a row of held values. `near` is a θ to search from.

    To `follow` the fit's own branch is quicker, and may miss other peaks.
    """
    likelihood = fit.likelihood
    family, count = fit.model.family, max(map(len, held.values()))
    starts = fit.model.moved(fit.theta if near is None else near, held)
    # Fresh starts find other peaks. But a mixture's would swap its labels, and a surface or
    # a large sample cannot afford them: these follow the fit's own branch.
    follow = follow or len(held) > 1 or bool(family.relabel) or likelihood.sketch is not likelihood
    width = max(1, _VALUES_AT_ONCE // (likelihood.cost if likelihood.rough else likelihood.n))
    theta = np.empty_like(starts)
    for first in range(0, count, width):
        part = slice(first, first + width)
        model = fit.model.holding({i: values[part] for i, values in held.items()})
        if not model.dimension:
            theta[:, part] = starts[:, part]
        elif (likelihood.rough and model.smooth == model.free) or (
            follow and family.solve(likelihood.samples, *model.known) is None
        ):
            theta[:, part] = highest_peak(likelihood, model, model.inside(starts[:, part])[None])[0]
        else:
            theta[:, part] = maximise(likelihood, model, starts[:, part]).theta
    if family.simplex:  # held weights can leave the others nothing to share, and no search
        theta = np.where(np.isnan(theta), starts, theta)
    return Peaks(theta, likelihood(theta))


@dataclass(frozen=True, eq=False)
class _Tethered:
    """ℓ less a spring that pulls the target towards an anchor.

    Wherever the spring lets θ settle, no θ with the same τ has a higher ℓ: the point lies
    exactly on τ's profile. Anchors count in asinh of standard errors, which tames long tails.
    """

    likelihood: Likelihood
    samples: Samples
    target: Target
    centre: float
    unit: float
    anchors: Array

    def _stretch(self, tau: Array, rows: Indices | None) -> tuple[Array, Array]:
        z = (tau - self.centre) / self.unit
        return z, np.arcsinh(z) - self.anchors[rows]

    def __call__(self, theta: Array, rows: Indices | None = None) -> Array:
        stretch = self._stretch(self.target(theta), rows)[1]
        value = self.likelihood(theta, rows) - _STIFFNESS * stretch * stretch / 2
        return np.where(np.isnan(value), -np.inf, value)

    def local(self, theta: Array, free: tuple[int, ...], rows: Indices | None = None) -> Local:
        own, tau = self.likelihood.local(theta, free, rows), self.target.local(theta, free)
        z, stretch = self._stretch(tau.value, rows)
        slope = 1 / (self.unit * np.hypot(1, z))
        pull = slope * tau.gradient
        outer = pull * pull[:, None]
        bend = slope * tau.hessian - outer * z / np.hypot(1, z)
        return Local(
            own.value - _STIFFNESS * stretch * stretch / 2,
            own.gradient - _STIFFNESS * stretch * pull,
            own.hessian - _STIFFNESS * (outer + stretch * bend),
        )


@np.errstate(all="ignore")
def reaches_on_level(
    likelihood: Likelihood, model: Model, target: Target, unit: float, start: Array, height: Array
) -> Mask:
    """For each sample: is ℓ as high as `height` anywhere that τ has its value at `start`?

    The spring's anchor is moved until τ settles on that value: the method of multipliers.
    """
    samples, centre = likelihood.samples, float(target(start))
    theta, anchors = model.complete(start, samples.count), np.zeros(samples.count)
    reached = likelihood(theta) >= height
    rows = np.flatnonzero(~reached & np.isfinite(height))
    for _ in range(_ROUNDS):
        if not len(rows):
            break
        tethered = _Tethered(likelihood, samples, target, centre, unit, anchors)
        theta[:, rows], value = climb(tethered, model, model.inside(theta[:, rows]), rows)
        miss = np.arcsinh((target(theta[:, rows]) - centre) / unit)
        ceiling = value + _STIFFNESS * anchors[rows] ** 2 / 2  # ℓ is no higher on the level
        reached[rows] = ceiling >= height[rows]
        anchors[rows] -= miss
        rows = rows[reached[rows] & (_STIFFNESS * miss * miss > 1e-7)]
    return reached


@np.errstate(all="ignore")
def target_profile(
    fit: Fit, target: Target, unit: float, anchors: Array, near: Array | None = None
) -> Peaks:
    """Points on the profile of a target, near τ̂ + unit · sinh(anchor). ℓ must be smooth."""
    likelihood, centre = fit.likelihood, float(target(fit.theta))
    starts = fit.model.inside(fit.model.complete(fit.theta if near is None else near, len(anchors)))
    for stage in dict.fromkeys((likelihood.sketch, likelihood)):
        tethered = _Tethered(stage, likelihood.samples, target, centre, unit, anchors)
        theta, value = climb(tethered, fit.model, starts, np.arange(len(anchors)))
        starts = fit.model.inside(theta)
    return Peaks(theta, np.where(value > -np.inf, likelihood(theta), -np.inf))
