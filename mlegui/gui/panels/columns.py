"""The widths of a table's columns: equal, so that they hold still, but for any that need more."""

import itertools
from collections.abc import Collection, Sequence

from mlegui.gui import theme

_PADDING = 14.0  # pixels

type Need = tuple[int, int, float]  # a cell's first column, how many it spans, and its width


@theme.cached
def _advance(character: str, bold: bool) -> float:
    return theme.metrics(1.0, bold).horizontalAdvance(character)


def width_of(text: str, bold: bool) -> float:
    """Near enough, and far quicker than laying the text out."""
    return sum([_advance(character, bold) for character in text], _PADDING)


def column_widths(cells: Collection[Need], count: int, room: int) -> list[int]:
    needs = [0.0] * count
    for column, span, width in cells:
        if span == 1 and width > needs[column]:
            needs[column] = width
    widths = _shared(needs, room)
    for column, span, width in cells:
        if span > 1 and sum(widths[column : column + span]) < width:
            last = min(column + span, count) - 1
            needs[last] = max(needs[last], width - sum(needs[column:last]))
            widths = _shared(needs, room)
    edges = [round(edge) for edge in itertools.accumulate(widths, initial=0.0)]
    return [right - left for left, right in itertools.pairwise(edges)]


def _shared(needs: Sequence[float], room: float) -> list[float]:
    """With room to spare, the narrow are widened to one level. Without, the wide are cut to one."""
    spare, level = sum(needs) <= room, 0.0
    keep = max if spare else min
    for done, need in enumerate(sorted(needs, reverse=spare)):
        level = room / (len(needs) - done)
        if keep(need, level) == level:
            break
        room -= need
    return [keep(need, level) for need in needs]
