"""The method of moments, with the model's moments found by integration."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from mlegui.core.family import Family
from mlegui.core.model import Model
from mlegui.core.pacing import checkpoint
from mlegui.core.samples import Samples, average, column
from mlegui.core.types import Array, Indices, Theta, Values
from mlegui.families.typed.fitting import Fitter
from mlegui.families.typed.interpolating import interpolated
from mlegui.families.typed.law import Law
from mlegui.families.typed.scouting import spread

_HIGHEST_ORDER = 6
_MAX_STEPS = 30
_MATCHED = 1e-5  # one more step then leaves about its square
_STEP = 1e-5
_RETREATS = (1.0, -1.0, 2.5, -2.5)  # from a start at which a moment is infinite


@dataclass(frozen=True, eq=False)
class Matcher:
    """Matches the lowest moments that tell the free parameters apart."""

    family: Family
    law: Law
    fitter: Fitter
    _orders: dict[tuple[int, ...], tuple[int, ...]] = field(default_factory=dict)

    def orders(self, free: tuple[int, ...]) -> tuple[int, ...]:
        """One for each free parameter, or none at all if the model has too few."""
        if free not in self._orders:
            self._orders[free] = self._choose(free)
        return self._orders[free]

    @np.errstate(all="ignore")
    def __call__(self, x: Samples, *known: Values | None) -> Theta:
        model = Model(self.family, known)
        if not (orders := self.orders(model.free)):
            return [np.nan] * len(known)
        start = model.inside(self.fitter.near(x, model))
        scales = {
            i: float(np.max(self.family.own_scale(i, start[:, :1], spread(Samples(x.values[0])))))
            for i in model.free
            if self.family.parameters[i].domain.unbounded
        }
        moments = interpolated(self.law, orders[-1], model, start, scales)
        return model.relabelled(_Equations(model, moments, orders, x).solve(start, scales))

    @np.errstate(all="ignore")
    def _choose(self, free: tuple[int, ...]) -> tuple[int, ...]:
        probes = self.fitter.probes.theta
        highest = min(2 * len(free), _HIGHEST_ORDER)
        moments = self.law.moments(max(highest, 2), *probes)
        best = int(np.isfinite(moments).sum(axis=0).argmax())
        theta = np.tile(probes[:, best, None, None], (1, 2, len(free)))
        for k, i in enumerate(free):
            step = 1e-4 * self.family.parameters[i].domain.stretch(probes[i, best])[0]
            theta[i, :, k] += (
                [-step, step] if not self.family.parameters[i].domain.integer else [0, step]
            )
        unit = np.ptp(self.law.quantile(np.array([0.01, 0.99]), *probes[:, best])) / 4 or 1.0
        changes = np.diff(self.law.moments(highest, *theta), axis=1)[:, 0]
        changes /= unit ** np.arange(1, highest + 1)[:, None]
        chosen: list[int] = []
        for k in np.flatnonzero(np.isfinite(changes).all(axis=1)).tolist():
            sizes = np.linalg.norm(rows := changes[[*chosen, k]], axis=1, keepdims=True)
            useful = len(chosen) < len(free) and sizes[-1] > 1e-9
            if useful and np.linalg.svd(rows / sizes, compute_uv=False)[-1] > 1e-5:
                chosen.append(k)
        return tuple(k + 1 for k in chosen) if len(chosen) == len(free) else ()


class _Equations:
    """Newton's method, on each free parameter's log or logit scale."""

    def __init__(
        self, model: Model, moments: Callable[..., Array], orders: tuple[int, ...], x: Samples
    ) -> None:
        self._model, self._moments, self._orders, self._x = model, moments, orders, x
        self._domains = {i: model.family.parameters[i].domain for i in model.free}
        self._unit = np.where(x.variance > 0, np.sqrt(x.variance), spread(x))
        z = (x.values - column(x.mean)) / column(self._unit)
        self._seen = [average(z**k, None) for k in range(orders[-1] + 1)]
        self._noise = 4 * np.spacing(np.abs(x.mean)) / self._unit

    def solve(self, theta: Array, scales: dict[int, float]) -> Array:
        """`scales` has a change that matters, for each unbounded parameter."""
        solved, rows = np.full(theta.shape, np.nan), np.arange(theta.shape[1])
        theta, misses = theta.copy(), self._misses(theta, rows)
        for i, domain in self._domains.items():
            for retreat in _RETREATS:
                if len(lost := np.flatnonzero(~np.isfinite(misses).all(axis=0))):
                    tried = theta[:, lost]
                    tried[i] = domain.from_line(domain.to_line(tried[i]) + retreat)
                    misses[:, lost] = self._misses(tried, lost)
                    found = np.isfinite(misses[:, lost]).all(axis=0)
                    theta[:, lost[found]] = tried[:, found]
        going = np.isfinite(misses).all(axis=0)
        theta, misses, rows = theta[:, going], misses[:, going], rows[going]
        for _ in range(_MAX_STEPS):
            if not len(rows):
                break
            checkpoint()
            step, size = self._step(theta, misses, rows, scales), np.linalg.norm(misses, axis=0)
            done = size < _MATCHED + self._noise[rows]
            solved[:, rows[done]] = self._moved(theta, step)[:, done]
            waiting, going = np.flatnonzero(~done & np.isfinite(step).all(axis=0)), done & False
            for share in (1, 0.4, 0.1, 0.02):
                if len(waiting):
                    tried = self._moved(theta[:, waiting], share * step[:, waiting])
                    closer = self._misses(tried, rows[waiting])
                    better = np.linalg.norm(closer, axis=0) < (1 - 0.02 * share) * size[waiting]
                    moved, waiting = waiting[better], waiting[~better]
                    theta[:, moved], misses[:, moved] = tried[:, better], closer[:, better]
                    going[moved] = True
            theta, misses, rows = theta[:, going], misses[:, going], rows[going]
        return solved

    def _misses(self, theta: Array, rows: Indices) -> Array:
        """Without units. Moments are taken about the model's mean, if that is not matched."""
        x, unit = self._x, self._unit[rows]
        moments = self._moments(*theta)
        centre = x.mean[rows] if self._orders[0] == 1 else moments[0]
        offset = (x.mean[rows] - centre) / unit
        misses = []
        for k in self._orders:
            if k == 1:
                misses.append(np.arcsinh((moments[0] - centre) / unit))
                continue
            own = moments[k - 1] / unit**k
            seen = sum(
                math.comb(k, j) * self._seen[j][rows] * offset ** (k - j) for j in range(k + 1)
            )
            misses.append(np.arcsinh(own) - np.arcsinh(seen) if k % 2 else np.log(own / seen))
        return np.array(misses)

    def _moved(self, theta: Array, step: Array) -> Array:
        moved = theta.copy()
        for change, (i, domain) in zip(step, self._domains.items(), strict=True):
            moved[i] = np.clip(
                domain.from_line(domain.to_line(theta[i]) + change), domain.low, domain.high
            )
        return moved

    def _step(self, theta: Array, misses: Array, rows: Indices, scales: dict[int, float]) -> Array:
        size = len(self._domains)
        nudges = np.zeros((size, size, len(rows)))
        for k, (i, domain) in enumerate(self._domains.items()):
            scale = scales[i] if domain.unbounded else 1 + domain.integer * np.abs(theta[i])
            nudges[k, k] = (_STEP + 30 * self._noise[rows]) * scale
        tried = np.concatenate([self._moved(theta, nudge) for nudge in nudges], axis=1)
        changes = self._misses(tried, np.tile(rows, size)).reshape(size, size, -1) - misses[:, None]
        changes = changes.transpose(2, 0, 1)
        solvable = np.abs(np.linalg.det(np.nan_to_num(changes, posinf=0, neginf=0))) > 0
        counts = np.full(misses.shape, np.nan)
        counts[:, solvable] = np.linalg.solve(changes[solvable], -misses.T[solvable, :, None]).T[0]
        step = counts * np.einsum("kkb->kb", nudges)
        logs = [not (domain.unbounded or domain.integer) for domain in self._domains.values()]
        return step / np.maximum(np.abs(step[logs]).max(axis=0, initial=0) / 2, 1)
