"""What is estimated, by which estimators, and over how many simulated samples."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QVBoxLayout

from mlegui.core.simulate import MAX_REPLICATES
from mlegui.gui.controls.buttons import link
from mlegui.gui.controls.control import Choice, Control, heading, set_shown
from mlegui.gui.controls.dial import Dial
from mlegui.gui.controls.estimator_row import EstimatorRow, remove_button
from mlegui.gui.controls.knobs import Knobs
from mlegui.gui.controls.own_formula import OwnFormulaDialog
from mlegui.gui.controls.verdicts import verdict
from mlegui.gui.roster import Entrant, on_offer
from mlegui.gui.store import Store
from mlegui.gui.text import tooltip
from mlegui.gui.worker import Answer
from mlegui.study import edits
from mlegui.study.requests import Request, ask
from mlegui.study.sampling import Sampling, sampling
from mlegui.study.scene import Scene
from mlegui.study.typed import Typed

_REPLICATES = "How many samples are simulated. More sharpen the histograms, not the estimators."


class EstimatorsControl(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.target = Choice("What to estimate")
        self.target.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.remove_target = remove_button(store, lambda: Typed(store.scene.target))
        self.rows: dict[str, EstimatorRow] = {}
        self.more = link("More estimators…", "", self._unfold, "Those with a slider of their own.")
        self.own = link("Type your own…", "", self._type_own, "An estimator, such as 2*mean(x).")
        self.knobs = Knobs(store, lambda scene: [k for offer in scene.offers for k in offer.knobs])
        self.replicates = Dial(
            store, "samples", "The number of samples", (100, 1e6), (2, MAX_REPLICATES), _REPLICATES
        )
        self._offered: list[tuple[Entrant, Typed | None]] = []
        layout, top, self._list, links = (
            QVBoxLayout(self),
            QHBoxLayout(),
            QVBoxLayout(),
            QHBoxLayout(),
        )
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        self._list.setSpacing(1)
        top.addWidget(heading("Estimate"))
        top.addWidget(self.target, 1)
        top.addWidget(self.remove_target)
        links.addWidget(self.more)
        links.addWidget(self.own)
        links.addStretch()
        for inner in (top, self._list, links):
            layout.addLayout(inner)
        layout.addWidget(self.knobs)
        layout.addWidget(self.replicates)
        self.remove_target.hide()
        self.target.activated.connect(self._choose_target)
        self.replicates.changed.connect(lambda count: store.edit(edits.set_replicates, count))
        self.follow(store.scene)

    @property
    def boxes(self) -> dict[str, QCheckBox]:
        return {formula: row.box for formula, row in self.rows.items()}

    def requests(self, scene: Scene) -> Sequence[Request]:
        typed = any(Typed(scene.target, formula) in scene.typed for formula in scene.estimators)
        if typed and not scene.truth_hidden:  # a bias would give it away
            return (ask(sampling, scene.problem, scene.contest, scene.repeats),)
        return ()

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        self.follow(scene)
        found = answers[0].value if answers and answers[0] else None
        formulas = (offer.formula for offer in scene.offers)
        results = (
            dict(zip(formulas, found.distributions, strict=True))
            if isinstance(found, Sampling)
            else {}
        )
        for formula, row in self.rows.items():
            if row.verdict:
                row.verdict.setText(verdict(results[formula]) if formula in results else "")

    def follow(self, scene: Scene) -> None:
        targets = [(quantity.label, quantity.formula) for quantity in scene.targets]
        self.target.offer([*targets, ("Type your own…", None)], scene.target)
        self.target.setToolTip(tooltip(f"The quantity that the estimators aim at: {scene.target}"))
        set_shown(self.remove_target, Typed(scene.target) in scene.typed)
        offered = [(e, Typed(scene.target, e.formula)) for e in on_offer(scene)]
        self._show_rows([(e, typed if typed in scene.typed else None) for e, typed in offered])
        for formula, row in self.rows.items():
            row.box.setChecked(formula in scene.estimators)
            if row.box.isChecked():
                set_shown(row, True)
        set_shown(self.more, any(row.isHidden() for row in self.rows.values()))
        self.knobs.follow(scene)
        self.replicates.show_value(scene.repeats.replicates)

    def _show_rows(self, offered: list[tuple[Entrant, Typed | None]]) -> None:
        if offered == self._offered:
            return
        for row in self.rows.values():
            row.hide()
            row.deleteLater()
        self._offered, self.rows = offered, {}
        for entrant, typed in offered:
            self.rows[entrant.formula] = row = EstimatorRow(self.store, entrant, typed)
            self._list.addWidget(row)
            row.setVisible(bool(typed) or not entrant.knobs)  # others wait behind "More"

    def _type_own(self) -> None:
        OwnFormulaDialog(self, self.store, estimator=True).open()

    def _unfold(self) -> None:
        for row in self.rows.values():
            row.show()
        self.more.hide()

    def _choose_target(self) -> None:
        if self.target.value is None:
            self.follow(self.store.scene)
            OwnFormulaDialog(self, self.store, estimator=False).open()
        elif self.target.value != self.store.scene.target:
            self.store.edit(edits.set_target, self.target.value)
