"""The table of estimators: each one's estimate here, and how it does over many samples."""

from collections.abc import Sequence

from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.readout import WITHHELD
from mlegui.gui.roster import Entrant, roster
from mlegui.study import wording
from mlegui.study.requests import Request, ask
from mlegui.study.sampling import Distribution, Sampling, estimates_here, sampling
from mlegui.study.scene import Scene

ERROR = " After the ± is its Monte Carlo standard error, which shrinks with more samples."
NAME = Cell("Estimator", "A rule that turns a sample into an estimate.")
_HERE = Cell("This sample", "The estimate from the sample in the data panel.")
MOMENTS = (
    Cell("Bias", "The mean of the estimates, less the truth." + ERROR),
    Cell("Variance", "How much the estimates vary about their own mean." + ERROR),
    Cell("MSE", "The mean squared error: variance plus squared bias." + ERROR),
)
COUNTS = Cell(
    "Boundary / failed",
    "Estimates on the edge of a parameter's range count towards the figures. Samples with no "
    "estimate are left out.",
)
BOUND = "The least variance that an unbiased estimator can have, with a sample of this size."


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
        found = Reason(WITHHELD) if scene.truth_hidden else found
        known = found if isinstance(found, Sampling) else None
        spread = (known.span[1] - known.span[0]) / 5 if known else None
        rows, counted = [], False
        for k, entrant in enumerate(roster(scene)):
            row = [name_cell(entrant)]
            if isinstance(estimate := here[k], Reason):
                row.append(Cell("none", wording.sentence(estimate), theme.MUTED))
            else:
                row.append(Cell(wording.number(estimate, resolving=spread), _HERE.tip))
            distribution = known.distributions[k] if known else found
            if isinstance(distribution, Distribution):
                counts = distribution.performance.boundary, distribution.performance.failed
                row += [*moment_cells(distribution), counts_cell(*counts)]
                counted |= any(counts)
            else:
                row.append(
                    reason_cell(distribution, 3) if isinstance(distribution, Reason) else Cell("…")
                )
            rows.append(row)
        headings = (NAME, _HERE, *MOMENTS, *[COUNTS] * counted)
        self.show_rows(headings, [*rows, bound_row(known, gap=2)])


def name_cell(entrant: Entrant) -> Cell:
    return Cell(entrant.label, entrant.formula, entrant.ink.colour, bold=True)


def reason_cell(reason: Reason, span: int, prefix: str = "") -> Cell:
    text = wording.sentence(prefix + reason.text)
    return Cell(text, text, theme.MUTED, span=span)


def counts_cell(boundary: int, failed: int) -> Cell:
    return Cell(f"{boundary:,} / {failed:,}", COUNTS.tip)


def moment_cells(distribution: Distribution) -> list[Cell]:
    """Bias, variance and MSE. Those that do not exist give way to the median and quartiles."""
    done, cells = distribution.performance, []
    for k, figure in enumerate((done.bias, done.variance, done.mse)):
        if isinstance(figure, Reason):  # and then so is any that follows it
            cells.append(_robust(distribution, figure, 3 - k))
            break
        cells.append(Cell(wording.simulated(figure), MOMENTS[k].tip))
    return cells


def _robust(distribution: Distribution, why: Reason, span: int) -> Cell:
    if distribution.count < 2:
        return reason_cell(why, span, "none: ")
    quartiles = [distribution.quantile(p) for p in (0.25, 0.5, 0.75)]
    low, median, high = (wording.number(q.value, 3, q.error and 10 * q.error) for q in quartiles)
    lacking = "Bias, variance, MSE undefined" if span == 3 else "None"
    text = f"{lacking}; median {median}, quartiles {low} to {high}"
    errors = ", ".join(map(wording.simulated, quartiles))
    tip = f"{wording.sentence(why)} The quartiles and median do exist: {errors}."
    return Cell(text, tip, theme.WARNING, span=span)


def bound_row(found: Sampling | None, gap: int) -> list[Cell]:
    """The bound comes after `gap` empty cells, under the variances."""
    name = Cell("Cramér–Rao bound", BOUND, bold=True)
    if found is None:
        return [name]
    if isinstance(found.bound, Reason):
        return [name, reason_cell(found.bound, 4, "no Cramér–Rao bound here: ")]
    return [name, *[Cell()] * gap, Cell(wording.number(found.bound), BOUND)]
