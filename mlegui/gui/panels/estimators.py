"""The table of estimators: each one's estimate here, and how it does over many samples."""

from collections.abc import Sequence

from mlegui.core.performance import Figure, Performance
from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.roster import roster
from mlegui.study import wording
from mlegui.study.requests import Request, ask
from mlegui.study.sampling import Distribution, Sampling, estimates_here, sampling
from mlegui.study.scene import Scene

_ERROR = " After the ± is its Monte Carlo standard error, which shrinks with more samples."
_HEADINGS = (
    Cell("Estimator", "A rule that turns a sample into an estimate."),
    Cell("This sample", "The estimate from the sample in the data panel."),
    Cell("Bias", "The mean of the estimates, less the truth." + _ERROR),
    Cell("Variance", "How much the estimates vary about their own mean." + _ERROR),
    Cell("MSE", "The mean squared error: variance plus squared bias." + _ERROR),
)
_COUNTS = Cell(
    "Boundary / failed",
    "Estimates on the edge of a parameter's range count towards the figures. Samples with no "
    "estimate are left out.",
)
_BOUND = "The least variance that an unbiased estimator can have, with a sample of this size."


class EstimatorTable(Table):
    optional = 1

    def __init__(self) -> None:
        super().__init__("Estimators", most_rows=5)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (
            ask(estimates_here, scene.problem, scene.contest, scene.seed),
            ask(sampling, scene.problem, scene.contest, scene.repeats),
        )

    def show_results(
        self, scene: Scene, here: tuple[float | Reason, ...], found: Sampling | Reason | None
    ) -> None:
        known = found if isinstance(found, Sampling) else None
        spread = (known.span[1] - known.span[0]) / 5 if known else None
        rows, counted = [], False
        for k, entrant in enumerate(roster(scene)):
            row = [Cell(entrant.label, entrant.formula, entrant.ink.colour, bold=True)]
            if isinstance(estimate := here[k], Reason):
                row.append(Cell("none", wording.sentence(estimate), theme.MUTED))
            else:
                row.append(Cell(wording.number(estimate, resolving=spread), _HEADINGS[1].tip))
            distribution = known.distributions[k] if known else found
            if isinstance(distribution, Distribution):
                row += _figures(distribution.performance)
                counted |= bool(
                    distribution.performance.boundary or distribution.performance.failed
                )
            else:
                row.append(
                    _reason(distribution, 3) if isinstance(distribution, Reason) else Cell("…")
                )
            rows.append(row)
        rows.append([Cell("Cramér–Rao bound", _BOUND, bold=True), *_bound(known)])
        self.show_rows((*_HEADINGS, _COUNTS) if counted else _HEADINGS, rows)


def _reason(reason: Reason, span: int, prefix: str = "") -> Cell:
    text = wording.sentence(prefix + reason.text)
    return Cell(text, text, theme.MUTED, span=span)


def _figures(done: Performance) -> list[Cell]:
    cells = []
    for k, figure in enumerate((done.bias, done.variance, done.mse)):
        if not isinstance(figure, Figure):  # and then nor is any that follows it
            cells.append(_reason(figure, 3 - k, "none: "))
            break
        cells.append(Cell(wording.simulated(figure), _HEADINGS[2 + k].tip))
    return [*cells, Cell(f"{done.boundary:,} / {done.failed:,}", _COUNTS.tip)]


def _bound(found: Sampling | None) -> list[Cell]:
    if found is None:
        return []
    if isinstance(found.bound, Reason):
        return [_reason(found.bound, 4, "no Cramér–Rao bound here: ")]
    return [Cell(), Cell(), Cell(wording.number(found.bound), _BOUND)]
