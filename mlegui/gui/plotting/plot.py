"""A pyqtgraph view that frames and paints a Picture, or says why there is none."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSizeF, Qt, QVariantAnimation
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsView

from mlegui.core.histograms import Range
from mlegui.gui import theme
from mlegui.gui.plotting import framing
from mlegui.gui.plotting.axis import TickedAxis, tick_label
from mlegui.gui.plotting.canvas import Canvas
from mlegui.gui.plotting.heading import MARGIN, Heading
from mlegui.gui.plotting.labels import Labels
from mlegui.gui.plotting.lettering import lettering
from mlegui.gui.plotting.picture import Picture
from mlegui.gui.plotting.ticks import ticks

_EASING_MS = 280
_PAUSE = 0.7  # as a share of the movement: it waits, as its painting would starve a simulation
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class Plot(pg.GraphicsView):
    def __init__(self, title: str) -> None:
        super().__init__(background=theme.colour(theme.PAPER))
        self.title, self.message, self.stale = title, "", False
        self.exporting = False
        self.picture: Picture | None = None
        self.canvas: Canvas | None = None
        self.heading = Heading(title, (), 100)
        self.ranges: tuple[Range, Range] = ((0.0, 1.0), (0.0, 1.0))
        self._journey = (self.ranges, self.ranges)
        self._margins = (0.0, 0.0)  # at the top and the left: they only grow, lest the plot jump
        self._laid_out: object = None
        self._labels, self._dragging = Labels(QRectF()), False  # as last painted
        self._axes = [TickedAxis(side) for side in ("bottom", "left")]
        for axis in self._axes:
            self.addItem(axis)
        self._easing = QVariantAnimation(
            self, startValue=-_PAUSE, endValue=1.0, duration=_EASING_MS
        )
        self._easing.valueChanged.connect(self._ease)
        # Painting happens once a frame, when asked for, and not whenever an item changes.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setOptimizationFlag(QGraphicsView.OptimizationFlag.DontAdjustForAntialiasing)
        self.setAcceptDrops(False)
        self.setMinimumSize(200, 150)
        self.setAccessibleName(title)

    @property
    def easing(self) -> bool:
        return self._easing.state() == QVariantAnimation.State.Running

    def show_picture(
        self, picture: Picture, dragging: bool, held: bool, locked: tuple[Range, Range] | None
    ) -> None:
        """`dragging`: a drag is under way somewhere. `held`: it is in this very plot."""
        old, self.picture, self.message, self.stale = self.picture, picture, "", False
        axes, self._dragging = (picture.x, picture.y), dragging
        if old is None or (old.x.label, old.y.label) != (picture.x.label, picture.y.label):
            self._margins = (0.0, 0.0)
            self._go_to((framing.padded(picture.x), framing.padded(picture.y)), ease=False)
        if locked:
            self._go_to(locked, ease=False)
        elif held:
            self._go_to(self.ranges, ease=False)
        else:
            x, y = map(
                framing.next_range, self._journey[1], axes, (dragging, dragging), strict=True
            )
            if (x, y) != self._journey[1]:
                self._go_to((x, y), ease=not dragging and self.isVisible())
        self._lay_out()

    def show_message(self, message: str) -> None:
        self.picture, self.message, self.stale = None, message, False
        self._lay_out()

    def mark_stale(self) -> None:
        if not self.stale:
            self.stale = True
            self.viewport().update()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if event is not None and hasattr(self, "_axes"):
            self._margins = (0.0, 0.0)
            self._lay_out()

    @np.errstate(all="ignore")
    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        whole = QRectF(self.viewport().rect())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.picture and self.canvas:
            self._paint_picture(painter, self.picture, self.canvas)
        self.heading.paint(painter)
        if not (self.message or self.stale):
            return
        painter.setFont(theme.font())
        body = whole.adjusted(2 * MARGIN, self.heading.title_box.bottom(), -2 * MARGIN, -MARGIN)
        painter.setPen(theme.colour(theme.MUTED))
        painter.drawText(body, _WRAPPED, self.message)
        if self.stale:
            veil = theme.translucent(theme.PAPER, 0.78)
            painter.fillRect(whole.adjusted(0, body.top(), 0, 0), veil)
            painter.drawText(body, _WRAPPED, "" if self.message else "Working…")

    def _paint_picture(self, painter: QPainter, picture: Picture, old: Canvas) -> None:
        self.canvas = canvas = Canvas(old.area, *self.ranges)
        canvas.painter, area = painter, old.area
        painter.save()
        painter.setClipRect(area.adjusted(1, -3, 3, 0))
        for mark in picture.marks:
            mark.paint(canvas)
        painter.setClipping(False)
        canvas.labels.paint(painter, self._labels if self._dragging or self.easing else None)
        self._labels = canvas.labels
        across = lettering(picture.x.label, 1.0, False, area.width())
        left = area.center().x() - across.width / 2
        across.paint(painter, left, self.height() - theme.LINE - 4, theme.MUTED)
        up = lettering(picture.y.label, 1.0, False, area.height() + 2 * theme.LINE)
        painter.translate(5, round(area.center().y() + up.width / 2))
        painter.rotate(-90)
        up.paint(painter, 0, 0, theme.MUTED)
        painter.restore()
        canvas.painter = None

    def _go_to(self, ranges: tuple[Range, Range], ease: bool) -> None:
        self._easing.stop()
        self._journey = (self.ranges if ease else ranges, ranges)
        self.ranges = self._journey[0]
        if ease:
            self._easing.start()

    def _ease(self, time: float) -> None:
        if time <= 0:
            return
        (start, end), share = self._journey, 1 - (1 - time) ** 3
        x, y = map(framing.between, start, end, (share, share), strict=True)
        self.ranges = (x, y) if share < 1 else end
        self._lay_out()

    def _lay_out(self) -> None:
        picture = self.picture
        title, key = (picture.title or self.title, picture.key) if picture else (self.title, ())
        self.heading = Heading(title, key, self.width())
        self.setAccessibleDescription(picture.description(title) if picture else self.message)
        top = max(self._margins[0], self.heading.height)
        kinds = picture and [{**vars(axis), "range": None} for axis in (picture.x, picture.y)]
        if (state := (kinds, self.ranges, top, self.size())) != self._laid_out:
            self._laid_out = state
            for axis in self._axes:
                axis.setVisible(picture is not None)
            self.canvas = Canvas(self._place_axes(picture, top), *self.ranges) if picture else None
        self.viewport().update()

    def _place_axes(self, picture: Picture, top: float) -> QRectF:
        """Set the ticks, and give the area that is left for the marks."""
        (bottom, left), line = self._axes, theme.LINE

        def widest(found: list[tuple[float, str]]) -> float:
            return max((tick_label(text).width for _, text in found), default=0)

        height = max(self.height() - top - 2 * line - 11, 10)
        y_ticks = ticks(picture.y, self.ranges[1], int(min(height / (1.6 * line), 7)))
        label_room = line + 8 if picture.y.label else MARGIN
        margin = max(self._margins[1], label_room + widest(y_ticks) + 9 * picture.y.ticks)
        area = QRectF(
            round(margin), round(top), max(self.width() - round(margin) - 16, 10), round(height)
        )
        if picture.to_scale:
            size = QSizeF(*(high - low for low, high in self.ranges))
            middle = area.center()
            area.setSize(size.scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
            area.moveCenter(middle)
        for most in (10, 7, 5, 4, 3, 2):  # as many ticks as have room for their labels
            x_ticks = ticks(picture.x, self.ranges[0], most)
            if (len(x_ticks) - 1) * (widest(x_ticks) + theme.LINE) < 0.8 * area.width():
                break
        self._margins = (top, margin)
        left.setVisible(picture.y.ticks)
        bottom.setVisible(picture.x.ticks)
        canvas = Canvas(area, *self.ranges)
        bottom.place(area, [(canvas.px(value), text) for value, text in x_ticks])
        left.place(area, [(canvas.py(value), text) for value, text in y_ticks])
        return area
