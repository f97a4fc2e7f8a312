"""Tab follows the layout. Qt's own order is that of creation, and controls come and go."""

import itertools
from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget


def order_tabs(window: QWidget) -> None:
    for first, second in itertools.pairwise(tab_stops(window)):
        QWidget.setTabOrder(first, second)


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    """What the keyboard can reach within a widget, in reading order."""
    children = [child for child in widget.children() if isinstance(child, QWidget)]
    children.sort(key=lambda child: (child.y(), child.x()))
    for child in dict.fromkeys((*_laid_out(widget.layout()), *children)):
        if child.isVisible() and child.isEnabled() and not child.isWindow():
            if child.focusPolicy() & Qt.FocusPolicy.TabFocus and not child.focusProxy():
                yield child
            yield from tab_stops(child)


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    for item in (layout.itemAt(k) for k in range(layout.count())) if layout else ():
        if item and (widget := item.widget()):
            yield widget
        elif item:
            yield from _laid_out(item.layout())
