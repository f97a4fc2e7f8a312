"""Histograms that neither heavy tails nor values on a lattice can wreck."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlegui.core.types import Array

type Range = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Array
    density: Array  # as a share of all the values, those outside the edges too
    outside: int


def bulk(ordered: Array, reach: float = 3.0) -> Range:
    """The range of sorted values, less any that lie `reach` widths beyond the middle 70%."""
    finite = ordered[np.searchsorted(ordered, -np.inf, "right") : np.searchsorted(ordered, np.inf)]
    if not len(finite):
        return np.inf, -np.inf
    tip = len(finite) // 2000
    least, low, high, most = finite[
        [tip, int(0.15 * len(finite)), -1 - int(0.15 * len(finite)), -1 - tip]
    ]
    spread = reach * (high - low) or np.inf
    return float(max(least, low - spread)), float(min(most, high + spread))


def hull(ranges: Sequence[Range], *points: float) -> Range:
    """The least range that holds them all; never empty."""
    ends = [end for end in (*(e for pair in ranges for e in pair), *points) if math.isfinite(end)]
    low, high = min(ends, default=0.0), max(ends, default=0.0)
    if high - low <= 1e-14 * abs(high):
        return low - (abs(low) or 10) / 10, high + (abs(high) or 10) / 10
    return float(low), float(high)


def histogram(ordered: Array, span: Range, bins: int) -> Histogram:
    """Of sorted values, in about `bins` bins over `span`."""
    low, high = span
    inside = ordered[np.searchsorted(ordered, low) : np.searchsorted(ordered, high, "right")]
    edges = _edges(inside, span, bins)
    ends = np.searchsorted(ordered, edges)
    ends[-1] = np.searchsorted(ordered, edges[-1], "right")
    counts = np.diff(ends)
    density = counts / np.maximum(np.diff(edges), 1e-300) / max(len(ordered), 1)
    return Histogram(edges, density, len(ordered) - int(counts.sum()))


def _edges(ordered: Array, span: Range, bins: int) -> Array:
    """Where values repeat, edges fall midway between them, or some bars would catch two."""
    width = (span[1] - span[0]) / bins
    even = np.append(span[0] + width * np.arange(bins), span[1])
    distinct = np.concatenate((ordered[:1], ordered[1:][np.diff(ordered) > 1e-6 * width]))
    if not 0 < 2 * len(distinct) <= len(ordered):
        return even
    if len(distinct) == 1:
        return distinct + np.array([-width, width]) / 2
    gaps = np.diff(distinct)
    step = gaps.min()
    if np.allclose(gaps / step, np.round(gaps / step), rtol=0, atol=1e-3):
        width = step * max(1, round(width / step))
        count = int((distinct[-1] - distinct[0] + step / 2) / width) + 1
        return distinct[0] - step / 2 + width * np.arange(count + 1)
    middles = np.r_[
        distinct[0] - gaps[0] / 2, distinct[:-1] + gaps / 2, distinct[-1] + gaps[-1] / 2
    ]
    nearest = np.abs(middles - even[:, None]).argmin(axis=1) if len(middles) < 2000 else None
    return even if nearest is None else middles[np.unique(np.r_[0, nearest, len(middles) - 1])]
