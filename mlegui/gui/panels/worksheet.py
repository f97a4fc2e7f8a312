"""A worked solution on paper: words, and typeset maths in two columns."""

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QPaintEngine, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from mlegui.gui import theme
from mlegui.gui.text import described, label, tooltip
from mlegui.study.derivation.sheet import Line, Link, Maths, Row, Step, Words

type Typeset = Mapping[str, bytes]  # SVG, by piece of LaTeX

GENERAL_SHARE = 0.54  # of the width; the numbers have the rest
_SCALE = 1.1  # of the maths, to match the text
_PAD, _USUAL_LINE = 6, 17
_FLAT = f"""
QPushButton {{ border: 1px solid transparent; padding: 1px 4px; color: {theme.ACCENT}; }}
QPushButton:hover, QPushButton:focus {{ text-decoration: underline; }}
"""


class _Placed(NamedTuple):
    svg: bytes
    box: QRectF


class LineWidget(QWidget):
    """While its numbers wait to be typeset, their upshot is shown as plain text."""

    def __init__(self) -> None:
        super().__init__()
        self.line, self.stale = Line(()), False
        self.general: list[_Placed] = []
        self.numbers: list[_Placed] = []
        self._typeset: Typeset = {}
        self._shown: tuple[object, ...] = ()

    def show_line(self, line: Line, typeset: Typeset) -> None:
        self.set_stale(False)
        if line.about != self.line.about:
            self.setToolTip(tooltip(line.about))
        # Keep the height through a drag, so that the page does not jump.
        same = line.general == self.line.general
        self.line, self._typeset = line, typeset
        self._lay_out(self.height() if same and self._shown else 0)

    def set_stale(self, stale: bool) -> None:
        if stale != self.stale:
            self.stale = stale
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, ratio = QPainter(self), self.devicePixelRatioF()
        if self.line.numbers:
            painter.fillRect(self._right, theme.tint(theme.ESTIMATE.colour, 0.06))
        painter.setOpacity(0.3 if self.stale else 1)
        for placed in (self.general, self.numbers):
            top = (self.height() - _height(placed)) / 2
            for svg, box in placed:
                corner = QPointF(round(box.left()), round(box.top() + top))
                if painter.paintEngine().type() == QPaintEngine.Type.Raster:
                    painter.drawPixmap(corner, _pixmap(svg, box.width(), ratio))
                else:
                    _trace(painter, svg, QRectF(corner, box.size()))
        if not self.numbers:
            painter.setPen(theme.colour(theme.TEXT))
            painter.setFont(theme.font(_SCALE))
            box = self._right.adjusted(2 * _PAD, 0, 0, 0)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, self.line.plain)

    @property
    def _right(self) -> QRectF:
        left = round(GENERAL_SHARE * self.width())
        return QRectF(left, 0, self.width() - left, self.height())

    def _lay_out(self, least: int) -> None:
        line, right = self.line, self._right
        ready = [_ready(each, self._typeset) for each in ((line.general,), line.numbers)]
        if (state := (line, self.width(), *ready)) == self._shown:
            return
        self._shown = state
        edge = right.left() if line.numbers else self.width()
        self.general = _flow([line.general] * ready[0], self._typeset, theme.LINE, edge - 2 * _PAD)
        self.numbers = _flow(
            line.numbers * ready[1], self._typeset, right.left() + 2 * _PAD, right.right() - _PAD
        )
        plain = (line.plain.count("\n") + 1) * theme.metrics(_SCALE).height()
        height = round(max(_height(self.general), _height(self.numbers), plain)) + 2 * _PAD
        if (height := height if all(ready) else max(height, least)) != self.minimumHeight():
            self.setFixedHeight(height)
        self.setAccessibleName(f"{' '.join(line.general)} {line.plain}")
        self.update()


class CopyButton(QPushButton):
    def __init__(self, text: str, name: str) -> None:
        super().__init__(text)
        self.latex = lambda: ""
        described(self, name, f"{name}, with this sample's numbers. It needs the amsmath package.")
        self.clicked.connect(self._copy)
        self._restore = QTimer(self, singleShot=True, interval=1500)
        self._restore.timeout.connect(lambda: self.setText(text))

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.latex())
        self.setMinimumWidth(self.width())
        self.setText("Copied")
        self._restore.start()


class StepWidget(QWidget):
    followed = Signal(str)  # the title of the view that a link opens

    def __init__(self, position: int, step: Step) -> None:
        super().__init__()
        self.step = step
        self.rows: list[QWidget] = []
        self._kinds: list[type] = []
        title = label(f"{position}   {step.title}")
        title.setFont(theme.font(1.15, bold=True))
        self.copy = _flat(CopyButton("Copy LaTeX", f"Copy “{step.title}” as LaTeX"))
        self.copy.latex = lambda: self.step.latex
        heading, self._column = QHBoxLayout(), QVBoxLayout(self)
        heading.addWidget(title, 1)
        heading.addWidget(self.copy)
        self._column.setContentsMargins(0, theme.LINE // 2, 0, theme.LINE // 2)
        self._column.setSpacing(3)
        self._column.addLayout(heading)

    def show_step(self, step: Step, typeset: Typeset) -> None:
        self.step = step
        if (kinds := list(map(type, step.rows))) != self._kinds:
            self._kinds = kinds
            for widget in self.rows:
                widget.hide()
                widget.deleteLater()
            self.rows = [self._add(row) for row in step.rows]
        for widget, row in zip(self.rows, step.rows, strict=True):
            if isinstance(widget, LineWidget) and isinstance(row, Line):
                widget.show_line(row, typeset)
            elif isinstance(widget, QLabel) and isinstance(row, Words):
                widget.setText(row.text)

    def paintEvent(self, event: QPaintEvent) -> None:
        QPainter(self).fillRect(0, self.height() - 1, self.width(), 1, theme.colour(theme.RULE))

    def _add(self, row: Row) -> QWidget:
        if isinstance(row, Link):
            link = described(_flat(QPushButton(f"{row.text} →")), row.text)
            link.clicked.connect(lambda: self.followed.emit(row.view))
            self._column.addWidget(link, 0, Qt.AlignmentFlag.AlignLeft)
            return link
        widget = LineWidget() if isinstance(row, Line) else label(wrap=True)
        self._column.addWidget(widget)
        return widget


def _flat[Button: QPushButton](button: Button) -> Button:
    button.setStyleSheet(theme.styled(_FLAT))
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    return button


def _ready(formulas: Sequence[Maths], typeset: Typeset) -> bool:
    return all(piece in typeset for formula in formulas for piece in formula)


def _flow(formulas: Sequence[Maths], typeset: Typeset, left: float, right: float) -> list[_Placed]:
    """Pieces share a baseline, and run on to an indented line when they reach `right`."""
    lines: list[list[_Placed]] = []
    room = max(right - left - theme.LINE, 1)
    for formula in filter(None, formulas):
        lines.append([])
        x = left
        for svg in (typeset[piece] for piece in formula):
            own = _box(svg)
            scale = min(_SCALE * theme.LINE / _USUAL_LINE, room / own.width())
            if lines[-1] and x + scale * own.width() > right:
                lines.append([])
                x = left + theme.LINE
            box = QRectF(x, scale * own.top(), scale * own.width(), scale * own.height())
            lines[-1].append(_Placed(svg, box))
            x = box.right() - 1
    placed, top = list[_Placed](), 0.0
    for line in lines:
        baseline = round(top - min(box.top() for _, box in line))
        placed += [_Placed(svg, box.translated(0, baseline)) for svg, box in line]
        top = _height(placed) + _PAD
    return placed


def _height(placed: Sequence[_Placed]) -> float:
    return max((box.bottom() for _, box in placed), default=0.0)


@functools.lru_cache(maxsize=1024)
def _box(svg: bytes) -> QRectF:
    """With the baseline at 0."""
    return QSvgRenderer(svg).viewBoxF()


@theme.cached
def _pixmap(svg: bytes, width: float, ratio: float) -> QPixmap:
    """Glyph outlines are slow to paint."""
    box = QRectF(QPointF(), _box(svg).size() * (width / _box(svg).width()))
    pixmap = QPixmap(round(ratio * box.width()) + 2, round(ratio * box.height()) + 2)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        _trace(painter, svg, box)
    return pixmap


def _trace(painter: QPainter, svg: bytes, box: QRectF) -> None:
    QSvgRenderer(theme.styled(svg.decode()).encode()).render(painter, box)
