"""Special functions, in the forms that keep their digits."""

from typing import Any

import numpy as np
from scipy import special

_LARGE = 100.0  # from here on, the series below are exact to rounding


def polygamma(order: int, z: Any) -> Any:
    """The derivative of log Γ of order `order` + 1; scipy's own polygamma is slow."""
    if order < 1:
        return special.gammaln(z) if order < 0 else special.digamma(z)
    return (-1) ** (order + 1) * special.gamma(order + 1) * special.zeta(order + 1, z)


def polygamma_gap(order: int, a: Any, b: Any) -> Any:
    """polygamma(a + b) − polygamma(a), which for a large a cancels unless taken from a series."""
    c = a + b
    plain = polygamma(order, c) - polygamma(order, a)
    large = (a > _LARGE) & (c > _LARGE)
    if order > 1 or not np.any(large):
        return plain
    p, q = 1 / a, 1 / c
    gap = -b * p * q  # q − p
    p2, q2 = p * p, q * q
    if order < 0:
        series = (a - 0.5) * np.log1p(b * p) + b * np.log(c) - b + gap / 12
        series = series - (q * q2 - p * p2) / 360 + (q * q2 * q2 - p * p2 * p2) / 1260
    elif order == 0:
        series = np.log1p(b * p) - gap / 2 - gap * (p + q) / 12 + (q2 * q2 - p2 * p2) / 120
    else:
        series = gap * (1 + (p + q) / 2 + (p2 + p * q + q2) / 6) - (q * q2 * q2 - p * p2 * p2) / 30
    return np.where(large, series, plain)


def softplus(z: Any) -> Any:
    """log(1 + exp(z)), without overflow."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))
