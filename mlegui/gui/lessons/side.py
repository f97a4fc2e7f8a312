"""What the pane that plays a lesson and the pane that writes one share."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from mlegui.gui import theme
from mlegui.gui.controls.control import Control
from mlegui.gui.lessons.highlight import Highlight
from mlegui.gui.store import Store
from mlegui.gui.workspace import Workspace


def row(*widgets: QWidget, stretched: QWidget | None = None) -> QHBoxLayout:
    made = QHBoxLayout()
    made.setSpacing(4)
    for widget in widgets:
        made.addWidget(widget, widget is stretched, Qt.AlignmentFlag.AlignVCenter)
    return made


class SidePane(Control):
    """A column at the right of a workspace. Its `body` scrolls, if it must."""

    def __init__(self, workspace: Workspace, store: Store) -> None:
        super().__init__(store)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setFixedWidth(19 * theme.LINE)
        self.workspace, self.highlight = workspace, Highlight(workspace)
        self.destroyed.connect(self.highlight.deleteLater)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(14, 8, 12, 8)
        self.body = QScrollArea(widgetResizable=True)
        self.body.setFrameShape(QScrollArea.Shape.NoFrame)
        self.body.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.body.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        QPainter(self).fillRect(0, 0, 1, self.height(), theme.colour(theme.RULE))

    def new_page(self) -> QVBoxLayout:
        page = QWidget()
        page.setBackgroundRole(QPalette.ColorRole.Base)
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 0, 0, 0)
        self.body.setWidget(page)  # which deletes the last
        return column
