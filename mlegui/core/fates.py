"""How an optimiser's run ended, by name."""

from enum import IntEnum, auto

import numpy as np

from mlegui.core.course import AT_PEAK, Course
from mlegui.core.types import Array, Indices, Mask

_RECENT = 6  # iterates from which a trend is read
_MANY = 10**12  # observations, among which only a true spike counts as collapsed


class Fate(IntEnum):
    PEAK = auto()
    SWAPPED = auto()
    LOCAL_MAXIMUM = auto()
    LEVEL = auto()
    RAN_AWAY = auto()
    LEFT_DOMAIN = auto()
    IMPOSSIBLE = auto()
    COLLAPSED = auto()
    OSCILLATING = auto()
    NO_STEP = auto()
    STUCK = auto()
    UNFINISHED = auto()

    @property
    def outcome(self) -> str:
        if self <= Fate.LEVEL:
            return "converged"
        return "diverged" if self <= Fate.COLLAPSED else "stopped"


# What a run does, and its verdict, in which {} is the count of its steps.
WORDS = {
    Fate.PEAK: ("reaches the maximum", "arrived in {}"),
    Fate.SWAPPED: ("reaches it with labels switched", "arrived in {}, labels switched"),
    Fate.LOCAL_MAXIMUM: ("stops at a local maximum", "stopped at a local maximum"),
    Fate.LEVEL: ("stops at a minimum or saddle", "stopped at a minimum or saddle"),
    Fate.RAN_AWAY: ("diverges", "diverged"),
    Fate.LEFT_DOMAIN: ("leaves the domain", "left the domain"),
    Fate.IMPOSSIBLE: ("lands where L = 0", "landed where L = 0"),
    Fate.COLLAPSED: ("collapses", "collapsed onto a point, where ℓ → ∞"),
    Fate.OSCILLATING: ("oscillates", "oscillates"),
    Fate.NO_STEP: ("has no step", "has no step here"),
    Fate.STUCK: ("gets stuck", "stuck short of the peak"),
    Fate.UNFINISHED: ("is not there yet", "not there after {}"),
}


def verdict(fate: Fate, steps: int) -> str:
    if not steps and fate in (Fate.IMPOSSIBLE, Fate.LEFT_DOMAIN):
        return "starts where L = 0"
    return WORDS[fate][1].format(f"{steps:,} step{'s' * (steps != 1)}")


def fates(course: Course, points: Array, heights: Array, steps: Indices) -> tuple[Indices, Indices]:
    """Each run's count of steps, less a last one that could not be worked out, and its fate."""
    runs = np.arange(len(steps))
    arrived = np.abs(heights[steps, runs]) <= max(course.arrival, course.rounding, AT_PEAK)
    found = np.full(len(steps), Fate.PEAK)
    if len(lost := runs[~arrived]):
        broken = np.asarray(~np.isfinite(points[steps[lost], :, lost]).all(axis=1))
        steps = steps.copy()
        steps[lost] = last = np.maximum(steps[lost] - broken, 0)
        recent = np.maximum(last - np.arange(_RECENT)[::-1, None], 0)
        trail = points[recent, :, lost].transpose(0, 2, 1)
        ending = _Ending(course, trail, heights[recent, lost], points[0][:, lost], heights[0, lost])
        found[lost] = ending.fates(broken, last == len(points) - 1)
    if course.model.family.relabel:
        theta = course.whole(points[steps, :, runs].T)
        swapped = (course.model.relabelled(theta) != theta).any(axis=0)
        found[(found == Fate.PEAK) & swapped] = Fate.SWAPPED
    return steps, found


class _Ending:
    """The last few iterates of runs that did not reach the peak."""

    def __init__(
        self, course: Course, trail: Array, heights: Array, start: Array, first_height: Array
    ) -> None:
        self.course, self.last, self.height = course, trail[-1], heights[-1]
        self.moves, self.rises = (trail[1:] - trail[:-1]) / course.units, heights[1:] - heights[:-1]
        self.distance = np.abs((self.last - start) / course.units).max(axis=0)
        self.first_height = first_height

    def fates(self, broken: Mask, timed_out: Mask) -> Indices:
        level, summit = self._level()
        named = {
            Fate.COLLAPSED: self._collapsed(),
            Fate.LEFT_DOMAIN: ~self.course.allows(self.last),
            Fate.RAN_AWAY: self._ran_away(timed_out),
            Fate.IMPOSSIBLE: self.height == -np.inf,
            Fate.PEAK: level & (np.abs(self.height) < 10 * AT_PEAK),
            Fate.LOCAL_MAXIMUM: level & summit,
            Fate.LEVEL: level,
            Fate.NO_STEP: broken,
            Fate.STUCK: ~timed_out,
            Fate.OSCILLATING: self._oscillating(),
            Fate.UNFINISHED: timed_out,
        }
        return np.array(list(named))[np.array(list(named.values())).argmax(axis=0)]

    def _collapsed(self) -> Mask:
        model, samples = self.course.model, self.course.fit.likelihood.samples
        if model.family.collapsed is None:
            return np.zeros(len(self.height), dtype=bool)
        theta = self.course.whole(self.last)
        spike = model.family.collapsed(_MANY, samples.width, model.free_names, *theta)
        # It must have climbed into the corner, and not been thrown or projected there.
        climbed = (self.rises[-1] > 0) | ((self.rises[-2] > 0) & (self.height == -np.inf))
        shrunk = np.abs(self.moves[-1]).max(axis=0) < 10
        return spike & self.course.allows(self.last) & ((self.height > 0) | (climbed & shrunk))

    def _ran_away(self, timed_out: Mask) -> Mask:
        """It ended far off, or ℓ keeps falling and no less with each step."""
        stride = np.abs(self.moves[-1]).max(axis=0)
        flung = (self.distance > 1e6) & (self.height < self.first_height)
        flung &= ~timed_out | ((stride > self.distance / 10) & (self.rises[-1] < 0))
        falls = (self.rises < -1e-9).all(axis=0)
        return flung | (timed_out & falls & (self.rises[2:] <= 0.99 * self.rises[:-2]).all(axis=0))

    def _oscillating(self) -> Mask:
        turns = ((self.moves[1:] * self.moves[:-1]).sum(axis=1) < 0).any(axis=0)
        return turns & (self.rises < 1e-10).any(axis=0)

    def _level(self) -> tuple[Mask, Mask]:
        """Whether θ has come to rest where the score is 0, and whether ℓ curves down there."""
        level = (np.abs(self.moves[-1]).max(axis=0) < 1e-2) & (self.height > -np.inf)
        if not level.any():
            return level, level
        _, gradient, hessian = self.course.local(self.last)
        move = self.course.solve(-hessian, gradient)
        level &= np.abs((move * gradient).sum(axis=0)) < 2 * AT_PEAK
        curvatures = np.where(level[:, None, None], self.course.reduced(hessian), 0)
        return level, np.linalg.eigvalsh(np.nan_to_num(curvatures))[:, -1] < 0
