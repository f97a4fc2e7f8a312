"""The list of keys, read from the window's own actions, and of what the mouse does."""

from collections.abc import Iterable
from html import escape

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from mlegui.gui.help.page import Page

type Rows = list[tuple[str, str]]  # what is done, and how

_MOST_KEYS = 3  # for one action: the rest are for special keyboards
_BY_HAND = {
    "With the mouse": [
        ("Move a haloed marker, or a data dot", "Drag it"),
        ("Put the guess somewhere", "Click in a likelihood plot"),
        ("Add an observation", "Double-click in the data plot"),
        ("Remove an observation", "Right-click its dot"),
        ("Fill the window with a plot", "Double-click its title"),
        ("Open a plot’s menu", "Right-click, or click •••"),
        ("See what a number is", "Rest the mouse on it"),
        ("Explain a term", "Right-click it"),
    ],
    "In a plot": [
        ("Move the ringed handle", "Arrow keys"),
        ("Choose the next handle, or the one before", "Space, Shift+Space"),
        ("Fill the window, and come back", "Enter"),
        ("Open its menu, at the ringed handle", "Menu"),
    ],
    "In controls and tables": [
        ("Go to the next, or the one before", "Tab, Shift+Tab"),
        ("Move a slider a little, or a lot", "Arrow keys, Page Up, Page Down"),
        ("Choose a table’s row", "Arrow keys, then Enter or Space"),
        (
            "Copy the selected cells",
            QKeySequence("Ctrl+C").toString(QKeySequence.SequenceFormat.NativeText),
        ),
    ],
}


class Shortcuts(Page):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window, "Keys and mouse", 38, 36)
        html = ""
        for heading, rows in {**_BY_HAND, **_of_actions(window)}.items():
            html += f"<tr><td colspan=2><h3>{'<br>' * bool(html)}{escape(heading)}</h3></td></tr>"
            for what, how in rows:
                html += f"<tr><td>{escape(what)}</td><td class=aside>{escape(how)}</td></tr>"
        self.write(f"<table>{html}</table>")


def _of_actions(window: QMainWindow) -> dict[str, Rows]:
    """By menu, and then those that are in none."""
    groups, listed = {}, set()
    for title in window.menuBar().actions():
        if isinstance(menu := title.menu(), QMenu):
            actions = [a for each in (menu, *menu.findChildren(QMenu)) for a in each.actions()]
            groups[title.iconText()] = _rows(actions)
            listed.update(actions)
    groups["Anywhere"] = _rows(action for action in window.actions() if action not in listed)
    return {heading: rows for heading, rows in groups.items() if rows}


def _rows(actions: Iterable[QAction]) -> Rows:
    def keys(action: QAction) -> str:
        native = QKeySequence.SequenceFormat.NativeText
        return ", ".join(key.toString(native) for key in action.shortcuts()[:_MOST_KEYS])

    return [(action.iconText().rstrip("…"), keys(action)) for action in actions if keys(action)]
