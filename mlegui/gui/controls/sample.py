"""Where the sample comes from: simulation, or the user's own data."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPushButton,
    QRadioButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from mlegui.core.simulate import MAX_N
from mlegui.gui import theme
from mlegui.gui.controls.control import Control, heading, set_shown
from mlegui.gui.controls.dial import Dial
from mlegui.gui.controls.number_box import NumberBox
from mlegui.gui.store import Store
from mlegui.gui.text import described, label, tooltip
from mlegui.study import edits, wording
from mlegui.study.scene import Scene

_SEED = "The same seed always gives the same samples."


def _row(*widgets: QWidget) -> QWidget:
    made = QWidget()
    row = QHBoxLayout(made)
    row.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        row.addWidget(widget, 1 if isinstance(widget, QPushButton) or widget is widgets[0] else 0)
    return made


class SampleControl(Control):
    open_wanted = Signal()
    paste_wanted = Signal()
    edit_wanted = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.simulated, self.own = QRadioButton("Simulated"), QRadioButton("My data")
        self.size_dial = Dial(store, "size n", "The sample size", (1, 1000), (1, MAX_N))
        self.new_sample = described(
            QPushButton("New sample"), tip="Draw another sample from the truth (Ctrl+N)."
        )
        self.seed = NumberBox("The seed", (0, 10**9))
        self.seed.setToolTip(tooltip(_SEED))
        self.about = label(wrap=True)
        self.notes = label(colour=theme.MUTED, wrap=True)
        self.notes.setFont(theme.font(0.9))
        for text in (self.about, self.notes):  # a long file name must not widen the sidebar
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.open, self.paste, self.edit = map(QPushButton, ("Open…", "Paste", "Type…"))
        self._drawing = _row(self.new_sample, label("seed"), self.seed)
        self._switch = _row(heading("Data"), self.simulated, self.own)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        for widget in (self._switch, self.size_dial, self._drawing, self.about, self.notes):
            layout.addWidget(widget)
        layout.addWidget(_row(self.open, self.paste, self.edit))
        self.simulated.clicked.connect(lambda: self._choose(own=False))
        self.own.clicked.connect(lambda: self._choose(own=True))
        self.size_dial.changed.connect(lambda n: store.set(n=n))
        self.new_sample.clicked.connect(lambda: store.edit(edits.new_sample))
        self.seed.entered.connect(lambda seed: store.edit(edits.set_seed, seed))
        self.seed.refused.connect(store.refused)
        self.open.clicked.connect(self.open_wanted)
        self.paste.clicked.connect(self.paste_wanted)
        self.edit.clicked.connect(self.edit_wanted)
        self.follow(store.scene)

    def follow(self, scene: Scene) -> None:
        data = scene.data if scene.own_data else None
        (self.own if data else self.simulated).setChecked(True)
        self.own.setEnabled(scene.data is not None)
        self.size_dial.show_value(scene.n)
        self.seed.show_value(scene.seed)
        self.edit.setText("Edit…" if scene.data else "Type…")
        set_shown(self.size_dial, data is None)
        set_shown(self._drawing, data is None)
        set_shown(self.about, data is not None)
        set_shown(self.notes, bool(data and data.notes))
        if data:
            values = wording.count(len(data.values), "value")
            self.about.setText(f"{data.source}: {values}" if data.source else values)
            self.notes.setText(" ".join(data.notes))

    def _choose(self, own: bool) -> None:
        if own != self.store.scene.own_data:
            self.store.edit(edits.use_own_data, own)
