"""The wide view of ℓ. Near its peak ℓ is a tame parabola: the trouble lies farther out."""

import numpy as np

from mlegui.core.histograms import Range, hull
from mlegui.study.fitting import fitted
from mlegui.study.landscape import framed
from mlegui.study.scene import Problem

_FEW = 20  # values, of which each can make a peak of its own


def wide_ranges(problem: Problem, axes: tuple[int, ...], near: bool = False) -> tuple[Range, ...]:
    """With `near`, only as far as L can be told from 0."""
    samples, ranges = fitted(problem).likelihood.samples, []
    for ruler in framed(problem, axes).rulers:
        domain, origin = ruler.domain, ruler.origin
        close = hull([], *ruler.value(np.array([-3.5, 3.5])))
        if near:
            ranges.append(close)
        elif domain.unbounded:
            # A location is in the data's units, unless it lies far from them, as a log's does.
            among = samples.min[0] <= origin <= samples.max[0]
            reach = max(
                close[1] - origin, min(2 * samples.width[0], 3 * ruler.unit * samples.n**0.5)
            )
            ends = (samples.min[0], samples.max[0]) if among and samples.n <= _FEW else ()
            low, high = hull([(origin - reach, origin + reach)], *ends)
            margin = (high - low) / (3 if ends else 8)
            ranges.append((low - margin, high + margin))
        elif domain.high < np.inf:
            high = domain.high
            if 0 < close[1] - domain.low < (high - domain.low) / 10:  # a rare event's chance
                high = domain.low + 3 * (close[1] - domain.low)
            inset = (high - domain.low) / 200
            ranges.append((domain.low + inset, high - inset))
        else:
            size = origin - domain.low or (close[1] - domain.low) / 3
            ranges.append((domain.low + 0.3 * size, domain.low + 3 * size))
    return tuple(ranges)
