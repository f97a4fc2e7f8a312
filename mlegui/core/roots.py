"""Batched root finding, for quantiles, moment estimates and families' own fits."""

from collections.abc import Callable

import numpy as np

from mlegui.core.pacing import checkpoint
from mlegui.core.samples import CHUNK
from mlegui.core.types import Array, Theta, Values

_NEWTON_STEPS = 8
_SETTLED = 2e-5  # a step this short leaves an error of about its square
_TABLE = 20_000  # integers whose distribution function is quicker listed than bisected


def bisect(reached: Callable[[Array], Values], low: Values, high: Values) -> Array:
    """The point of [low, high] at which `reached` turns true."""
    for _ in range(56):
        checkpoint()
        middle = low + (high - low) / 2
        there = reached(middle)
        low, high = np.where(there, low, middle), np.where(there, middle, high)
    return high


def settle(step: Callable[..., tuple[Theta, Array]], x: Array, start: Theta) -> Array:
    """Repeat a Newton `step(x, θ)`, which gives the next θ and how far it moved, in scales.

    Each sample stops on its own, so a batch changes nothing. One that does not settle gets nan.
    """
    current = np.array(start)
    settled = np.full(current.shape, np.nan)
    width = max(1, CHUNK // x.shape[1])
    for first in range(0, len(x), width):
        part = slice(first, first + width)
        rows, values, theta = np.arange(len(x))[part], x[part], current[:, part]
        for _ in range(_NEWTON_STEPS):
            checkpoint()
            stepped, moved = step(values, *theta)
            theta, done = np.array(stepped), moved < _SETTLED
            if done.any():
                settled[:, rows[done]] = theta[:, done]
                rows, values, theta = rows[~done], values[~done], theta[:, ~done]
            if not len(rows):
                break
    return settled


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
