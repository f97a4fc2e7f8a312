"""What paths are drawn on: the curve or map of ℓ, or the triangle of three weights."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Protocol

import numpy as np

from mlegui.core.course import Course
from mlegui.core.fates import Fate
from mlegui.core.histograms import hull
from mlegui.core.optimisers import OPTIMISERS, Path
from mlegui.core.types import Array, Theta, Values
from mlegui.gui import theme
from mlegui.gui.panels.terrain import ROLES, Terrain, named
from mlegui.gui.plotting.figures import EVERYWHERE, Box, joined
from mlegui.gui.plotting.marks import Label, Mark, Region, Spot, Trail
from mlegui.gui.plotting.picture import Axis, Entry
from mlegui.study import wording
from mlegui.study.landscape import Landscape
from mlegui.study.optimising.mixing import CORNERS, TriangleMap
from mlegui.study.optimising.race import Race
from mlegui.study.scene import Scene

START = theme.Ink(theme.TEXT, shape=theme.Shape.TRIANGLE)
_BARRED = "θ cannot be here: it is outside its domain, or the data rule it out."
_FAILED = {
    Fate.LOCAL_MAXIMUM: "local maximum",
    Fate.LEVEL: "minimum or saddle",
    Fate.RAN_AWAY: "diverged",
    Fate.LEFT_DOMAIN: "left the domain",
    Fate.IMPOSSIBLE: "L = 0",
    Fate.COLLAPSED: "collapsed",
    Fate.OSCILLATING: "oscillates",
    Fate.STUCK: "stuck",
}
# Gradient often retraces the one and scoring the other, so these are larger, and lie beneath.
_UNDERNEATH = ("projected", "newton")
_PADDING = 0.14  # room to drag the start outwards, after which the plot widens


class Ground(Protocol):
    """θ has a column for each point, and `height` is ℓ less its maximum."""

    @property
    def flat(self) -> bool: ...

    def frame(self, start: Array, *others: Array) -> tuple[Axis, Axis]:
        """The axes hold the start, and those of the other points that are not far off."""

    def marks(self, x: Axis) -> list[Mark]: ...

    def landmarks(self) -> list[Mark]: ...

    def place(self, theta: Array, height: Values) -> tuple[Values, Values]: ...


class Country:
    """The curve or the contour map, with the places that θ cannot be greyed out."""

    def __init__(self, land: Landscape, course: Course) -> None:
        self.terrain, self._course = Terrain(land, log=True, backdrop=True), course
        self._axes, self._floor = land.section.axes, -np.inf

    @property
    def flat(self) -> bool:
        return self.terrain.flat

    def axes(self, *points: Array) -> tuple[Axis, Axis]:
        x, y = self.terrain.axes(*points)
        self._floor = y.range[0]
        return x, y

    def frame(self, start: Array, *others: Array) -> tuple[Axis, Axis]:
        frame = list(self.axes(start))
        points = np.column_stack([start, *others])[list(self._axes)]
        low, high = np.transpose([axis.range for axis in frame[: len(points)]])[..., None]
        near = points[:, (np.abs(points - (low + high) / 2) < 1.3 * (high - low)).all(axis=0)]
        for k, row in enumerate(near):
            span = hull([frame[k].range], row.min(), row.max())
            frame[k] = replace(frame[k], range=span, padding=(_PADDING, _PADDING))
        if not self.flat:
            ends = np.column_stack([start, start]).T
            ends[:, self._axes[0]] = near.min(), near.max()
            (floor, top), deepest = frame[1].range, self.terrain.axes(*ends)[1].range[0]
            floor = max(min(floor, deepest), top - 2 * (top - floor))
            frame[1], self._floor = (
                replace(frame[1], range=(floor, top), padding=(0.1, 0.13)),
                floor,
            )
        return frame[0], frame[1]

    def marks(self, x: Axis) -> list[Mark]:
        marks: list[Mark] = []
        for k, i in enumerate(self._axes):
            low, high = self._course.bounds[:, self._course.free.index(i), 0]
            for span in ((-np.inf, low), (high, np.inf)):
                if span[0] < span[1]:
                    across, up = (EVERYWHERE, span) if k else (span, EVERYWHERE)
                    marks.append(Box(across, up, theme.tint(theme.FAINT.colour, 0.2), _BARRED))
        return marks + self.terrain.ground(x.range)

    def landmarks(self) -> list[Mark]:
        return self.terrain.landmarks()

    def place(self, theta: Array, height: Values) -> tuple[Values, Values]:
        if self.flat:
            return theta[self._axes[0]], theta[self._axes[1]]
        # Where L = 0, end at the foot of the plot.
        return theta[self._axes[0]], np.where(
            height == -np.inf, self._floor, self.terrain.level(height)
        )


class Triangle:
    """Three weights with a fixed total. Each is largest at its own corner."""

    flat = True

    def __init__(self, land: TriangleMap, course: Course, truth: Theta | None) -> None:
        self._map, self._course, self._truth = land, course, truth

    @staticmethod
    def weights_at(scene: Scene, x: float, y: float) -> dict[int, float]:
        shares = np.maximum(np.linalg.solve(np.vstack([CORNERS, np.ones(3)]), [x, y, 1]), 0)
        total = 1 - sum(scene.model.known_values.values())
        return dict(zip(scene.model.free, total * shares / shares.sum(), strict=True))

    def frame(self, start: Array, *others: Array) -> tuple[Axis, Axis]:
        x, y = self.place(np.column_stack([start, *others]), 0)
        distances = np.hypot(x - 0.5, y - 0.3)
        near = distances < 1.2
        near[-1] = distances[-1] < 2.5  # the last is where a step or a path is heading
        across, up = hull([(-0.22, 1.22)], *x[near]), hull([(-0.04, 0.87)], *y[near])
        return Axis("", across, (0.02, 0.02), ticks=False), Axis("", up, ticks=False)

    def marks(self, x: Axis) -> list[Mark]:
        edge, count = theme.Ink(theme.ACCENT, 1.0, strength=0.3), len(self._map.bands)
        marks: list[Mark] = [
            Region(*band, theme.tint(theme.ACCENT, 0.2 * ((k + 1) / count) ** 1.5))
            for k, band in enumerate(self._map.bands)
        ]
        marks += [Region(*line, None, edge) for line in self._map.contours]
        marks.append(joined(CORNERS[:, [0, 1, 2, 0]], theme.Ink(theme.MUTED, 1.0)))
        total = wording.number(self._course.total)
        for i, (across, up) in zip(self._course.free, CORNERS.T, strict=True):
            symbol = self._course.model.family.parameters[i].symbol
            marks.append(Label(across, up, f"{symbol} = {total}", theme.TEXT))
        return marks

    def landmarks(self) -> list[Mark]:
        marks: list[Mark] = []
        for role, theta in (("truth", self._truth), ("estimate", self._course.fit.theta)):
            if theta is not None:
                ink, label, tip = ROLES[role]
                tip = f"{named(self._course.model, theta)}\n{tip}"
                marks.append(Spot(*self.place(np.array(theta), 0), ink, label, tip=tip))
        return marks

    def place(self, theta: Array, height: Values) -> tuple[Values, Values]:
        x, y = CORNERS @ theta[self._course.free] / self._course.total
        return x, y


def trails(ground: Ground, paths: Mapping[str, Path], shown: int | None = None) -> list[Mark]:
    """Up to `shown` steps of each path. One that has failed is labelled at its end."""
    marks: list[Mark] = []
    labelled = set()
    for name in layered(paths):
        path, ink = paths[name], theme.OPTIMISERS[name]
        x, y = (
            each[: None if shown is None else shown + 1]
            for each in ground.place(path.theta, path.height)
        )
        marks.append(Trail(x, y, ink, radius=symbol_radius(name)))
        if len(x) > path.steps > 0 and path.fate in _FAILED:
            label = "" if path.fate in labelled else _FAILED[path.fate]
            labelled.add(path.fate)
            marks.append(
                Spot(x[-1], y[-1], ink, label, tip=f"{OPTIMISERS[name].title}: {path.verdict}.")
            )
    return marks


def layered(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: name != "projected")


def symbol_radius(name: str) -> float:
    return 4.4 if name in _UNDERNEATH else 2.8


def start_spot(ground: Ground, found: Race) -> Spot:
    tip = f"{named(found.course.model, found.start)}\nWhere the optimisers start. Drag it."
    x, y = ground.place(found.start, found.start_height)
    return Spot(float(x), float(y), START, "start", "start", tip)


def verdicts(found: Race, shown: int | None = None) -> list[Entry]:
    key = []
    for name, path in found.paths.items():
        optimiser = OPTIMISERS[name]
        text = path.verdict if shown is None or shown >= path.steps else f"at step {shown}"
        size = f" The step size is {wording.number(found.step_size)}." * optimiser.sized
        key.append(
            Entry(f"{optimiser.title}: {text}", theme.OPTIMISERS[name], optimiser.rule + size)
        )
    return key
