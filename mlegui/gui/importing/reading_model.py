"""A reading as a grid: the cells as they were split, marked with what became of them."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette

from mlegui.gui import theme
from mlegui.gui.importing.parts import RIGHT, Index, Role, tooltip
from mlegui.study.tables import Reading
from mlegui.study.tables.cells import is_missing, is_number
from mlegui.study.tables.notes import ASIDES
from mlegui.study.tables.sheet import Row

_TOP = QModelIndex()
_RAW_LINES, _LONGEST_CELL = 1000, 200


class ReadingModel(QAbstractTableModel):
    def __init__(self, parent: QObject, reading: Reading) -> None:
        super().__init__(parent)
        self._take(reading)

    def show(self, reading: Reading) -> None:
        self.beginResetModel()
        self._take(reading)
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self._names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1)
        uses = {self._reading.column: " · values", self._reading.counts: " · counts"}
        return self._names[section][:_LONGEST_CELL] + uses.get(section, "")

    def data(self, index: Index, role: int = 0) -> object:
        row, column = index.row(), index.column()
        cells = self._rows[row]
        text = cells[column][:_LONGEST_CELL] if column < len(cells) else ""
        fate = self._fate(row, column, text)
        match role:
            case Role.DisplayRole:
                return {"missing": text or "missing", "fault": f"⚠ {text}"}.get(fate, text)
            case Role.ToolTipRole:
                return tooltip(self._reading.faults.get((row, column)) or _reason(fate) or text)
            case Role.TextAlignmentRole if fate in ("used", "missing", "fault") or is_number(text):
                return RIGHT
            case Role.BackgroundRole if fate in ("used", "fault"):
                return _tint() if fate == "used" else theme.tint(theme.FAULT, 0.15)
            case Role.ForegroundRole if fate == "fault":
                return theme.colour(theme.FAULT)
            case Role.ForegroundRole if _reason(fate):
                return QGuiApplication.palette().color(QPalette.ColorRole.PlaceholderText)
            case Role.FontRole:
                font = QFont()
                font.setBold(fate in ("header", "fault"))
                font.setItalic(fate == "missing")
                font.setStrikeOut(fate in ASIDES)
                return font
        return None

    def _take(self, reading: Reading) -> None:
        self._reading = reading
        self._rows: list[Row]
        if reading.table is not None:
            self._rows, self._names = reading.table.sheet.rows, reading.table.names
        else:  # the text could not be split
            lines = reading.source.text[: _RAW_LINES * _LONGEST_CELL].split("\n")
            self._rows, self._names = [(line,) for line in lines[:_RAW_LINES]], ["text"]

    def _fate(self, row: int, column: int, text: str) -> str:
        """One of header, fault, missing and used, a kind of aside, or nothing."""
        reading, table = self._reading, self._reading.table
        if table is None or not self._rows[row]:
            return ""
        if row == table.header:
            return "header"
        if row in table.asides:
            return table.asides[row]
        if (row, column) in reading.faults:
            return "fault"
        if column in (reading.column, reading.counts) or (reading.pooled and text):
            return "missing" if is_missing(text) else "used"
        return ""


def _reason(fate: str) -> str:
    if fate == "missing":
        return "Left out as missing."
    return f"Left out {ASIDES[fate]}." if fate in ASIDES else ""


def _tint() -> QColor:
    colour = QColor(QGuiApplication.palette().color(QPalette.ColorRole.Highlight))
    colour.setAlpha(45)
    return colour
