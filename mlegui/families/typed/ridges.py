"""The search over parameters in which ℓ has no slope: cliffs, corners and whole numbers.

Each is searched along its line, with all the later ones at their best for every value tried.
Innermost, Newton's method takes the smooth parameters.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlegui.core.climb import Peaks, climb
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.types import Array, Indices, Mask
from mlegui.errors import Refusal
from mlegui.families.typed.scouting import highest, likely, local_tops, spread, trials
from mlegui.families.typed.terrain import Terrain
from mlegui.formula.solving import isolate
from mlegui.formula.syntax import Name, Number, Tree, names_in

MAX_WORK = 4e8  # terms of ℓ, for each fit
_COLUMNS = 512  # searched at once at each level, which bounds the memory
_FAR = np.array([[2e3], [1e4], [1e5], [1e6]])
_EVERY_RANK = 200  # up to this n, every observation is tried as a corner
_STEPS = 10.0 ** np.array([-7, -5, -3, -2, -1.5, -1, -0.5, 0, 0.5, 1, 2, 4])[:, None]


@dataclass(eq=False)
class Ridges:
    terrain: Terrain
    likelihood: Likelihood
    smooth: Model  # with all the other parameters held
    allowance: float

    def best(self, theta: Array, rows: Indices, rough: tuple[int, ...]) -> Peaks:
        """From each column of θ, which goes with the sample that `rows` names."""
        if not rough:
            self.allowance -= len(rows) * (self.likelihood.cost + 10) * 4 ** bool(self.smooth.free)
            if self.allowance < 0:
                raise Refusal(
                    "Too many parameters are whole numbers, or move a corner or an end of the "
                    "support, to be searched together on this much data. Make one of them known."
                )
            return climb(self.likelihood, self.smooth, theta, rows)
        if self.smooth.free and len(rough) == 1 and rough[0] in self.terrain.separate:
            held = self.smooth.holding(dict.fromkeys(self.smooth.free, np.nan))
            placed = replace(self, smooth=held).best(theta, rows, rough)
            return self.best(np.where(placed.value > -np.inf, placed.theta, np.nan), rows, ())
        found = Peaks(theta.copy(), np.full(len(rows), -np.inf))
        width = _COLUMNS * (8 if len(rough) == 1 else 1)
        for first in range(0, len(rows), width):
            part = slice(first, first + width)
            line = _Line(self, theta[:, part], rows[part], rough[0], rough[1:])
            found.theta[:, part], found.value[part] = line.search()
        return found


def slack(value: Array) -> Array:
    """Values of ℓ this close are equal."""
    return 1e-11 + 4e-15 * np.abs(np.nan_to_num(value, neginf=0))


class _Line:
    """One parameter. Arrays of its values have a column for each search."""

    def __init__(
        self, ridges: Ridges, theta: Array, rows: Indices, index: int, later: tuple[int, ...]
    ) -> None:
        self._ridges, self._theta, self._index, self._later = ridges, theta, index, later
        self._family, self._samples = ridges.likelihood.family, ridges.likelihood.samples
        self._rows = rows if self._samples.count > 1 else np.zeros_like(rows)
        self._shape, self._name = ridges.terrain.shape, self._family.names[index]
        self._domain = self._family.parameters[index].domain
        self._unsettled = {self._family.names[i] for i in later}
        self._width = spread(self._samples)[self._rows]

    def search(self) -> Peaks:
        every = np.arange(len(self._rows))
        cliffs = self._cliffs()
        found = Peaks(self._theta.copy(), np.full(len(every), -np.inf))
        obvious = np.concatenate([cliffs, self._corners()])
        if len(obvious):
            found = self._middle_of_top(obvious, self._at(obvious, every), every)
            found.value[~self._is_peak(found, every, at_cliff=True)] = -np.inf
        if len(rest := np.flatnonzero(found.value == -np.inf)):
            found.theta[:, rest], found.value[rest] = self._survey(cliffs, obvious, rest)
        return found

    def _at(self, values: Array, columns: Indices) -> Peaks:
        """The profile of ℓ."""
        tried = trials(self._theta[:, columns], self._index, values)
        level = np.full(values.shape, -np.inf)
        k, j = np.nonzero(self._domain.contains(values) & self._spans(tried, columns))
        if len(k):
            start, rows = np.ascontiguousarray(tried[:, k, j]), self._rows[columns[j]]
            tried[:, k, j], level[k, j] = self._ridges.best(start, rows, self._later)
        return Peaks(tried, level)

    def _ends(self, columns: Indices) -> list[tuple[int, Array]]:
        """Each end of the support that no later parameter moves, and the value next to it."""
        bounds, samples = self._family.bounds, self._samples
        return [
            (side, (samples.min, samples.max)[side][self._rows[columns]])
            for side, tree in enumerate((bounds.low, bounds.high))
            if self._name in names_in(tree) and not names_in(tree) & self._unsettled
        ]

    def _spans(self, theta: Array, columns: Indices) -> Mask:
        holds = np.ones(theta.shape[1:], dtype=bool)
        for side, extreme in self._ends(columns):
            end = self._shape.ends(theta)[side]
            holds &= extreme <= end if side else end <= extreme
        return holds

    def _cliffs(self) -> Array:
        """The values that put an end of the support on the data."""
        shape, bounds = self._shape, self._family.bounds
        every, cliffs = np.arange(len(self._rows)), []
        for side, extreme in self._ends(every):
            if tree := isolate((bounds.low, bounds.high)[side], Name("x"), self._name):
                value = shape.value(tree, self._theta, extreme)
                if self._domain.integer:
                    near = np.array([np.floor(value), np.ceil(value)])
                else:  # rounding may have left it a hair on the wrong side
                    hair = np.spacing(np.abs(value) + np.abs(extreme))
                    near = value + hair * np.array([[0], [1], [-1], [4], [-4]])
                first = self._spans(trials(self._theta, self._index, near), every).argmax(axis=0)
                cliffs.append(near[first, every])
        return np.reshape(cliffs, (-1, len(every)))

    def _corners(self) -> Array:
        """The values that put a corner of the density on the best observation, or next to it."""
        shape, every = self._shape, np.arange(len(self._rows))
        trees = [isolate(s, Number(0), self._name) for s in shape.switches]
        found = [np.empty((0, len(every)))]
        for tree in filter(None, trees if self._name in shape.kinks else ()):
            middle = self._best_rank(tree)
            found.append(self._on_ranks(tree, middle + np.arange(-1, 2)[:, None]))
        return np.concatenate(found)

    def _best_rank(self, corner: Tree) -> Indices:
        """Closing in from the median. With one peak, two new ranks a round halve the reach."""
        n, every = self._samples.n, np.arange(len(self._rows))
        count = _EVERY_RANK // 2 if self._index in self._ridges.terrain.peaky else 2

        def heights(ranks: Indices) -> Array:
            found = self._at(self._on_ranks(corner, ranks), every).value
            return found.reshape(-1, *ranks.shape).max(axis=0)

        middle, reach = np.full((1, len(every)), n // 2), n // 2 + 1
        top = heights(middle)
        while reach > 1:
            stride = -(-reach // count)
            offsets = np.arange(stride, reach, stride)[:, None]
            ranks = np.clip(middle + np.concatenate([-offsets, offsets]), 0, n - 1)
            ranks, levels = np.concatenate([middle, ranks]), np.concatenate([top, heights(ranks)])
            best = levels.argmax(axis=0)[None]
            middle, top, reach = ranks[best, every], levels[best, every], stride
        return middle[0]

    def _on_ranks(self, corner: Tree, ranks: Indices) -> Array:
        x = self._samples.sorted[self._rows, np.clip(ranks, 0, self._samples.n - 1)]
        values = self._shape.value(corner, self._theta, x) + 0 * x
        if self._name not in self._family.jumps:
            return values
        hair = 1 if self._domain.integer else 2 * np.spacing(np.abs(values))
        return np.concatenate([values, values + hair, values - hair])

    def _middle_of_top(self, values: Array, peaks: Peaks, columns: Indices) -> Peaks:
        """The best of these or, where ℓ has a flat top, its middle."""
        best = highest(peaks)
        level = (peaks.value >= best.value - slack(best.value)) & (best.value > -np.inf)
        low = values.min(axis=0, where=level, initial=np.inf)
        high = values.max(axis=0, where=level, initial=-np.inf)
        if len(flat := np.flatnonzero(low < high)):
            middle = self._domain.project((low + high)[flat] / 2)
            there = highest(self._at(middle[None], columns[flat]))
            same = there.value >= (best.value - slack(best.value))[flat]
            best.theta[:, flat[same]] = there.theta[:, same]
        return best

    def _is_peak(self, found: Peaks, columns: Indices, at_cliff: bool) -> Mask:
        """Next to a fall to −∞, only the very brink is a peak: `at_cliff` says that these are."""
        value = found.theta[self._index]
        step = np.minimum(self._width[columns], np.where(value, np.abs(value), np.inf)) * 1e-7
        step = np.where(self._domain.integer, 1, np.maximum(step, 8 * np.spacing(np.abs(value))))
        beside = np.where(found.value > -np.inf, value + step * np.array([[-1], [1]]), np.nan)
        levels = self._at(beside, columns).value
        brink = (levels == -np.inf).any(axis=0) & ~np.isin(value, self._domain.edges)
        return (levels <= found.value + slack(found.value)).all(axis=0) & (at_cliff | ~brink)

    def _survey(self, cliffs: Array, obvious: Array, columns: Indices) -> Peaks:
        """The highest peak on the whole line. A pole at a cliff is no peak, and nor is infinity."""
        domain, each, cliffs = self._domain, np.arange(len(columns)), cliffs[:, None, columns]
        steps = np.maximum(_STEPS * self._width[columns], 8 * np.spacing(np.abs(cliffs)))
        ladders = np.concatenate([cliffs + steps, cliffs - steps]).reshape(-1, len(columns))
        far = np.r_[max(domain.low, 0) + _FAR, min(domain.high, 0) - _FAR]
        values = np.concatenate(
            [
                obvious[:, columns],
                np.round(ladders) if domain.integer else ladders,
                likely(domain, self._samples)[:, self._rows[columns]],
                far + np.zeros(len(columns)),
                np.reshape(domain.edges, (-1, 1)) + np.zeros(len(columns)),
            ]
        )
        values = np.sort(np.where(domain.contains(values), values, np.nan), axis=0)
        apart = np.diff(values, axis=0, prepend=-np.inf) > 0
        values = np.sort(np.where(apart, values, np.nan), axis=0)
        last = np.maximum((~np.isnan(values)).sum(axis=0) - 1, 0)
        values = values[: last.max() + 1]
        peaks = self._at(values, columns)
        tops = local_tops(peaks.value)
        if not domain.integer:
            tops &= ~((values != cliffs) & (abs(values - cliffs) < 2 * steps[:, :1])).any(axis=0)
        for end, limit in ((0 * last, domain.low), (last, domain.high)):
            tops[end, each] &= values[end, each] == limit
        rivals = Peaks(peaks.theta, np.where(tops, peaks.value, -np.inf))
        found, best = self._middle_of_top(values, rivals, columns), rivals.value.argmax(axis=0)
        rest = np.flatnonzero((found.value > -np.inf) & ~self._is_peak(found, columns, False))
        sides = (
            values[k, each][rest] for k in (np.maximum(best - 1, 0), np.minimum(best + 1, last))
        )
        self._close_in(found, rest, columns, *sides)
        # Where ℓ levels off for ever, rounding makes peaks of its own.
        for end, limit in ((0 * last, domain.low), (last, domain.high)):
            found.value[
                (np.abs(found.value - peaks.value[end, each]) < 1e-5) & np.isinf(limit)
            ] = -np.inf
        return found

    def _close_in(
        self, found: Peaks, rest: Indices, columns: Indices, low: Array, high: Array
    ) -> None:
        count = 3 if len(rest) * self._ridges.likelihood.cost > 500 or self._later else 12
        shares = np.linspace(0, 1, count + 1)[:, None]
        for _ in range(60):
            if not len(rest):
                break
            middle, each = found.theta[self._index, rest], np.arange(len(rest))
            before, after = (
                middle - (middle - low) * shares[::-1],
                middle + (high - middle) * shares,
            )
            values = np.concatenate([before, after[1:]])
            values = np.round(values) if self._domain.integer else values
            self._theta[:, columns[rest]] = found.theta[:, rest]  # a warm start for the others
            peaks = self._at(values, columns[rest])
            peaks.theta[:, count], peaks.value[count] = found.theta[:, rest], found.value[rest]
            found.theta[:, rest], found.value[rest] = top = highest(peaks)
            middle = top.theta[self._index]
            low = values.max(axis=0, where=values < middle, initial=-np.inf)
            high = values.min(axis=0, where=values > middle, initial=np.inf)
            low, high = (np.where(np.isinf(side), middle, side) for side in (low, high))
            sides = peaks.value[
                [np.abs(values - side).argmin(axis=0) for side in (low, high)], each
            ]
            grain = 1 if self._domain.integer else 2 * np.spacing(np.abs(middle))
            going = np.maximum(high - middle, middle - low) > grain
            going &= self._domain.integer | (top.value - sides.min(axis=0) > slack(top.value))
            rest, low, high = rest[going], low[going], high[going]
