"""What is estimated, by which estimators, and over how many simulated samples."""

from functools import partial

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QToolButton, QVBoxLayout

from mlegui.core.simulate import MAX_REPLICATES
from mlegui.gui import theme
from mlegui.gui.controls.control import Choice, Control, heading, set_shown
from mlegui.gui.controls.dial import Dial
from mlegui.gui.controls.knobs import Knobs
from mlegui.gui.roster import Entrant, on_offer
from mlegui.gui.store import Store
from mlegui.gui.text import described, tooltip
from mlegui.study import edits, menus
from mlegui.study.scene import Scene

_REPLICATES = "How many samples are simulated. More sharpen the histograms, not the estimators."


class EstimatorsControl(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.target = Choice("What to estimate")
        self.target.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.boxes: dict[str, QCheckBox] = {}
        self.replicates = Dial(
            store, "samples", "The number of samples", (100, 1e6), (2, MAX_REPLICATES), _REPLICATES
        )
        self.more = QToolButton(autoRaise=True)
        self.more.setText("More estimators…")
        self.knobs = Knobs(store, lambda scene: [k for offer in scene.offers for k in offer.knobs])
        self._offered: list[Entrant] = []
        layout, top, self._list = QVBoxLayout(self), QHBoxLayout(), QVBoxLayout()
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        self._list.setSpacing(1)
        top.addWidget(heading("Estimate"))
        top.addWidget(self.target, 1)
        layout.addLayout(top)
        layout.addLayout(self._list)
        for widget in (self.more, self.knobs, self.replicates):
            layout.addWidget(widget)
        self.more.clicked.connect(self._unfold)
        self.target.activated.connect(self._choose_target)
        self.replicates.changed.connect(lambda count: store.edit(edits.set_replicates, count))
        self.follow(store.scene)

    def follow(self, scene: Scene) -> None:
        self.target.offer(((q.label, q.formula) for q in menus.targets(scene.model)), scene.target)
        self.target.setToolTip(tooltip(f"The quantity that the estimators aim at: {scene.target}"))
        if (offered := on_offer(scene)) != self._offered:
            self._build(offered)
        for formula, box in self.boxes.items():
            box.setChecked(formula in scene.estimators)
            if box.isChecked():
                set_shown(box, True)
        set_shown(self.more, any(box.isHidden() for box in self.boxes.values()))
        self.knobs.follow(scene)
        self.replicates.show_value(scene.repeats.replicates)

    def _build(self, offered: list[Entrant]) -> None:
        for box in self.boxes.values():
            box.hide()
            box.deleteLater()
        self._offered, self.boxes = offered, {}
        for formula, text, ink, knobs in offered:
            self.boxes[formula] = box = described(QCheckBox(text.replace("&", "&&")), tip=formula)
            palette = box.palette()
            palette.setColor(QPalette.ColorRole.WindowText, QColor(ink.colour))
            box.setPalette(palette)
            box.setFixedHeight(theme.LINE + 4)
            box.clicked.connect(partial(self._toggle, formula))
            self._list.addWidget(box)
            box.setVisible(not knobs)  # these wait behind "More estimators"

    def _unfold(self) -> None:
        for box in self.boxes.values():
            box.show()
        self.more.hide()

    def _choose_target(self) -> None:
        if self.target.value != self.store.scene.target:
            self.store.edit(edits.set_target, self.target.value)

    def _toggle(self, formula: str, *_: bool) -> None:
        self.store.edit(edits.set_estimator, formula, self.boxes[formula].isChecked())
