"""Each estimator's sampling distribution, one above another on a common scale."""

from collections.abc import Sequence

import numpy as np

from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.panels.estimates import (
    ABOUT,
    HERE,
    bars,
    estimates_axis,
    left_out,
    row_top,
    tallest_bar,
    titled,
    truth_entry,
    truth_ink,
    with_room,
)
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.marks import Label, Line, Mark, Points, Rule
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.roster import roster
from mlegui.gui.store import Store
from mlegui.study import wording
from mlegui.study.requests import Request, ask
from mlegui.study.sampling import Sampling, estimates_here, sampling
from mlegui.study.scene import Scene

_NORMAL = (
    "What large-sample theory expects of maximum likelihood: a normal about the truth, with the "
    "Cramér–Rao bound as its variance."
)
_ROW_FILL = 0.9
_NARROW = 19  # lines of text: the least width that this plot has
_Z = np.linspace(-3.6, 3.6, 45)


class SamplingPanel(Panel):
    suits_any_model = True
    tells_truth = True

    def __init__(self, store: Store) -> None:
        super().__init__(store, "Sampling distribution", ABOUT)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (
            ask(sampling, scene.problem, scene.contest, scene.repeats),
            ask(estimates_here, scene.problem, scene.contest, scene.seed),
        )

    def draw(self, scene: Scene, found: Sampling, here: tuple[float | Reason, ...]) -> Picture:
        rows, tallest = len(found.distributions), tallest_bar(found.distributions)
        sd = 0.0 if isinstance(found.bound, Reason) else np.sqrt(found.bound)
        if sd:  # where the normal sets the scale, noise in the histograms does not shake it
            normal_peak = 0.4 / sd
            tallest = 1.15 * normal_peak if 0.4 < tallest / normal_peak < 1.25 else tallest
        marks: list[Mark] = []
        span = found.span
        for k, (entrant, distribution) in enumerate(
            zip(roster(scene), found.distributions, strict=True)
        ):
            base, ink = rows - 1 - k, entrant.ink
            name = entrant.label + left_out(distribution, found.done)
            marks += [Rule(theme.FAINT, y=base), Label(np.inf, base + 0.62, name, ink.colour, True)]
            if isinstance(distribution, Reason):
                marks.append(Label(-np.inf, base + 0.25, wording.sentence(distribution)))
                continue
            top = row_top(distribution.histogram, tallest)
            marks.append(bars(distribution.histogram, _ROW_FILL / top, ink, base))
            span = with_room(span, distribution.histogram, top, entrant.label, np.inf, _NARROW)
            if sd and top == tallest:
                bell = np.minimum(_ROW_FILL / top * 0.39894 / sd * np.exp(-_Z * _Z / 2), 1.0)
                marks.append(Line(found.truth + sd * _Z, base + bell, theme.THEORY))
            if not isinstance(estimate := here[k], Reason):
                marks.append(Points(estimate, base + 0.03 * rows, HERE, 3.6))
        marks.append(Rule(truth_ink(scene), x=found.truth))
        key = [
            truth_entry(scene, found.truth, found.span[1] - found.span[0]),
            Entry("no asymptotic normal", tip=wording.sentence(found.bound))
            if isinstance(found.bound, Reason)
            else Entry("asymptotic normal", theme.THEORY, _NORMAL, line=True),
            Entry("this sample", HERE, "The estimate from the sample in the data panel."),
        ]
        x = estimates_axis(scene, span)
        return Picture(
            x, Axis("", (0, rows), (0, 0), ticks=False), marks, key, titled(scene, self.title)
        )
