"""The parabola at the peak of ℓ, the likelihood interval, and three tests on the one curve."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.hypotheses import Statistic, Verdicts
from mlegui.core.intervals import Interval
from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.panels.estimating.along import AlongPanel, marker, tangent, written
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.panels.terrain import Terrain
from mlegui.gui.plotting.marks import Label, Line, Mark, Points, Rule, Spot, Trail
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink
from mlegui.study import edits, wording
from mlegui.study.estimating.curves import Probe
from mlegui.study.estimating.hypotheses import Plausible, plausible, verdicts
from mlegui.study.estimating.options import along, guessed
from mlegui.study.landscape import Landscape
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_WALD, _SCORE, _RATIO = (Ink(colour, 3.0) for colour in (theme.WALD, theme.SCORE, theme.RATIO))
_PARABOLA = Ink(theme.WALD, 1.8, (3.5, 2.5))
_TESTS = (
    (
        "Wald",
        _WALD,
        "(θ̂ − θ₀)² · J",
        "How far θ₀ is from θ̂. J is the observed information, −ℓ″(θ̂).",
    ),
    (
        "Score",
        _SCORE,
        "ℓ′(θ₀)² / nI(θ₀)",
        "How steep ℓ is at θ₀. nI(θ₀) is the expected information in the whole sample.",
    ),
    ("Likelihood ratio", _RATIO, "2 · (ℓ(θ̂) − ℓ(θ₀))", "How far ℓ has fallen at θ₀."),
)
_INFORMATION = (
    "J = −ℓ″(θ̂), in the whole sample: the sharper the peak, the more the data say. The parabola "
    "has this curvature, and 1/√J is the standard error."
)
_INTERVAL = "The values whose ℓ is above the line: those that the likelihood-ratio test accepts."


def _close_up(terrain: Terrain, at: Probe) -> tuple[Axis, Axis]:
    """Never the whole of a bounded range: the peak needs the room."""
    return replace(terrain, backdrop=True).axes(at.theta)


def _parabola(land: Landscape, curvature: float | Reason, x: Axis) -> list[Mark]:
    if isinstance(curvature, Reason):
        return []
    low, high = x.range
    grid = np.linspace(1.5 * low - 0.5 * high, 1.5 * high - 0.5 * low, 161)
    gap = grid - land.estimate[land.section.axes[0]]
    return [Line(grid, land.loglik - curvature * gap * gap / 2, _PARABOLA)]


def _bar(x: Sequence[float], y: Sequence[float], ink: Ink) -> list[Mark]:
    return [Trail(np.array(x), np.array(y), ink), Points(np.array(x), np.array(y), ink, 3.5)]


class CurvaturePanel(AlongPanel):
    default_grip = None

    def __init__(self, store: Store) -> None:
        about = f"{_INFORMATION}\nDrag the level line up or down to change the interval's level."
        super().__init__(store, "Curvature and the likelihood interval", about)
        self._peak = 0.0

    def requests(self, scene: Scene) -> Sequence[Request]:
        return *super().requests(scene), ask(plausible, along(scene), scene.level)

    def draw(self, scene: Scene, land: Landscape, at: Probe, high: Plausible) -> Picture:
        curvature, terrain, self._peak = high.information, Terrain(land, log=True), land.loglik
        x, y = _close_up(terrain, at)
        level = land.loglik - high.fall
        y = replace(y, range=(land.loglik - max(7, 1.2 * high.fall), land.loglik))
        marks = [Rule(theme.THEORY, y=level), *terrain.ground(x.range)]
        marks += [*_parabola(land, curvature, x), *terrain.landmarks()]
        for ends in high.stretches:
            marks += _bar(ends, (level, level), _RATIO)
        drop = f"−{wording.number(high.fall, 3)}"
        marks.append(Spot(np.inf, level, Ink(theme.TEXT), drop, "level", "Drag to set the level."))
        if isinstance(curvature, Reason):
            key = [Entry(f"No parabola: {curvature.text}")]
        else:
            error = wording.number(curvature**-0.5, 3)
            text = f"observed information {wording.number(curvature)}, standard error {error}"
            key = [Entry(text, _PARABOLA, _INFORMATION, line=True)]
        listed = " and ".join(wording.interval(Interval(*ends)) for ends in high.stretches)
        share = f"L above {wording.number(100 * math.exp(-high.fall), 3)}% of its peak"
        name = share if high.doubt else f"{100 * scene.level:.4g}% likelihood interval"
        doubt = (
            f"\nIts confidence is not the level set, as {high.doubt.text}." if high.doubt else ""
        )
        key.append(Entry(f"{name}: {listed}", _RATIO, _INTERVAL + doubt, line=True))
        return Picture(x, y, marks, key, self.titled(scene))

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        level = math.erf(math.sqrt(max(self._peak - y, 0)))
        self.store.edit(edits.set_level, round(min(max(level, 0.5), 0.999), 3))


class TestsPanel(AlongPanel):
    def __init__(self, store: Store) -> None:
        about = "Three ways to measure how badly θ₀ fits. Were ℓ a parabola, they would agree."
        super().__init__(store, "Three tests of θ = θ₀", about)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return *super().requests(scene), ask(verdicts, along(scene), guessed(scene))

    def draw(self, scene: Scene, land: Landscape, at: Probe, found: Verdicts) -> Picture:
        terrain, estimate = Terrain(land, log=True), float(land.estimate[along(scene).axis])
        x, y = _close_up(terrain, at)
        fall = land.loglik - at.loglik
        y = replace(
            y, range=(land.loglik - max(4, 1.25 * fall if fall < 1e200 else 0), land.loglik)
        )
        marks = [*terrain.ground(x.range), Rule(theme.FAINT, y=land.loglik)]
        key, middle = [], (estimate + at.value) / 2
        for (name, ink, _, tip), statistic in zip(_TESTS, _listed(found), strict=True):
            value = "none" if isinstance(statistic, Reason) else wording.number(statistic.value, 3)
            why = wording.sentence(statistic) if isinstance(statistic, Reason) else tip
            key.append(Entry(f"{name} {value}", ink, why, line=True))
        if isinstance(found.wald, Statistic):
            marks += _bar((estimate, at.value), (land.loglik, land.loglik), _WALD)
        if isinstance(found.score, Statistic):
            marks += tangent(at, x.range, _SCORE)
            step = np.sign(at.value - estimate) * (x.range[1] - x.range[0]) / 12
            downhill = at.value + step, at.loglik + at.slope * step
            marks.append(Label(*downhill, "slope", _SCORE.colour, bold=True))
        marks += _bar((at.value, at.value), (land.loglik, max(at.loglik, -1e300)), _RATIO)
        marks += [*terrain.landmarks()[-1:], marker("guess", at.value, at.loglik, "θ₀")[-1]]
        if fall > (y.range[1] - y.range[0]) / 10:  # room for words
            depth = (land.loglik + max(at.loglik, y.range[0])) / 2
            marks.append(Label(at.value, depth, "fall", _RATIO.colour, bold=True))
            if isinstance(found.wald, Statistic):
                above = land.loglik + (y.range[1] - y.range[0]) / 25
                marks.append(Label(middle, above, "gap", _WALD.colour, bold=True))
        return Picture(
            x,
            y,
            marks,
            key,
            self.titled(scene, f"Three tests of θ₀ = {written(at.value, x.range)}"),
        )


def _listed(found: Verdicts) -> tuple[Statistic | Reason, ...]:
    return found.wald, found.score, found.ratio


class TestTable(Table):
    def __init__(self) -> None:
        super().__init__("Tests", most_rows=3)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(verdicts, along(scene), guessed(scene)),)

    def show_results(self, scene: Scene, found: Verdicts) -> None:
        headings = (
            Cell("Test"),
            Cell("Formula"),
            Cell("Statistic", "In large samples it is χ² with 1 degree of freedom, if θ = θ₀."),
            Cell("p-value", "The chance of a larger statistic if θ = θ₀, by that approximation."),
            Cell(
                f"At the {100 * (1 - scene.level):.3g}% level", "Rejected if the p-value is less."
            ),
        )
        rows = []
        for (name, ink, formula, tip), statistic in zip(_TESTS, _listed(found), strict=True):
            row = [Cell(name, tip, ink.colour, bold=True), Cell(formula, tip)]
            if isinstance(statistic, Reason):
                row.append(_none("none", statistic, 3))
            elif isinstance(statistic.p, Reason):
                row += [Cell(wording.number(statistic.value), tip), _none("no χ²", statistic.p, 2)]
            else:
                rejected = statistic.p < 1 - scene.level
                p = wording.number(statistic.p, 3) if statistic.p > 1e-300 else "below 1e−300"
                row += [Cell(wording.number(statistic.value), tip), Cell(p, headings[3].tip)]
                row.append(
                    Cell(
                        "θ₀ is " + "not " * (not rejected) + "rejected",
                        headings[4].tip,
                        bold=rejected,
                    )
                )
            rows.append(row)
        self.show_rows(headings, rows)


def _none(what: str, reason: Reason, span: int) -> Cell:
    return Cell(f"{what}: {reason.text}", wording.sentence(reason), theme.MUTED, span=span)
