"""Where an optimiser ends, from every start on a grid."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlegui.core.course import Course
from mlegui.core.exponential import Obstacle, exponential_form
from mlegui.core.fates import WORDS, Fate
from mlegui.core.histograms import Range
from mlegui.core.optimisers import run
from mlegui.core.types import Array, Indices
from mlegui.study import wording
from mlegui.study.optimising.options import Heat
from mlegui.study.optimising.race import raced
from mlegui.study.optimising.surroundings import wide_ranges

_SIDES = {1: (40, 200, 1000), 2: (12, 32, 80, 200)}  # starts along each axis, coarse to fine
_BUDGET = 4e8  # terms of ℓ on the finest grid, if every run took all its steps
_OVERHEAD, _QUADRATURE = 30, 10_000  # of one step from one start, in terms of ℓ
_AT_ONCE = 2**18
_NAMED_MAXIMA = 3


class Ending(NamedTuple):
    fate: Fate
    label: str
    share: float  # of the starts


@dataclass(frozen=True, eq=False)
class Basins:
    ranges: tuple[Range, ...]
    endings: tuple[Ending, ...]
    cells: Indices  # for each start its ending, or −1 where L = 0; a row for each second value
    steps: Indices


def unplaced(heat: Heat) -> Heat:
    """The same race, whatever its start on the axes: dragging that leaves the map as it is."""
    simplex = heat.problem.model.family.simplex
    start = (None if simplex or i in heat.axes else value for i, value in enumerate(heat.start))
    return heat._replace(start=tuple(start))


def basins(heat: Heat) -> Iterator[Basins | None]:
    """Of the race's one optimiser. Parameters off the axes start as they do in that race."""
    yield None
    found, [name] = raced(heat), heat.names
    course, ranges = (
        Course(found.course.fit, found.course.model),
        wide_ranges(heat.problem, heat.axes),
    )
    cost = _OVERHEAD + (heat.problem.n if name == "em" else course.fit.likelihood.cost)
    if name == "scoring" and isinstance(exponential_form(course.model), Obstacle):
        cost += _QUADRATURE
    for level, side in enumerate(_SIDES[len(ranges)]):
        if level and side ** len(ranges) * cost * heat.most_steps > _BUDGET:
            return
        middles = (np.arange(side) + 0.5) / side
        grid = np.meshgrid(*(low + (high - low) * middles for low, high in ranges))
        places = dict(zip(heat.axes, map(np.ravel, grid), strict=True))
        starts, parts = course.model.moved(found.start, places), []
        width = max(1, min(_AT_ONCE // cost, _AT_ONCE * 4 // heat.most_steps))
        for first in range(0, starts.shape[1], width):
            runs = run(
                course, name, starts[:, first : first + width], found.step_size, heat.most_steps
            )
            possible = runs.heights[0] > -np.inf
            possible &= course.model.family.admits(starts[:, first : first + width])
            parts.append((runs.fates * possible, runs.steps, runs.last_heights))
            yield None
        fates, steps, heights = map(np.concatenate, zip(*parts, strict=True))
        endings, cells = _sorted(fates, heights + course.fit.loglik)
        yield Basins(ranges, endings, cells.reshape(-1, side), steps.reshape(-1, side))


def _sorted(fates: Indices, logliks: Array) -> tuple[tuple[Ending, ...], Indices]:
    """The highest local maxima are told apart, by their heights."""
    groups = []
    for fate in Fate:
        left = fates == fate
        for _ in range(_NAMED_MAXIMA if fate is Fate.LOCAL_MAXIMUM else 0):
            if left.any():
                top = logliks[left].max()
                label = f"local maximum, ℓ = {wording.number(top, resolving=0.5)}"
                groups.append((fate, label, left & (logliks > top - 1e-3)))
                left = left & ~groups[-1][2]
        if left.any():
            groups.append((fate, WORDS[fate][0], left))
    cells = np.full(len(fates), -1)
    for k, (_, _, members) in enumerate(groups):
        cells[members] = k
    count = np.count_nonzero(fates)
    return tuple(Ending(fate, label, found.sum() / count) for fate, label, found in groups), cells
