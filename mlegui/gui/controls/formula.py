"""Typeset maths."""

import functools

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from mlegui.gui import theme

_POINTS = 16.0


@functools.lru_cache(maxsize=256)
def typeset(latex: str) -> bytes:
    """As SVG. This is slow, so ask the worker for it."""
    import ziamath

    ziamath.config.svg2 = False  # Qt reads no <symbol>
    return ziamath.Latex(latex, size=_POINTS, color=theme.TEXT).svg().encode()


class Formula(QWidget):
    """Shows what `typeset` gave, shrunk if need be to fit the width."""

    def __init__(self) -> None:
        super().__init__()
        self.svg, self._renderer = b"", QSvgRenderer(self)
        self.setFixedHeight(44)

    def show_svg(self, svg: bytes) -> None:
        if svg != self.svg:
            self.svg = svg
            if svg:
                self._renderer.load(theme.styled(svg.decode()).encode())
                self.setFixedHeight(max(44, round(self._box().height()) + 4))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.svg:
            self._renderer.render(QPainter(self), self._box())

    def _box(self) -> QRectF:
        size = self._renderer.viewBoxF().size()
        box = QRectF(0, 0, size.width(), size.height())
        box.setSize(size * min(theme.LINE / 17, self.width() / size.width()))
        box.moveCenter(QRectF(self.rect()).center())
        return box
