"""ℓ as a function of one parameter: its slope, its area and where it stays high."""

from dataclasses import dataclass

import numpy as np

from mlegui.core.fit import Fit
from mlegui.core.histograms import Range
from mlegui.core.parameter import Parameter
from mlegui.core.sections import Section, heights, through
from mlegui.core.types import Array

_GAUSS = np.polynomial.legendre.leggauss(2)
_REFINING = 9  # points between the two of a grid that an interval's end lies between


@dataclass(frozen=True, eq=False)
class Cut:
    """The other free parameters stay at the fit or, if `profiled`, are refitted."""

    fit: Fit
    index: int
    profiled: bool

    @property
    def parameter(self) -> Parameter:
        return self.fit.model.family.parameters[self.index]

    @property
    def estimate(self) -> float:
        return float(self.fit.theta[self.index])

    def points(self, values: Array) -> Array:
        """The whole of θ, a column for each value of the parameter."""
        if not self.profiled:
            return self.fit.model.moved(self.fit.theta, {self.index: values})
        return through(self.fit, {self.index: values}, profiled=True)[0]

    def heights(self, values: Array) -> Array:
        """ℓ less its maximum."""
        return heights(self.fit, {self.index: values}, self.profiled)

    @np.errstate(all="ignore")
    def direction(self, theta: Array) -> Array:
        """How each parameter moves with this one, in a slice: other weights make room."""
        model, way = self.fit.model, np.zeros_like(theta)
        way[self.index] = 1
        if model.family.simplex:
            others = [i for i in model.free if i != self.index]
            total = theta[others].sum(axis=0)
            way[others] = -np.where(total > 0, theta[others] / total, 1 / len(others))
        return way

    @np.errstate(all="ignore")
    def slopes(self, theta: Array) -> Array:
        """The score at these points of the cut; nan where the data are impossible.

        A profile has the slope of the slice through the same point, as the rest are at a peak.
        """
        fit = self.fit
        moving = fit.model.free if fit.model.family.simplex else (self.index,)
        value, gradient = fit.likelihood.score(theta, moving)
        slope = (gradient * self.direction(theta)[list(moving)]).sum(axis=0)
        return np.where(value > -np.inf, slope, np.nan)

    @np.errstate(all="ignore")
    def log_area(self, section: Section) -> float | None:
        """The log of the area under L; None if its tails are too long for the section."""
        [grid], domain = section.grid, self.parameter.domain
        halves = np.diff(grid)[:, None] / 2
        nodes = grid[:-1, None] + halves * (1 + _GAUSS[0])
        area = (np.exp(self.heights(nodes.ravel())).reshape(nodes.shape) * halves).sum()
        for k, edge in ((0, domain.low), (-1, domain.high)):
            beyond = min(abs(grid[k] - edge), abs(grid[k] - self.estimate))
            if not np.exp(section.height[k]) * beyond < 1e-4 * area:
                return None
        return float(np.log(area) + self.fit.loglik)

    def stretches(self, section: Section, fall: float) -> list[Range]:
        """Where ℓ is within `fall` of its peak: one stretch, or several if it has several peaks."""
        [grid], domain = section.grid, self.parameter.domain
        high = np.r_[False, section.height >= -fall, False]

        def end(inner: int, outer: int, edge: float) -> float:
            if not 0 <= outer < len(grid):
                return float(edge)
            return self._crossing(grid[inner], grid[outer], fall)

        runs = np.flatnonzero(np.diff(high)).reshape(-1, 2).tolist()
        return [(end(a, a - 1, domain.low), end(b - 1, b, domain.high)) for a, b in runs]

    def _crossing(self, inner: float, outer: float, fall: float) -> float:
        whole = self.parameter.domain.integer
        while True:
            values = self.parameter.domain.project(np.linspace(inner, outer, _REFINING))
            excess = -self.heights(values) - fall
            k = int(np.clip(np.argmax(np.r_[excess > 0, True]), 1, _REFINING - 1))
            inner, outer = values[k - 1], values[k]
            if not whole or abs(outer - inner) <= 1:
                break
        if whole or not -np.inf < excess[k - 1] < excess[k] < np.inf:  # a step, or a cliff
            return float(inner)
        return float(np.interp(0, excess[k - 1 : k + 1], (inner, outer)))
