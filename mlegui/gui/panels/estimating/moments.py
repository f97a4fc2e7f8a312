"""The method of moments: where the model's moments cross the sample's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.histograms import hull
from mlegui.core.types import Theta
from mlegui.gui import theme
from mlegui.gui.panels.data import DataPanel
from mlegui.gui.panels.estimating.along import AlongPanel, marker, truth_rule, written
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.plotting.marks import Line, Mark, Rule, Spot, Trail
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink, Shape
from mlegui.study import wording
from mlegui.study.densities import data_picture
from mlegui.study.estimating.moments import (
    Crossing,
    Matching,
    Meeting,
    crossing,
    matched_density,
    matching,
    meeting,
)
from mlegui.study.estimating.options import along, guessed
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

MATCHED = Ink(theme.estimator_ink(1).colour, 2.2, shape=Shape.SQUARE)  # second in every menu
_SAMPLE = Ink(theme.MUTED, 1.6, (4.0, 2.5))
_TILDE = "θ̃"
_DIVISOR = "A sample moment is an average, with divisor n."
_ESTIMATE = "The method-of-moments estimate: where the model's moments equal the sample's."


class CrossingPanel(AlongPanel):
    def __init__(self, store: Store) -> None:
        about = (
            "The model's moment moves with θ, and the sample's does not. Any other free "
            "parameters are held at their own method-of-moments estimates."
        )
        super().__init__(store, "The moments cross", about)

    def requests(self, scene: Scene) -> Sequence[Request]:
        problem = scene.problem
        return ask(matching, problem), ask(crossing, problem, along(scene).axis, guessed(scene))

    def draw(self, scene: Scene, found: Matching, cross: Crossing) -> Picture:
        axis, (grid, moment), equation = along(scene).axis, cross.curve, cross.equation
        parameter = scene.family.parameters[axis]
        seen = moment[(grid >= cross.span[0]) & (grid <= cross.span[1]) & np.isfinite(moment)]
        # A moment can run off to ∞, which must not flatten the crossing.
        reach = 5 * np.median(np.abs(seen - equation.sample)) if len(seen) else 0
        seen = seen[np.abs(seen - equation.sample) <= reach]
        span = hull([(seen.min(), seen.max())] if len(seen) else [], equation.sample)
        marks: list[Mark] = [Rule(_SAMPLE, y=equation.sample), Line(grid, moment, theme.CURVE)]
        marks += truth_rule(found.truth, axis)
        marks.append(Rule(replace(theme.ESTIMATE, width=1.4), x=found.mle[axis], label="θ̂"))
        if found.solution is not None and np.isfinite(value := found.solution[axis]):
            level = equation.model(found.solution)
            marks.append(Rule(replace(MATCHED, width=1.4), x=value))
            marks.append(Spot(value, float(level), MATCHED, _TILDE, tip=_ESTIMATE))
        marks += marker("guess", *cross.guess)
        key = [
            Entry(f"sample's {written(equation.sample, span)}", _SAMPLE, _DIVISOR, line=True),
            Entry(
                f"model's {written(cross.guess[1], span)}", theme.CURVE, "At your guess.", line=True
            ),
        ]
        if found.solution is not None:
            text = f"estimate {_TILDE} = {written(found.solution[axis], cross.span)}"
            key.append(Entry(text, MATCHED, _ESTIMATE))
        x = Axis(parameter.label, cross.span, least_tick=parameter.domain.low)
        title = f"Matching the {equation.name}"
        return Picture(x, Axis(equation.name, span, (0.1, 0.14)), marks, key, title)


class MeetingPanel(Panel):
    def __init__(self, store: Store) -> None:
        about = "Each line joins the θ that match one moment. The estimate is where they all meet."
        super().__init__(store, "Every equation at once", about)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return ask(matching, scene.problem), ask(meeting, scene.problem, scene.axes)

    def draw(self, scene: Scene, found: Matching, lines: Meeting) -> Picture:
        marks: list[Mark] = []
        key = []
        for k, (equation, pieces) in enumerate(zip(found.equations, lines.lines, strict=True)):
            ink = Ink(theme.estimator_ink(k + 4).colour, 2.0, (4.0, 1.5, 1.0, 1.5)[: 2 * (k % 3)])
            marks += [Trail(piece[:, 0], piece[:, 1], ink) for piece in pieces]
            key += [Entry(equation.name, ink, "These θ match it.", line=True)] * bool(pieces)
        points = (
            (found.truth, theme.TRUTH, "θ*", "The true value."),
            (found.mle, theme.ESTIMATE, "θ̂", "The maximum likelihood estimate."),
            (found.solution, MATCHED, _TILDE, _ESTIMATE),
        )
        for theta, ink, label, tip in points:
            if theta is not None:
                marks.append(Spot(theta[scene.axes[0]], theta[scene.axes[1]], ink, label, tip=tip))
        parameters = (scene.family.parameters[i] for i in scene.axes)
        x, y = (
            Axis(p.label, span, least_tick=p.domain.low)
            for p, span in zip(parameters, lines.spans, strict=True)
        )
        return Picture(x, y, marks, key)


class MatchedData(DataPanel):
    """With the method's density in place of the guess's."""

    suits_any_model = False
    second = (MATCHED, f"moments {_TILDE}", "The density at the method-of-moments estimate.")

    def requests(self, scene: Scene) -> Sequence[Request]:
        return ask(data_picture, scene.problem), ask(matched_density, scene.problem)


class MomentTable(Table):
    def __init__(self) -> None:
        super().__init__("Moments", most_rows=4)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(matching, scene.problem),)

    def show_results(self, scene: Scene, found: Matching) -> None:
        free = scene.model.free
        headings = [Cell()]
        headings += [Cell(scene.family.parameters[i].label, "Its estimate.") for i in free]
        headings += [Cell(f"Moment: {each.name}", _DIVISOR) for each in found.equations]

        def row(name: str, colour: str, numbers: Sequence[float | None]) -> list[Cell]:
            texts = ("" if value is None else wording.number(value, 5) for value in numbers)
            cells = (Cell(text, over.tip) for text, over in zip(texts, headings[1:], strict=True))
            return [Cell(name, "", colour, bold=True), *cells]

        def numbers(theta: Theta) -> list[float]:
            moments = (float(each.model(np.array(theta))) for each in found.equations)
            return [*(theta[i] for i in free), *moments]

        sample = [*[None] * len(free), *(each.sample for each in found.equations)]
        rows = [row("The sample", theme.TEXT, sample)]
        matched = [None] * len(sample) if found.solution is None else numbers(found.solution)
        rows.append(row(f"Method of moments {_TILDE}", MATCHED.colour, matched))
        rows.append(row("Maximum likelihood θ̂", theme.ESTIMATE.colour, numbers(found.mle)))
        rows.append([Cell(found.remark, found.remark, theme.WARNING, span=len(headings))])
        self.show_rows(headings, rows)
