"""The model that is closest to the data's own distribution."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.histograms import hull
from mlegui.gui import theme
from mlegui.gui.panels.densities import bar_marks, density_marks, headroom, value_axis
from mlegui.gui.panels.estimating.along import AlongPanel, across, marker, truth_rule, written
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.terrain import graph
from mlegui.gui.plotting.marks import Line, Mark, Spot, Stems
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink, Shape
from mlegui.study import wording
from mlegui.study.densities import Curve, DataPicture, data_picture
from mlegui.study.estimating.closest import (
    Comparison,
    Divergences,
    comparison,
    divergences,
    staircase,
)
from mlegui.study.estimating.curves import Probe
from mlegui.study.estimating.options import along, guessed
from mlegui.study.landscape import Landscape
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

REVERSE = Ink(theme.VIOLET, 2.2, (4.0, 1.5), Shape.SQUARE)
_EMPIRICAL = "The empirical distribution puts a probability of 1/n on each observation."
_FORWARD = "Σ p̂ log(p̂/p) = −ℓ/n less the data's entropy, so it is least at θ̂. In nats."
_REVERSE = "Σ p log(p/p̂). It is ∞ once the model gives any probability to an unseen value."
_CROSS = (
    "−ℓ/n, in nats. Between a sample and a density, KL is infinite in both directions. The "
    "cross-entropy is the part of it that depends on θ."
)


class EmpiricalPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Empirical against model", _EMPIRICAL)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (
            ask(data_picture, scene.problem),
            ask(staircase, scene.problem),
            ask(comparison, along(scene), guessed(scene)),
        )

    def draw(self, scene: Scene, data: DataPicture, steps: Curve, here: Comparison) -> Picture:
        key = [
            Entry("empirical p̂", Ink(theme.DATA.colour, shape=Shape.SQUARE), _EMPIRICAL),
            Entry("model p at θ", theme.GUESS, "The model at your guess.", line=True),
        ]
        if data.by_integer:
            marks = bar_marks(data.histogram, True) + density_marks(here.model, theme.GUESS, True)
            top = headroom(max(data.peak, data.histogram.density.max()), here.model)
            y = Axis("probability", (0, top), (0, 0.1))
        else:
            marks = [Line(*steps, Ink(theme.MUTED, 1.0)), Line(*here.model, theme.GUESS)]
            y = Axis("probability of x or less", (0, 1), (0.02, 0.04))
        if here.unseen is not None:
            marks.append(Stems(*here.unseen, replace(REVERSE, dashes=())))
        if scene.family.discrete and here.reverse == np.inf:
            mass = wording.number(here.unseen_mass, 3) if here.unseen_mass > 1e-12 else "a trace"
            key.append(Entry(f"on unseen values: {mass}", REVERSE, _REVERSE))
        return Picture(value_axis(scene, data.span, scene.family.discrete), y, marks, key)


class DivergencePanel(AlongPanel):
    def __init__(self, store: Store) -> None:
        about = "How far the model is from the data, at each θ. Maximum likelihood gets closest."
        super().__init__(store, "Kullback–Leibler divergence", about)

    def requests(self, scene: Scene) -> Sequence[Request]:
        cut = along(scene)
        return *super().requests(scene), ask(divergences, cut), ask(comparison, cut, guessed(scene))

    def draw(
        self, scene: Scene, land: Landscape, at: Probe, found: Divergences, here: Comparison
    ) -> Picture:
        x, [grid], axis = across(land, at), land.section.grid, along(scene).axis
        depth = 7 / scene.problem.n
        span = hull([(found.least, found.least + depth)], here.forward)
        marks: list[Mark] = [graph((grid, found.forward), theme.CURVE, x)]
        value = written(here.forward, (0, depth))
        if found.reverse is None:
            name, key = "Cross-entropy −ℓ/n", [Entry(f"at θ: {value}", theme.GUESS, _CROSS)]
            key.append(Entry("KL itself is ∞ both ways, as the model is continuous", tip=_CROSS))
        else:
            name, back = self.title, written(here.reverse, (0, depth))
            key = [
                Entry(f"KL(p̂ ‖ p) = {value}", theme.CURVE, _FORWARD, line=True),
                Entry(f"reverse KL(p ‖ p̂) = {back}", REVERSE, _REVERSE, line=True),
            ]
            if found.reverse_least:
                where, least = found.reverse_least
                span = hull([span, (least, least + depth)])
                x = replace(x, range=hull([x.range], where))
                marks.append(graph((grid, found.reverse), REVERSE, x))
                marks.append(Spot(where, least, REVERSE, tip=_REVERSE))
                key.append(Entry(f"least at {written(where, x.range)}", REVERSE, _REVERSE))
            else:
                key.append(Entry("reverse is ∞, as the model allows unseen values", tip=_REVERSE))
        marks += truth_rule(land.truth, axis)
        marks += marker("estimate", land.estimate[axis], found.least)
        marks += marker("guess", at.value, here.forward)
        y = Axis("nats", span, (0.1, 0.14), least_tick=-np.inf if found.reverse is None else 0)
        return Picture(x, y, marks, key, self.titled(scene, name))
