"""Batched bisection, for the monotone equations behind quantiles and moment estimates."""

from collections.abc import Callable

import numpy as np

from mlegui.core.pacing import checkpoint
from mlegui.core.types import Array, Values

_TABLE = 20_000  # integers whose distribution function is quicker listed than bisected


def bisect(reached: Callable[[Array], Values], low: Values, high: Values) -> Array:
    """The point of [low, high] at which `reached` turns true."""
    for _ in range(56):
        checkpoint()
        middle = low + (high - low) / 2
        there = reached(middle)
        low, high = np.where(there, low, middle), np.where(there, middle, high)
    return high


def least_integer(reached: Callable[[Array], Values], low: Values) -> Array:
    """The least integer from `low` up at which `reached` holds; ∞ if none does below 2⁵⁰."""
    low = np.asarray(low, dtype=float) - 1
    high = low + 1
    while (short := ~reached(high) & (high < 2.0**50)).any():
        checkpoint()
        low, high = np.where(short, high, low), np.where(short, 2 * high + 1, high)
    while (high - low > 1).any():
        checkpoint()
        middle = np.ceil((low + high) / 2)
        there = reached(middle)
        low, high = np.where(there, low, middle), np.where(there, middle, high)
    return np.where(high < 2.0**50, high, np.inf)


def count_quantile(p: Values, cdf: Callable[[Array], Array], mean: float, variance: float) -> Array:
    """The quantile function of a distribution on 0, 1, 2, …"""
    reach = 12 * np.sqrt(variance) + 30
    if reach < _TABLE:
        counts = np.arange(max(0, np.floor(mean - reach)), mean + reach)
        levels = cdf(counts)
        if levels[-1] >= np.max(p):
            return counts[np.searchsorted(levels, p)]
    return least_integer(lambda k: cdf(k) >= p, np.zeros(np.shape(p)))
