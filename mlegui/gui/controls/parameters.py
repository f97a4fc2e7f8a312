"""A slider for each parameter: the truth or, with the user's own data, the guess."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QPushButton, QVBoxLayout

from mlegui.core.family import Family
from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.controls.control import Control, heading, set_shown
from mlegui.gui.controls.dial import Dial
from mlegui.gui.store import Store
from mlegui.gui.text import described, label, tooltip
from mlegui.gui.worker import Answer
from mlegui.study import edits
from mlegui.study.landscape import guess, guess_ranges
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_KNOWN = "A known parameter is held at this value, and is not estimated."


class Parameters(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.dials: list[Dial] = []
        self.known: list[QCheckBox] = []
        self.heading = heading("")
        self._family: Family | None = None
        self._values: list[float] = []  # as on show
        self._rows = QVBoxLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setSpacing(3)
        top, known = QHBoxLayout(), label("known", theme.MUTED)
        known.setFont(theme.font(0.92))
        known.setToolTip(tooltip(_KNOWN))
        top.addWidget(self.heading, 1)
        top.addWidget(known)
        self._rows.addLayout(top)
        self.reveal = QPushButton("Reveal the truth")
        self.reveal.clicked.connect(lambda: store.set(hide_truth=False))
        self._rows.addWidget(self.reveal)
        self.reveal.hide()
        self.follow(store.scene)

    def requests(self, scene: Scene) -> Sequence[Request]:
        if not scene.own_data:
            return ()
        return ask(guess, scene.problem, scene.axes, scene.guess), ask(guess_ranges, scene.problem)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        self.follow(scene)
        if not scene.own_data:
            return
        place, ranges = (answer and answer.value for answer in answers)
        ready = not any(each is None or isinstance(each, Reason) for each in (place, ranges))
        for i, dial in enumerate(self.dials):
            if free := i in scene.model.free:
                for widget in (dial.slider, dial.box):
                    widget.setEnabled(not isinstance(place, Reason))
            if free and ready and place and ranges:
                self._values[i] = place.theta[i]
                dial.show_value(self._values[i], ranges[i], theme.GUESS.colour)

    def follow(self, scene: Scene) -> None:
        if scene.family is not self._family:
            self._build(scene.family)
        self.heading.setText("Your guess θ" if scene.own_data else "Truth θ*")
        set_shown(self.reveal, scene.truth_hidden)
        for i, parameter in enumerate(scene.family.parameters):
            known, dial = i not in scene.model.free, self.dials[i]
            set_shown(dial, known or not scene.truth_hidden)
            self.known[i].setChecked(known)
            if known or not scene.own_data:
                dial.slider.setEnabled(True)
                dial.box.setEnabled(True)
                span = None if scene.own_data else parameter.slider
                self._values[i] = scene.values[i]
                dial.show_value(scene.values[i], span, theme.MUTED if known else theme.TRUTH.colour)

    def _build(self, family: Family) -> None:
        self._family, self._values = family, [*self.store.scene.values]
        for dial in self.dials:
            dial.hide()
            dial.deleteLater()
        self.dials, self.known = [], []
        for i, parameter in enumerate(family.parameters):
            domain = parameter.domain
            whole = (int(domain.low), int(min(domain.high, 1e15))) if domain.integer else None
            tip = f"{parameter.name} must be {domain}. A typed value may lie beyond the slider."
            dial = Dial(self.store, parameter.label, parameter.name, parameter.slider, whole, tip)
            known = described(QCheckBox(), f"{parameter.name} is known", _KNOWN)
            dial.row.addWidget(known)
            dial.changed.connect(partial(self._set, i))
            known.clicked.connect(partial(self._toggle, i))
            self._rows.addWidget(dial)
            self.dials.append(dial)
            self.known.append(known)
        widest = max(dial.label.sizeHint().width() for dial in self.dials)
        for dial in self.dials:
            dial.label.setFixedWidth(widest)

    def _set(self, index: int, value: float) -> None:
        scene = self.store.scene
        if scene.own_data and index in scene.model.free:
            self.store.edit(edits.slide_guess, tuple(self._values), index, float(value))
        else:
            self.store.edit(edits.set_value, index, float(value))

    def _toggle(self, index: int, *_: bool) -> None:
        """With own data, a parameter that becomes known keeps the value on show."""
        scene, known = self.store.scene, self.known[index].isChecked()
        value = float(self._values[index]) if known and scene.own_data else None
        self.store.edit(edits.set_known, index, known, value)
