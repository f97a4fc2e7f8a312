"""Offering to save, and asking where."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox, QWidget

from mlegui.errors import Refusal
from mlegui.gui.controls.buttons import without_icons
from mlegui.study.files import write_atomically

_Button = QMessageBox.StandardButton


def written(path: Path, text: str, say: Callable[[str], None]) -> bool:
    """Save the text, or else say why not."""
    try:
        write_atomically(path, text)
    except Refusal as refusal:
        say(str(refusal))
        return False
    return True


def ask_to_save(
    parent: QWidget,
    problem: str,
    question: str,
    save: Callable[[], None],
    discard: Callable[[], None],
) -> None:
    box = QMessageBox(QMessageBox.Icon.Question, "mlegui", problem, parent=parent)
    box.setInformativeText(question)
    box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.button(_Button.Save).clicked.connect(lambda: save())
    box.button(_Button.Discard).clicked.connect(lambda: discard())
    without_icons(box).open()


def offer_exports(menu: QMenu, subject: QWidget) -> None:
    """Add a panel's or a table's commands. The main window carries them out."""
    if exporter := getattr(subject.window(), "exporter", None):
        exporter.offer(menu, subject)


def ask_where_to_save(
    parent: QWidget, suggested: Path, kinds: Mapping[str, str], then: Callable[[Path], None]
) -> QFileDialog:
    """`kinds` names each suffix on offer. The dialog adds the suffix, and asks before replacing."""
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog = QFileDialog(parent, "Save", str(suggested))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()
    return dialog
