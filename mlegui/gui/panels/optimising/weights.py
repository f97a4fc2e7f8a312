"""Mixture weights: their simplex, their course step by step, and the Lagrange condition."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.optimisers import OPTIMISERS
from mlegui.gui import theme
from mlegui.gui.panels.optimising.race import RacePanel
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.figures import Box
from mlegui.gui.plotting.marks import Label, Mark, Rule, Trail
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.study import wording
from mlegui.study.optimising.mixing import Lagrange, lagrange
from mlegui.study.optimising.options import Heat, HeatOf, Optimising, lone_heat
from mlegui.study.optimising.race import Race, race
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_SIMPLEX = (
    "Three weights that total 1 lie in a triangle: each is 1 at its own corner, and 0 on the "
    "opposite side. Other numbers of weights are drawn as a curve or a map. Drag the start."
)
_BY_STEP = "Each free weight after each step of the chosen optimiser."
_LAGRANGE = (
    "For component j, the bar is Σᵢ Pⱼ(xᵢ) / Σₖ wₖPₖ(xᵢ): the slope of ℓ in its weight. At the "
    "maximum every bar meets the multiplier λ, except that a weight of 0 may fall short. With "
    "all the weights free, λ = n."
)


def component_ink(position: int) -> theme.Ink:
    return theme.Ink(
        (theme.SKY, theme.OCHRE, theme.PINK, theme.VIOLET, theme.OLIVE, theme.BROWN)[position], 1.8
    )


def weights_heat(scene: Scene) -> Heat:
    return lone_heat(scene, usual="em")


class SimplexPanel(RacePanel):
    triangular = True

    def __init__(self, store: Store, heat: HeatOf) -> None:
        super().__init__(store, heat, "The weights' simplex", _SIMPLEX)


class WeightsPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Weights by step", _BY_STEP)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(race, weights_heat(scene)),)

    def draw(self, scene: Scene, found: Race) -> Picture:
        (name, path), shown = found.lone, scene.option(Optimising).shown
        theta, marks = path.theta[:, : None if shown is None else shown + 1], list[Mark]()
        steps = np.arange(theta.shape[1], dtype=float)
        for i in found.course.free:
            ink, symbol = component_ink(i), scene.family.parameters[i].symbol
            marks.append(Trail(steps, theta[i], ink, radius=2.2))
            text = f"{symbol} = {wording.number(round(theta[i, -1], 4), 3)}"
            marks.append(Label(steps[-1], theta[i, -1], text, ink.colour, bold=True))
        weights = np.clip(path.theta[found.course.free], -0.5, 1.5)
        x = Axis("step", (0, max(path.steps, 3)), (0.02, 0.3), integer=True)
        y = Axis("weight", (min(weights.min(), 0), weights.max()), (0.06, 0.1))
        return Picture(x, y, marks, title=f"{self.title}: {OPTIMISERS[name].title}")


class LagrangePanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "The Lagrange condition", _LAGRANGE)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(lagrange, weights_heat(scene), scene.option(Optimising).shown),)

    def draw(self, scene: Scene, found: Lagrange) -> Picture:
        level, marks, key = found.multiplier, list[Mark](), []
        labels: list[Mark] = []
        for i, total, vanishes in zip(scene.model.free, found.sums, found.vanishing, strict=True):
            colour, symbol = component_ink(i).colour, scene.family.parameters[i].symbol
            tip = f"The slope of ℓ in {symbol} is {wording.number(total, 7)}."
            marks.append(Box((i + 0.62, i + 1.38), (0, total), theme.tint(colour, 0.45), tip))
            labels.append(Label(i + 0.62, level / 8, wording.number(total), theme.TEXT))
            if vanishes:
                key.append(Entry(f"{symbol} ends at 0, so its bar may stay below λ", tip=_LAGRANGE))
        name = "λ" if scene.model.known_values else "λ = n"
        marks.append(
            Rule(
                replace(theme.THEORY, width=1.4), y=level, label=f"{name} = {wording.number(level)}"
            )
        )
        x = Axis("component", (scene.model.free[0] + 0.5, scene.model.free[-1] + 1.5), (0, 0), True)
        y = Axis(
            "slope of ℓ",
            (0, float(np.clip(np.nanmax(found.sums), 1.2 * level, 3 * level))),
            (0, 0.1),
        )
        return Picture(x, y, marks + labels, key, f"{self.title} at step {found.number}")
