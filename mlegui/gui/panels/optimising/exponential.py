"""A card with the model's exponential form, and the sample's sufficient statistic."""

import contextlib
from collections.abc import Iterator, Sequence

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QVBoxLayout, QWidget

from mlegui.core.model import Model
from mlegui.core.types import Reason
from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.controls.control import set_shown
from mlegui.gui.controls.formula import Formula, typeset
from mlegui.gui.readout import Readout
from mlegui.gui.text import described, label
from mlegui.study import wording
from mlegui.study.optimising.sufficiency import Statement, Sufficient, statement, sufficient
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_MOST_FORMULAS = 6
_ABOUT = (
    "Any two samples of this size with these sums have the same likelihood, up to a constant "
    "factor. η̂ is the natural parameter at the fit."
)


def typeset_statement(model: Model) -> Iterator[tuple[Statement, tuple[bytes, ...]] | None]:
    """In the background, as a typed formula can take seconds. One that is refused is left out."""
    yield None
    found, pictures = statement(model), []
    for latex in found.formulas:
        yield None
        with contextlib.suppress(Refusal):
            pictures.append(typeset(latex))
    yield found, tuple(pictures)


def _listed(values: Sequence[float]) -> str:
    text = ",  ".join(wording.number(value, 6) for value in values)
    return f"({text})" if len(values) > 1 else text


class FormCard(QWidget, Readout):
    optional = 1

    def __init__(self) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.headline = label(wrap=True)
        self.statistic = described(label(colour=theme.ACCENT, wrap=True), tip=_ABOUT)
        self.formulas = [Formula() for _ in range(_MOST_FORMULAS)]
        for each in (self.headline, self.statistic):
            each.setFont(theme.font(1.05, bold=True))
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 6, 10, 10)
        for widget in (self.headline, *self.formulas, self.statistic):
            column.addWidget(widget)
        column.addStretch()

    def requests(self, scene: Scene) -> Sequence[Request]:
        return ask(typeset_statement, scene.model), ask(sufficient, scene.problem)

    def show_results(
        self,
        scene: Scene,
        form: tuple[Statement, tuple[bytes, ...]],
        found: Sufficient | Reason | None,
    ) -> None:
        lines = [wording.sentence(found)] if isinstance(found, Reason) else []
        if isinstance(found, Sufficient):
            lines.append(
                f"This sample: n = {scene.problem.n:,},  ΣT(xᵢ) = {_listed(found.totals.tolist())}"
            )
            if found.natural is not None:
                lines.append(f"Its fit: η̂ = {_listed(found.natural.tolist())}")
        self._show(form[0].headline, form[1], "\n".join(lines))

    def show_reason(self, reason: str) -> None:
        self._show(reason, (), "")

    def mark_stale(self) -> None:
        self._show("Working…", (), "")

    def _show(self, headline: str, pictures: tuple[bytes, ...], statistic: str) -> None:
        self.headline.setText(headline)
        self.statistic.setText(statistic)
        for k, formula in enumerate(self.formulas):
            set_shown(formula, k < len(pictures))
            formula.show_svg(pictures[k] if k < len(pictures) else b"")
