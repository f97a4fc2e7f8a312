"""Each observation's part in the likelihood."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.histograms import hull
from mlegui.gui import theme
from mlegui.gui.panels.data import DataPanel
from mlegui.gui.panels.densities import density_marks, headroom, value_axis
from mlegui.gui.panels.estimating.along import AlongPanel, across, log_text, marker
from mlegui.gui.panels.terrain import Terrain
from mlegui.gui.plotting.marks import Line, Mark, Points, Rule, Spot, Stems
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.plotting.sheaf import Sheaf
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink
from mlegui.study import edits, wording
from mlegui.study.densities import MOST_DOTS, DataPicture, data_picture
from mlegui.study.estimating.curves import Probe
from mlegui.study.estimating.options import Estimating, along, guessed
from mlegui.study.estimating.terms import Factors, Term, Terms, factors, own_log, term, terms
from mlegui.study.landscape import Landscape
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

PICKED = Ink(theme.VIOLET, 2.4)
_STEM = Ink(theme.MUTED, 1.0)


def _picked(scene: Scene) -> tuple[Request, Request]:
    k = scene.option(Estimating).observation
    return ask(term, along(scene), k), ask(own_log, along(scene), guessed(scene), k)


class StemPanel(DataPanel):
    suits_any_model = False

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.title = "L is the product of the stems"
        self.about = (
            "Each stem rises from an observation to the density at your guess. Click its dot to "
            "pick out its term, or drag the dot to move the observation."
        )
        self.setAccessibleName(self.title)

    def requests(self, scene: Scene) -> Sequence[Request]:
        at_guess = ask(factors, along(scene), guessed(scene))
        return ask(data_picture, scene.problem), at_guess, *_picked(scene)

    def draw(  # type: ignore[override]
        self, scene: Scene, data: DataPicture, found: Factors, own: Term, log: float
    ) -> Picture:
        self._values, heights = data.values, np.exp(found.logs)
        top = headroom(max(data.peak, np.median(heights)) or 1.0, found.density)
        all_shown = len(data.values) <= MOST_DOTS
        marks: list[Mark] = [Stems(found.values, heights, _STEM, radius=0)]
        marks += density_marks(found.density, theme.GUESS, data.by_integer)
        marks.append(Stems(np.array([own.value]), np.exp([log]), PICKED, radius=0))
        size, grip = 3.4 if len(heights) < 60 else 2.0, "value" if all_shown else None
        marks.append(Points(found.values, heights, Ink(theme.CURVE.colour), size, grip))
        marks.append(Spot(own.value, np.exp(log), PICKED, f"x{_lowered(own.number)}"))
        times = f" (seen {own.repeats:,} times)" * (own.repeats > 1)
        text = f"f({wording.number(own.value)}; θ) = {wording.likelihood(log)}{times}"
        key = [
            Entry("model at θ", theme.GUESS, "The density at your guess.", line=True),
            Entry(text, PICKED, "This observation's factor in L."),
        ]
        if impossible := int((found.logs == -np.inf).sum()):
            key.append(Entry(f"{wording.count(impossible, 'stem')} of height 0, so L = 0"))
        if not all_shown:
            key.append(Entry(f"{len(heights)} stems stand for {len(data.values):,} observations"))
        discrete = scene.family.discrete
        y = Axis("probability" if discrete else "density", (0, top), (0.03, 0.12), least_tick=0)
        return Picture(value_axis(scene, data.span, discrete), y, marks, key)

    def pick(self, grip: Hashable, index: int) -> None:
        self.store.edit(edits.set_options, Estimating, observation=index)


def _lowered(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


class SumPanel(AlongPanel):
    def __init__(self, store: Store) -> None:
        about = "Taking logs turns the product of the stems into the sum of the curves below."
        super().__init__(store, "ℓ(θ) is the sum of the terms", about)

    def draw(self, scene: Scene, land: Landscape, at: Probe) -> Picture:
        terrain = Terrain(land, log=True)
        x, y = terrain.axes(at.theta)
        marks = [*terrain.ground(x.range), *terrain.landmarks()]
        marks += marker("guess", at.value, at.loglik)
        key = [Entry(f"ℓ(θ) = Σ log f(xᵢ; θ) = {log_text(at.loglik)}", theme.GUESS, self.about)]
        return Picture(x, y, marks, key, self.titled(scene))


class TermsPanel(AlongPanel):
    def __init__(self, store: Store) -> None:
        about = "The log-likelihood of each observation alone. Each pulls θ̂ towards its own peak."
        super().__init__(store, "Each observation's term", about)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return *super().requests(scene), ask(terms, along(scene)), *_picked(scene)

    def draw(
        self, scene: Scene, land: Landscape, at: Probe, found: Terms, own: Term, log: float
    ) -> Picture:
        x = across(land, at)
        shown = (found.grid >= x.range[0]) & (found.grid <= x.range[1])
        seen = found.curves[:, shown & (land.section.height > -6)]
        seen = seen[np.isfinite(seen)]
        y = Axis("log f(xᵢ; θ)", hull([(np.quantile(seen, 0.03), seen.max())], log), (0.1, 0.1))
        marks: list[Mark] = [Sheaf([(found.grid, curve) for curve in found.curves], theme.FAINT)]
        marks += [
            Line(found.grid, own.curve, PICKED),
            Rule(replace(theme.ESTIMATE, width=1.4), x=land.estimate[along(scene).axis]),
            *marker("guess", at.value, log),
        ]
        text = f"log f(x{_lowered(own.number)}; θ) = {wording.number(log)}"
        key = [Entry(text, PICKED, "The picked observation's term, at your guess.", line=True)]
        if found.distinct > len(found.values):
            key.append(Entry(f"{len(found.values)} of {found.distinct:,} curves"))
        elif found.distinct < scene.problem.n:
            key.append(Entry("equal values share a curve"))
        return Picture(x, y, marks, key, self.titled(scene))
