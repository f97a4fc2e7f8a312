"""Maximum likelihood for a family of which only the formula is known."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from mlegui.core.climb import Peaks, climb
from mlegui.core.family import Family, Obstacles
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.samples import Samples
from mlegui.core.types import Array, Theta, Values
from mlegui.families.typed import scouting
from mlegui.families.typed.checks import Probes
from mlegui.families.typed.identifying import Effects
from mlegui.families.typed.ridges import slack
from mlegui.families.typed.rivals import MARGIN
from mlegui.families.typed.searching import Searcher
from mlegui.families.typed.shape import Shape
from mlegui.families.typed.terrain import Terrain

_AT_ONCE = 2**13  # values whose samples are explored together, which bounds the memory


class _Outcome(NamedTuple):
    """Of the search of a lone sample."""

    peaks: Array  # a column for each, the highest first
    start: Array
    failure: str | None


@dataclass(frozen=True, eq=False)
class Fitter:
    """Gives a family its `solve`, `starts`, `more_starts`, `obstacles` and `remark`."""

    family: Family
    shape: Shape
    probes: Probes
    _outcomes: WeakKeyDictionary[Samples, dict[Model, _Outcome]] = field(
        default_factory=WeakKeyDictionary
    )
    _batches: WeakKeyDictionary[Samples, dict[Model, Array]] = field(
        default_factory=WeakKeyDictionary
    )
    _confusions: dict[tuple[int, ...], str | None] = field(default_factory=dict)

    def confusion(self, free: tuple[int, ...]) -> str | None:
        if free not in self._confusions:
            self._confusions[free] = self._effects.confusion(free)
        return self._confusions[free]

    def obstacles(self, x: Samples, *known: Values | None) -> Obstacles:
        model = Model(self.family, known)
        why = self.confusion(model.free)
        if not why and model.free and self._lone(x, model):
            why = self._outcome(x, model).failure
        if why:
            yield True, why

    def solve(self, x: Samples, *known: Values | None) -> Theta | None:
        """None leaves a smooth ℓ of one sample to the core, which follows peaks and finds ties."""
        model = Model(self.family, known)
        if self.confusion(model.free):
            return None
        if x.count > 1:
            return self._batch(x, model).copy()
        if not self.terrain.rough(model) and not self.probes.limited:
            return None
        outcome = self._outcome(x, _without_arrays(model))
        if self._lone(x, model):
            return [np.nan] * len(known) if outcome.failure else outcome.peaks[:, 0]
        start = model.complete(outcome.start)
        return _found(
            self._searcher.search(
                Likelihood(self.family, x), model, start, np.arange(start.shape[1])
            )
        )

    def starts(self, x: Samples, *known: Values | None) -> list[Theta]:
        model = Model(self.family, known)
        if x.count > 1 or self.terrain.rough(model):
            return []
        outcome = self._outcome(x, _without_arrays(model))
        peaks = outcome.peaks if outcome.peaks.size else outcome.start[:, None]
        return list((peaks if self._lone(x, model) else model.inside(peaks)).T)

    def more_starts(self, x: Samples, *known: Values | None) -> list[Theta]:
        """For held values so far from the fit that no climb from it arrives."""
        model = Model(self.family, known)
        if x.count > 1 or self.terrain.rough(model):
            return []
        theta = model.complete(self._usual)
        rows = np.zeros(theta.shape[1], dtype=np.intp)
        return [scouting.sweep(self._pooled(x), theta, scouting.choices(x, model), rows)]

    def remark(self, x: Samples, *known: Values | None) -> str | None:
        model = Model(self.family, known)
        outcome, likelihood = self._outcome(x, model), Likelihood(self.family, x)
        theta, width = outcome.peaks[:, :1], float(scouting.spread(x)[0])
        top = likelihood(theta)
        for i in self.terrain.rough(model):
            beside = model.moved(theta[:, 0], {i: theta[i] + np.array([-1e-5, 1e-5]) * width / x.n})
            far = model.moved(theta[:, 0], {i: theta[i] + np.array([-1e-3, 1e-3]) * width / x.n})
            if (np.abs(likelihood(np.c_[beside, far]) - top) <= slack(top) / 100).all():
                return (
                    f"ℓ has a flat top: a whole interval of {self.family.names[i]} is equally "
                    "likely. The middle is shown."
                )
        for i, step in self._searcher.drift(likelihood, model, theta, np.zeros(1, np.intp)).items():
            if step[0] and not self.probes.limited:
                return (
                    f"{self._heading(i, step[0])}, which is outside its range: that limit is shown."
                )
        return None

    def near(self, x: Samples, model: Model) -> Array:
        """For each sample a θ that suits it: its fit or, if it has none, where the search began."""
        if x.count == 1:
            return model.complete(self._outcome(x, _without_arrays(model)).start)
        start = self._common_start(x, model)
        if len(self.terrain.rough(model)) > 1:
            return start
        return np.where(np.isnan(fits := self._batch(x, model)), start, fits)

    @cached_property
    def terrain(self) -> Terrain:
        return Terrain(self.family, self.shape, self.probes)

    @cached_property
    def _searcher(self) -> Searcher:
        return Searcher(self.terrain)

    @cached_property
    def _usual(self) -> Array:
        return np.array([parameter.default for parameter in self.family.parameters])

    @cached_property
    def _effects(self) -> Effects:
        return Effects(self.family, self.shape, self.probes.theta[:, :3])

    def _lone(self, x: Samples, model: Model) -> bool:
        return x.count == 1 and not _holds_arrays(model)

    def _pooled(self, x: Samples) -> Likelihood:
        if x.count > 1:
            ends = (x.values.min(), x.values.max()) if self.family.bounds.parameters else ()
            x = Samples(np.append(x.values[: max(1, 16 * scouting.POOLED // x.n)], ends))
        return Likelihood(self.family, Samples(scouting.ranked(x, scouting.POOLED)[:, 0]))

    def _outcome(self, x: Samples, model: Model) -> _Outcome:
        outcomes = self._outcomes.setdefault(_shared(x.values.tobytes()) if x.n <= 5000 else x, {})
        if model not in outcomes:
            outcomes[model] = self._search_lone(x, model)
        return outcomes[model]

    def _search_lone(self, x: Samples, model: Model) -> _Outcome:
        likelihood = Likelihood(self.family, x)
        start, ends, explored = self._searcher.explore(likelihood, model)
        if self.probes.limited:  # the core, which climbs the last of the way, knows no joint limits
            explored = self._searcher.summit(likelihood, model, explored)
        theta, value = explored.theta.reshape(len(start), -1), explored.value.ravel()
        if value[0] > -np.inf:
            theta = theta[:, value >= value[0] - MARGIN]
            _, first = np.unique(theta.astype(np.float32), axis=1, return_index=True)
            peaks = theta[:, np.sort(first)[:4]]
            return _Outcome(peaks, model.inside(peaks[:, :1])[:, 0], None)
        drift = self._searcher.drift(likelihood, model, ends, np.zeros(ends.shape[1], np.intp))
        return _Outcome(
            ends[:, :0], start[:, 0], self._why_none(likelihood, ends, start[:, 0], drift)
        )

    def _why_none(
        self, likelihood: Likelihood, theta: Array, start: Array, drift: dict[int, Array]
    ) -> str:
        """θ is where the searches gave up."""
        levels, x = likelihood(theta), likelihood.samples
        if levels.max() == -np.inf:
            return "no values of the parameters were found that allow all these observations"
        if x.min[0] == x.max[0]:
            what = "all the values are equal" if x.n > 1 else "there is one value"
            return f"{what}, and ℓ has no peak"
        ways = []
        for i, steps in drift.items():
            domain, best = self.family.parameters[i].domain, levels.argmax()
            gone = domain.to_line(theta[i, best]) - domain.to_line(start[i])
            far = abs(gone) > 30 and not domain.unbounded  # there, ℓ's derivatives overflow
            if step := gone if far else steps[best]:
                ways.append((i, step))
        if ways:
            return f"{self._heading(*max(ways, key=lambda way: abs(way[1])))}, with no peak"
        return "ℓ has no peak inside the parameters' ranges. It keeps rising, or is level"

    def _batch(self, x: Samples, model: Model) -> Array:
        """Kept, because the method of moments starts from it."""
        if _holds_arrays(model):
            return self._solve_batch(x, model)
        fits = self._batches.setdefault(x, {})
        if model not in fits:
            fits[model] = self._solve_batch(x, model)
        return fits[model]

    def _solve_batch(self, x: Samples, model: Model) -> Array:
        if (
            len(model.free) > 2
            and self.terrain.peaky & set(model.free)
            and not _holds_arrays(model)
        ):
            # Here the start decides the peak, so each sample is searched just as it is alone.
            width, found = max(1, _AT_ONCE // max(x.n, 32)), []
            for row in range(0, x.count, width):
                part = Likelihood(self.family, Samples(x.values[row : row + width]))
                _, _, peaks = self._searcher.explore(part, model)
                found.append(_found(self._searcher.summit(part, model, peaks)))
            return np.hstack(found)
        likelihood, start = Likelihood(self.family, x), self._common_start(x, model)
        rows = np.arange(x.count)
        plain = len(model.free) <= 2 and not (self.terrain.rough(model) or self.probes.limited)
        nearer = x.drawn_at and plain and likelihood.cost >= 20 and not _holds_arrays(model)
        first = scouting.scored(likelihood, model, start) if nearer else start
        peaks = self._searcher.search(likelihood, model, first, rows)
        if len(lost := np.flatnonzero(peaks.value == -np.inf)) and not self.terrain.rough(model):
            choices = scouting.choices(Samples(x.values[lost]), model)
            again = scouting.sweep(likelihood, start[:, lost], choices, lost)
            retried = self._searcher.search(likelihood, model, again, lost, polish=False)
            peaks.theta[:, lost], peaks.value[lost] = retried
        moved = np.zeros(x.count, dtype=bool)
        for i in self.terrain.smooth(model).free:
            domain = self.family.parameters[i].domain
            gone = np.abs(domain.to_line(peaks.theta[i]) - domain.to_line(start[i]))
            moved |= gone > (3 * np.abs(start[i]) if domain.unbounded else 4)
        drift = self._searcher.drift(likelihood, model, peaks.theta[:, moved], rows[moved])
        peaks.value[rows[moved][self._searcher.endless(drift, int(moved.sum()))]] = -np.inf
        return model.relabelled(_found(peaks))

    def _common_start(self, x: Samples, model: Model) -> Array:
        """The samples of a batch are alike: their truth, or the fit of them all, suits each."""
        if x.drawn_at:
            return model.inside(model.complete(x.drawn_at, x.count))
        return model.complete(self._centre(self._pooled(x), _without_arrays(model)), x.count)

    def _centre(self, pooled: Likelihood, model: Model) -> Array:
        if len(model.free) > 2 and not self.terrain.rough(model):
            return self._outcome(pooled.samples, model).start
        choices, row = scouting.choices(pooled.samples, model), np.zeros(1, np.intp)
        theta = scouting.sweep(pooled, model.complete(self._usual), choices, row)
        peak = climb(pooled, self.terrain.smooth(model), theta, row)
        if peak.value[0] == -np.inf:
            return scouting.scout(pooled.samples, model, many=False)[:, 0, 0]
        near = self._searcher.drift(pooled, model, peak.theta, row).values()
        return (theta if any(step[0] for step in near) else model.inside(peak.theta))[:, 0]

    def _heading(self, index: int, step: float) -> str:
        parameter = self.family.parameters[index]
        end = f"{parameter.domain.high if step > 0 else parameter.domain.low:g}"
        return f"ℓ keeps rising as {parameter.name} → {end.replace('inf', '∞').replace('-', '−')}"


@lru_cache(maxsize=8)
def _shared(values: bytes) -> Samples:
    """The fit and each estimator wrap the same values afresh. One search serves them all."""
    return Samples(np.frombuffer(values))


def _holds_arrays(model: Model) -> bool:
    return any(isinstance(value, np.ndarray) for value in model.known)


def _without_arrays(model: Model) -> Model:
    """Values that a profile holds are set free again."""
    return Model(model.family, tuple(None if isinstance(v, np.ndarray) else v for v in model.known))


def _found(peaks: Peaks) -> Array:
    return np.where(peaks.value > -np.inf, peaks.theta, np.nan)
