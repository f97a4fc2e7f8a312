"""The estimators' histograms, each on a shelf of its own or all on one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlegui.core.laws import Law
from mlegui.core.performance import Figure
from mlegui.core.types import Array, Mask, Reason
from mlegui.gui import theme
from mlegui.gui.panels.estimates import (
    bars,
    estimates_axis,
    row_top,
    tallest_bar,
    with_room,
)
from mlegui.gui.plotting.batches import Columns, Segments
from mlegui.gui.plotting.figures import Arrow
from mlegui.gui.plotting.marks import Label, Line, Mark, Points, Rule
from mlegui.gui.plotting.picture import Axis
from mlegui.gui.roster import Entrant
from mlegui.gui.theme import Ink
from mlegui.study import wording
from mlegui.study.sampling import Distribution, Sampling
from mlegui.study.scene import Scene

EXACT = Ink(theme.TEXT, 1.2)
_MOST_COLUMNS = 130
_NARROW = 40  # lines of text: the least width that these plots have
_STRIP = 0.16  # under each shelf, for the bias


class Shelves:
    """Upright, each shelf is one unit high. Overlaid histograms share all the units."""

    def __init__(self, found: Sampling, entrants: list[Entrant], overlaid: bool = False) -> None:
        self.found, self.entrants, self.overlaid = found, entrants, overlaid
        self.rows = len(entrants)
        self.height = 0.78 * (self.rows if overlaid else 1)
        self.axis = Axis("", (0, self.rows), (0, 0), ticks=False)
        # Bars on a lattice stand for probabilities, and have a scale of their own.
        shown = [d for d in found.distributions if isinstance(d, Distribution)]
        self._tallest = tallest_bar([d for d in shown if not self.on_lattice(d)])
        self._likeliest = max((d.law.masses.max() for d in shown if self.on_lattice(d)), default=1)
        # The name goes to the side that is farther from the truth.
        self.side = -np.inf if found.truth > 0.4 * found.span[0] + 0.6 * found.span[1] else np.inf

    def across(self, scene: Scene) -> Axis:
        span = self.found.span
        for entrant, each in zip(self.entrants, self.found.distributions, strict=True):
            if isinstance(each, Distribution):
                top = each.histogram.density.max()
                span = with_room(span, each.histogram, top, entrant.label, self.side, _NARROW)
        return estimates_axis(scene, span)

    def floor(self, k: int) -> float:
        return _STRIP * self.rows if self.overlaid else self.rows - 1 - k + _STRIP

    def on_lattice(self, distribution: Distribution) -> bool:
        return (
            distribution.discrete
            and int(self._in_span(distribution.law.values).sum()) <= _MOST_COLUMNS
        )

    def _in_span(self, values: Array) -> Mask:
        return (self.found.span[0] <= values) & (values <= self.found.span[1])

    def replicate_at(self, x: float, y: float) -> int | None:
        """Among overlaid histograms, the first that reaches x."""
        rows = self.found.distributions
        if not self.overlaid:
            rows = (rows[min(int(self.rows - y), self.rows - 1)],)
        reach = (self.found.span[1] - self.found.span[0]) / 25
        nearest = (d.replicate_near(x, reach) for d in rows if isinstance(d, Distribution))
        return next((replicate for replicate in nearest if replicate is not None), None)

    def furniture(self, k: int, note: str = "") -> Iterator[Mark]:
        """The shelf and its name, or why it is empty."""
        entrant, distribution = self.entrants[k], self.found.distributions[k]
        level = self.rows - 0.2 - k * (0.3 if self.overlaid else 1)
        yield Rule(theme.FAINT, y=self.floor(k))
        yield Label(self.side, level, entrant.label + note, entrant.ink.colour, True)
        if isinstance(distribution, Reason):
            yield Label(
                self.side, level - 0.3 * (not self.overlaid), wording.sentence(distribution)
            )

    def histogram(self, k: int, exact: Law | None = None) -> Iterator[Mark]:
        distribution, ink, floor = self.found.distributions[k], self.entrants[k].ink, self.floor(k)
        if isinstance(distribution, Reason) or not distribution.count:
            return
        curve = replace(ink, width=1.0, dashes=(4, 3)) if self.overlaid else EXACT
        if self.on_lattice(distribution):
            law, place = distribution.law, (k, self.rows) if self.overlaid else (0, 1)
            scale = self.height / (self._likeliest if self.overlaid else law.masses.max())
            fill = theme.tint(ink.colour, 0.7)
            shown = self._in_span(law.values)
            yield Columns(law.values[shown], scale * law.masses[shown], fill, floor, *place)
            if exact and exact.discrete:
                seen = exact.masses > 0.004 * exact.masses.max()
                yield Points(exact.values[seen], floor + scale * exact.masses[seen], curve, 2.0)
            return
        histogram = distribution.histogram
        scale = self.height / (
            self._tallest if self.overlaid else row_top(histogram, self._tallest)
        )
        if self.overlaid:
            steps = np.r_[0, np.repeat(histogram.density, 2), 0]
            yield Line(np.repeat(histogram.edges, 2), floor + scale * steps, ink)
        else:
            yield bars(histogram, scale, ink, floor)
        if exact:
            x, density = exact.density(histogram.edges)
            yield Line(x, floor + np.minimum(scale * density, 1.08 * self.height), curve)

    def bias(self, k: int) -> Iterator[Mark]:
        """A line at the mean of the estimates, and an arrow to it from the truth."""
        distribution, ink = self.found.distributions[k], self.entrants[k].ink
        if isinstance(distribution, Reason):
            return
        if isinstance(bias := distribution.performance.bias, Figure) and np.isfinite(bias.value):
            truth, floor = self.found.truth, self.floor(k)
            level, mean = floor - _STRIP * (k * self.overlaid + 0.5), truth + bias.value
            yield Segments(mean, level, mean, floor + self.height, ink)
            tip = f"The bias, {wording.simulated(bias)}: from the truth to the mean estimate."
            yield Arrow(np.array([truth, mean]), np.full(2, level), replace(ink, width=2.2), tip)
