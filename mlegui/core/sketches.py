"""A few weighted values that stand in for a large sample, to draw ℓ with at once."""

import functools
import math
from dataclasses import replace

import numpy as np

from mlegui.core.density import derivative_keys
from mlegui.core.fit import Fit
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.types import Array

_BINS = 48
_FOR_KINKS = 4  # bins for each √n, so that a standard error spans a few of them
_MISS = 1e-3  # in ℓ, and in its slope over a standard error


@functools.lru_cache(maxsize=4)
def sketched(fit: Fit) -> Fit:
    """The same fit over a cheap likelihood with the same peak."""
    return replace(fit, likelihood=sketch_about(fit.likelihood, fit.model, fit.theta))


def sketch_about(whole: Likelihood, model: Model, theta: Array) -> Likelihood:
    """It is `whole` itself where that is cheap already, or no sketch comes close."""
    kinked = model.family.log_density.kinks & model.free_names or model.family.jumps
    least = max(_BINS, int(_FOR_KINKS * math.sqrt(whole.n)) if kinked else 0)
    moving = tuple(i for i in model.smooth if np.isfinite(theta[i]))
    for bins in (least, 8 * least):
        if whole.cost > 2 * bins and (sketch := _matched(whole, theta, moving, bins)):
            return sketch
    return whole


@np.errstate(all="ignore")
def _matched(
    whole: Likelihood, theta: Array, moving: tuple[int, ...], bins: int
) -> Likelihood | None:
    """Bins reweighted, as little as may be, to give the sample's ℓ, slope and curvature at θ."""
    [x], weights = whole.binned(bins)
    for order in (2, 1):
        keys = derivative_keys(moving, order)
        terms = np.array(
            np.broadcast_arrays(x, *whole.family.log_density.pointwise(x, theta, keys))
        )
        terms = terms[1:] - (means := terms[1:] @ weights)[:, None]
        gaps = whole.totals(theta[:, None], None, keys)[:, 0] / whole.n - means
        spreads = np.sqrt(np.square(terms) @ weights)
        if not np.isfinite(spreads + gaps).all():
            continue
        varies = spreads > 1e-12 * np.abs(means)
        terms, gaps = terms[varies] / spreads[varies, None], gaps[varies] / spreads[varies]
        roots = np.sqrt(weights)
        shift = roots * np.linalg.lstsq(terms * roots, gaps, rcond=1e-7)[0]
        missed = np.abs(terms @ shift - gaps).max(initial=0) * whole.n
        if missed < _MISS and (shift > -weights).all():
            return Likelihood(whole.family, whole.samples, (x, weights + shift), rough=True)
    return None
