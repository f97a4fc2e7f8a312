"""What the panels that draw a sample or a density share."""

from dataclasses import replace

import numpy as np

from mlegui.core.histograms import Histogram, Range
from mlegui.core.types import Array
from mlegui.gui import theme
from mlegui.gui.plotting.batches import Segments
from mlegui.gui.plotting.marks import Bars, Line, Mark, Points
from mlegui.gui.plotting.picture import Axis
from mlegui.gui.theme import Ink
from mlegui.study.densities import MOST_DOTS, Curve
from mlegui.study.scene import Scene

_FEW_VALUES = 3


def value_axis(scene: Scene, span: Range, whole: bool) -> Axis:
    name = scene.data.name if scene.own_data and scene.data else "x"
    return Axis(name, span, (0.03, 0.03), whole)


def bar_marks(bars: Histogram, by_integer: bool) -> list[Mark]:
    fill = theme.tint(theme.DATA.colour, 0.25)
    return [Bars(bars.edges, bars.density, theme.FAINT, fill, gap=0.2 * by_integer)]


def headroom(top: float, *curves: Curve | None) -> float:
    """A height that takes the curves in too, unless that would squash what reaches `top`."""
    return min(max([top, *(curve[1].max(initial=0) for curve in curves if curve)]), 1.6 * top)


def piled(values: Array, slot: float, most: int = MOST_DOTS) -> Array:
    """How far down its strip each dot goes, as a share, so that none hides another.

    A pile is of values that follow each other by no more than `slot`. If any pile has more than
    `most`, the dots all lie level.
    """
    order = np.argsort(values)
    starts = np.flatnonzero(np.diff(values[order], prepend=-np.inf) > slot)
    sizes, shares = np.diff(starts, append=len(values)), np.full(len(values), 0.5)
    if 1 < sizes.max(initial=0) <= most:
        places = np.arange(len(values)) - np.repeat(starts + (sizes - 1) / 2, sizes)
        shares[order] += 0.8 * places / sizes.max()
    return shares


def density_marks(curve: Curve, ink: Ink, by_integer: bool) -> list[Mark]:
    if not by_integer:
        return [Line(*curve, ink)]
    x, y = curve
    if len(x) <= _FEW_VALUES:  # a line from one to the next would suggest values between them
        return [Segments(x - 0.4, y, x + 0.4, y, ink), Points(x, y, ink, 2.8)]
    line = Line(x, y, replace(ink, width=1.0 if len(x) < 120 else ink.width))
    return [line, Points(x[y > 1e-4], y[y > 1e-4], ink, 2.8)] if len(x) < 120 else [line]


def population_marks(curve: Curve, ink: Ink, by_integer: bool) -> list[Mark]:
    """A distribution that stands alone, with no histogram under it."""
    (x, y), tint = curve, theme.tint(ink.colour, 0.12)
    if by_integer and len(x):
        return [Bars(np.append(x, x[-1] + 1) - 0.5, y, ink, tint, gap=0.2)]
    return [Line(x, y, ink, tint)]
