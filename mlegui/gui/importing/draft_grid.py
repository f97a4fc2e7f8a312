"""The editable grid of values and counts, with a blank row always waiting at the end."""

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QWidget

from mlegui.gui import theme
from mlegui.gui.importing.parts import Grid, Index, Role, tooltip
from mlegui.study.tables.draft import COUNT, Clip, Draft

_TOP = QModelIndex()
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class DraftModel(QAbstractTableModel):
    def __init__(self, parent: QObject, draft: Draft) -> None:
        super().__init__(parent)
        self.draft = draft

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.draft) + 1

    def columnCount(self, parent: Index = _TOP) -> int:
        return 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1)
        return "Count" if section == COUNT else "Value"

    def data(self, index: Index, role: int = 0) -> object:
        place = index.row(), index.column()
        if index.row() == len(self.draft):
            return "" if role == Role.EditRole else None
        match role:
            case Role.EditRole:
                return self.draft.text(*place)
            case Role.DisplayRole:
                return ("⚠ " if self.draft.fault(*place) else "") + self.draft.text(*place)
            case Role.ToolTipRole:
                return tooltip(self.draft.fault(*place))
            case Role.BackgroundRole if self.draft.fault(*place):
                return theme.tint(theme.FAULT, 0.15)
            case Role.ForegroundRole if self.draft.fault(*place):
                return theme.colour(theme.FAULT)
        return None

    def setData(self, index: Index, value: str, role: int = 0) -> bool:
        row = index.row()
        if row < len(self.draft):
            self.draft.enter(row, index.column(), value)
        elif value.strip():
            self.beginInsertRows(_TOP, row + 1, row + 1)
            self.draft.enter(row, index.column(), value)
            self.endInsertRows()
        self.dataChanged.emit(self.index(row, 0), self.index(row, COUNT))
        return True

    def paste(self, row: int, column: int, clip: Clip) -> None:
        self.beginResetModel()
        try:
            self.draft.paste(row, column, clip)
        finally:
            self.endResetModel()

    def delete(self, spans: list[tuple[int, int]]) -> None:
        keep = np.ones(len(self.draft), dtype=bool)
        for first, last in spans:
            keep[first : last + 1] = False
        self.beginResetModel()
        self.draft.delete(keep)
        self.endResetModel()


class DraftGrid(Grid):
    paste_requested = Signal()

    def __init__(self, model: DraftModel) -> None:
        super().__init__(model)
        self.draft_model = model
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.go_to(len(model.draft), 0)

    def go_to(self, row: int, column: int) -> None:
        index = self.draft_model.index(min(row, len(self.draft_model.draft)), column)
        self.selectionModel().setCurrentIndex(
            index, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        self.scrollTo(index)

    def finish_typing(self) -> None:
        """A button or a shortcut need not take the focus, which is what commits a cell."""
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)

    def delete_rows(self) -> None:
        self.finish_typing()
        selection = self.selectionModel().selection()  # its ranges: there may be a million cells
        ranges = (selection.at(i) for i in range(selection.count()))
        if spans := [(span.top(), span.bottom()) for span in ranges]:
            self.draft_model.delete(spans)
            self.go_to(min(spans)[0], 0)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:  # Enter
            self._move_down()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.state() != Grid.State.EditingState:  # or else the editor is about to close
                self._move_down()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_rows()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste_requested.emit()
        else:
            super().keyPressEvent(event)

    def _move_down(self) -> None:
        row, column = self.currentIndex().row() + 1, self.currentIndex().column()
        # After a row's count comes the next row's value.
        self.go_to(row, column if row < len(self.draft_model.draft) else 0)
