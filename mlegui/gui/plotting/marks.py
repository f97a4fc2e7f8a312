"""The things that a plot can show. Each is plain data that knows how to paint itself."""

import itertools
import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from mlegui.core.types import Array, Indices, Values
from mlegui.gui import theme
from mlegui.gui.plotting.canvas import Canvas, draw_symbols, pen, polygon
from mlegui.gui.plotting.labels import ALONG_A_LINE, AROUND, DOWN_A_LINE, LEVEL
from mlegui.gui.theme import Ink

_NO_PEN, _NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush


class Mark(Protocol):
    def paint(self, canvas: Canvas) -> None: ...


def _fill(painter: QPainter, shape: QPainterPath, colour: QColor) -> None:
    """Without smoothing, which is several times faster. An outline hides the jagged edge."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillPath(shape, colour)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _fill_under(canvas: Canvas, x: Array, y: Array, base: float, colour: QColor) -> None:
    shape = QPainterPath()
    floor = canvas.py(base)
    shape.addPolygon(
        polygon(np.concatenate((x[:1], x, x[-1:])), np.concatenate(([floor], y, [floor])))
    )
    _fill(canvas.painter, shape, colour)


@dataclass(frozen=True, eq=False)
class Line:
    """The graph of a function: x increases. A nan leaves a gap; ±∞ runs off the plot."""

    x: Array
    y: Array
    ink: Ink
    fill: QColor | None = None
    base: float = 0.0

    def paint(self, canvas: Canvas) -> None:
        part = canvas.visible(self.x)
        x, y = canvas.px(self.x[part]), canvas.py(self.y[part])
        gaps = np.flatnonzero(np.isnan(y))
        for first, last in itertools.pairwise((-1, *gaps, len(x))):
            if last - first > 2:
                across, up = _simplified(x[first + 1 : last], y[first + 1 : last], canvas.area)
                if self.fill is not None:
                    _fill_under(canvas, across, up, self.base, self.fill)
                canvas.painter.setPen(pen(self.ink))
                canvas.painter.drawPolyline(polygon(across, up))
                canvas.labels.avoid(across, up, self.ink)


def _simplified(x: Array, y: Array, area: QRectF) -> tuple[Array, Array]:
    """Without the points that would not show: stroking costs by the point."""
    if len(x) < 60:
        return x, y
    off = (y > area.bottom() + 4) * 1 - (y < area.top() - 4)
    hidden = (off[1:-1] != 0) & (off[:-2] == off[1:-1]) & (off[1:-1] == off[2:])
    keep = np.concatenate(([True], ~hidden, [True]))
    x, y = x[keep], y[keep]
    # Drop every other point where the line is straight to a sixth of a pixel.
    points = x + 1j * y
    chords = points[2::2] - points[:-2:2]
    middles = (points[1:-1:2] - points[:-2:2]) / chords  # with its chord as the unit
    keep = np.ones(len(x), dtype=bool)
    keep[1:-1:2] = (np.abs(middles.imag * chords) > 1 / 6) | (np.abs(middles.real - 0.5) > 0.5)
    return x[keep], y[keep]


@dataclass(frozen=True, eq=False)
class Trail:
    """Points joined in order, however far off the plot they go."""

    x: Array
    y: Array
    ink: Ink
    radius: float = 0.0  # of a symbol at each point

    def paint(self, canvas: Canvas) -> None:
        points = canvas.px(self.x, 1e100) + 1j * canvas.py(self.y, 1e100)
        if not np.abs(points).max(initial=0) < 20_000:
            # Pull distant points in along their direction from the middle of the plot.
            middle = complex(canvas.area.center().x(), canvas.area.center().y())
            points = np.nan_to_num(points) - middle
            points = middle + points / np.maximum(np.abs(points) / 20_000, 1)
        canvas.painter.setPen(pen(self.ink))
        canvas.painter.drawPolyline(polygon(points.real, points.imag))
        canvas.labels.avoid(points.real, points.imag, self.ink)
        if self.radius and len(points):
            laps = np.abs(points[1:] - points[:-1]).cumsum() // (1.5 * self.radius)
            apart = points[np.concatenate(([True], laps[:1] > 0, laps[1:] > laps[:-1]))]
            draw_symbols(canvas.painter, apart.real, apart.imag, self.ink, self.radius)


@dataclass(frozen=True, eq=False)
class Bars:
    """A histogram. `gap` is the share of each bar's width that is left empty."""

    edges: Array
    heights: Array
    ink: Ink
    fill: QColor | None
    base: float = 0.0
    gap: float = 0.0

    def paint(self, canvas: Canvas) -> None:
        edges, tops = canvas.px(self.edges).round(), canvas.py(self.base + self.heights).round()
        floor = np.full(len(tops), np.round(canvas.py(self.base)))
        if self.gap:
            inset = np.floor(np.diff(edges) * self.gap / 2)
            x = np.repeat(np.c_[edges[:-1] + inset, edges[1:] - inset], 2, axis=1).ravel()
            y = np.c_[floor, tops, tops, floor].ravel()
        else:
            x, y = np.repeat(edges, 2), np.r_[floor[0], np.repeat(tops, 2), floor[0]]
        painter = canvas.painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(pen(Ink(self.ink.colour, 1.0)))
        painter.setBrush(_NO_BRUSH if self.fill is None else self.fill)
        painter.drawPolygon(polygon(x, y))
        canvas.labels.avoid(x, y, self.ink)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@dataclass(frozen=True, eq=False)
class Stems:
    """Upright lines from `base`, with a symbol on each where there is room."""

    x: Array
    y: Array
    ink: Ink
    base: float = 0.0
    radius: float = 3.0

    def paint(self, canvas: Canvas) -> None:
        shown = (self.x >= canvas.x_range[0]) & (self.x <= canvas.x_range[1]) & (self.y > -np.inf)
        x, y = canvas.px(self.x[shown]), canvas.py(self.y[shown])
        floor = min(canvas.py(self.base), canvas.area.bottom())
        canvas.painter.setPen(pen(self.ink))
        canvas.painter.drawLines([QLineF(at, floor, at, top) for at, top in zip(x, y, strict=True)])
        if self.radius and len(x) * self.radius < canvas.area.width() / 1.5:
            draw_symbols(canvas.painter, x, y, self.ink, self.radius)


@dataclass(frozen=True, eq=False)
class Region:
    """An area given by rings of points; `starts` indexes each ring, and the end of the last."""

    points: Array
    starts: Indices
    fill: QColor | None
    ink: Ink | None = None

    def paint(self, canvas: Canvas) -> None:
        x, y, shape = canvas.px(self.points[:, 0]), canvas.py(self.points[:, 1]), QPainterPath()
        for first, last in itertools.pairwise(self.starts):
            shape.addPolygon(polygon(x[first:last], y[first:last]))
        if self.fill is not None:
            _fill(canvas.painter, shape, self.fill)
        if self.ink:
            canvas.painter.strokePath(shape, pen(self.ink))


@dataclass(frozen=True, eq=False)
class Points:
    """With a `grip`, each can be dragged: the panel is told that name, and which point it was."""

    x: Values
    y: Values
    ink: Ink
    radius: float = 3.0
    grip: Hashable = None

    def paint(self, canvas: Canvas) -> None:
        x, y = np.broadcast_arrays(canvas.px(np.atleast_1d(self.x)), canvas.py(self.y))
        shown = (x >= canvas.area.left()) & (x <= canvas.area.right()) & ~np.isnan(y)
        draw_symbols(canvas.painter, x[shown], y[shown], self.ink, self.radius)
        if self.grip is not None:
            canvas.grips.append((self.grip, np.where(shown, x, np.inf), y))


@dataclass(frozen=True, eq=False)
class Spot:
    """One named point. If it is off the plot, it waits at the edge."""

    x: float
    y: float
    ink: Ink
    label: str = ""
    grip: Hashable = None
    tip: str = ""

    def paint(self, canvas: Canvas) -> None:
        x, y = map(float, canvas.pinned(self.x, self.y))
        if math.isnan(x + y):
            return
        painter, point = canvas.painter, QPointF(x, y)
        halo = 11 * theme.WEIGHT**0.6  # it grows as its symbol does
        painter.setClipping(False)
        if self.grip is not None:  # a halo says that it can be dragged
            painter.setPen(_NO_PEN)
            painter.setBrush(theme.translucent(self.ink.colour, 0.22))
            painter.drawEllipse(point, halo, halo)
            canvas.grips.append((self.grip, np.array([x]), np.array([y])))
        draw_symbols(painter, [x], [y], self.ink, 4.5 if self.grip is None else 5.5)
        painter.setClipping(True)
        canvas.labels.symbols.append(QRectF(x - 4, y - 4, 8, 8))
        if self.label:
            gap = halo * (0.65 if self.grip is None else 1.1)
            canvas.labels.add(point, self.label, self.ink.colour, True, AROUND, gap)
        canvas.tips.append((QRectF(x - 9, y - 9, 18, 18), self.tip))


@dataclass(frozen=True, eq=False)
class Rule:
    """A line right across the plot: upright at x, or level at y."""

    ink: Ink
    x: float | None = None
    y: float | None = None
    label: str = ""

    def paint(self, canvas: Canvas) -> None:
        area = canvas.area
        if self.x is not None:
            ends = QPointF(canvas.px(self.x), area.top()), QPointF(canvas.px(self.x), area.bottom())
        else:
            ends = QPointF(area.left(), canvas.py(self.y)), QPointF(area.right(), canvas.py(self.y))
        if area.contains(ends[0]):
            canvas.painter.setPen(pen(self.ink))
            canvas.painter.drawLine(*ends)
            canvas.labels.avoid([end.x() for end in ends], [end.y() for end in ends], self.ink)
            if self.label:
                sides = ALONG_A_LINE if self.x is None else DOWN_A_LINE
                canvas.labels.add(ends[0], self.label, self.ink.colour, True, sides)


@dataclass(frozen=True, eq=False)
class Label:
    """Words level with a point. At x = ±∞, they sit at that side of the plot."""

    x: float
    y: float
    text: str
    colour: str = theme.MUTED
    bold: bool = False

    def paint(self, canvas: Canvas) -> None:
        point = QPointF(*canvas.pinned(self.x, self.y))
        canvas.labels.add(point, self.text, self.colour, self.bold, LEVEL, 6)
