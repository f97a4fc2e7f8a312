"""When an axis moves: never needlessly, and during a drag only to keep its subject in sight."""

from mlegui.core.histograms import Range, hull
from mlegui.gui.plotting.picture import Axis


def padded(axis: Axis) -> Range:
    low, high = hull([axis.range])
    return low - (high - low) * axis.padding[0], high + (high - low) * axis.padding[1]


def next_range(held: Range, axis: Axis, dragging: bool) -> Range:
    low, high = hull([axis.range])
    width, held_width = high - low, held[1] - held[0]
    in_view = (min(high, held[1]) - max(low, held[0])) / width
    if dragging:
        fits = in_view > 0.6 and width > 0.15 * held_width
    else:
        # An end with no padding, such as the 0 under a density, must be exactly at the edge.
        ends = zip(axis.padding, (low, high), held, strict=True)
        anchored = all(padding or abs(end - edge) < 1e-3 * width for padding, end, edge in ends)
        roomy = (
            held[0] <= low - width * axis.padding[0] / 3
            and high + width * axis.padding[1] / 3 <= held[1]
        )
        fits = anchored and roomy and width > 0.72 * held_width
    return held if fits else padded(axis)


def between(start: Range, end: Range, share: float) -> Range:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
