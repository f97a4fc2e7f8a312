"""Fisher information in its two forms: the variance of the score, and the mean curvature."""

import math
from collections.abc import Sequence

import numpy as np

from mlegui.core.histograms import hull
from mlegui.core.performance import Figure
from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.panels.large_n import common
from mlegui.gui.panels.large_n.normality import bell
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.plotting.marks import Bars, Mark, Points, Rule, Trail
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.study import wording
from mlegui.study.large_n import options
from mlegui.study.large_n.likelihoods import Scores, scores
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_SCORE = (
    "The score is the slope of ℓ at the truth, and each sample has its own. Sharp likelihoods "
    "have steep sides, so the more information there is, the more the score varies."
)
_GROWTH = "Information adds up: n observations hold n times as much as one."
_MEAN = "The mean slope of ℓ at the truth. In a regular model it is 0."
_VARIANCE = "The variance of ℓ's slope at the truth: the definition of information."
_CURVATURE = "The mean of −ℓ″ at the truth. In a regular model it equals the score's variance."
_SCORE_INK = theme.Ink(theme.ACCENT, 1.6)
_CURVATURE_INK = theme.Ink(theme.OCHRE, shape=theme.Shape.RING)


def _request(scene: Scene) -> Request:
    source, index = options.source(scene), options.parameter(scene)
    return ask(scores, source, index, options.size(scene), scene.repeats)


class ScorePanel(common.GrowingPanel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Scores", _SCORE)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (_request(scene),)

    def draw(self, scene: Scene, found: Scores) -> Picture:
        bars, exact = found.histogram, found.slice.slopes
        fill = theme.tint(_SCORE_INK.colour, 0.35)
        marks: list[Mark] = [
            Bars(bars.edges, bars.density, _SCORE_INK, fill),
            Rule(theme.FAINT, x=0),
        ]
        top = 1.05 * bars.density.max()
        if not exact.score_variance:
            key = [Entry(f"every sample gives {wording.number(found.mean.value)}", tip=_MEAN)]
        elif exact.mean_score:
            key = [Entry("not centred on 0", tip=_MEAN)]
        else:
            marks.append(curve := bell(found.n * exact.score_variance, common.LIMIT))
            top = max(top, 1.25 * curve.y.max())
            key = [
                Entry("N(0, nI)", common.LIMIT, "The score is a sum, so it tends to this.", True)
            ]
        symbol = found.slice.symbol
        label = (
            f"ℓ({symbol}* + 1) − ℓ({symbol}*)"
            if found.slice.domain.integer
            else f"slope of ℓ in {symbol}"
        )
        x = Axis(label, hull([(bars.edges[0], bars.edges[-1])], 0.0), (0.04, 0.04))
        varies = bool(exact.score_variance)
        y = Axis("density" * varies, (0, top or 1), (0, 0.02), ticks=varies)
        return Picture(x, y, marks, key, f"Scores at n = {found.n:,}")


class GrowthPanel(common.GrowingPanel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Growth with n", _GROWTH)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (_request(scene),)

    def draw(self, scene: Scene, found: Scores) -> Picture:
        exact, ends = found.slice.slopes, np.array([0.0, found.sizes[-1]])
        marks: list[Mark] = [Trail(ends, ends * exact.score_variance, theme.THEORY)]
        key = [Entry("variance of the score", _SCORE_INK, _VARIANCE)]
        rises = [exact.score_variance]
        if found.curvatures is not None and not isinstance(exact.curvature, Reason):
            rises.append(exact.curvature)
            if not math.isclose(exact.score_variance, exact.curvature, rel_tol=1e-3):
                marks.append(Trail(ends, ends * exact.curvature, theme.THEORY))
            marks.append(Points(found.sizes, found.curvatures, _CURVATURE_INK, 5.0))
            key.append(Entry("mean curvature", _CURVATURE_INK, _CURVATURE))
        marks.append(Points(found.sizes, found.variances, _SCORE_INK, 2.8))
        key.append(Entry("exact", theme.THEORY, "n times the value for one observation.", True))
        y = Axis("in the whole sample", hull([], 0.0, *(1.1 * ends[1] * np.array(rises))))
        return Picture(Axis("sample size n", (0, ends[1]), (0, 0.05), integer=True), y, marks, key)


class InformationTable(Table):
    tells_truth = True

    def __init__(self) -> None:
        super().__init__("Information", most_rows=3)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (_request(scene),)

    def show_results(self, scene: Scene, found: Scores) -> None:
        def row(name: str, tip: str, each: float | Reason, seen: Figure | Reason) -> list[Cell]:
            if isinstance(each, Reason) or isinstance(seen, Reason):
                why = wording.sentence(f"none: {each.text if isinstance(each, Reason) else ''}")
                return [Cell(name, tip, bold=True), Cell(why, why, theme.MUTED, span=3)]
            texts = (wording.number(each), wording.number(found.n * each), wording.simulated(seen))
            return [Cell(name, tip, bold=True), *(Cell(text, tip) for text in texts)]

        exact = found.slice.slopes
        headings = (
            Cell("At the truth"),
            Cell("One observation", "Worked out from the model."),
            Cell("Whole sample", "n times as much."),
            Cell("Whole sample, simulated", "After the ± is its Monte Carlo standard error."),
        )
        rows = (
            row("Mean score", _MEAN, exact.mean_score, found.mean),
            row("Variance of the score", _VARIANCE, exact.score_variance, found.variance),
            row("Mean curvature", _CURVATURE, exact.curvature, found.curvature),
        )
        self.show_rows(headings, rows)
