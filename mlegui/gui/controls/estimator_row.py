"""One estimator in the sidebar's list."""

from collections.abc import Callable

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSizePolicy, QToolButton, QWidget

from mlegui.gui import theme
from mlegui.gui.controls.buttons import link
from mlegui.gui.controls.verdicts import verdict_label
from mlegui.gui.roster import Entrant
from mlegui.gui.store import Store
from mlegui.gui.text import described
from mlegui.study import edits
from mlegui.study.typed import Typed


class EstimatorRow(QWidget):
    """A typed one can be removed, and has a line under it on whether it looks unbiased."""

    def __init__(self, store: Store, entrant: Entrant, typed: Typed | None) -> None:
        super().__init__()
        self.box = described(QCheckBox(entrant.label.replace("&", "&&")), tip=entrant.formula)
        palette = self.box.palette()
        palette.setColor(QPalette.ColorRole.WindowText, theme.colour(entrant.ink.colour))
        self.box.setPalette(palette)
        self.box.setFixedHeight(theme.LINE + 4)
        self.box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.box.clicked.connect(lambda on: store.edit(edits.set_estimator, entrant.formula, on))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.box, 0, 0)
        grid.setColumnStretch(0, 1)
        self.remove = remove_button(store, lambda: typed) if typed else None
        self.verdict = verdict_label() if typed else None
        if self.remove and self.verdict:
            grid.addWidget(self.remove, 0, 1)
            grid.addWidget(self.verdict, 1, 0, 1, 2)


def remove_button(store: Store, which: Callable[[], Typed]) -> QToolButton:
    def remove() -> None:
        store.edit(edits.remove_typed, which())

    button = link("×", "Remove", remove, "Remove this formula of yours.")
    button.setFixedSize(theme.LINE + 4, theme.LINE + 4)
    return button
