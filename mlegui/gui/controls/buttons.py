"""Buttons that come named, explained and connected."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialogButtonBox, QMessageBox, QPushButton, QToolButton

from mlegui.gui.text import described


def without_icons[Box: (QDialogButtonBox, QMessageBox)](box: Box) -> Box:
    """On Linux, Qt puts dated icons on its standard buttons, and on none of ours."""
    for each in box.buttons():
        each.setIcon(QIcon())
    return box


def button(text: str, tip: str, action: Callable[[], Any]) -> QPushButton:
    made = described(QPushButton(text), text, tip)
    made.clicked.connect(lambda: action())
    return made


def link(text: str, name: str, act: Callable[[], object], tip: str = "") -> QToolButton:
    button = described(QToolButton(autoRaise=True), name, tip or name)
    button.setText(text)
    button.clicked.connect(lambda: act())
    return button
