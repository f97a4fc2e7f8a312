"""The leading models laid over the sample: as densities, distribution functions and quantiles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.histograms import hull
from mlegui.core.model import Model
from mlegui.core.types import Array
from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.panels.densities import bar_marks, density_marks, headroom, value_axis
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.marks import Line, Mark, Points, Trail
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink, Shape
from mlegui.study import wording
from mlegui.study.comparison import Candidate, CompareOptions, Comparison, comparison
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_RIVALS = (
    Ink(theme.PINK, 2.0, (4.0, 1.5), Shape.SQUARE),
    Ink(theme.OCHRE, 2.0, (1.2, 1.2), Shape.TRIANGLE),
    Ink(theme.TEAL, 2.0, (6, 1.5, 1, 1.5), Shape.DOT),
)


def ranking_request(scene: Scene) -> Request:
    return ask(comparison, scene.problem, scene.option(CompareOptions).counts)


def model_name(model: Model) -> str:
    held = (
        f"{p.symbol} = {wording.number(v)}"
        for p, v in zip(model.family.parameters, model.known, strict=True)
        if v is not None
    )
    return ", ".join((model.family.title, *held))


def leaders(scene: Scene, found: Comparison) -> dict[Candidate, Ink]:
    """The scene's own model, in the estimate's ink, and the best of the others."""
    ranking = found.ranking(scene.option(CompareOptions).criterion)
    others = [candidate for candidate in ranking if candidate.model != scene.model]
    own = {candidate: theme.ESTIMATE for candidate in ranking if candidate.model == scene.model}
    return {**dict(zip(others, _RIVALS[: 3 - len(own)], strict=False)), **own}


class _ComparisonPanel(Panel):
    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ranking_request(scene),)

    def draw(self, scene: Scene, found: Comparison) -> Picture:
        if not found.fitted:
            raise Refusal("Working…" if found.waiting else "No model can be fitted to these data.")
        shown = leaders(scene, found)
        picture = self.compare(value_axis(scene, found.evidence.span, found.counts), found, shown)
        lines = not isinstance(self, QuantilesPanel)
        key = [
            Entry(model_name(each.model), ink, model_name(each.model), lines)
            for each, ink in shown.items()
        ]
        return replace(picture, key=key)

    def compare(self, x: Axis, found: Comparison, shown: dict[Candidate, Ink]) -> Picture:
        raise NotImplementedError


class DensitiesPanel(_ComparisonPanel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Densities", "The sample's histogram, under each fitted model.")

    def compare(self, x: Axis, found: Comparison, shown: dict[Candidate, Ink]) -> Picture:
        sample = found.evidence
        marks = bar_marks(sample.histogram, sample.by_integer)
        for candidate, ink in shown.items():
            marks += density_marks(candidate.density, ink, sample.by_integer)
        top = headroom(sample.histogram.density.max(), *(each.density for each in shown))
        return Picture(
            x, Axis("probability" if found.counts else "density", (0, top), (0, 0.08)), marks
        )


class DistributionsPanel(_ComparisonPanel):
    def __init__(self, store: Store) -> None:
        about = "The share of the sample at or below each value (grey), and each model's."
        super().__init__(store, "Distribution functions", about)

    def compare(self, x: Axis, found: Comparison, shown: dict[Candidate, Ink]) -> Picture:
        sample = found.evidence
        own = _staircase(sample.ranked, sample.ranks / len(sample.values))
        marks: list[Mark] = [Line(*own, theme.DATA, theme.tint(theme.DATA.colour, 0.2))]
        for candidate, ink in shown.items():
            marks.append(
                Line(*(_staircase(*candidate.cdf) if sample.by_integer else candidate.cdf), ink)
            )
        return Picture(x, Axis("share at or below", (0, 1), (0, 0.04)), marks)


class QuantilesPanel(_ComparisonPanel):
    def __init__(self, store: Store) -> None:
        about = "Each value against where the model would put it. A good fit follows the line."
        super().__init__(store, "Q–Q plot", about)

    def compare(self, x: Axis, found: Comparison, shown: dict[Candidate, Ink]) -> Picture:
        ranked = found.evidence.ranked
        low, high = hull([], ranked[0], ranked[-1])
        room = high - low  # a model with far heavier tails must not squash the rest
        ends = [np.clip(each.quantiles[[0, -1]], low - room / 2, high + room / 2) for each in shown]
        line = np.array([low - 2 * room, high + 2 * room])
        marks: list[Mark] = [Trail(line, line, theme.THEORY)]
        marks += [Points(each.quantiles, ranked, ink, 2.8) for each, ink in shown.items()]
        across = Axis("the model's quantiles", hull([(low, high)], *np.ravel(ends)))
        return Picture(across, replace(x, range=(low, high), padding=(0.06, 0.06)), marks)


def _staircase(x: Array, y: Array) -> tuple[Array, Array]:
    return np.r_[-np.inf, np.repeat(x, 2), np.inf], np.r_[0, 0, np.repeat(y, 2)]
