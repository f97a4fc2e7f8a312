"""Expectations under a model, as weighted sums."""

import numpy as np
from scipy.special import expit

from mlegui.core.family import Family
from mlegui.core.types import Array, Theta

_FAR = 1e-15  # the probability left out in each tail
_MAX_TERMS = 50_000  # beyond this many integers, a sum is as good as an integral

# The tanh-sinh rule on the probability scale, which suits any tail or pole.
_T = np.linspace(-3.1, 3.1, 249)
LEVELS = expit(np.pi * np.sinh(_T))
SHARES = np.cosh(_T) * LEVELS * LEVELS[::-1]
_GAUSS = np.polynomial.legendre.leggauss(6)
LANDMARKS = expit(np.linspace(-30, 30, 61))  # the levels of each component that a mixture is cut at


def nodes(family: Family, theta: Theta) -> tuple[Array, Array]:
    """Values and weights such that E f(X) is the weighted sum of f(value)."""
    if family.rule:
        return _normalised(*family.rule(*theta))
    if family.discrete:
        low, high = family.value_at(np.array([_FAR, 1 - _FAR]), theta)
        if high - low < _MAX_TERMS:
            x = np.arange(low, high + 1)
            return _normalised(x, np.exp(family.log_pdf(x, theta)))
    elif family.landmarks:
        # A mixture's quantile function jumps between components: integrate over x instead.
        x, widths = rule_between(family.landmarks(LANDMARKS, *theta))
        return _normalised(x, widths * np.exp(family.log_pdf(x, theta)))
    # Each side of the median on its own, since a density such as Laplace's has a corner there.
    levels = np.r_[LEVELS[::2], 1 + LEVELS[::2]] / 2
    return _normalised(family.value_at(levels, theta), np.tile(SHARES[::2], 2))


def rule_between(cuts: Array) -> tuple[Array, Array]:
    """Values and weights for an integral from the least cut to the greatest."""
    edges = np.unique(cuts)
    halves = (edges[1:, None] - edges[:-1, None]) / 2
    return (edges[:-1, None] + halves * (1 + _GAUSS[0])).ravel(), (halves * _GAUSS[1]).ravel()


def _normalised(x: Array, weights: Array) -> tuple[Array, Array]:
    return x[weights > 0], weights[weights > 0] / weights.sum()
