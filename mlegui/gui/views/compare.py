"""Which family suits the sample best?"""

from collections.abc import Sequence

from PySide6.QtWidgets import QHBoxLayout

from mlegui.gui.controls.control import Choice, Control, set_shown
from mlegui.gui.panels.comparison import (
    DensitiesPanel,
    DistributionsPanel,
    QuantilesPanel,
    ranking_request,
)
from mlegui.gui.panels.ranking import Ranking
from mlegui.gui.store import Store
from mlegui.gui.text import Aside, label, tooltip
from mlegui.gui.views.view import View
from mlegui.gui.worker import Answer
from mlegui.study import edits
from mlegui.study.comparison import CompareOptions, Comparison
from mlegui.study.requests import Request
from mlegui.study.scene import Scene

_KINDS = "A probability and a density are in different units, so the two are never ranked together."


class CompareControls(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.kind, self.criterion = Choice("Kind of model"), Choice("Rank by")
        self.kind.setToolTip(tooltip(_KINDS))
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 4, 0, 0)
        row.addWidget(Aside("Every model that can give these values. Click one to adopt it."), 1)
        for widget in (self.kind, label("rank by"), self.criterion):
            row.addWidget(widget)
        self.kind.hide()
        self.kind.activated.connect(lambda: self._set(counts=self.kind.value))
        self.criterion.activated.connect(lambda: self._set(criterion=self.criterion.value))

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ranking_request(scene),)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        self.criterion.offer(
            (("AIC", "aic"), ("BIC", "bic")), scene.option(CompareOptions).criterion
        )
        if answers[0] and isinstance(found := answers[0].value, Comparison):
            self.kind.offer(
                (("Models for counts", True), ("Continuous models", False)), found.counts
            )
            set_shown(self.kind, found.either)

    def _set(self, **changes: object) -> None:
        self.store.edit(edits.set_options, CompareOptions, **changes)


class CompareView(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.controls, self.ranking = CompareControls(store), Ranking(store)
        self.densities, self.distributions = DensitiesPanel(store), DistributionsPanel(store)
        self.quantiles = QuantilesPanel(store)
        self.add_row(self.controls)
        self.add_row(self.ranking, stretch=2)
        self.add_row(self.densities, self.distributions, self.quantiles, stretch=3)
