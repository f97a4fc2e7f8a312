"""All that a plot shows at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlegui.core.histograms import Range
from mlegui.gui.plotting.marks import Label, Mark, Spot
from mlegui.gui.theme import Ink
from mlegui.study import wording


@dataclass(frozen=True)
class Axis:
    label: str
    range: Range  # what must be in view
    padding: tuple[float, float] = (0.06, 0.06)  # extra at each end, as shares of the range
    integer: bool = False
    log: bool = False  # the marks hold log₁₀ of the values
    ticks: bool = True
    least_tick: float = float("-inf")
    datum: float = 0.0  # what a ghost is lined up by, where only differences matter

    def said(self, place: float) -> str:
        """The value at a place along it, in words."""
        return wording.number(10 ** min(place, 308) if self.log else float(place))


@dataclass(frozen=True)
class Entry:
    """One item of the key, under the title."""

    text: str
    ink: Ink | None = None
    tip: str = ""
    line: bool = False  # its sample is a line, not a symbol


@dataclass(frozen=True)
class Picture:
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    key: Sequence[Entry] = ()
    title: str = ""  # in place of the panel's own
    to_scale: bool = False  # a unit is as long across as it is up, so that angles are true

    def description(self, title: str) -> str:
        """One sentence on what it now shows, for those who cannot see it."""
        axes = " against ".join(filter(None, (self.y.label, self.x.label)))
        shown = [entry.text for entry in self.key]
        for mark in self.marks:
            if isinstance(mark, Label):
                shown.append(mark.text)
            elif isinstance(mark, Spot) and mark.label and self.x.ticks:
                height = f", {self.y.said(mark.y)}" * self.y.ticks
                shown.append(f"{mark.label} at ({self.x.said(mark.x)}{height})")
        if not shown:
            axis = self.y if self.y.ticks else self.x
            shown = ["values from {} to {}".format(*map(axis.said, axis.range))]
        parts = "; ".join(text.rstrip(".") for text in dict.fromkeys(shown) if text)
        return f"{title}{': ' * bool(axes)}{axes}, showing {parts}."
