"""What the panels that run along one parameter share."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.histograms import Range
from mlegui.core.types import Theta
from mlegui.gui import theme
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.terrain import ROLES, Terrain
from mlegui.gui.plotting.marks import Line, Mark, Rule, Spot
from mlegui.gui.plotting.picture import Axis
from mlegui.gui.theme import Ink
from mlegui.study import edits, wording
from mlegui.study.estimating.curves import Probe, probe, section
from mlegui.study.estimating.options import along, guessed
from mlegui.study.landscape import Landscape
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene


class AlongPanel(Panel):
    """Its first two results are the section and the guess, which a click anywhere moves."""

    default_grip: Hashable = "guess"

    def requests(self, scene: Scene) -> Sequence[Request]:
        return ask(section, along(scene)), ask(probe, along(scene), guessed(scene))

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        self.store.edit(edits.set_guess, {along(self.store.scene).axis: x})

    def titled(self, scene: Scene, title: str = "") -> str:
        how = ", profile" if along(scene).profiled else ", slice"
        return (title or self.title) + how * (scene.model.dimension > 1)


def across(land: Landscape, *points: Probe) -> Axis:
    return Terrain(land, log=False).axes(*(point.theta for point in points))[0]


def marker(role: str, x: float, y: float, label: str = "") -> list[Mark]:
    """The truth, the guess or the estimate: a point on an upright line."""
    ink, usual, tip = ROLES[role]
    grip = "guess" if role == "guess" else None
    spot = Spot(x, y, ink, label or usual, grip, f"{wording.number(x, 6)}\n{tip}")
    return [Rule(replace(ink, width=1.4), x=x), spot]


def truth_rule(truth: Theta | None, axis: int) -> list[Mark]:
    if truth is None:
        return []
    return [Rule(replace(theme.TRUTH, width=1.4), x=truth[axis], label="θ*")]


def tangent(at: Probe, span: Range, ink: Ink) -> list[Mark]:
    """To ℓ, over a part of the span."""
    if not np.isfinite(at.slope):
        return []
    steps = np.array([-0.14, 0, 0.14]) * (span[1] - span[0])
    return [Line(at.value + steps, at.loglik + at.slope * steps, ink)]


def written(value: float, span: Range) -> str:
    """With digits enough to tell it from others in the span."""
    return wording.number(value, 4, (span[1] - span[0]) / 3)


def log_text(loglik: float) -> str:
    return wording.number(loglik, resolving=0.5)
