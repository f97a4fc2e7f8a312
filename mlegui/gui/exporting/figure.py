"""The displays that make up a figure, and their Drawing. Controls are no part of it."""

import functools
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QScrollBar, QWidget

from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.exporting.drawing import Drawing, Recorder
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.table import Table
from mlegui.gui.presenter import Presenter
from mlegui.gui.readout import Readout
from mlegui.gui.workspace import Workspace


def on_show(workspace: Workspace) -> list[QWidget]:
    """The plots, tables and lines of results."""
    return [
        each
        for each in workspace.displays()
        if isinstance(each, Readout)
        and isinstance(each, QWidget)
        and workspace.stage.isAncestorOf(each)
        and each.isVisible()
    ]


def are_final(parts: Sequence[QWidget], presenter: Presenter) -> bool:
    panels = [each for each in parts if isinstance(each, Panel)]
    moving = any(panel.easing or panel.store.dragging for panel in panels)
    return not moving and presenter.final([*parts, *(panel.ghost for panel in panels)])


def long_page(parts: Sequence[QWidget]) -> QWidget | None:
    """A page that scrolls is taken whole."""
    return parts[0].widget() if len(parts) == 1 and isinstance(parts[0], QScrollArea) else None


def bounds(parts: Sequence[QWidget]) -> QRect:
    """In the window."""
    if not parts:
        raise Refusal("This view has nothing to show for this model, so there is no figure.")
    return functools.reduce(QRect.united, map(_place, _unrolled(parts)))


def drawing(parts: Sequence[QWidget], title: str) -> Drawing:
    box, recorder = bounds(parts), Recorder()
    recorder.fill(QRect(QPoint(), box.size()), theme.colour(theme.BACKDROP))
    for part in _unrolled(parts):
        place = _place(part).translated(-box.topLeft())
        with _posed(part):
            _record(recorder, part, place.topLeft(), place)
    words = (part.accessibleDescription() or part.accessibleName() for part in parts)
    return Drawing(box.size(), recorder.shapes, title, " ".join(filter(None, words)))


@contextmanager
def _posed(part: QWidget) -> Iterator[None]:
    """Without what invites a click or follows from one."""
    with ExitStack() as undo:
        if isinstance(part, Readout):
            part.exporting = True
            undo.callback(setattr, part, "exporting", False)
        if isinstance(part, Table):
            part.selectionModel().clear()
        yield


def _unrolled(parts: Sequence[QWidget]) -> Sequence[QWidget]:
    return [page] if (page := long_page(parts)) else parts


def _place(widget: QWidget) -> QRect:
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def _record(recorder: Recorder, widget: QWidget, corner: QPoint, clip: QRect) -> None:
    clip = clip.intersected(QRect(corner, widget.size()))
    if clip.isEmpty() or isinstance(widget, QAbstractButton):
        return
    if isinstance(widget, QScrollBar):
        _record_scrolling(recorder, widget, clip)
        return
    recorder.record(widget, corner, clip)
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
            _record(recorder, child, corner + child.pos(), clip)


def _record_scrolling(recorder: Recorder, bar: QScrollBar, box: QRect) -> None:
    """A plain sign that a table has more rows than are on show."""
    unit = box.height() / (bar.maximum() + bar.pageStep() or 1)
    top, length = round(unit * bar.value()), max(round(unit * bar.pageStep()), 4)
    recorder.fill(box, theme.colour(theme.PAPER))
    recorder.fill(QRect(box.center().x(), box.top() + top, 4, length), theme.colour(theme.RULE))
