"""A slider for each of some knobs."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QBoxLayout

from mlegui.gui.controls.control import Control, set_shown
from mlegui.gui.controls.dial import Dial
from mlegui.gui.store import Store
from mlegui.study import edits
from mlegui.study.knobs import Knob
from mlegui.study.scene import Scene


class Knobs(Control):
    """`which` says what knobs a scene has. They stand one above another, or else in a row."""

    def __init__(
        self, store: Store, which: Callable[[Scene], Sequence[Knob]], in_a_row: bool = False
    ) -> None:
        super().__init__(store)
        self.dials: dict[Knob, Dial] = {}
        self._which, ways = which, QBoxLayout.Direction
        self._box = QBoxLayout(ways.LeftToRight if in_a_row else ways.TopToBottom, self)
        self._box.setContentsMargins(0, 0, 0, 0)
        self._box.setSpacing(12 if in_a_row else 3)
        self.hide()

    def follow(self, scene: Scene) -> None:
        if (knobs := list(dict.fromkeys(self._which(scene)))) != list(self.dials):
            for dial in self.dials.values():
                dial.hide()
                dial.deleteLater()
            self.dials = {knob: self._dial(knob) for knob in knobs}
        set_shown(self, bool(knobs))
        for knob, dial in self.dials.items():
            dial.show_value(scene.knob(knob), scene.usual(knob)[1])

    def _dial(self, knob: Knob) -> Dial:
        dial = Dial(self.store, knob.label, knob.label, knob.slider, tip=knob.about)
        dial.changed.connect(partial(self.store.edit, edits.set_knob, knob))
        self._box.addWidget(dial)
        return dial
