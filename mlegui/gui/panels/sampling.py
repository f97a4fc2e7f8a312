"""Each estimator's sampling distribution, one above another on a common scale."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.histograms import Histogram, Range
from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.lettering import lettering
from mlegui.gui.plotting.marks import Bars, Label, Line, Mark, Points, Rule
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.roster import roster
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink
from mlegui.study import menus, wording
from mlegui.study.requests import Request, ask
from mlegui.study.sampling import Distribution, Sampling, estimates_here, sampling
from mlegui.study.scene import Scene

ABOUT = (
    "Many samples are drawn, and each gives every estimator one estimate. More samples sharpen "
    "the picture; only a larger n improves the estimators."
)
HERE = Ink(theme.TEXT, shape=theme.Shape.TRIANGLE)
_NORMAL = (
    "What large-sample theory expects of maximum likelihood: a normal about the truth, with the "
    "Cramér–Rao bound as its variance."
)
_ROW_FILL = 0.9
_NARROW = 22  # lines of text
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
        side, span = name_side(found), found.span
        for k, (entrant, distribution) in enumerate(
            zip(roster(scene), found.distributions, strict=True)
        ):
            base, ink = rows - 1 - k, entrant.ink
            name = entrant.label + left_out(distribution, found.done)
            marks += [Rule(theme.FAINT, y=base), Label(side, base + 0.62, name, ink.colour, True)]
            if isinstance(distribution, Reason):
                marks.append(Label(-side, base + 0.25, wording.sentence(distribution)))
                continue
            top = row_top(distribution.histogram, tallest)
            marks.append(bars(distribution.histogram, _ROW_FILL / top, ink, base))
            span = _with_room(span, distribution.histogram, top, entrant.label, side)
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
        x = replace(estimates_axis(scene, found), range=span)
        return Picture(
            x, Axis("", (0, rows), (0, 0), ticks=False), marks, key, titled(scene, self.title)
        )


def name_side(found: Sampling) -> float:
    """Names go on the right, unless the truth is well over to that side."""
    return -np.inf if found.truth > 0.4 * found.span[0] + 0.6 * found.span[1] else np.inf


def _with_room(span: Range, histogram: Histogram, top: float, name: str, side: float) -> Range:
    """Lengthened on that side until the name clears the tall bars, even in a narrow plot."""
    tall = np.flatnonzero(histogram.density > 0.4 * top)
    if not len(tall):
        return span
    share, (low, high) = min(lettering(name, 1.0, True).width / (_NARROW * theme.LINE), 0.55), span
    if side > 0:
        return low, max(high, (histogram.edges[tall[-1] + 1] - share * low) / (1 - share))
    return min(low, (histogram.edges[tall[0]] - share * high) / (1 - share)), high


def titled(scene: Scene, title: str) -> str:
    return title + " (parametric bootstrap)" * scene.own_data


def truth_ink(scene: Scene) -> Ink:
    """With own data, the fit stands in for the truth."""
    return replace(theme.ESTIMATE if scene.own_data else theme.TRUTH, width=1.6)


def truth_entry(scene: Scene, truth: float, resolving: float | None = None) -> Entry:
    value = wording.number(truth, resolving=resolving)
    if scene.own_data:
        tip = "With real data the truth is unknown, so samples are drawn from the fitted model."
        return Entry(f"fit {value}, standing in for θ*", theme.ESTIMATE, tip, line=True)
    return Entry(
        f"truth {value}", theme.TRUTH, "The true value, from which the samples come.", line=True
    )


def estimates_axis(scene: Scene, found: Sampling) -> Axis:
    name = menus.target_label(scene.model, scene.target)
    return Axis(f"estimates of {name}", found.span, (0.04, 0.04))


def tallest_bar(distributions: Sequence[Distribution | Reason]) -> float:
    peaks = (d.histogram.density.max() for d in distributions if isinstance(d, Distribution))
    return max(peaks, default=0.0) or 1.0


def row_top(histogram: Histogram, tallest: float) -> float:
    """A rival that is far more spread out is drawn taller than to scale, or it would vanish."""
    return min(tallest, 6 * histogram.density.max() or tallest)


def bars(histogram: Histogram, scale: float, ink: Ink, base: float) -> Bars:
    return Bars(histogram.edges, histogram.density * scale, ink, theme.tint(ink.colour, 0.35), base)


def counted(counts: Mapping[str, int]) -> str:
    return "".join(f", {count:,} {what}" for what, count in counts.items() if count)


def left_out(distribution: Distribution | Reason, done: int, in_full: bool = False) -> str:
    """To follow a name: shares of 1% and more, or `in_full` every count."""
    if isinstance(distribution, Reason):
        return ""
    counts = {
        "off the plot": distribution.histogram.outside,
        "failed": distribution.performance.failed,
    }
    if in_full:
        return counted(counts)
    shares = {what: count / done for what, count in counts.items()}
    return "".join(f", {share:.0%} {what}" for what, share in shares.items() if share >= 0.01)
