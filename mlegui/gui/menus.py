"""The menu bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from mlegui.gui.text import tooltip
from mlegui.study import edits
from mlegui.study.examples import examples

if TYPE_CHECKING:
    from mlegui.gui.window import Window

_Key = QKeySequence.StandardKey


def add_menus(window: "Window") -> None:
    bar, store = window.menuBar(), window.store

    def add(menu: QMenu, text: str, act: Callable[[], object], key: _Key | str = "") -> None:
        action = menu.addAction(text)
        action.triggered.connect(lambda: act())
        action.setShortcuts(
            QKeySequence.keyBindings(key) if isinstance(key, _Key) else [QKeySequence(key)]
        )

    file = bar.addMenu("&File")
    add(file, "&Open data…", window.importer.choose_file, _Key.Open)
    add(file, "&Type or edit data…", window.edit_data, "Ctrl+E")
    file.addSeparator()
    add(file, "&Quit", window.close, "Ctrl+Q")

    edit = bar.addMenu("&Edit")
    add(edit, "&Undo", store.undo, _Key.Undo)
    add(edit, "&Redo", store.redo, _Key.Redo)
    edit.addSeparator()
    add(edit, "&Paste data", window.paste, _Key.Paste)
    add(edit, "&New sample", partial(store.edit, edits.new_sample), "Ctrl+N")

    view = bar.addMenu("&View")
    for index in range(window.tabs.count()):
        add(
            view,
            window.tabs.tabText(index),
            partial(window.tabs.setCurrentIndex, index),
            f"Ctrl+{index + 1}",
        )

    historical = bar.addMenu("E&xamples")
    historical.setToolTipsVisible(True)
    for example in examples():
        add(historical, example.title, partial(store.edit, edits.load_example, example))
        historical.actions()[-1].setToolTip(tooltip(f"{example.description}\n{example.credit}"))
