"""The search of a typed ℓ for its peaks, and for ways in which it rises for ever."""

from dataclasses import dataclass

import numpy as np

from mlegui.core.charts import chart_for
from mlegui.core.climb import Peaks, newton_step
from mlegui.core.fit import contenders
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.samples import Samples
from mlegui.core.sketches import sketch_about
from mlegui.core.types import Array, Indices, Mask
from mlegui.families.typed import scouting
from mlegui.families.typed.ridges import MAX_WORK, Ridges
from mlegui.families.typed.rivals import has_rivals, rivals
from mlegui.families.typed.terrain import Terrain


@dataclass(frozen=True, eq=False)
class Searcher:
    terrain: Terrain

    def explore(self, likelihood: Likelihood, model: Model) -> tuple[Array, Array, Peaks]:
        """Each sample searched from starts of its own, more where there is more room to get lost.

        Gives its best start, the ends of all searches, and its peaks by rank, the best first.
        Those of a large sample are its sketch's: see `summit`.
        """
        x, rough = likelihood.samples, self.terrain.rough(model)
        starts = scouting.scout(x, model, many=len(model.free) > 2 and not rough)
        theta, value, each = starts.copy(), np.full(starts.shape[1:], -np.inf), np.arange(x.count)
        if rough:  # these searches are slow, so a start is tried only if the last one failed
            for k in range(len(value)):
                j = np.flatnonzero((value == -np.inf).all(axis=0) & ~np.isnan(theta[0, k]))
                if len(j):
                    theta[:, k, j], value[k, j] = self.search(likelihood, model, theta[:, k, j], j)
        else:
            stage, (ks, j) = likelihood.sketch, np.nonzero(~np.isnan(theta[0]))
            peaks = self.search(stage, model, theta[:, ks, j], j, polish=False)
            theta[:, ks, j], value[ks, j] = peaks
            others = rivals(self.terrain, stage, model, scouting.highest(Peaks(theta, value)), each)
            theta, value = np.hstack([theta, others.theta]), np.vstack([value, others.value])
        ends = theta.reshape(len(theta), -1)
        tops, rows = np.nonzero(value > -np.inf)
        found = theta[:, tops, rows]
        endless = self.endless(self.drift(likelihood, model, found, rows), len(rows))
        value[tops[endless], rows[endless]] = -np.inf
        if len(model.free) > 2:
            plain = value > -np.inf
            plain[tops, rows] &= ~self._spiked(x, found, rows)
            value[~plain & plain.any(axis=0)] = -np.inf
        order = np.argsort(-np.round(value, 8), axis=0, kind="stable")
        peaks = Peaks(model.relabelled(theta[:, order, each]), value[order, each])
        return starts[:, 0], ends, peaks

    def summit(self, likelihood: Likelihood, model: Model, peaks: Peaks) -> Peaks:
        """For each sample, the highest peak of ℓ itself, from the peaks that were explored."""
        theta, value = peaks.theta.copy(), peaks.value.copy()
        tops, rows = np.nonzero(contenders(value, likelihood.n))
        if len(rows) and likelihood.sketch is not likelihood and not self.terrain.rough(model):
            value[:] = -np.inf
            exact = self._finish(likelihood, model, theta[:, tops, rows], rows)
            theta[:, tops, rows], value[tops, rows] = model.relabelled(exact.theta), exact.value
        return scouting.highest(Peaks(theta, np.round(value, 8)))

    def search(
        self, likelihood: Likelihood, model: Model, start: Array, rows: Indices, polish: bool = True
    ) -> Peaks:
        rough = self.terrain.rough(model)
        work = MAX_WORK * (1 + len(rows) / 100)
        ridges = Ridges(self.terrain, likelihood, self.terrain.smooth(model), work)
        peaks = ridges.best(start.copy(), rows, rough)
        if polish and not rough and has_rivals(self.terrain, likelihood, model, peaks):
            others = rivals(self.terrain, likelihood, model, peaks, rows)
            theta = np.concatenate([peaks.theta[:, None], others.theta], axis=1)
            peaks = scouting.highest(Peaks(theta, np.r_[[peaks.value + 1e-9], others.value]))
        lost = np.flatnonzero(peaks.value == -np.inf)
        if self._follows_limits(model) and ridges.smooth.free and len(lost):
            ridges.smooth = model.holding(dict.fromkeys(model.free, np.nan))
            found = ridges.best(start[:, lost], rows[lost], model.free)
            peaks.theta[:, lost], peaks.value[lost] = found
        if not self.terrain.family.discrete:  # a density as narrow as rounding has no real peak
            x = likelihood.samples
            reach = np.maximum(-x.min, x.max)
            # On one value a shape can run to 10¹⁴, where rounding makes peaks of its own.
            crowded = (x.min == x.max) & (len(model.free) > 1)
            grain = np.where(crowded, 1e-5 * reach, 30 * np.spacing(reach + (reach == 0)))
            spiked = peaks.value / x.n > -np.log(grain[rows if x.count > 1 else 0])
            peaks.value[spiked] = -np.inf
        return peaks

    def drift(
        self, likelihood: Likelihood, model: Model, theta: Array, rows: Indices
    ) -> dict[int, Array]:
        """Newton's next step in each smooth parameter where it is still long, and otherwise 0."""
        smooth = self.terrain.smooth(model)
        if not smooth.free or not len(rows):
            return {}
        local = chart_for(smooth).pull(theta, likelihood.local(theta, smooth.free, rows))
        steps, concave = newton_step(local.gradient, local.hessian)
        drift = {}
        for i, step, slope in zip(smooth.free, steps, local.gradient, strict=True):
            domain = self.terrain.family.parameters[i].domain
            long = np.abs(step) > (0.01 * np.abs(theta[i]) if domain.unbounded else 0.05)
            long &= np.abs(step * slope) > 1e-13
            drift[i] = np.where(long, np.where(concave, step, np.sign(slope)), 0)
        return drift

    def endless(self, drift: dict[int, Array], count: int) -> Mask:
        endless = np.zeros(count, dtype=bool)
        for i, step in drift.items():
            domain = self.terrain.family.parameters[i].domain
            endless |= ((step > 0) & np.isinf(domain.high)) | ((step < 0) & np.isinf(domain.low))
        return endless

    def _finish(self, likelihood: Likelihood, model: Model, theta: Array, rows: Indices) -> Peaks:
        """From a sketch's peaks to ℓ's own."""
        if not self._follows_limits(model):
            return self.search(likelihood, model, theta, rows, polish=False)
        # Following a limit takes thousands of values of ℓ, so they come from a local match to it.
        theta = theta.copy()
        for j in range(len(rows)):
            match = sketch_about(likelihood, model, theta[:, j])
            theta[:, [j]] = self.search(match, model, theta[:, [j]], rows[[j]], polish=False).theta
        return Peaks(theta, likelihood(theta))

    def _follows_limits(self, model: Model) -> bool:
        """Where the parameters limit each other, the peak can lie against that limit."""
        return self.terrain.probes.limited and len(model.free) <= 2

    def _spiked(self, x: Samples, theta: Array, rows: Indices) -> Mask:
        """A mixture's ℓ has tall, spurious peaks where a component sits on two or three values."""
        logs = self.terrain.shape.log(scouting.ranked(x, 2000)[:, rows], theta)
        return (logs > logs.max(axis=0) - 1.5).sum(axis=0) < 5
