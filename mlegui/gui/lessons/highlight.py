"""Finds the control that a step names, and draws a ring round it."""

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollBar, QWidget
from shiboken6 import isValid

from mlegui.gui import theme
from mlegui.gui.controls.dial import Dial
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.canvas import pen
from mlegui.gui.workspace import Workspace

COLOUR = "#e0a000"
_MARGIN, _BAND = 6, 9  # pixels: outside the control, and in all
_FOLLOW_MS = 150


def controls(workspace: Workspace) -> dict[str, QWidget]:
    """By name: those of the view on show, then those of the sidebar, even if it is folded."""
    found: dict[str, QWidget] = {}
    for area in (workspace.stage, workspace.sidebar):
        widgets = area.findChildren(QWidget)
        # A topic's button can have the name of its plot.
        for widget in sorted(widgets, key=lambda each: isinstance(each, QAbstractButton)):
            if widget.isVisibleTo(area) and (name := _name(widget)):
                holder = widget.parentWidget()
                found.setdefault(name, holder if isinstance(holder, Dial) else widget)
    return found


def _name(widget: QWidget) -> str:
    if isinstance(widget, Panel):
        return widget.title
    if isinstance(widget, QLabel | QScrollBar) or widget.focusPolicy() == Qt.FocusPolicy.NoFocus:
        return ""
    caption = widget.text().replace("&&", "&") if isinstance(widget, QAbstractButton) else ""
    return widget.accessibleName() or caption


class Highlight(QWidget):
    """It floats over the workspace, so it is in no exported figure."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._workspace, self._name = workspace, ""
        self.target: QWidget | None = None
        self._timer = QTimer(self, interval=_FOLLOW_MS)  # controls move, come and go
        self._timer.timeout.connect(self.follow)
        self._timer.start()
        self.hide()

    def point_at(self, name: str) -> None:
        self._name, self.target = name, None
        self.follow()

    def follow(self) -> None:
        workspace, target = self._workspace, self.target
        if self._name and not (target and isValid(target) and target.isVisible()):
            target = self.target = controls(workspace).get(self._name)
        box = self._seen(target) if target and target.isVisible() else QRect()
        if box.isEmpty():
            self.hide()
            return
        box = box.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN) & workspace.rect()
        if box != self.geometry() or self.isHidden():
            self.setGeometry(box)
            inside = self.rect().adjusted(_BAND, _BAND, -_BAND, -_BAND)
            self.setMask(QRegion(self.rect()).subtracted(QRegion(inside)))  # spares the plots
            self.show()
            self.raise_()

    def _seen(self, widget: QWidget) -> QRect:
        """What its parents leave of it, as when it is half scrolled away."""
        box, parent = (
            QRect(widget.mapTo(self._workspace, QPoint()), widget.size()),
            widget.parentWidget(),
        )
        return box if widget is self._workspace or not parent else box & self._seen(parent)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(theme.Ink(COLOUR, 3 / theme.WEIGHT)))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(2, 2, -2, -2), 6, 6)
