"""What the controls share."""

from collections.abc import Iterable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QWidget

from mlegui.gui import theme
from mlegui.gui.store import Store
from mlegui.gui.text import Aside, label
from mlegui.gui.worker import Answer
from mlegui.study.requests import Request
from mlegui.study.scene import Scene


class Control(QWidget):
    """Shows part of the scene, and edits it. It keeps no state of its own.

    Connect only to signals that the user alone sets off, such as `clicked` and `activated`.
    """

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store

    def follow(self, scene: Scene) -> None:
        raise NotImplementedError

    def requests(self, scene: Scene) -> Sequence[Request]:
        return ()

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        self.follow(scene)


class Row(Control):
    """Widgets side by side, in a row whose height does not change as they come and go."""

    def lay_out(self, *widgets: QWidget) -> None:
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.row.addWidget(widget)
        self.setFixedHeight(theme.LINE + 11)


class Hint(Row):
    """What to try, after any widgets. It gives way where room is short."""

    def __init__(self, store: Store, text: str = "", *widgets: QWidget) -> None:
        super().__init__(store)
        self.lay_out(*widgets)
        self.row.setContentsMargins(4, 0, 0, 0)
        self.row.addSpacing(6 * bool(widgets))
        self.row.addWidget(Aside(text), 1)

    def follow(self, scene: Scene) -> None:
        pass


class Choice(QComboBox):
    """A combo box whose items can be set on every frame, at no cost when they are unchanged."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._items: list[tuple[str, Any]] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)

    @property
    def value(self) -> Any:
        return self._items[self.currentIndex()][1]

    def offer(self, items: Iterable[tuple[str, Any]], current: Any) -> None:
        """Each item is a label and a value."""
        if (items := list(items)) != self._items:
            self._items = items
            self.clear()
            self.addItems([text for text, _ in items])
        self.setCurrentIndex(next((k for k, (_, v) in enumerate(items) if v == current), -1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the sidebar must not change what it passes over


def heading(text: str) -> QLabel:
    made = label(text, theme.MUTED)
    made.setFont(theme.font(0.92, bold=True))
    return made


def set_shown(widget: QWidget, shown: bool) -> None:
    """Qt lays the window out again on every setVisible, even one that changes nothing."""
    if widget.isHidden() == shown:
        widget.setVisible(shown)
