"""The list of families: grouped, and searchable by typing."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from mlegui.core.family import Family
from mlegui.families import CATALOGUE
from mlegui.gui import theme
from mlegui.gui.controls.control import Choice
from mlegui.gui.text import described

_NAME = Qt.ItemDataRole.UserRole
_ALSO_CALLED = {
    "normal": "gaussian bell",
    "normal-mixture": "gaussian",
    "white-noise": "gaussian power",
    "urn": "discrete uniform german tank",
    "laplace": "double exponential",
    "cauchy": "lorentz",
    "gumbel": "extreme value",
    "pareto": "power law",
    "bernoulli": "coin",
    "zero-inflated-poisson": "zip",
}


class ModelPicker(Choice):
    """Looks like a combo box, and opens the searchable list in place of its own."""

    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__("Model")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFont(theme.font(1.08, bold=True))
        self.activated.connect(lambda: self.picked.emit(self.value))

    def show_family(self, family: Family) -> None:
        self.offer(((each.title, name) for name, each in CATALOGUE.items()), family.name)

    def showPopup(self) -> None:
        popup = ModelList(self, self.value)
        popup.picked.connect(self.picked)
        corner = self.mapToGlobal(QPoint(0, self.height()))
        room = self.screen().availableGeometry().bottom() - corner.y() - 10
        popup.setGeometry(corner.x(), corner.y(), self.width(), min(max(room, 200), 640))
        popup.show()
        popup.search.setFocus()


class ModelList(QFrame):
    picked = Signal(str)

    def __init__(self, parent: QWidget, current: str) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setFont(theme.font())
        self._current = current
        self.search = described(QLineEdit(placeholderText="Type to search"), "Search models")
        self.list = described(QListWidget(), "Models")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.addWidget(self.search)
        layout.addWidget(self.list)
        self.search.textChanged.connect(self._fill)
        self.list.itemClicked.connect(self._pick)
        self._fill("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick(self.list.currentItem())
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _fill(self, typed: str) -> None:
        self.list.clear()
        typed, group, matches = typed.strip().lower(), None, {}
        for name, family in CATALOGUE.items():
            about = f"{name} {family.title} {family.group} {_ALSO_CALLED.get(name, '')}".lower()
            if not all(word in about for word in typed.split()):
                continue
            if family.group != group:
                self._add_heading(group := family.group)
            matches[name] = QListWidgetItem("   " + family.title, self.list)
            matches[name].setData(_NAME, name)
        if not matches:
            self._add_heading("No model matches")
            return
        best = min(matches, key=lambda name: not name.startswith(typed)) if typed else self._current
        self.list.setCurrentItem(matches[best])

    def _add_heading(self, text: str) -> None:
        item = QListWidgetItem(text, self.list)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setFont(theme.font(0.92, bold=True))
        item.setForeground(theme.colour(theme.MUTED))

    def _pick(self, item: QListWidgetItem | None) -> None:
        if item is not None and (name := item.data(_NAME)):
            self.close()
            self.picked.emit(name)
