"""Consistency: estimates along growing samples, and how many of them miss."""

from collections.abc import Hashable, Sequence

import numpy as np

from mlegui.core.asymptotics.limits import Limit
from mlegui.core.histograms import bulk, hull
from mlegui.gui import theme
from mlegui.gui.panels.estimates import truth_entry, truth_ink
from mlegui.gui.panels.large_n import common
from mlegui.gui.plotting.marks import Line, Mark, Rule, Spot
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.plotting.sheaf import Sheaf, Stripe
from mlegui.gui.roster import roster
from mlegui.gui.store import Store
from mlegui.study import menus, wording
from mlegui.study.large_n import options
from mlegui.study.large_n.paths import Course, Paths
from mlegui.study.requests import Request
from mlegui.study.scene import Scene

_PATHS = (
    "Each line is one sample that grows, with its estimate worked out afresh at each n. A "
    "consistent estimator ends up inside the band, however narrow you drag it."
)
_SHARE = (
    "At each n, the share of samples whose estimate misses the truth by more than ε. A sample "
    "with no estimate counts as a miss. For a consistent estimator it falls to 0."
)
_SHOWN = 30
_FRAMING_N = 4  # the paths' spread at about this n fills the plot


def tolerance(scene: Scene, found: Paths) -> float:
    return options.epsilon(scene) or found.epsilon


class PathsPanel(common.GrowingPanel):
    default_grip = "band"

    def __init__(self, store: Store) -> None:
        super().__init__(store, "Estimates as the sample grows", _PATHS)
        self._truth = 0.0

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (common.paths_request(scene),)

    def draw(self, scene: Scene, found: Paths) -> Picture:
        course: Course = common.in_focus(scene, found.courses)
        limit: Limit = common.in_focus(scene, found.outlook.limits)
        entrant, epsilon = roster(scene)[options.focus(scene)], tolerance(scene, found)
        self._truth = truth = found.outlook.truth
        x, errors = np.log10(found.sizes), course.errors[:, :_SHOWN].astype(float)
        ink = truth_ink(scene)
        edge = theme.Ink(ink.colour, 1.0, shape=theme.Shape.RING)
        marks: list[Mark] = [
            Stripe(truth - epsilon, truth + epsilon, theme.tint(ink.colour, 0.13)),
            Sheaf(
                [(x, truth + path) for path in errors.T],
                theme.Ink(entrant.ink.colour, strength=0.6),
            ),
            Rule(ink, y=truth),
        ]
        key = [
            Entry(f"{entrant.label}, {errors.shape[1]} samples", entrant.ink, _PATHS, line=True),
            truth_entry(scene, truth, epsilon),
        ]
        if limit.centre != truth:
            marks.append(Rule(theme.THEORY, y=limit.centre))
            text = f"settles at {wording.number(limit.centre, 4, limit.centre - truth)}"
            key.append(Entry(text, theme.THEORY, "Where the estimates end up.", line=True))
        for side, name in ((1, "ε"), (-1, "")):
            y = truth + side * epsilon
            tip = "Drag to change the tolerance ε."
            marks += [Rule(edge, y=y), Spot(0.96 * x[-1], y, edge, name, "band", tip)]
        later = course.errors[found.sizes >= _FRAMING_N]
        early = np.sort(later[np.isfinite(later).any(axis=1).argmax(), : 4 * _SHOWN].astype(float))
        low, high = hull([bulk(early, 0.7)], -1.5 * epsilon, 1.5 * epsilon, limit.centre - truth)
        y_axis = Axis(menus.target_label(scene.model, scene.target), (truth + low, truth + high))
        marks += common.size_marker(scene, y_axis)
        return Picture(common.size_axis(found.sizes[-1]), y_axis, marks, key)

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        if grip == "n":
            common.drag_size(self, x)
        elif y != self._truth:
            self.store.edit(options.set_epsilon, float(f"{abs(y - self._truth):.2g}"))


class SharePanel(common.GrowingPanel):
    default_grip = "n"

    def __init__(self, store: Store) -> None:
        super().__init__(store, "Share outside the band", _SHARE)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (common.paths_request(scene),)

    def draw(self, scene: Scene, found: Paths) -> Picture:
        epsilon, x = tolerance(scene, found), np.log10(found.sizes)
        nearest = np.abs(x - np.log10(options.size(scene))).argmin()
        marks: list[Mark] = []
        key = [Entry(f"At n = {found.sizes[nearest]:,}", tip=f"Of {found.done:,} samples.")]
        for k, (entrant, course) in enumerate(zip(roster(scene), found.courses, strict=True)):
            if isinstance(course, Course):
                shares = course.share_outside(epsilon)
                ink = theme.Ink(entrant.ink.colour, 2.6 if k == options.focus(scene) else 1.4)
                marks.insert(0, Line(x, 100 * shares, ink))
                error = np.sqrt(shares[nearest] * (1 - shares[nearest]) / found.done)
                tip = f"Of {found.done:,} samples; the Monte Carlo error is {error:.1%}."
                key.append(Entry(f"{entrant.label}: {shares[nearest]:.0%}", ink, tip, line=True))
        y = Axis(f"P(|θ̂ − θ*| > {wording.number(epsilon)}), in %", (0, 100), (0.02, 0.07))
        marks += common.size_marker(scene, y)
        return Picture(common.size_axis(found.sizes[-1]), y, marks, key)

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        common.drag_size(self, x)
