"""Tab follows the layout. Qt's own order is that of creation, and controls come and go."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLayout, QScrollArea, QWidget


def move_focus(window: QWidget, forwards: bool) -> bool:
    """Whether there was anywhere to go."""
    widgets = list(_in_reading_order(window))[:: 1 if forwards else -1]
    after = widgets.index(focus) + 1 if (focus := window.focusWidget()) in widgets else 0
    stop = next(filter(_is_stop, widgets[after:] + widgets[:after]), None)
    if stop:
        window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)  # or no ring is drawn
        reasons = Qt.FocusReason
        stop.setFocus(reasons.TabFocusReason if forwards else reasons.BacktabFocusReason)
        for area in widgets:
            if isinstance(area, QScrollArea):
                area.ensureWidgetVisible(stop)  # which does nothing unless it is within
    return stop is not None


def _is_stop(widget: QWidget) -> bool:
    if isinstance(widget, QAbstractButton) and widget.autoExclusive():
        return widget.isChecked()  # the arrow keys reach the rest of its group
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and not widget.focusProxy()


def _in_reading_order(widget: QWidget) -> Iterator[QWidget]:
    children = [child for child in widget.children() if isinstance(child, QWidget)]
    children.sort(key=lambda child: (child.y(), child.x()))
    for child in dict.fromkeys((*_laid_out(widget.layout(), children), *children)):
        if child.isVisible() and child.isEnabled() and not child.isWindow():
            yield child
            yield from _in_reading_order(child)


def _laid_out(layout: QLayout | None, children: list[QWidget]) -> Iterator[QWidget]:
    """Never by `itemAt`: its wrappers outlive their items, and then corrupt the heap."""
    if layout is None:
        return
    inner = [each for each in layout.children() if isinstance(each, QLayout)]
    parts: list[QWidget | QLayout] = [*children, *inner]
    places = {layout.indexOf(part): part for part in parts}
    for part in (places[place] for place in sorted(places) if place >= 0):
        yield from _laid_out(part, children) if isinstance(part, QLayout) else [part]
