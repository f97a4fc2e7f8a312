"""The words that are on show at a place in the window."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QTabBar, QTableWidget, QWidget

from mlegui.gui.plotting.handling import HandledPlot


def texts_at(widget: QWidget, point: QPoint | None) -> list[str]:
    """The nearest first. With no point, those where the keyboard is."""
    texts: list[str] = []
    each: QWidget | None = widget
    while each and not each.isWindow():
        texts += _shown(each, None if point is None else widget.mapTo(each, point))
        texts += [each.accessibleName(), each.accessibleDescription(), _plain(each.toolTip())]
        each = each.parentWidget()
    return texts


def _shown(widget: QWidget, point: QPoint | None) -> list[str]:
    if isinstance(widget, HandledPlot):
        tip = "" if point is None else widget.tip_at(point)
        return [tip * (tip != widget.about), widget.accessibleDescription(), widget.about]
    if isinstance(widget, QTableWidget):
        return _in_table(widget, point)
    if isinstance(widget, QTabBar):
        return [widget.tabText(widget.currentIndex() if point is None else widget.tabAt(point))]
    if isinstance(widget, QComboBox):
        return [widget.currentText()]
    return [widget.text()] if isinstance(widget, QLabel | QAbstractButton) else []


def _in_table(table: QTableWidget, point: QPoint | None) -> list[str]:
    """A cell, its column's heading and its row's name."""
    row, column = table.currentRow(), table.currentColumn()
    if point is not None:
        inside = table.viewport().mapFrom(table, point)
        row, column = table.rowAt(inside.y()) if inside.y() >= 0 else -1, table.columnAt(inside.x())
    columns = [column] if column >= 0 else range(table.columnCount())
    found = [table.item(row, column), *map(table.horizontalHeaderItem, columns), table.item(row, 0)]
    items = [item for item in found if item]
    return [item.text() for item in items] + [_plain(item.toolTip()) for item in items]


def _plain(tip: str) -> str:
    return QTextDocumentFragment.fromHtml(tip).toPlainText()
