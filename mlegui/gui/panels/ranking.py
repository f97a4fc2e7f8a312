"""The table of models, best first. A click adopts one."""

from collections.abc import Sequence

from mlegui.core.model import Model
from mlegui.gui import theme
from mlegui.gui.panels.comparison import leaders, model_name, ranking_request
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.store import Store
from mlegui.study import wording
from mlegui.study.comparison import Candidate, CompareOptions, Comparison, adopt
from mlegui.study.requests import Request
from mlegui.study.scene import Scene

_BEHIND = " In brackets, how far behind the best: under 2 is close, and over 10 is far."
_HOPELESS = 10_000  # so far behind that every digit would only widen the columns
_HEADINGS = (
    Cell("Model", "Click a row to adopt its model."),
    Cell("AIC", "2k − 2ℓ, with k free parameters. Lower is better." + _BEHIND),
    Cell("BIC", "k log n − 2ℓ: harder on extra parameters. Lower is better." + _BEHIND),
    Cell("Maximum ℓ", "The log-likelihood at the fit. More parameters can only raise it."),
    Cell("Fit", "The maximum likelihood estimates."),
)


class Ranking(Table):
    def __init__(self, store: Store) -> None:
        super().__init__("Models, best first")
        self._store = store
        self._found: Comparison | None = None
        self._models: list[Model] = []
        self.cellClicked.connect(self._adopt)
        self.setSelectionBehavior(Table.SelectionBehavior.SelectRows)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ranking_request(scene),)

    def show_results(self, scene: Scene, found: Comparison) -> None:
        ranking, inks = found.ranking(scene.option(CompareOptions).criterion), leaders(scene, found)
        self._found, self._models = found, [candidate.model for candidate in ranking]
        rows = []
        for candidate in ranking:
            name = model_name(candidate.model) + "  ✓" * (candidate.model == scene.model)
            colour = inks[candidate].colour if candidate in inks else theme.TEXT
            row = [Cell(name, f"{name}\n{_HEADINGS[0].tip}", colour, bold=candidate in inks)]
            for criterion, heading in zip(("aic", "bic"), _HEADINGS[1:], strict=False):
                value = getattr(candidate, criterion)
                behind = value - min(getattr(each, criterion) for each in ranking)
                written = _tenths if behind < _HOPELESS else wording.number
                text = f"{written(value)}  ({'+' + written(behind) if behind else 'best'})"
                row.append(Cell(text, f"{text}\n{heading.tip}"))
            rows.append([*row, Cell(_tenths(candidate.loglik), _HEADINGS[3].tip), _fit(candidate)])
        for model, why in found.unfitted:
            rows.append(
                [
                    Cell(model_name(model), "", theme.MUTED),
                    Cell(why.text, why.text, theme.MUTED, span=4),
                ]
            )
        if found.waiting:
            rows.append([Cell(f"Fitting {found.waiting} more…", "", theme.MUTED)])
        self.show_rows(_HEADINGS, rows)

    def _adopt(self, row: int, column: int) -> None:
        if self._found and not self.stale and row < len(self._models):
            self.clearSelection()
            self._store.edit(adopt, self._models[row], self._found.evidence.values)


def _tenths(value: float) -> str:
    return f"{value:,.1f}".replace("-", "−") if abs(value) < 1e9 else wording.number(value)


def _fit(candidate: Candidate) -> Cell:
    parameters, theta = candidate.model.family.parameters, candidate.theta
    text = ",  ".join(
        f"{parameters[i].symbol} = {wording.number(theta[i])}" for i in candidate.model.free
    )
    exact = ", ".join(
        f"{parameters[i].name} = {wording.number(theta[i], 10)}" for i in candidate.model.free
    )
    return Cell(text, "\n".join((exact, *candidate.remarks)))
