"""All that a plot shows at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlegui.core.histograms import Range
from mlegui.gui.plotting.marks import Mark
from mlegui.gui.theme import Ink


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
        key = "; ".join(entry.text for entry in self.key)
        return f"{title}: {axes}{', showing ' * bool(key)}{key}."
