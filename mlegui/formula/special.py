"""Special functions, in the forms that keep their digits."""

import math
from typing import Any

import numpy as np
from scipy import special

_LARGE = 100.0  # from here on, the series below are exact to rounding


def polygamma(order: int, z: Any) -> Any:
    """The derivative of log Γ of order `order` + 1; scipy's own polygamma is slow."""
    if order < 1:
        return special.gammaln(z) if order < 0 else special.digamma(z)
    if order == 1 and np.size(z) > 100:
        return _trigamma(z)
    z = np.where(z < -_LARGE, np.nan, z)  # below 0, zeta takes a step for each whole number
    return (-1) ** (order + 1) * math.factorial(int(order)) * special.zeta(order + 1, z)


def _trigamma(z: Any) -> Any:
    """Twelve steps up the recurrence, then the series: on arrays, far quicker than zeta."""
    p = 1 / (z + 12)
    p2 = p * p
    series = 1 / 6 - p2 * (1 / 30 - p2 * (1 / 42 - p2 * (1 / 30 - p2 * (5 / 66 - p2 * 691 / 2730))))
    return sum((1 / np.square(z + k) for k in range(12)), start=p + p2 * (0.5 + p * series))


def polygamma_gap(order: int, a: Any, b: Any) -> Any:
    """polygamma(a + b) − polygamma(a), which for a large a cancels unless taken from a series."""
    if order <= 1 and _small_counts_by_row(a, b):
        return _gap_by_recurrence(order, a, b)
    c = a + b
    plain = polygamma(order, c) - polygamma(order, a)
    large = np.minimum(a, c) > _LARGE
    if order > 1 or not np.count_nonzero(large):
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


def _small_counts_by_row(a: Any, b: Any) -> bool:
    if np.ndim(b) != 2 or np.shape(a)[1:] != (1,):
        return False
    return bool(b.min() >= 0 and b.max() < 4 * b.shape[1] and (b == np.floor(b)).all())


def _gap_by_recurrence(order: int, a: Any, counts: Any) -> Any:
    """Γ(a + 1) = aΓ(a), so each row's gaps are running sums, and can be looked up."""
    z = a + np.arange(counts.max())
    table = np.zeros((len(z), z.shape[1] + 1))
    np.cumsum(
        np.log(z) if order < 0 else 1 / z if order == 0 else -1 / (z * z), 1, out=table[:, 1:]
    )
    return table.take(counts.astype(np.intp) + table.shape[1] * np.arange(len(z))[:, None])


def log_poisson(k: Any, mean: Any) -> Any:
    """log(meanᵏ exp(−mean)/Γ(k + 1)), with the huge terms cancelled by Stirling's series."""
    plain = special.xlogy(k, mean) - mean - special.gammaln(k + 1)
    if not np.any(k > _LARGE):
        return plain
    ratio, p = mean / k, 1 / k
    remainder = np.log(2 * np.pi * k) / 2 + p * (1 / 12 - p * p * (1 / 360 - p * p / 1260))
    return np.where(k > _LARGE, k * (np.log(ratio) - (ratio - 1)) - remainder, plain)


def log_binomial(successes: Any, failures: Any, p: Any, q: Any) -> Any:
    """The log of a binomial probability, for any real counts. q is 1 − p."""
    trials = successes + failures
    apart = log_poisson(successes, trials * p) + log_poisson(failures, trials * q)
    return apart - log_poisson(trials, trials)


def log1p(z: Any) -> Any:
    """The log of 1 + z, corrected for that sum's rounding: on arrays, twice as quick as numpy's."""
    if np.size(z) < 1000:
        return np.log1p(z)
    total = 1 + z
    lost = total - 1
    np.subtract(z, lost, out=lost)
    lost /= total
    np.fmin(lost, 1, out=lost)  # nan, where the log is infinite
    lost += np.log(total, out=total)
    return lost


def softplus(z: Any) -> Any:
    """log(1 + exp(z)), without overflow."""
    return np.maximum(z, 0) + log1p(np.exp(-np.abs(z)))
