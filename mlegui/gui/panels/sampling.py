"""Each estimator's sampling distribution, one above another on a common scale."""

from collections.abc import Sequence

import numpy as np

from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.marks import Bars, Label, Line, Mark, Points, Rule
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.roster import roster
from mlegui.gui.store import Store
from mlegui.study import menus, wording
from mlegui.study.requests import Request, ask
from mlegui.study.sampling import Distribution, Sampling, estimates_here, sampling
from mlegui.study.scene import Scene

_ABOUT = (
    "Many samples are drawn, and each gives every estimator one estimate. More samples sharpen "
    "the picture; only a larger n improves the estimators."
)
_NORMAL = (
    "What large-sample theory expects of maximum likelihood: a normal about the truth, with the "
    "Cramér–Rao bound as its variance."
)
_ROW_FILL = 0.9
_Z = np.linspace(-3.6, 3.6, 45)
_HERE = theme.Ink(theme.TEXT, shape=theme.Shape.TRIANGLE)


class SamplingPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Sampling distribution", _ABOUT)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (
            ask(sampling, scene.problem, scene.contest, scene.repeats),
            ask(estimates_here, scene.problem, scene.contest, scene.seed),
        )

    def draw(self, scene: Scene, found: Sampling, here: tuple[float | Reason, ...]) -> Picture:
        rows = len(found.distributions)
        sd = 0.0 if isinstance(found.bound, Reason) else np.sqrt(found.bound)
        peaks = [
            d.histogram.density.max() for d in found.distributions if isinstance(d, Distribution)
        ]
        tallest = max([*peaks, 0.0]) or 1.0
        if sd:  # where the normal sets the scale, noise in the histograms does not shake it
            normal_peak = 0.4 / sd
            tallest = 1.15 * normal_peak if 0.4 < tallest / normal_peak < 1.25 else tallest
        marks: list[Mark] = []
        for k, (entrant, distribution) in enumerate(
            zip(roster(scene), found.distributions, strict=True)
        ):
            base, ink = rows - 1 - k, entrant.ink
            name = entrant.label + _left_out(distribution, found.done)
            marks += [Rule(theme.FAINT, y=base), Label(np.inf, base + 0.58, name, ink.colour, True)]
            if isinstance(distribution, Reason):
                marks.append(Label(-np.inf, base + 0.4, wording.sentence(distribution)))
                continue
            bars = distribution.histogram
            # A rival that is far more spread out is drawn taller than to scale, or it would vanish.
            scale = _ROW_FILL / min(tallest, 6 * bars.density.max() or tallest)
            marks.append(
                Bars(bars.edges, bars.density * scale, ink, theme.tint(ink.colour, 0.35), base)
            )
            if sd and scale == _ROW_FILL / tallest:
                bell = np.minimum(scale * 0.39894 / sd * np.exp(-_Z * _Z / 2), 1.0)
                marks.append(Line(found.truth + sd * _Z, base + bell, theme.THEORY))
            if not isinstance(estimate := here[k], Reason):
                marks.append(Points(estimate, base + 0.03 * rows, _HERE, 3.6))
        centre = theme.ESTIMATE if scene.own_data else theme.TRUTH
        marks.append(Rule(theme.Ink(centre.colour, 1.6, centre.dashes), x=found.truth))
        x = Axis(
            f"estimates of {menus.target_label(scene.model, scene.target)}",
            found.span,
            (0.04, 0.04),
        )
        y = Axis("", (0, rows), (0, 0), ticks=False)
        title = "Sampling distribution (parametric bootstrap)" if scene.own_data else ""
        return Picture(x, y, marks, self._key(scene, found), title)

    @staticmethod
    def _key(scene: Scene, found: Sampling) -> list[Entry]:
        value = wording.number(found.truth, resolving=found.span[1] - found.span[0])
        if scene.own_data:
            tip = "With real data the truth is unknown, so samples are drawn from the fitted model."
            key = [Entry(f"fit {value}", theme.ESTIMATE, tip, line=True)]
        else:
            key = [Entry(f"truth {value}", theme.TRUTH, "The target's true value.", line=True)]
        if isinstance(found.bound, Reason):
            key.append(Entry("no asymptotic normal", tip=wording.sentence(found.bound)))
        else:
            key.append(Entry("asymptotic normal", theme.THEORY, _NORMAL, line=True))
        return [
            *key,
            Entry("this sample", _HERE, "The estimate from the sample in the data panel."),
        ]


def _left_out(distribution: Distribution | Reason, done: int) -> str:
    if isinstance(distribution, Reason):
        return ""
    counts = {
        "off the plot": distribution.histogram.outside,
        "failed": distribution.performance.failed,
    }
    shares = {what: count / done for what, count in counts.items()}
    return "".join(f", {share:.0%} {what}" for what, share in shares.items() if share >= 0.01)
