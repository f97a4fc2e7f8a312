"""What widgets paint, recorded as plain outlines.

Every format is written from one Drawing, so they all agree. Letters are outlines too, so no
viewer needs our typeface.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QRegion,
    QTransform,
)
from PySide6.QtWidgets import QWidget

_Mode, _Metric = QPaintEngine.PolygonDrawMode, QPaintDevice.PaintDeviceMetric
_NO_BRUSH = Qt.BrushStyle.NoBrush
_SEAM = 0.5  # pixels by which a picture's cells overlap, or viewers show hairlines between them


class Shape(NamedTuple):
    path: QPainterPath
    fill: QColor | None
    pen: QPen | None
    clip: QRectF


class Drawing(NamedTuple):
    """In the screen's pixels."""

    size: QSize
    shapes: list[Shape]
    title: str
    description: str

    def paint(self, painter: QPainter, scale: float) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        for clip, shapes in itertools.groupby(self.shapes, lambda shape: shape.clip):
            painter.setClipRect(clip)
            for path, fill, pen, _ in shapes:
                painter.setPen(Qt.PenStyle.NoPen if pen is None else pen)
                painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else fill)
                painter.drawPath(path)


class Recorder(QPaintDevice):
    def __init__(self) -> None:
        super().__init__()
        self._engine = _Engine()
        self.shapes = self._engine.shapes

    def fill(self, box: QRect, colour: QColor) -> None:
        path = QPainterPath()
        path.addRect(box)
        self.shapes.append(Shape(path, colour, None, QRectF(box)))

    def record(self, widget: QWidget, corner: QPoint, clip: QRect) -> None:
        """The widget alone, without its children."""
        self._engine.corner, self._engine.frame = QPointF(corner), QRectF(clip)
        part = QRegion(clip.translated(-corner))
        QWidget.render(widget, self, part.boundingRect().topLeft(), part, QWidget.RenderFlag(0))

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        if "Dpi" in metric.name:  # with any other, Qt rescales the axes
            return round(QGuiApplication.primaryScreen().logicalDotsPerInch())
        if metric == _Metric.PdmDevicePixelRatio:
            return 1
        if metric == _Metric.PdmDevicePixelRatioScaled:
            return round(self.devicePixelRatioFScale())
        return 32 if metric == _Metric.PdmDepth else 2**15


class _Engine(QPaintEngine):
    """Qt brings all else that is painted, text included, down to these three calls."""

    def __init__(self) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.shapes: list[Shape] = []
        self.corner, self.frame = QPointF(), QRectF()

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def updateState(self, state: QPaintEngineState) -> None:
        """The painter is asked for its state instead."""

    def drawPath(self, path: QPainterPath) -> None:
        self._draw(path, filled=True)

    def drawPolygon(self, points: Iterable[QPointF], mode: QPaintEngine.PolygonDrawMode) -> None:
        path = QPainterPath()
        real = (QPointF(point) for point in points if math.isfinite(point.x() + point.y()))
        path.addPolygon(QPolygonF([*real]))
        if mode == _Mode.WindingMode:
            path.setFillRule(Qt.FillRule.WindingFill)
        if closed := mode != _Mode.PolylineMode:
            path.closeSubpath()
        self._draw(path, filled=closed)

    def drawPixmap(
        self, box: QRectF | QRect, pixmap: QPixmap | QImage, part: QRectF | QRect
    ) -> None:
        """As a rectangle for each run of one colour, which no viewer can blur."""
        image = pixmap.toImage() if isinstance(pixmap, QPixmap) else pixmap
        image = image.copy(QRectF(part).toRect()).convertToFormat(QImage.Format.Format_ARGB32)
        runs: defaultdict[int, QPainterPath] = defaultdict(QPainterPath)
        for row in range(image.height()):
            left = 0
            for rgba, run in itertools.groupby(image.pixel(k, row) for k in range(image.width())):
                runs[rgba].addRect(left, row, length := len([*run]), 1)
                left += length
        place = QTransform.fromTranslate(box.x(), box.y())
        place.scale(box.width() / image.width(), box.height() / image.height())
        for rgba, cells in runs.items():
            if (colour := self._faded(QColor.fromRgba(rgba))).alpha():
                edge = QPen(colour, _SEAM) if colour.alpha() == 255 else None
                self._add((place * self._transform).map(cells), colour, edge)

    @property
    def _transform(self) -> QTransform:
        shift = QTransform.fromTranslate(self.corner.x(), self.corner.y())
        return self.painter().combinedTransform() * shift

    def _draw(self, path: QPainterPath, filled: bool) -> None:
        painter, transform = self.painter(), self._transform
        path, brush, pen = transform.map(path), painter.brush(), QPen(painter.pen())
        filled &= brush.style() != _NO_BRUSH
        if stroked := pen.style() != Qt.PenStyle.NoPen and pen.brush().style() != _NO_BRUSH:
            scale = 1 if pen.isCosmetic() else abs(transform.determinant()) ** 0.5
            pen.setWidthF(scale * pen.widthF() or 1)
            pen.setCosmetic(False)
            pen.setColor(self._faded(pen.color()))
            if not painter.testRenderHint(QPainter.RenderHint.Antialiasing):
                path.translate(0.5, 0.5)  # such lines run through the middle of pixels
        if filled or (stroked and path.length() > 1e-3):  # Qt writes a bare point as faulty PDF
            self._add(
                path, self._faded(brush.color()) if filled else None, pen if stroked else None
            )

    def _add(self, path: QPainterPath, fill: QColor | None, pen: QPen | None) -> None:
        painter, clip = self.painter(), self.frame
        if painter.hasClipping():
            clip = clip.intersected(self._transform.mapRect(painter.clipBoundingRect()))
        reach = pen.widthF() if pen else 0
        if path.controlPointRect().adjusted(-reach, -reach, reach, reach).intersects(clip):
            self.shapes.append(Shape(path, fill, pen, clip))

    def _faded(self, colour: QColor) -> QColor:
        faded = QColor(colour)
        faded.setAlphaF(colour.alphaF() * self.painter().opacity())
        return faded
