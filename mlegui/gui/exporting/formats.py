"""A Drawing as a file. None of this needs the window's thread."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSize, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter

from mlegui.errors import Refusal
from mlegui.gui.exporting.drawing import Drawing
from mlegui.gui.exporting.svg import svg
from mlegui.study.files import write_atomically

LONGEST_SIDE, MOST_PIXELS = 30_000, 10**8
_DPI = 96  # at a scale of 1, as in CSS


def largest_scale(size: QSize) -> float:
    """Of a PNG."""
    width, height = size.width(), size.height()
    return min(LONGEST_SIDE / max(width, height), (MOST_PIXELS / (width * height)) ** 0.5)


def image(drawing: Drawing, scale: float) -> QImage:
    size = drawing.size * scale
    if (
        scale > largest_scale(drawing.size)
        or (made := QImage(size, QImage.Format.Format_RGB32)).isNull()
    ):
        raise Refusal(
            f"A picture of {size.width():,} × {size.height():,} pixels is too large. "
            "Choose a smaller one, or SVG or PDF."
        )
    made.fill(drawing.shapes[0].fill or 0)  # rounding can leave an edge that no shape covers
    with QPainter(made) as painter:
        drawing.paint(painter, scale)
    for set_density in (made.setDotsPerMeterX, made.setDotsPerMeterY):
        set_density(round(scale * _DPI / 0.0254))
    return made


def _png(drawing: Drawing, scale: float) -> bytes:
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"png")
    if not writer.write(image(drawing, scale)):
        raise Refusal(f"The picture could not be made: {writer.errorString()}.")
    return bytes(buffer.data().data())


def _pdf(drawing: Drawing, scale: float) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(drawing.title)
    writer.setCreator("mlegui")
    writer.setResolution(72)
    page = (QSizeF(drawing.size) * (scale * 72 / _DPI)).toSize()  # Qt's pages are whole points
    writer.setPageSize(QPageSize(page, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        drawing.paint(
            painter, max(page.width() / drawing.size.width(), page.height() / drawing.size.height())
        )
    return bytes(buffer.data().data())


type Encoder = Callable[[Drawing, float], bytes]
_ENCODERS: dict[str, Encoder] = {".png": _png, ".svg": svg, ".pdf": _pdf}


def encoder(path: Path) -> Encoder:
    if (suffix := path.suffix.lower()) not in _ENCODERS:
        raise Refusal(f"“{path.name}” must end in .png, .svg or .pdf, to say what kind it is.")
    return _ENCODERS[suffix]


def save(drawing: Drawing, path: Path, scale: float) -> None:
    write_atomically(path, encoder(path)(drawing, scale))
