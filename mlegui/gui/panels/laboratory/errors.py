"""The mean squared error as variance plus squared bias, against the Cramér–Rao bound."""

import math
from collections.abc import Sequence

import numpy as np

from mlegui.core.performance import Figure
from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.panels import estimators
from mlegui.gui.panels.estimates import titled
from mlegui.gui.panels.laboratory.distributions import EXACT_ROW, exact_cell, judged
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.plotting.batches import Blocks, Segments
from mlegui.gui.plotting.marks import Label, Mark, Points, Rule
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.roster import roster
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink, Shape
from mlegui.study import wording
from mlegui.study.requests import Request
from mlegui.study.sampling import Distribution, Sampling, Theory
from mlegui.study.scene import Scene

BOUND = Ink(theme.TEXT, 1.3, (4.0, 3.0))
_ABOUT = (
    "The mean squared error is the variance plus the squared bias. No unbiased estimator's "
    "variance is below the Cramér–Rao bound; a biased one's can be."
)
_EFFICIENCY = Cell(
    "Efficiency",
    "The bound as a share of the MSE, which for an unbiased estimator is its variance. Only a "
    "biased estimator can truly pass 100%." + estimators.ERROR,
)
_EXACT = Ink(theme.TEXT, shape=Shape.DIAMOND)
_LIGHT = 0.35
_LONGEST = 30  # a bar this many times the shortest runs off the plot, lest the others vanish


class ErrorPanel(Panel):
    tells_truth = True
    optional = 1

    def __init__(self, store: Store) -> None:
        super().__init__(store, "MSE = variance + bias²", _ABOUT)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return judged(scene)

    def draw(self, scene: Scene, found: Sampling, known: Theory | Reason | None) -> Picture:
        rows, lengths, any_exact = len(found.distributions), [], False
        marks: list[Mark] = []
        for k, (entrant, each) in enumerate(zip(roster(scene), found.distributions, strict=True)):
            level, colour = rows - k - 0.68, entrant.ink.colour
            mse = each.performance.mse if isinstance(each, Distribution) else each
            if isinstance(mse, Reason) or not math.isfinite(mse.value):
                why = mse.text if isinstance(mse, Reason) else "some estimates are infinite"
                marks.append(Label(0, level + 0.4, entrant.label, colour, True))
                marks.append(Label(0, level, wording.sentence(f"no MSE: {why}")))
                continue
            assert isinstance(each, Distribution) and isinstance(each.performance.bias, Figure)
            square, reach = each.performance.bias.value**2, 2 * (mse.error or 0)
            variance, (low, high) = mse.value - square, (level - 0.2, level + 0.2)
            text = f"{entrant.label}: {wording.number(mse.value, 3)}"
            marks += [
                Blocks(
                    0, low, variance, high, theme.tint(colour, _LIGHT), _tip("Variance", variance)
                ),
                Blocks(
                    variance, low, mse.value, high, theme.tint(colour, 1), _tip("Bias²", square)
                ),
                Segments(mse.value - reach, level, mse.value + reach, level, Ink(theme.TEXT, 1.2)),
                Label(0, level + 0.4, text, colour, True),
            ]
            lengths.append(mse.value + reach)
            if isinstance(known, Theory) and (exact := known.of(k, each).mse) is not None:
                marks.append(Points(exact, level, _EXACT, 3.0))
                any_exact = True
        light = Ink(theme.MUTED, 9, strength=_LIGHT)
        key = [
            Entry("variance", light, estimators.MOMENTS[1].tip, line=True),
            Entry("bias²", Ink(theme.MUTED, 9), "The square of the bias.", line=True),
            Entry("± 2 Monte Carlo errors", Ink(theme.TEXT, 1.2), line=True),
            *[Entry("exact MSE", _EXACT, EXACT_ROW.tip)] * any_exact,
        ]
        if isinstance(found.bound, Reason):
            key.append(Entry("no Cramér–Rao bound", tip=wording.sentence(found.bound)))
        else:
            marks.append(Rule(BOUND, x=found.bound))
            key.append(Entry("Cramér–Rao bound", BOUND, estimators.BOUND, line=True))
            lengths.append(found.bound)
        sizes = np.array([length for length in lengths if length > 0] or [1.0])
        x = Axis("mean squared error", (0, min(sizes.max(), _LONGEST * sizes.min())), (0, 0.06))
        spare = max(3 - rows, 0) / 2  # so that few bars are no thicker
        y = Axis("", (-spare, rows + spare), (0, 0), ticks=False)
        return Picture(x, y, marks, key, titled(scene, self.title))


def _tip(name: str, value: float) -> str:
    return f"{name} {wording.number(value, 3)}"


class ErrorTable(Table):
    tells_truth = True
    optional = 1

    def __init__(self) -> None:
        super().__init__("Bias, variance and MSE", most_rows=9)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return judged(scene)

    def show_results(self, scene: Scene, found: Sampling, known: Theory | Reason | None) -> None:
        rows = []
        for k, (entrant, each) in enumerate(zip(roster(scene), found.distributions, strict=True)):
            name = estimators.name_cell(entrant)
            if isinstance(each, Reason):
                rows.append([name, estimators.reason_cell(each, 5)])
                continue
            done, share = each.performance, found.efficiency(each.performance.mse)
            efficiency = Cell(wording.share(share) if share else "", _EFFICIENCY.tip)
            counts = estimators.counts_cell(done.boundary, done.failed)
            rows.append([name, *estimators.moment_cells(each), efficiency, counts])
            if isinstance(known, Theory) and (exact := known.of(k, each)).bias is not None:
                share = found.efficiency(Figure(exact.mse, None)) if exact.mse else None
                efficiency = EXACT_ROW._replace(text=wording.percent(share.value) if share else "")
                figures = map(exact_cell, (exact.bias, exact.variance, exact.mse))
                rows.append([EXACT_ROW, *figures, efficiency])
        headings = (estimators.NAME, *estimators.MOMENTS, _EFFICIENCY, estimators.COUNTS)
        self.show_rows(headings, [*rows, estimators.bound_row(found, gap=1)])
