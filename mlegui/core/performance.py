"""Bias, variance and mean squared error from simulated estimates, with Monte Carlo errors."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlegui.core.estimators import Estimates
from mlegui.core.types import Array, Reason, Status


class Figure(NamedTuple):
    value: float
    error: float | None  # its Monte Carlo standard error, where it has one


@dataclass(frozen=True)
class Performance:
    """Estimates on a boundary count; only those that failed are left out."""

    bias: Figure | Reason
    variance: Figure | Reason
    mse: Figure | Reason
    boundary: int
    failed: int


@np.errstate(all="ignore")
def performance(estimates: Estimates, truth: float, tail_index: float = math.inf) -> Performance:
    """`tail_index` is the order at which the estimator's moments cease to exist."""
    counts = status_counts(estimates.status)
    errors = estimates.values[estimates.status != Status.FAILED] - truth
    bias: Figure | Reason
    variance: Figure | Reason
    mse: Figure | Reason
    if not math.isfinite(truth):
        bias = variance = mse = Reason("the target has no finite true value")
    elif len(errors) < 2:
        bias = variance = mse = Reason("these samples have no estimate")
    elif np.isinf(errors).any():
        total = float(errors[np.isinf(errors)].sum())
        both_ways = Reason("some estimates are +∞ and some are −∞")
        bias = both_ways if math.isnan(total) else Figure(total, None)
        variance = mse = Figure(math.inf, None)
    elif tail_index == 0:
        bias = variance = mse = Reason("rare samples make it so large that it has no finite mean")
    elif tail_index <= 1:
        bias = variance = mse = Reason("its tails are so heavy that it has no mean or variance")
    elif tail_index <= 2:
        bias = Figure(float(errors.mean()), None)
        variance = mse = Reason("its tails are so heavy that its variance is infinite")
    else:
        bias, mse = _mean(errors), _mean(errors * errors)
        variance = _mean(np.square(errors - bias.value) * (len(errors) / (len(errors) - 1)))
        if tail_index <= 4:  # their Monte Carlo errors would need a fourth moment
            variance, mse = Figure(variance.value, None), Figure(mse.value, None)
    return Performance(bias, variance, mse, *counts)


def status_counts(status: Array) -> tuple[int, int]:
    """How many fits lie on a boundary, and how many failed."""
    return int((status == Status.BOUNDARY).sum()), int((status == Status.FAILED).sum())


def _mean(terms: Array) -> Figure:
    """Taken about the first term, so that equal terms have no rounding error and no spread."""
    offsets, count = terms - terms[0], len(terms)
    mean = offsets.sum() / count
    error = math.sqrt(np.square(offsets - mean).sum() / (count - 1) / count)
    return Figure(float(terms[0] + mean), error if math.isfinite(error) else None)
