"""Cutting shapes down to their clips. Some SVG viewers, Qt's among them, ignore a clip."""

import itertools
from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from mlegui.gui.exporting.drawing import Shape


def trimmed(shape: Shape) -> Iterator[Shape]:
    """A little is left over, for the clip to finish."""
    spare = 0.5 + (0 if shape.pen is None else shape.pen.widthF() / 2)
    box, extent = shape.clip.adjusted(-spare, -spare, spare, spare), shape.path.controlPointRect()
    if box.contains(extent.topLeft()) and box.contains(extent.bottomRight()):
        yield shape
        return
    if shape.fill is not None:
        frame = QPainterPath()
        frame.addRect(box)
        yield shape._replace(path=shape.path.intersected(frame), pen=None)
    if shape.pen is not None:
        yield shape._replace(path=_lines_within(shape.path, box), fill=None)


def _lines_within(path: QPainterPath, box: QRectF) -> QPainterPath:
    kept = QPainterPath()
    for polygon in path.toSubpathPolygons():
        for start, end in itertools.pairwise(polygon.toList()):
            first, last = _shares_within(start, end, box)
            if first < last:
                if (point := start + (end - start) * first) != kept.currentPosition():
                    kept.moveTo(point)
                kept.lineTo(start + (end - start) * last)
    return kept


def _shares_within(start: QPointF, end: QPointF, box: QRectF) -> tuple[float, float]:
    """How far along a segment it enters the box, and leaves it."""
    first, last = 0.0, 1.0
    for at, to, low, high in (
        (start.x(), end.x(), box.left(), box.right()),
        (start.y(), end.y(), box.top(), box.bottom()),
    ):
        if at != to:
            enters, leaves = sorted((edge - at) / (to - at) for edge in (low, high))
            first, last = max(first, enters), min(last, leaves)
        elif not low <= at <= high:
            return 1, 0
    return first, last
