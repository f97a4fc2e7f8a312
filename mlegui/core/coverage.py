"""Whether each sample's Wald and profile intervals hold the truth, a batch at a time.

A sample with no fit, or no interval, counts as a miss.
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from mlegui.core.climb import newton_step
from mlegui.core.estimators import Batch
from mlegui.core.extremes import roots_along
from mlegui.core.fit import highest_peak, maximise, on_edge
from mlegui.core.information import cramer_rao_bound, curvature_obstacle
from mlegui.core.intervals import normal_quantile, profile_obstacle
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.profiles import reaches_on_level
from mlegui.core.targets import Target
from mlegui.core.types import Array, Mask, Reason, Theta

KINDS = ("wald", "profile")


class Referee:
    """Judges intervals of one level for one target, from samples of size n drawn at `truth`."""

    def __init__(self, model: Model, truth: Theta, n: int, target: Target, level: float) -> None:
        self.model, self.n, self.target = model, n, target
        self.theta, self.cut = np.array(model.ordered(truth)), normal_quantile(level)
        self.truth, self._used = float(target(self.theta)), target.depends_on(model)
        self.obstacles = (curvature_obstacle(model, target), profile_obstacle(model, target))
        if not math.isfinite(self.truth):
            self.obstacles = (Reason("the target has no finite true value"),) * 2

    @np.errstate(all="ignore")
    def hits(self, batch: Batch) -> Mask:
        """A row for each of KINDS."""
        likelihood = Likelihood(self.model.family, batch.samples)
        fits = batch.fits("mle").theta
        hits = np.zeros((len(KINDS), batch.samples.count), dtype=bool)
        if not self.obstacles[0]:
            low, high = self.wald(likelihood, fits)
            hits[0] = (low <= self.truth) & (self.truth <= high)
        if not self.obstacles[1]:
            hits[1] = self._not_rejected(likelihood, fits)
        return hits

    @np.errstate(all="ignore")
    def wald(self, likelihood: Likelihood, fits: Array) -> tuple[Array, Array]:
        """The ends of each interval; nan where there is none."""
        model, variance = self.model, np.full(fits.shape[1], np.nan)
        patterns = np.where(np.isnan(fits[0]), -1, 2 ** np.arange(len(fits)) @ on_edge(model, fits))
        for pattern in np.unique(patterns[patterns >= 0]):
            boundary = tuple(i for i in model.free if pattern >> i & 1)
            held = (i for i in model.free if i in boundary or i not in model.smooth)
            inner = model.holding(dict.fromkeys(held, np.nan))
            if curvature_obstacle(model, self.target, boundary) or not inner.dimension:
                continue
            rows, ways = np.flatnonzero(patterns == pattern), inner.directions
            hessian = likelihood.local(fits[:, rows], inner.free, rows).hessian
            slope = ways.T @ self.target.local(fits[:, rows], inner.free).gradient
            solved, peaked = newton_step(slope, np.einsum("ia,ijb,jc->acb", ways, hessian, ways))
            variance[rows] = np.where(peaked, (slope * solved).sum(axis=0), np.nan)
        reach = self.cut * np.sqrt(np.where(np.isfinite(variance), variance, np.nan))
        centre = self.target(fits)
        return centre - reach, centre + reach

    def _not_rejected(self, likelihood: Likelihood, fits: Array) -> Mask:
        """The profile interval holds just those values that the likelihood-ratio test keeps."""
        model, peak = self.model, likelihood(fits)
        height = np.where(np.isfinite(peak), peak - self.cut**2 / 2, np.inf)
        if len(self._used) > 1:
            return reaches_on_level(likelihood, model, self.target, self._unit, self.theta, height)
        kept = likelihood(model.complete(self.theta, len(peak))) >= height
        kept |= np.isfinite(peak) & (self.target(fits) == self.truth)  # τ may be constant
        for value in self._true_values:
            held = {self._used[0]: value}
            for theta in _refits(likelihood, model.holding(held), model.moved(fits, held), kept):
                kept |= likelihood(model.complete(theta, len(peak))) >= height
        return kept

    @cached_property
    def _true_values(self) -> list[float]:
        """Of the target's one parameter: p and 1 − p give the same variance."""
        [index] = self._used
        if self.target.index is not None:
            return [self.theta[index]]
        return roots_along(self.model, self.target, self.theta, index)

    @cached_property
    def _unit(self) -> float:
        bound = cramer_rao_bound(self.model, self.theta, self.target, self.n)
        if isinstance(bound, Reason) or not bound:
            return (abs(self.truth) or 1.0) / math.sqrt(self.n) / 10
        return math.sqrt(bound) / 2


def _refits(likelihood: Likelihood, model: Model, near: Array, settled: Mask) -> Iterator[Array]:
    """The other parameters refitted, from fresh starts and from `near`, as a profile does."""
    if not model.dimension:
        yield near
    elif model.family.solve(likelihood.samples, *model.known) is not None:
        yield maximise(likelihood, model).theta
    else:
        starts = model.inside(np.where(settled, np.nan, near))
        yield highest_peak(likelihood, model, starts[None])[0]
        if not model.family.relabel:  # fresh starts would swap a mixture's labels
            yield maximise(likelihood, model).theta
