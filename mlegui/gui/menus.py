"""The menu bar."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from mlegui.gui import theme
from mlegui.gui.look import SCHEMES
from mlegui.gui.text import tooltip
from mlegui.study import edits, staging
from mlegui.study.examples import examples

if TYPE_CHECKING:
    from mlegui.gui.window import Window

_Key = QKeySequence.StandardKey


def add(
    menu: QMenu,
    text: str,
    act: Callable[[], object],
    *keys: _Key | str,
    ticked: Callable[[], bool] | None = None,
) -> QAction:
    """A menu entry. Its keys work even while the menu bar is hidden."""
    action = menu.addAction(text)
    action.triggered.connect(lambda: act())
    bindings = (
        QKeySequence.keyBindings(k) if isinstance(k, _Key) else [QKeySequence(k)] for k in keys
    )
    action.setShortcuts(list(dict.fromkeys(itertools.chain(*bindings))))
    owner = menu.parent()
    while not isinstance(owner, QMainWindow):
        assert owner is not None
        owner = owner.parent()
    owner.addAction(action)
    if ticked:
        action.setCheckable(True)
        menu.aboutToShow.connect(lambda: action.setChecked(ticked()))
    return action


def add_menus(window: Window) -> None:
    bar = window.menuBar()
    _file_menu(window, bar.addMenu("&File"))
    _edit_menu(window, bar.addMenu("&Edit"))
    _view_menu(window, bar.addMenu("&View"))
    _examples_menu(window, bar.addMenu("E&xamples"))
    _lessons_menu(window, bar.addMenu("&Lessons"))
    _help_menu(window, bar.addMenu("&Help"))


def _file_menu(window: Window, menu: QMenu) -> None:
    add(menu, "&New", lambda: window.filer.new())
    add(menu, "&Open…", window.importer.choose_file, _Key.Open)
    recent = menu.addMenu("Open &recent")
    recent.aboutToShow.connect(lambda: _list_recent(window, recent))
    add(menu, "&Type or edit data…", window.edit_data, "Ctrl+E")
    add(menu, "Type a &model…", lambda: window.editor.begin(), "Ctrl+Shift+M")
    menu.addSeparator()
    add(menu, "&Save", lambda: window.filer.save(), _Key.Save)
    add(menu, "Save &as…", lambda: window.filer.save_as(), "Ctrl+Shift+S")
    exports = menu.addMenu("&Export")
    exports.aboutToShow.connect(lambda: window.exporter.offer_all(exports))
    add(menu, "&Copy the view as a picture", lambda: window.exporter.copy_picture(), "Ctrl+Shift+C")
    menu.addSeparator()
    add(menu, "&Quit", window.close, "Ctrl+Q")


def _list_recent(window: Window, menu: QMenu) -> None:
    menu.clear()
    for path in window.keeper.recent:
        add(
            menu,
            f"{path.name}  ({path.parent})".replace("&", "&&"),
            partial(window.open_file, path),
        )
    if menu.isEmpty():
        menu.addAction("No recent files").setEnabled(False)


def _edit_menu(window: Window, menu: QMenu) -> None:
    store = window.store
    add(menu, "&Undo", store.undo, _Key.Undo)
    add(menu, "&Redo", store.redo, "Ctrl+Shift+Z", _Key.Redo)
    menu.addSeparator()
    add(menu, "&Paste data", window.paste, _Key.Paste)
    add(menu, "&New sample", partial(store.edit, edits.new_sample), "Ctrl+N")


def _view_menu(window: Window, menu: QMenu) -> None:
    store, look = window.store, window.look
    for index in range(window.tabs.count()):
        title = window.tabs.tabText(index)
        add(menu, title, partial(store.edit, staging.set_view, title), f"Ctrl+{index + 1}")
    menu.addSeparator()
    add(menu, "&Present", lambda: window.set_presenting(not window.presenting), "F5", "F11")
    add(menu, "Show all the panels", window.step_back, "Esc")
    add(
        menu,
        "&Sidebar",
        lambda: window.sidebar.setHidden(not window.sidebar.isHidden()),
        "F9",
        ticked=lambda: not window.sidebar.isHidden(),
    )
    add(
        menu,
        "&Hide the truth",
        lambda: store.set(hide_truth=not store.scene.hide_truth),
        "Ctrl+T",
        ticked=lambda: store.scene.hide_truth,
    )
    add(menu, "&Freeze the curves as ghosts", partial(store.edit, staging.freeze), "Ctrl+G")
    add(menu, "Clear the &ghosts", partial(store.set, ghost=None), "Ctrl+Shift+G")
    menu.addSeparator()
    themes = menu.addMenu("&Theme")
    for scheme, name in SCHEMES.items():
        in_force = partial(lambda scheme: look.choices.scheme == scheme, scheme)
        add(themes, name, partial(look.choose, scheme=scheme), ticked=in_force)
    add(menu, "&Larger text", partial(look.step_text_size, 1), _Key.ZoomIn, "Ctrl+=")
    add(menu, "S&maller text", partial(look.step_text_size, -1), _Key.ZoomOut)
    add(menu, "&Usual text size", partial(look.choose, text_size=theme.USUAL_TEXT_SIZE), "Ctrl+0")


def _lessons_menu(window: Window, menu: QMenu) -> None:
    add(menu, "&Browse the lessons…", lambda: window.teacher.show_gallery(), "Ctrl+L")
    add(menu, "&Write a lesson", lambda: window.teacher.write())
    menu.addSeparator()
    for action in (
        add(menu, "&Next step", lambda: window.teacher.turn(1), "PgDown"),
        add(menu, "&Previous step", lambda: window.teacher.turn(-1), "PgUp"),
        add(menu, "&Edit this lesson", lambda: window.teacher.edit()),
        add(menu, "Close, and &keep this scene", lambda: window.teacher.keep_scene()),
        add(menu, "&Close the lesson", lambda: window.teacher.close(), "Ctrl+W"),
    ):
        action.setEnabled(False)  # which leaves their keys to sliders and lists
        window.lesson_changed.connect(action.setEnabled)


def _help_menu(window: Window, menu: QMenu) -> None:
    add(menu, "&Explain the terms here", window.help.explain, "F1")
    add(menu, "&Glossary", window.help.glossary)
    add(menu, "&Keys and mouse", window.help.shortcuts, "Ctrl+/")
    add(menu, "&What can I drag?", window.help.point)
    menu.addSeparator()
    add(menu, "&About mlegui", window.help.about)


def _examples_menu(window: Window, menu: QMenu) -> None:
    menu.setToolTipsVisible(True)
    for example in examples():
        action = add(menu, example.title, partial(window.replace_data, edits.load_example, example))
        action.setToolTip(tooltip(f"{example.description}\n{example.credit}"))
