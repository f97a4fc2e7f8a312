"""What the convexity tool looks at."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.controls.control import Choice, Row, set_shown
from mlegui.gui.controls.formula_box import FormulaBox
from mlegui.gui.controls.number_box import NumberBox
from mlegui.gui.store import Store
from mlegui.gui.text import described, label, tooltip
from mlegui.study.optimising import convexity
from mlegui.study.optimising.convexity import GUISES, PRESETS, Bending
from mlegui.study.optimising.reliefs import read_function
from mlegui.study.scene import Scene

_TYPED = "A function of θ (or theta), of θ1 and θ2, or of x and y. Press Enter."
_NATURAL = "Draw the same ℓ over η. An exponential family's ℓ is always concave in η."


class SubjectPicker(Row):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.choice = Choice("Function")
        self.box = FormulaBox(
            "Your own function", "or type a function, such as theta^3 or x^2 - y^2"
        )
        self.box.setToolTip(tooltip(_TYPED))
        self.ends = [NumberBox(f"{word} of the range", characters=5) for word in ("Start", "End")]
        self._range = [
            label("from", theme.MUTED),
            self.ends[0],
            label("to", theme.MUTED),
            self.ends[1],
        ]
        self._text = ""
        self.choice.activated.connect(self._choose)
        self.box.editingFinished.connect(self._enter)
        for end, box in enumerate(self.ends):
            box.entered.connect(partial(store.edit, convexity.set_span, end))
            box.refused.connect(store.refused)
        self.lay_out(self.choice, self.box, *self._range)

    def follow(self, scene: Scene) -> None:
        options = scene.option(Bending)
        text = "" if options.guise else options.formula
        items = [(name, (guise, "")) for guise, name in GUISES.items()]
        items += [(name, ("", formula)) for name, formula in PRESETS.items()]
        if text and text not in PRESETS.values():
            items.append(("Your own function", ("", text)))
        self.choice.offer(items, (options.guise, text))
        if text != self._text:
            self._text = text
            self.box.setText(text)
            self.box.show_mistake(None)
        for widget in self._range:
            set_shown(widget, not options.guise)
        for box, value in zip(self.ends, options.span, strict=True):
            box.show_value(value)

    def _choose(self) -> None:
        guise, formula = self.choice.value
        self.store.edit(convexity.set_subject, guise=guise, formula=formula)

    def _enter(self) -> None:
        if not (self.box.isModified() and self.box.text().strip()):
            return
        try:
            read_function(self.box.text())
        except Refusal as mistake:
            self.store.refused.emit(self.box.show_mistake(mistake))
        else:
            self.box.show_mistake(None)
            self.box.setModified(False)
            self.store.edit(convexity.set_subject, guise="", formula=self.box.text())


class NaturalSwitch(Row):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.box = described(QCheckBox("Natural parameters η"), "Natural parameters", _NATURAL)
        self.box.clicked.connect(lambda on: store.edit(convexity.set_subject, natural=on))
        self.lay_out(self.box)

    def follow(self, scene: Scene) -> None:
        self.box.setChecked(scene.option(Bending).natural)
