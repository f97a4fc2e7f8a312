"""Scaled errors against their limit law, and the rate at which errors shrink."""

from collections.abc import Hashable, Sequence

import numpy as np

from mlegui.core.asymptotics.pieces import LOCKS
from mlegui.core.histograms import hull
from mlegui.core.types import Array, Reason
from mlegui.gui import theme
from mlegui.gui.panels.large_n import common
from mlegui.gui.plotting.marks import Bars, Line, Mark, Points, Stems, Trail
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.roster import roster
from mlegui.gui.store import Store
from mlegui.study.large_n import options, verdicts
from mlegui.study.large_n.paths import Course, Paths
from mlegui.study.large_n.scaled import Scaled, scaled
from mlegui.study.large_n.verdicts import variance_text
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_HISTOGRAM = (
    "Errors shrink as n grows, so they are scaled up to hold their size. With the right factor, "
    "the histogram settles into a fixed shape: the limit law."
)
_QQ = (
    "Each dot sets a quantile of the scaled errors against the same quantile of a reference. They "
    "lie along the line when the two distributions agree."
)
_RATE = (
    "The typical error is the mean of |θ̂ − θ*| without its largest tenth. On these log scales, "
    "1/√n is a line that falls by a factor of 10 as n grows by 100; 1/n falls twice as fast."
)
_THEOREM = (
    "What the theorem expects of maximum likelihood; I is the information in one observation."
)
_OWN = "What this estimator's scaled error tends to, worked out from the model."
_REFERENCES = {"theorem": "N(0, 1/I)", "limit": "the limit law", "fitted": "the nearest normal"}
_Z = np.linspace(-4, 4, 65)
_PILE = 0.05  # a share of estimates with no error at all that is worth a mention
_SPIKE = 0.3  # such a share would dwarf the rest, so its bar runs off the top


def bell(variance: float, ink: theme.Ink) -> Line:
    sd = np.sqrt(variance)
    return Line(sd * _Z, np.exp(-_Z * _Z / 2) / (sd * np.sqrt(2 * np.pi)), ink)


def _request(scene: Scene) -> Request:
    source, root_n = options.source(scene), scene.option(options.LargeN).root_n
    position, n = options.focus(scene), options.size(scene)
    return ask(scaled, source, scene.contest, position, scene.repeats, n, root_n)


def _error_label(found: Scaled) -> str:
    centre = None if found.centre == found.limit.truth else found.centre
    return verdicts.scaled_error(found.rate, centre)


class ScaledPanel(common.GrowingPanel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Scaled errors", _HISTOGRAM)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (_request(scene),)

    def draw(self, scene: Scene, found: Scaled) -> Picture:
        ink, bars = roster(scene)[options.focus(scene)].ink, found.histogram
        marks: list[Mark] = [Bars(bars.edges, bars.density, ink, theme.tint(ink.colour, 0.35))]
        key, curves = [], []
        efficient = verdicts.efficient(found.normal, found.theorem)
        if not isinstance(found.theorem, Reason):
            curves.append(bell(found.theorem, common.LIMIT if efficient else theme.THEORY))
            text = f"N(0, 1/I), 1/I = {variance_text(found.theorem)}"
            key.append(Entry(text, curves[-1].ink, _THEOREM, line=True))
        middles = (bars.edges[:-1] + bars.edges[1:]) / 2
        if found.normal and not efficient:
            curves.append(bell(found.normal, common.LIMIT))
            key.append(Entry(verdicts.law(found.limit), common.LIMIT, _OWN, line=True))
        elif found.law is not None and found.limit.rate == LOCKS:
            marks.append(Stems(middles, found.law, common.LIMIT))
            key.append(Entry("exact law", common.LIMIT, "Its distribution at this very n."))
        elif found.law is not None:
            curves.append(
                Line(np.repeat(bars.edges, 2), np.r_[0, np.repeat(found.law, 2), 0], common.LIMIT)
            )
            key.append(Entry("limit law", common.LIMIT, f"{_OWN} It is {found.limit.shape}.", True))
        # Where theory sets the scale, noise in the histogram does not shake it.
        tallest, peak = bars.density.max(), max((c.y.max() for c in curves), default=0)
        top = 1.25 * peak if tallest < 1.25 * peak else 1.05 * tallest
        if found.at_centre > _SPIKE and found.rate != LOCKS and len(bars.density) > 2:
            top = min(top, 1.8 * np.sort(bars.density)[-2] or top)
        x = Axis(_error_label(found), found.span, (0.04, 0.04))
        y = Axis("density", (0, top or 1), (0, 0.02))
        title = f"{'Scaled errors' if verdicts.factor(found.rate) else 'Errors'} at n = {found.n:,}"
        return Picture(x, y, [*marks, *curves], [*key, *self._counts(found)], title)

    @staticmethod
    def _counts(found: Scaled) -> list[Entry]:
        shares = {
            "exactly at 0": found.at_centre * (found.at_centre >= _PILE),
            "off the plot": found.histogram.outside / found.done,
            "with no estimate": found.failed / found.done,
        }
        tip = f"Of {found.done:,} samples."
        return [Entry(f"{s:.0%} {what}", tip=tip) for what, s in shares.items() if s >= 0.01]


class QuantilePanel(common.GrowingPanel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Q–Q plot", _QQ)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (_request(scene),)

    def draw(self, scene: Scene, found: Scaled) -> Picture:
        (expected, simulated), ink = found.quantiles, roster(scene)[options.focus(scene)].ink
        across = hull([(expected[0], expected[-1])])
        up = hull([across, tuple(np.clip(simulated[[0, -1]], *_widened(across, found)))])
        ends = np.array(across) + np.array([-1, 1]) * (across[1] - across[0])
        marks: list[Mark] = [Trail(ends, ends, theme.THEORY), Points(expected, simulated, ink, 2.4)]
        reference = _REFERENCES[found.reference]
        if found.reference == "limit" and found.normal:
            reference = verdicts.law(found.limit)
        elif found.reference == "limit" and found.rate == LOCKS:
            reference = "the exact law"
        key = [Entry("perfect agreement", theme.THEORY, _QQ, line=True)]
        x = Axis(f"quantiles of {reference}", across)
        return Picture(x, Axis(_error_label(found), up), marks, key)


def _widened(across: tuple[float, float], found: Scaled) -> tuple[float, float]:
    """As far as a wild quantile may stretch the plot."""
    low, high = hull([across, found.span])
    return low - (high - low) / 2, high + (high - low) / 2


class RatePanel(common.GrowingPanel):
    default_grip = "n"

    def __init__(self, store: Store) -> None:
        super().__init__(store, "How fast errors shrink", _RATE)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (common.paths_request(scene),)

    def draw(self, scene: Scene, found: Paths) -> Picture:
        x, chosen = np.log10(found.sizes), options.focus(scene)
        marks: list[Mark] = []
        heights: list[Array] = []
        key = []
        for k, (entrant, course) in enumerate(zip(roster(scene), found.courses, strict=True)):
            if not isinstance(course, Course):
                continue
            begun = np.maximum.accumulate(course.typical > 0)
            heights.append(np.where(begun, np.log10(course.typical), np.nan))
            ink = theme.Ink(entrant.ink.colour, 2.6 if k == chosen else 1.4)
            marks.insert(0, Line(x, heights[-1], ink))
            if k == chosen and np.isfinite(course.expected).any():
                marks.append(Line(x, np.log10(course.expected), theme.THEORY))
                key.append(Entry("theory", theme.THEORY, _OWN, line=True))
            if k == chosen and course.typical[-1] == 0:
                first = found.sizes[np.flatnonzero(np.r_[True, course.typical != 0])[-1]]
                key.append(
                    Entry(f"no error seen from n = {first:,}", tip=f"In {found.done:,} samples.")
                )
        later = np.ravel([h[found.sizes >= 3] for h in heights])
        later = later[np.isfinite(later)]
        low, high = (later.min(), later.max()) if len(later) else (-1.0, 0.0)
        y = Axis("typical error", (min(low, high - 1.5), high + 0.25), log=True)
        marks += common.size_marker(scene, y)
        return Picture(common.size_axis(found.sizes[-1]), y, marks, key)

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        common.drag_size(self, x)
