"""A plain, copyable table of results."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QMenu, QTableWidget, QTableWidgetItem

from mlegui.gui import theme
from mlegui.gui.files import offer_exports
from mlegui.gui.help import add_terms, place_of
from mlegui.gui.panels.columns import Need, column_widths, width_of
from mlegui.gui.readout import Readout
from mlegui.gui.text import tooltip

_MEASURED_ROWS = 30  # a table of iterations can have a thousand
_CHOOSING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)  # as good as a click


class Cell(NamedTuple):
    text: str = ""
    tip: str = ""
    colour: str = theme.TEXT
    bold: bool = False
    span: int = 1  # columns


class Table(QTableWidget, Readout):
    """As tall as its rows, up to `most_rows`; with None, as tall as it is let be."""

    def __init__(self, name: str, most_rows: int | None = None) -> None:
        super().__init__()
        self._most_rows = most_rows
        self._cells: dict[tuple[int, int], Cell] = {}
        self._headings: Sequence[Cell] = ()
        self._widths: list[int] = []
        self._needs: dict[tuple[int, int], Need] = {}  # by cell; the headings are row -1
        self.stale = False
        self.setAccessibleName(name)
        self.setFrameShape(QTableWidget.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(6, 0, 6, 0)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        self.verticalHeader().setDefaultSectionSize(theme.LINE + 4)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setStyleSheet(theme.styled(theme.HEADER_STYLE))
        header.setSectionsClickable(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)

    def show_rows(self, headings: Sequence[Cell], rows: Sequence[Sequence[Cell]]) -> None:
        self.stale = False
        if headings != self._headings or len(rows) != self.rowCount():
            self._reshape(headings, len(rows))
        for row, cells in enumerate(rows):
            spread = [each for cell in cells for each in (cell, *[Cell()] * (cell.span - 1))]
            for column in range(len(headings)):
                self._set(row, column, spread[column] if column < len(spread) else Cell())
        self._fit_columns()

    def show_reason(self, reason: str) -> None:
        headings = self._headings or [Cell()]
        rows = [[Cell(reason, reason, theme.MUTED, span=len(headings))]]
        self.show_rows(headings, rows + [[]] * (self.rowCount() - 1))

    def mark_stale(self) -> None:
        self.stale = True
        for (row, column), cell in self._cells.items():
            self._set(row, column, cell._replace(colour=theme.RULE))

    def texts(self) -> list[list[str]]:
        rows, columns = range(self.rowCount()), range(self.columnCount())
        return [[self._cells[row, column].text for column in columns] for row in rows]

    def cells(self) -> list[Sequence[Cell]]:
        """The headings, and then each row."""
        rows, columns = range(self.rowCount()), range(self.columnCount())
        return [self._headings, *([self._cells[row, k] for k in columns] for row in rows)]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        offer_exports(menu, self)
        add_terms(menu, self, place_of(event, self))
        menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _CHOOSING_KEYS and self.currentRow() >= 0:
            self.cellClicked.emit(self.currentRow(), self.currentColumn())
            return
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        chosen: dict[int, list[str]] = {}
        for row, column in sorted((i.row(), i.column()) for i in self.selectedIndexes()):
            chosen.setdefault(row, []).append(self._cells[row, column].text.replace("−", "-"))
        QApplication.clipboard().setText("\n".join("\t".join(row) for row in chosen.values()))

    def _reshape(self, headings: Sequence[Cell], rows: int) -> None:
        self._headings = headings
        self._cells.clear()
        self.clear()
        self.clearSpans()
        self.setRowCount(rows)
        self.setColumnCount(len(headings))
        for column, heading in enumerate(headings):
            item = QTableWidgetItem(heading.text)
            item.setToolTip(tooltip(heading.tip))
            self.setHorizontalHeaderItem(column, item)
        self._widths = []
        self._needs = {(-1, k): (k, 1, width_of(c.text, False)) for k, c in enumerate(headings)}
        self.horizontalHeader().setVisible(headed := any(heading.text for heading in headings))
        if self._most_rows:
            body = min(rows, self._most_rows) * self.verticalHeader().defaultSectionSize()
            self.setFixedHeight(headed * self.horizontalHeader().sizeHint().height() + body + 4)

    def _fit_columns(self) -> None:
        widths = column_widths(self._needs.values(), len(self._headings), self.viewport().width())
        if widths != self._widths:
            self._widths = widths
            for column, width in enumerate(widths):
                self.setColumnWidth(column, width)

    def _set(self, row: int, column: int, cell: Cell) -> None:
        old = self._cells.get((row, column))
        if cell == old:
            return
        self._cells[row, column] = cell
        if row < _MEASURED_ROWS:
            self._needs[row, column] = column, cell.span, width_of(cell.text, cell.bold)
        if (item := self.item(row, column)) is None:
            self.setItem(row, column, item := QTableWidgetItem())
        item.setText(cell.text)
        if old is None or old[1:] != cell[1:]:
            item.setToolTip(tooltip(cell.tip))
            item.setForeground(theme.colour(cell.colour))
            item.setFont(theme.font(bold=cell.bold))
            if cell.span != self.columnSpan(row, column) and (
                cell.span > 1 or (old and old.span > 1)
            ):
                self.setSpan(row, column, 1, cell.span)
