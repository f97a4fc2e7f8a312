"""Typeset maths."""

import contextlib
import functools
import hashlib
import re
from importlib.resources import files

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from mlegui.errors import Refusal
from mlegui.gui import theme

_POINTS = 16.0
_MOST_EFFORT = 8000  # about two seconds
_OPENINGS = {"{": 2, r"\left": 2, r"\begin": 5}
# The typesetter spaces signs and stretches hats more than LaTeX does.
_ADJUSTMENTS = {
    r"^(?=[-+] )": "{} ",
    r"-(?=\S)": "{-}",
    r"\\partial ": "𝜕",
    r"\\hat\{": r"\\overset{\\large ˆ}{",
    r"\^\*": "^{∗}",
    " & ": r" & \\quad ",
}


def for_screen(latex: str) -> str:
    for pattern, replacement in _ADJUSTMENTS.items():
        latex = re.sub(pattern, replacement, latex)
    return latex


@functools.lru_cache(maxsize=256)
def typeset(latex: str) -> bytes:
    """As SVG. This is slow, so ask the worker for it."""
    ready = files("mlegui.resources") / "typeset" / ready_made_name(latex)
    return ready.read_bytes() if ready.is_file() else typeset_afresh(latex)


def ready_made_name(latex: str) -> str:
    """The built-in densities ship typeset, so that starting need not load the typesetter."""
    return hashlib.sha256(latex.encode(errors="replace")).hexdigest()[:16] + ".svg"


def typeset_afresh(latex: str) -> bytes:
    import ziamath

    ziamath.config.svg2 = False  # Qt reads no <symbol>
    for text in (latex, re.sub(r"\\(left|right)\b\.?", "", latex)):  # then with small brackets
        if _effort(text) <= _MOST_EFFORT:
            with contextlib.suppress(Exception):  # ziamath fails, in many ways, on odd nestings
                return ziamath.Latex(text, size=_POINTS, color=theme.TEXT).svg().encode()
    raise Refusal("This formula is too intricate to typeset.")


def _effort(latex: str) -> int:
    """ziamath lays each group out several times over, so its work grows as a power of the depth."""
    repeats, effort = [1], 0
    for token in re.findall(
        r"\\(?:text|mathrm){[^}]*}|\\(?:begin|end)(?={)|\\[a-zA-Z]+|\\?\S", latex
    ):
        if token in _OPENINGS:
            repeats.append(repeats[-1] * _OPENINGS[token])
        elif token in ("}", r"\right", r"\end"):
            del repeats[max(len(repeats) - 1, 1) :]
        else:
            effort += repeats[-1]
    return effort


class Formula(QWidget):
    """Shows what `typeset` gave, shrunk if need be to fit the width and so many lines."""

    def __init__(self, most_lines: int = 100) -> None:
        super().__init__()
        self._tallest = most_lines * theme.LINE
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
        room = min(self.width() / size.width(), self._tallest / size.height())
        box.setSize(size * min(theme.LINE / 17, room))
        box.moveCenter(QRectF(self.rect()).center())
        return box
