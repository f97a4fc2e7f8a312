"""The list of families: grouped, and searchable by typing."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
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
from mlegui.families.typed import GROUP, Definition, definition_of
from mlegui.gui import theme
from mlegui.gui.controls.control import Choice
from mlegui.gui.text import described

NEW = "type your own"

_PLACE = Qt.ItemDataRole.UserRole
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
    NEW: "new custom formula density",
    "zero-inflated-poisson": "zip",
}


class _Entry(NamedTuple):
    title: str
    group: str
    choice: str | Definition  # a name in the catalogue, one of the user's own, or NEW

    def matches(self, typed: str) -> bool:
        name = self.choice if isinstance(self.choice, str) else ""
        about = f"{name} {self.title} {self.group} {_ALSO_CALLED.get(name, '')}".lower()
        return all(word in about for word in typed.split())


_BUILT_IN = [_Entry(family.title, family.group, name) for name, family in CATALOGUE.items()]
_TYPE = _Entry("Type your own…", GROUP, NEW)


class ModelPicker(Choice):
    """Looks like a combo box, and opens the searchable list in place of its own."""

    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__("Model")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFont(theme.font(1.08, bold=True))
        self.activated.connect(lambda: self.picked.emit(self.value))

    def show_family(self, family: Family, own: tuple[Definition, ...]) -> None:
        current = definition_of(family)
        listed = dict.fromkeys(filter(None, (*own, current)))
        self._entries = [*(_Entry(each.name, GROUP, each) for each in listed), *_BUILT_IN]
        self.offer(((each.title, each.choice) for each in self._entries), current or family.name)

    def showPopup(self) -> None:
        popup = ModelList(self, [_TYPE, *self._entries], self.value)
        popup.picked.connect(self.picked)
        corner = self.mapToGlobal(QPoint(0, self.height()))
        room = self.screen().availableGeometry().bottom() - corner.y() - 10
        popup.setGeometry(corner.x(), corner.y(), self.width(), min(max(room, 200), 640))
        popup.show()
        popup.search.setFocus()


class ModelList(QFrame):
    picked = Signal(object)

    def __init__(self, parent: QWidget, entries: list[_Entry], current: str | Definition) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setFont(theme.font())
        self._entries, self._current = entries, current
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
        for place, entry in enumerate(self._entries):
            if entry.matches(typed):
                if entry.group != group:
                    self._add_heading(group := entry.group)
                matches[entry.choice] = QListWidgetItem("   " + entry.title, self.list)
                matches[entry.choice].setData(_PLACE, place)
        if not matches:
            self._add_heading("No model matches")
            QListWidgetItem("   " + _TYPE.title, self.list).setData(_PLACE, 0)
            return
        names = {each: each if isinstance(each, str) else each.name.lower() for each in matches}
        best = min(matches, key=lambda each: (not names[each].startswith(typed), each == NEW))
        self.list.setCurrentItem(matches[best if typed else self._current])

    def _add_heading(self, text: str) -> None:
        item = QListWidgetItem(text, self.list)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setFont(theme.font(0.92, bold=True))
        item.setForeground(theme.colour(theme.MUTED))

    def _pick(self, item: QListWidgetItem | None) -> None:
        if item is not None and (place := item.data(_PLACE)) is not None:
            self.close()
            self.picked.emit(self._entries[place].choice)
