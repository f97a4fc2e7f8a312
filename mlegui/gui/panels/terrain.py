"""The ground that likelihood panels draw on: a section of L or ℓ, with the three values of θ."""

from dataclasses import dataclass, replace

import numpy as np

from mlegui.core.histograms import hull
from mlegui.core.model import Model
from mlegui.core.sections import between
from mlegui.core.types import Array, Theta
from mlegui.gui import theme
from mlegui.gui.plotting.marks import Line, Mark, Region, Rule, Spot, Stems
from mlegui.gui.plotting.picture import Axis
from mlegui.gui.theme import Ink
from mlegui.study import wording
from mlegui.study.densities import Curve
from mlegui.study.landscape import Landscape

_MOST_STEMS = 120
_DEPTH = 7.0  # of ℓ below its peak that is always in view
ROLES = {
    "estimate": (theme.ESTIMATE, "θ̂", "The maximum likelihood estimate: where L and ℓ peak."),
    "truth": (theme.TRUTH, "θ*", "The true value, from which the sample was drawn."),
    "guess": (theme.GUESS, "θ", "Your guess. Drag it, or click anywhere in the plot."),
}


def graph(curve: Curve, ink: Ink, x: Axis, base: float = -np.inf) -> Mark:
    """As stems where the parameter is a whole number, and there is room."""
    if x.integer and x.range[1] - x.range[0] <= _MOST_STEMS:
        return Stems(
            curve[0], np.where(curve[1] < np.inf, curve[1], -np.inf), replace(ink, width=1.5), base
        )
    return Line(*curve, ink)


def named(model: Model, theta: Theta) -> str:
    names = model.family.names
    return ", ".join(f"{names[i]} = {wording.number(theta[i], 6)}" for i in model.free)


@dataclass(frozen=True)
class Terrain:
    land: Landscape
    log: bool  # ℓ, or else L as a share of its peak
    backdrop: bool = False  # drawn faintly and closely framed, for paths to stand out on

    @property
    def flat(self) -> bool:
        """Whether it is a map over two parameters, not a curve over one."""
        return len(self.land.section.axes) == 2

    def axes(self, *points: Theta) -> tuple[Axis, Axis]:
        """They take in the peak, the truth and the points."""
        land, section = self.land, self.land.section
        shown = [theta for theta in (land.truth, *points) if theta is not None]
        axes = []
        for i, span in zip(section.axes, section.ranges, strict=True):
            parameter = land.model.family.parameters[i]
            domain = parameter.domain
            low, high = hull([span], *(theta[i] for theta in shown))
            if not (self.flat or self.backdrop) and high - low > (domain.high - domain.low) / 5:
                low, high = domain.low, domain.high
            axes.append(
                Axis(parameter.label, (low, high), integer=domain.integer, least_tick=domain.low)
            )
        if self.flat:
            return axes[0], axes[1]
        if not self.log:
            return axes[0], Axis("L(θ) / L(θ̂)", (0, 1), (0, 0.12))
        heights = [self._height(theta) for theta in points]
        depth = max([_DEPTH, *(-1.1 * height for height in heights if height > -np.inf)])
        return axes[0], Axis(
            "ℓ", (land.loglik - depth, land.loglik), (0.0, 0.13), datum=land.loglik
        )

    def ground(self, span: tuple[float, float]) -> list[Mark]:
        land, section, faint = self.land, self.land.section, self.backdrop
        if self.flat:
            bands = land.log_bands if self.log else land.bands
            strength = 0.2 if faint else 0.38 if self.log else 0.55
            edge = Ink(theme.ACCENT, 1.0, strength=0.3 if faint else 0.55)
            return [
                Region(
                    *band, theme.tint(theme.ACCENT, strength * ((k + 1) / len(bands)) ** 1.5), edge
                )
                for k, band in enumerate(bands)
            ]
        ink = replace(theme.FAINT, width=1.8) if faint else theme.CURVE
        [x], y = section.grid, self.level(section.height)
        integer = land.model.family.parameters[section.axes[0]].domain.integer
        drawn = graph((x, y), ink, Axis("", span, integer=integer), -np.inf if self.log else 0.0)
        if isinstance(drawn, Line) and not self.log:
            drawn = replace(drawn, fill=theme.tint(theme.ACCENT, 0.1))
        return [drawn]

    def level(self, height: Array) -> Array:
        """From ℓ less its peak to this plot's upright axis."""
        return height + self.land.loglik if self.log else np.exp(height)

    def position(self, theta: Theta, height: float | None = None) -> tuple[float, float]:
        axes = self.land.section.axes
        if self.flat:
            return theta[axes[0]], theta[axes[1]]
        return theta[axes[0]], float(
            self.level(np.array(self._height(theta) if height is None else height))
        )

    def landmarks(self) -> list[Mark]:
        truth = [] if self.land.truth is None else self.marker("truth", self.land.truth)
        return [*truth, *self.marker("estimate", self.land.estimate, 0.0)]

    def marker(self, role: str, theta: Theta, height: float | None = None) -> list[Mark]:
        ink, label, tip = ROLES[role]
        x, y = self.position(theta, height)
        spot = Spot(
            x,
            y,
            ink,
            label,
            "guess" if role == "guess" else None,
            f"{named(self.land.model, theta)}\n{tip}",
        )
        return [spot] if self.flat or self.backdrop else [Rule(replace(ink, width=1.4), x=x), spot]

    def values(self, theta: Theta) -> str:
        """The coordinates of θ on the axes, with digits enough to tell them apart."""
        section = self.land.section
        pairs = zip(section.axes, section.ranges, strict=True)
        parts = [wording.number(theta[i], 4, (high - low) / 3) for i, (low, high) in pairs]
        return f"({', '.join(parts)})" if self.flat else parts[0]

    def _height(self, theta: Theta) -> float:
        [grid], section = self.land.section.grid, self.land.section
        return float(between(theta[section.axes[0]], grid, section.height))
