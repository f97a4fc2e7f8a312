"""The icon, in the formats that Windows and macOS want."""

import io
from importlib.resources import files
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QBuffer, QByteArray, QSize
from PySide6.QtGui import QImageReader


def save(path: Path) -> None:
    """As .ico or .icns. Pillow makes each of the format's sizes from the largest."""
    svg, png = QBuffer(), QBuffer()
    svg.setData(QByteArray((files("mlegui.resources") / "icon.svg").read_bytes()))
    reader = QImageReader(svg, b"svg")
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(png, "PNG")
    Image.open(io.BytesIO(png.data().data())).save(path)
