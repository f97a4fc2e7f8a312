"""Help. Each part is imported when it is first wanted, which keeps the start quick."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtGui import QContextMenuEvent, QCursor
from PySide6.QtWidgets import QApplication, QMenu, QWidget

if TYPE_CHECKING:
    from mlegui.gui.window import Window

_POINTED = "pointer_seen"
_MOST_IN_A_MENU = 10


class Help:
    def __init__(self, window: Window, settings: QSettings) -> None:
        self._window, self._settings = window, settings

    def greet(self) -> None:
        if not self._settings.contains(_POINTED):
            self.point()

    def point(self) -> None:
        from mlegui.gui.help.pointer import Pointer

        if not any(each.isVisible() for each in self._window.findChildren(Pointer)):
            Pointer(self._window).heeded.connect(lambda: self._settings.setValue(_POINTED, True))

    def explain(self) -> None:
        """The terms under the mouse, and then those where the keyboard is."""
        from mlegui.gui.help import glossary, places

        spot, texts = QCursor.pos(), []
        if under := QApplication.widgetAt(spot):
            texts += places.texts_at(under, under.mapFromGlobal(spot))
        if focused := QApplication.focusWidget():
            texts += places.texts_at(focused, None)
        glossary.look_up(self._window, texts)

    def offer_terms(self, event: QContextMenuEvent) -> None:
        """For a control that has no menu of its own."""
        window, by_mouse = self._window, event.reason() == event.Reason.Mouse
        if widget := window.childAt(event.pos()) if by_mouse else window.focusWidget():
            menu = QMenu(window)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            add_terms(menu, widget, place_of(event, widget))
            menu.addAction("Glossary", self.glossary)
            menu.popup(event.globalPos())

    def glossary(self) -> None:
        from mlegui.gui.help import glossary

        glossary.look_up(self._window, [])

    def shortcuts(self) -> None:
        from mlegui.gui.help.shortcuts import Shortcuts

        Shortcuts(self._window).show()

    def about(self) -> None:
        from mlegui.gui.help.about import About

        About(self._window).show()


def place_of(event: QContextMenuEvent, widget: QWidget) -> QPoint | None:
    """None if it was the keyboard that asked for a menu."""
    return widget.mapFromGlobal(event.globalPos()) if event.reason() == event.Reason.Mouse else None


def add_terms(menu: QMenu, widget: QWidget, point: QPoint | None) -> None:
    """A submenu of the terms at a point of a widget, if there are any."""
    from mlegui.gui.help import glossary, places, terms

    texts = places.texts_at(widget, point)
    if found := terms.found_in(texts)[:_MOST_IN_A_MENU]:
        menu.addSeparator()
        explain = menu.addMenu("Explain")
        for term in found:
            explain.addAction(term.title, partial(glossary.look_up, widget.window(), texts, term))
