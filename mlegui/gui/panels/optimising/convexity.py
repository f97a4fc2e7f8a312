"""Convexity: a chord to drag, shading where the function bends the wrong way, and eigenvalues."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QColor

from mlegui.core.histograms import hull
from mlegui.core.types import Array, Mask
from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.terrain import ROLES
from mlegui.gui.plotting.figures import EVERYWHERE, Box, joined
from mlegui.gui.plotting.marks import Line, Mark, Region, Rule, Spot
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.study import edits, wording
from mlegui.study.optimising import convexity
from mlegui.study.optimising.convexity import Bending, Probe, Survey, probe, survey
from mlegui.study.optimising.reliefs import Fitted, Relief, Typed
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

type SubjectOf = Callable[[Scene], Typed | Fitted]
_SURFACE = (
    "A function is convex if no chord passes below its graph, and concave if none passes above. "
    "Drag the chord's ends and try. The verdict is for the range in the plot. On a map, the "
    "two bars at θ are the Hessian's axes, at right angles when both scales are alike."
)
_CHORD = "The function along the chord, from its end A to its end B."
_CURVATURE = (
    "Convexity needs a second derivative of at least 0 in every direction v, which is vᵀHv ≥ 0, "
    "at every point. The least and the greatest vᵀHv are the Hessian's eigenvalues."
)
_INK = theme.Ink(theme.PURPLE, 2.0)
_WRONG = theme.Ink(theme.RED, 2.4, shape=theme.Shape.SQUARE)
_ZERO = Rule(theme.FAINT, y=0.0)


def _shade() -> QColor:
    return theme.tint(_WRONG.colour, 0.16)


def _stretches(x: Array, wrong: Mask) -> list[Mark]:
    edges = np.r_[x[0], (x[1:] + x[:-1]) / 2, x[-1]]
    turns = edges[np.flatnonzero(np.diff(np.r_[False, wrong, False]))]
    return [Box((low, high), EVERYWHERE, _shade()) for low, high in turns.reshape(-1, 2)]


def _tame(values: Array, *held: float) -> tuple[float, float]:
    """The range of the values, less any end that shoots off."""
    known = values[np.isfinite(values)]
    if not len(known):
        return hull([], *held)
    least, low, high, most = np.quantile(known, [0, 0.1, 0.9, 1])
    reach = high - low or np.inf
    return hull([(max(least, low - reach), min(most, high + reach))], *held)


def _chord_verdict(found: Probe) -> Entry:
    side, other = ("above", "below")[:: found.relief.sign]
    if np.isnan(found.chord).any():
        return Entry(f"{found.relief.name} has no value at one end of the chord")
    if found.wrong.any():
        return Entry(f"the chord passes {other} the graph", _WRONG, _SURFACE, line=True)
    return Entry(
        f"the chord is nowhere {other} the graph", _INK, f"It stays on or {side} it.", True
    )


def _chord(x: Array, found: Probe) -> list[Mark]:
    order = np.argsort(x)
    wrong = Line(x[order], np.where(found.wrong, found.chord, np.nan)[order], _WRONG)
    return [Line(x[order], found.chord[order], _INK), wrong]


class _ReliefPanel(Panel):
    def __init__(self, store: Store, title: str, about: str, subject: SubjectOf) -> None:
        super().__init__(store, title, about)
        self._subject = subject

    def requests(self, scene: Scene) -> Sequence[Request]:
        subject, options = self._subject(scene), scene.option(Bending)
        point = scene.guess if isinstance(subject, Fitted) else ()
        return ask(survey, subject), ask(probe, subject, options.chord, options.spot, point)


class SurfacePanel(_ReliefPanel):
    default_grip = "guess"

    def __init__(self, store: Store, subject: SubjectOf = convexity.subject_of) -> None:
        super().__init__(store, "Convexity", _SURFACE, subject)
        self._survey: Survey | None = None

    def draw(self, scene: Scene, land: Survey, found: Probe) -> Picture:
        self._survey, relief = land, land.relief
        x = Axis(relief.variables[0], land.ranges[0], (0, 0))
        if len(land.ranges) == 1:
            heights = [found.values[0], found.values[-1], found.value]
            y = Axis(relief.name, _tame(land.values, *heights[:2]), (0.1, 0.1))
            marks = [
                *self._curve(land),
                *_chord(found.ends[0] @ [1 - found.along, found.along], found),
            ]
            points = np.array(
                [np.r_[found.ends[0], found.spot], np.nan_to_num(heights, nan=y.range[1])]
            )
        else:
            y = Axis(relief.variables[1], land.ranges[1], (0, 0))
            marks = [*self._map(land), joined(found.ends, _WRONG if found.wrong.any() else _INK)]
            marks += self._hessian_axes(land, found)
            points = np.c_[found.ends, found.spot]
        for end, label in enumerate("AB"):
            marks.append(
                Spot(
                    points[0, end],
                    points[1, end],
                    _INK,
                    label,
                    end,
                    "One end of the chord. Drag it.",
                )
            )
        tip = "Where the curvature is read off. Drag it, or click anywhere."
        marks.append(
            Spot(
                points[0, 2], points[1, 2], theme.GUESS, "η" if relief.warped else "θ", "guess", tip
            )
        )
        return Picture(x, y, marks, self._key(land, found), self._verdict(land))

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        if (land := self._survey) is None:
            return
        subject = self._subject(self.store.scene)
        if isinstance(grip, int):
            self.store.edit(convexity.set_chord_end, grip, land.shares(x, y))
        elif isinstance(subject, Typed):
            self.store.edit(edits.set_options, Bending, spot=land.shares(x, y))
        else:
            with np.errstate(all="ignore"):
                values = land.relief.inward(np.array([[x], [y]])[: len(subject.axes)])[:, 0]
            if np.isfinite(values).all():
                self.store.edit(edits.set_guess, dict(zip(subject.axes, values, strict=True)))

    @staticmethod
    def _verdict(land: Survey) -> str:
        relief, holds = land.relief, not (land.wrong.any() or land.kinked)
        return f"{relief.name} is {'' if holds else 'not '}{_property(relief)} here"

    @staticmethod
    def _key(land: Survey, found: Probe) -> list[Entry]:
        relief, key = land.relief, [_chord_verdict(found)]
        least, sign, extreme = (
            ("least", "<", "minimum") if relief.sign > 0 else ("greatest", ">", "maximum")
        )
        if land.wrong.any():
            what = "second derivative" if len(land.ranges) == 1 else f"{least} eigenvalue"
            ink = replace(_WRONG, strength=0.3)
            key.append(Entry(f"{what} {sign} 0", ink, _CURVATURE))
        elif land.kinked:
            key.append(Entry("it bends the wrong way at a corner or a break"))
        else:
            key.append(Entry(f"so any local {extreme} is global"))
        return key

    @staticmethod
    def _curve(land: Survey) -> list[Mark]:
        [x], relief = land.points, land.relief
        marks = [*_stretches(x, land.wrong), Line(x, land.values, theme.CURVE)]
        depth = relief.sign * land.values
        dips = 1 + np.flatnonzero((depth[1:-1] < depth[:-2]) & (depth[1:-1] <= depth[2:]))
        extreme = "minimum" if relief.sign > 0 else "maximum"
        for k in dips[np.argsort(depth[dips])][:4]:
            best = depth[k] <= np.nanmin(depth) + 1e-3 * (np.nanmedian(depth) - np.nanmin(depth))
            label = f"{'global' if best else 'local'} {extreme}"
            marks.append(
                Spot(x[k], land.values[k], theme.Ink(theme.MUTED), label, tip="Within the plot.")
            )
        return marks

    @staticmethod
    def _map(land: Survey) -> list[Mark]:
        marks: list[Mark] = [Region(*band, _shade()) for band in land.wrong_regions]
        contour = theme.Ink(theme.ACCENT, 1.0, strength=0.55)
        marks += [Region(*lines, None, contour) for lines in land.contours]
        if (best := land.relief.best) is not None:
            ink, label, tip = ROLES["estimate"]
            marks.append(
                Spot(best[0, 0], best[1, 0], ink, "η̂" if land.relief.warped else label, tip=tip)
            )
        return marks

    @staticmethod
    def _hessian_axes(land: Survey, found: Probe) -> list[Mark]:
        if found.hessian is None:
            return []
        values, vectors = np.linalg.eigh(found.hessian)
        marks: list[Mark] = []
        for value, vector in zip(values, vectors.T, strict=True):
            arm = 0.11 * vector / np.hypot(*(vector / np.diff(land.ranges)[:, 0]))
            wrong = found.relief.sign * value < -1e-12 * np.abs(values).max()
            ink = replace(_WRONG, width=2.0) if wrong else theme.Ink(theme.GUESS.colour)
            marks.append(joined(np.c_[found.spot - arm, found.spot + arm], ink))
        return marks


def _property(relief: Relief) -> str:
    return "convex" if relief.sign > 0 else "concave"


class ChordPanel(_ReliefPanel):
    def __init__(self, store: Store, subject: SubjectOf = convexity.subject_of) -> None:
        super().__init__(store, "Along the chord", _CHORD, subject)

    def draw(self, scene: Scene, land: Survey, found: Probe) -> Picture:
        if np.isnan(found.chord).any():
            raise Refusal(
                f"{found.relief.name} has no value at one end of the chord. Drag it back."
            )
        marks = [Line(found.along, found.values, theme.CURVE), *_chord(found.along, found)]
        marks += [Spot(end, found.chord[-end], _INK, label) for end, label in enumerate("AB")]
        y = Axis(found.relief.name, _tame(found.values, *found.chord[[0, -1]]), (0.1, 0.15))
        return Picture(Axis("share of the way from A to B", (0, 1), (0.03, 0.03)), y, marks)


class CurvaturePanel(_ReliefPanel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Curvature at θ", _CURVATURE, convexity.subject_of)

    def draw(self, scene: Scene, land: Survey, found: Probe) -> Picture:
        return (
            self._second_derivative(land, found)
            if len(land.ranges) == 1
            else self._by_direction(found)
        )

    @staticmethod
    def _second_derivative(land: Survey, found: Probe) -> Picture:
        [x], curvature = land.points, np.where(np.isnan(land.values), np.nan, land.curvature)
        marks = [*_stretches(x, land.wrong), _ZERO, Line(x, curvature, theme.CURVE)]
        key, held = [], [0.0, curvature[land.wrong].min(initial=0)]
        if found.hessian is not None:
            held.append(here := float(found.hessian[0, 0]))
            marks.append(Spot(found.spot[0], here, theme.GUESS, "θ"))
            key.append(Entry(f"second derivative {wording.number(here)}", theme.GUESS, _CURVATURE))
        y = Axis("second derivative", _tame(curvature, *held), (0.1, 0.1))
        return Picture(Axis(land.relief.variables[0], land.ranges[0], (0, 0)), y, marks, key)

    @staticmethod
    def _by_direction(found: Probe) -> Picture:
        if found.hessian is None:
            raise Refusal(f"{found.relief.name} has no curvature at this θ.")
        angles = np.linspace(0, 180, 91)
        ways = np.array([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
        bends = np.einsum("ia,ij,ja->a", ways, found.hessian, ways)
        values, vectors = np.linalg.eigh(found.hessian)
        wrong = bends < -1e-12 * np.abs(values).max()
        marks = [*_stretches(angles, wrong), _ZERO, Line(angles, bends, theme.CURVE)]
        for value, vector in zip(values, vectors.T, strict=True):
            axis = ", ".join(wording.number(round(part, 4), 3) for part in vector)
            tip = f"An eigenvalue of the Hessian, whose axis is ({axis})."
            marks.append(
                Spot(np.degrees(np.arctan2(*vector[::-1])) % 180, value, theme.GUESS, tip=tip)
            )
        text = "eigenvalues " + " and ".join(map(wording.number, values))
        x, y = (
            Axis("direction of v, in degrees", (0, 180), (0.02, 0.02)),
            Axis("vᵀHv", hull([], 0, *values), (0.1, 0.1)),
        )
        return Picture(x, y, marks, [Entry(text, theme.GUESS, _CURVATURE)])
