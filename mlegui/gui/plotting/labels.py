"""Where the words on a plot go: beside their point, off each other, and over the least ink.

While a plot moves, a label stays on its side for as long as it has room, and lines are ignored.
That keeps it from hopping about, and costs a frame nothing.
"""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from mlegui.core.types import Values
from mlegui.gui import theme
from mlegui.gui.plotting.lettering import lettering
from mlegui.gui.theme import Ink

_SHORT = 6  # characters: longer words are backed with paper where they cross a line
_CLASH = 1000.0  # to touch a label or a symbol is as bad as to cover this many pixels of ink


class Side(NamedTuple):
    across: int  # -1 is to the left of the point, 0 centred on it, 1 to its right
    down: float  # to the label's middle, in lines
    cost: float  # in pixels of ink: how much less it is liked
    slide: float = 0  # in lines, along a level line


def _sides(*rows: tuple[float, float]) -> tuple[Side, ...]:
    return tuple(
        Side(across, down, cost + (across < 0)) for down, cost in rows for across in (1, -1)
    )


# Each in order of cost.
AROUND = (
    *_sides((-0.65, 0), (0.65, 2), (0, 4)),
    Side(0, -1, 6),
    Side(0, 1, 7),
    *_sides((-1.4, 16), (1.4, 18), (-2.2, 60), (2.2, 60)),
)
DOWN_A_LINE = _sides(*((0.5 + k, 4 * k) for k in range(5)))
ALONG_A_LINE = tuple(Side(1, down, k, 2 * k) for k in range(7) for down in (-0.6, 0.6))
LEVEL = _sides((0, 0), (-1, 90), (1, 90))


class _Wanted(NamedTuple):
    point: QPointF
    text: str
    colour: str
    bold: bool
    sides: tuple[Side, ...]
    gap: float


class Choice(NamedTuple):
    side: Side
    backed: bool


class Labels:
    """Marks say what they want written, and what must not be covered, as they are painted."""

    def __init__(self, area: QRectF) -> None:
        self._area = area
        self._wanted: list[_Wanted] = []
        self._strokes: list[tuple[Values, Values, Ink]] = []
        self.symbols: list[QRectF] = []
        self.placed: list[tuple[str, QRectF]] = []
        self.choices: dict[tuple[int, str], Choice] = {}

    def add(
        self,
        point: QPointF,
        text: str,
        colour: str,
        bold: bool,
        sides: tuple[Side, ...],
        gap: float = 4,
    ) -> None:
        self._wanted.append(_Wanted(point, text, colour, bold, sides, gap))

    def avoid(self, x: Values, y: Values, ink: Ink) -> None:
        """A line through these pixels. A nan leaves a gap."""
        if len(x) > 1:
            self._strokes.append((x, y, ink))

    def paint(self, painter: QPainter, held: Labels | None) -> None:
        """While the plot moves, `held` are the labels of the frame before."""
        lines = _Lines(self._strokes) if self._wanted and self._strokes and not held else None
        room, taken = self._area.adjusted(0, -9, 14, 2), [*self.symbols]
        # Those with the fewest places to go choose first.
        for k, label in enumerate(sorted(self._wanted, key=lambda each: len(each.sides))):
            words = lettering(label.text, 1.0, label.bold, self._area.width() - 8)
            key, width = (k, label.colour), words.width + 2
            choice = held.choices.get(key) if held else None
            box = _box(label, choice.side, width) if choice else QRectF()
            if not (choice and room.contains(box)) or any(map(box.intersects, taken)):
                choice, box = _best(label, width, room, taken, lines)
            self.choices[key] = choice
            self.placed.append((label.text, box))
            taken.append(box)
            if choice.backed and len(label.text) > _SHORT:
                painter.fillRect(box.toRect(), theme.translucent(theme.PAPER, 0.8))
            words.paint(painter, box.left() + 1, box.center().y() - theme.LINE / 2, label.colour)


def _box(label: _Wanted, side: Side, width: float) -> QRectF:
    (across, down, _, slide), height = side, theme.LINE - 2
    gap = label.gap if abs(down) < 0.5 else max(0.7 * label.gap, 4)  # a symbol is round
    x = label.point.x() + slide * theme.LINE + across * (gap + width / 2)
    y = label.point.y() + down * (theme.LINE if across else label.gap + height / 2 + 1)
    return QRectF(x - width / 2, y - height / 2, width, height)


def _best(
    label: _Wanted, width: float, room: QRectF, taken: list[QRectF], lines: _Lines | None
) -> tuple[Choice, QRectF]:
    least, best = math.inf, (Choice(label.sides[0], True), QRectF())
    for side in label.sides:
        if side.cost >= least:
            break
        box = _box(label, side, width)
        corner = box.topLeft()  # before it is pushed into the plot
        box.moveLeft(max(min(corner.x(), room.right() - width), room.left()))
        box.moveTop(max(min(corner.y(), room.bottom() - box.height()), room.top()))
        cost = side.cost + 10 * (box.topLeft() - corner).manhattanLength()
        cost += _CLASH * sum(map(box.intersects, taken))
        if cost < least:
            ink = lines.under(box, label.point.x() + side.slide * theme.LINE) if lines else 0
            if cost + ink < least:
                least, best = cost + ink, (Choice(side, ink > 0 or not lines), box)
    return best


class _Lines:
    """Every straight piece of the strokes."""

    def __init__(self, strokes: list[tuple[Values, Values, Ink]]) -> None:
        across, down, inks = zip(*strokes, strict=True)
        x, y, counts = np.concatenate(across), np.concatenate(down), [*map(len, across)]
        weights = np.repeat([*map(_weight, inks)], counts)
        weights[np.cumsum(counts) - 1] = 0  # from the end of one stroke to the start of the next
        self._pieces = np.array([x[:-1], y[:-1], x[1:], y[1:], weights[:-1]])[:, weights[:-1] > 0]
        starts, ends = self._pieces[:2], self._pieces[2:4]
        self._reach = np.concatenate([np.minimum(starts, ends), -np.maximum(starts, ends)])

    def under(self, box: QRectF, x: float) -> float:
        """With the gap back to x, as a line through that would seem to own the label."""
        left, right = min(box.left(), x + 2), max(box.right(), x - 2)
        top, bottom, ink = box.top(), box.bottom(), 0.0
        near = (self._reach < [[right], [bottom], [-left], [-top]]).all(axis=0)
        for x0, y0, x1, y1, weight in self._pieces[:, near].T.tolist():
            across, down = x1 - x0 or 1e-9, y1 - y0 or 1e-9
            # The shares of the piece at which it crosses each edge.
            a, b = sorted(((left - x0) / across, (right - x0) / across))
            c, d = sorted(((top - y0) / down, (bottom - y0) / down))
            ink += weight * math.hypot(across, down) * max(min(b, d, 1) - max(a, c, 0), 0)
        return ink


def _weight(ink: Ink) -> float:
    return ink.width * ink.strength * (0.4 if ink.colour == theme.FAINT.colour else 1.0)
