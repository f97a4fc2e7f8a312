"""What the Cauchy and the Student t share. Their ℓ can peak at every cluster of values."""

import numpy as np

from mlegui.core.pacing import checkpoint
from mlegui.core.samples import Samples, column, mean_log
from mlegui.core.types import Array, Values

_KEPT = 6
_MOST_VALUES = 1000  # of a larger sample, evenly spaced order statistics serve


def likely_locations(x: Samples, scale: Values, df: Values) -> Array:
    """Observations near the highest peaks of a Student t's ℓ: a row a start, padded with nan."""
    ordered = x.sorted[:, :: -(-x.n // _MOST_VALUES)]
    n, width = ordered.shape[1], scale * np.sqrt(df)
    # Try observations about a third of a peak's width apart, or all of a small sample.
    needed = 3 * (x.quantile(0.8) - x.quantile(0.2)) / np.minimum(width, scale)
    counts = np.minimum(np.maximum(np.ceil(needed), 9 if n > 12 else n), n)
    ordered = np.broadcast_to(ordered, (len(counts), n))
    width = np.broadcast_to(width, counts.shape)
    places = np.full((int(counts.max()), len(counts)), np.nan)
    costs = np.full(places.shape, np.inf)
    for k in range(len(places)):
        checkpoint()
        rows = np.flatnonzero(k < counts)
        places[k, rows] = ordered[rows, ((k + 0.5) * n / counts[rows]).astype(int)]
        z = (ordered[rows] - column(places[k, rows])) / column(width[rows])
        costs[k, rows] = mean_log(1 + z * z)
    costs[1:][places[1:] == places[:-1]] = np.inf
    best = np.argsort(costs, axis=0, kind="stable")[:_KEPT]
    places, costs = (np.take_along_axis(array, best, axis=0) for array in (places, costs))
    return np.where(costs <= costs[0] + 1 / n + 0.03, places, np.nan)


def robust_scale(x: Samples, location: Values | None) -> Values:
    """The Cauchy scale that the quartiles suggest, widened to reach a known location."""
    return x.width / 2 if location is None else np.hypot(x.width / 2, x.median - location)


def fitted_tails(n: int, free: frozenset[str], df: float) -> dict[str, float]:
    """Of a Student t's fit with df known: it goes far out only when enough of the values do."""
    majority = n // 2 + 1 if n > 2 else 1  # of two values, either one may win
    order = df * (n // (df + 1) + 1 if "scale" in free else majority)
    centres = ("location", "quantile(0.5)") if "location" in free else ()
    return dict.fromkeys((*centres, "scale", "quantile(0.95)"), order)
