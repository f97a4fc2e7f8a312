"""A labelled slider with a number box."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from mlegui.core.histograms import Range
from mlegui.gui.controls.number_box import NumberBox
from mlegui.gui.controls.slider import Slider
from mlegui.gui.store import Store
from mlegui.gui.text import label, tooltip


class Dial(QWidget):
    """`whole` is the range that a typed whole number may have; the slider covers `span`."""

    changed = Signal(object)

    def __init__(
        self,
        store: Store,
        text: str,
        name: str,
        span: Range,
        whole: tuple[int, int] | None = None,
        tip: str = "",
    ) -> None:
        super().__init__(toolTip=tooltip(tip or name))
        self.label, self.box = label(text), NumberBox(name, whole)
        self.slider = Slider(store, name, span, whole is not None)
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)
        self.row.setSpacing(5)
        for widget in (self.label, self.slider, self.box):
            self.row.addWidget(widget)
        self.slider.moved.connect(lambda value: self.changed.emit(int(value) if whole else value))
        self.box.entered.connect(self.changed)
        self.box.refused.connect(store.refused)

    def show_value(
        self, value: float, span: Range | None = None, colour: str | None = None
    ) -> None:
        self.slider.show_value(value, span, colour)
        self.box.show_value(value, (self.slider.span[1] - self.slider.span[0]) / 5)
