"""A tab of the window."""

from collections.abc import Sequence

from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from mlegui.gui.presenter import Display
from mlegui.gui.store import Store

GAP = 6


class View(QWidget):
    """Rows of panels. While it is on show, each display in them is kept up to date."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.rows = QVBoxLayout(self)
        self.rows.setContentsMargins(GAP, 2, GAP, 0)
        self.rows.setSpacing(GAP)
        self._displays: list[Display] = []

    def add_row(self, *widgets: QWidget, stretch: int = 0, shares: Sequence[int] = ()) -> None:
        """With a `stretch`, the row takes that share of the height, in equal widths or `shares`."""
        row = QHBoxLayout()
        row.setSpacing(GAP if stretch else 2 * GAP)
        for widget in widgets:
            if stretch:
                widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            row.addWidget(widget, 1 if stretch or widget is widgets[0] else 0)
        for place, share in enumerate(shares):
            row.setStretch(place, share)
        self.rows.addLayout(row, stretch)
        self._displays += [widget for widget in widgets if isinstance(widget, Display)]

    def add_panels(
        self, main: QWidget, *beside: QWidget, stretch: int = 1, share: int = 58
    ) -> None:
        """One large panel, `share` percent of the width, and a column of others beside it."""
        column = View(self.store)
        column.rows.setContentsMargins(0, 0, 0, 0)
        for panel in beside:
            column.add_row(panel, stretch=1)
        self.add_row(main, column, stretch=stretch, shares=(share, 100 - share))
        self._displays += column.displays()

    def displays(self) -> list[Display]:
        """Those on show. A view whose options swap panels in and out leaves some out."""
        return self._displays
