"""What the panels that draw simulated estimates share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.histograms import Histogram, Range
from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.plotting.lettering import lettering
from mlegui.gui.plotting.marks import Bars
from mlegui.gui.plotting.picture import Axis, Entry
from mlegui.gui.theme import Ink
from mlegui.study import menus, wording
from mlegui.study.landscape import off_centre
from mlegui.study.sampling import Distribution
from mlegui.study.scene import Scene

ABOUT = (
    "Many samples are drawn, and each gives every estimator one estimate. More samples sharpen "
    "the picture; only a larger n improves the estimators."
)
HERE = Ink(theme.TEXT, shape=theme.Shape.TRIANGLE)


def with_room(
    span: Range, histogram: Histogram, top: float, name: str, side: float, lines: int
) -> Range:
    """Lengthened towards ±∞ until the name clears the tall bars, in a plot so many lines wide."""
    tall = np.flatnonzero(histogram.density > 0.4 * top)
    if not len(tall):
        return span
    share, (low, high) = min(lettering(name, 1.0, True).width / (lines * theme.LINE), 0.55), span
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


def unrevealing(scene: Scene, span: Range) -> Range:
    """For a span about the truth, whose middle would give a hidden truth away."""
    return off_centre(scene.problem, span) if scene.truth_hidden else span


def estimates_axis(scene: Scene, span: Range) -> Axis:
    name = menus.target_label(scene.model, scene.target)
    return Axis(f"estimates of {name}", unrevealing(scene, span), (0.04, 0.04))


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
