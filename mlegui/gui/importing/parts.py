"""What the two dialogs have in common."""

import html

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QLabel,
    QPushButton,
    QTableView,
)

from mlegui.gui import theme
from mlegui.gui.controls.buttons import without_icons

type Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

# A palette has no colour for errors.
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def tooltip(text: str) -> str | None:
    """Qt would take text that looks like HTML for HTML."""
    return f"<qt>{html.escape(text)}</qt>" if text else None


class Message(QLabel):
    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setMinimumHeight(2 * self.fontMetrics().lineSpacing())

    def tell(self, text: str) -> None:
        self.setPalette(QPalette())
        self.setText(text)

    def warn(self, text: str) -> None:
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.WindowText, theme.colour(theme.FAULT))
        self.setPalette(palette)
        self.setText(text)


class Grid(QTableView):
    def __init__(self, model: QAbstractTableModel) -> None:
        super().__init__()
        self.setModel(model)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        rows = self.verticalHeader()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 8)
        rows.setDefaultAlignment(RIGHT)
        rows.setMinimumWidth(32)
        # To paint a heading, Qt asks of every cell below it whether it is selected.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(model, self))


def dialog_buttons(dialog: QDialog, accept_text: str) -> tuple[QDialogButtonBox, QPushButton]:
    """A box with Cancel, and its accepting button."""
    box = without_icons(QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, dialog))
    box.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
    accept = box.addButton(accept_text, QDialogButtonBox.ButtonRole.AcceptRole)
    accept.setDefault(True)
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box, accept
