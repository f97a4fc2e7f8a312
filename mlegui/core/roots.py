"""Batched root finding, for quantiles, moment estimates and families' own fits."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtri

from mlegui.core.pacing import checkpoint
from mlegui.core.types import Array, Theta, Values

_NEWTON_STEPS = 14
_SETTLED = 4e-10
_TABLE = 20_000  # integers whose distribution function is quicker listed than bisected


def bisect(reached: Callable[[Array], Values], low: Values, high: Values) -> Array:
    """The point of [low, high] at which `reached` turns true."""
    for _ in range(56):
        checkpoint()
        middle = low + (high - low) / 2
        there = reached(middle)
        low, high = np.where(there, low, middle), np.where(there, middle, high)
    return high


def lowest(curve: Callable[[float], float], low: float, high: float) -> float:
    """The best point of a grid, or the bottom of the valley that it lies in."""
    grid, step = np.linspace(low, high, 21).tolist(), 1e-5 * (high - low)
    k = int(np.argmin([curve(x) for x in grid]))

    def slope(x: float) -> float:
        checkpoint()
        return float(curve(min(x + step, high)) - curve(max(x - step, low))) / (2 * step)

    left, right = grid[max(k - 1, 0)], grid[min(k + 1, len(grid) - 1)]
    if not slope(left) < 0 < slope(right):
        return grid[k]
    return min(grid[k], zero(slope, left, right, step / 1000), key=curve)


def zero(rising: Callable[[float], float], low: float, high: float, tolerance: float) -> float:
    """The last point tried by the secant method, which bisects where it makes too little headway.

    scipy's `brentq` would do, but to import it takes a quarter of a second and 25 MB.
    """
    before, last, strides = low, high, [np.inf, np.inf]
    at_before, at_last = rising(low), rising(high)
    while high - low > tolerance:
        stride = at_last * (before - last) / (at_last - at_before or np.nan)
        if abs(stride) < tolerance and abs(at_last) < 100 * tolerance:
            break
        if not (low < last + stride < high and abs(stride) < strides[-2] / 2):
            stride = (low + high) / 2 - last
        strides.append(abs(stride))
        before, at_before, last = last, at_last, last + stride
        at_last = rising(last)
        low, high = (last, high) if at_last < 0 else (low, last)
    return last


def invert(
    cdf: Callable[[Array], Array], pdf: Callable[[Array], Array], p: Values, low: Array, high: Array
) -> Array:
    """A quantile between `low` and `high`: Newton's method on normal scores, or else bisection."""
    wanted, x = ndtri(p), low + (high - low) * p
    done, last = np.False_, np.inf
    for _ in range(100):
        checkpoint()
        level = cdf(x)
        z, reached = ndtri(level), level >= p
        low, high = np.where(reached, low, x), np.where(reached, x, high)
        miss = np.abs(z - wanted)
        step = x - (z - wanted) * np.exp(-z * z / 2) / (np.sqrt(2 * np.pi) * pdf(x))
        inside, middle = (low <= step) & (step <= high), low + (high - low) / 2
        close = (miss < 1e-9) | (np.abs(level - p) < 3e-16 * p)
        ahead = np.where(inside & (close | (miss < 0.9 * last)), step, np.where(close, x, middle))
        x = np.where(done, x, ahead)
        done, last = done | close | ~((low < middle) & (middle < high)), miss
        if done.all():
            break
    return x


def settle(step: Callable[..., tuple[Theta, Array]], x: Array, start: Theta) -> Array:
    """Repeat a Newton `step(x, θ)`, which gives the next θ and roughly its error, in scales.

    Each sample stops on its own, so a batch changes nothing. One that does not settle gets nan.
    """
    theta = np.array(np.broadcast_arrays(*start))
    settled, rows = np.full(theta.shape, np.nan), np.arange(len(x))
    for _ in range(_NEWTON_STEPS):
        checkpoint()
        stepped, error = step(x, *theta)
        theta, going = np.array(stepped), error >= _SETTLED
        if not going.all():
            done = error < _SETTLED
            settled[:, rows[done]] = theta[:, done]
            rows, x, theta = rows[going], x[going], theta[:, going]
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
