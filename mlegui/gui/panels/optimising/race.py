"""The race: paths over the likelihood, and how fast each closes on the maximum."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlegui.core.course import AT_PEAK
from mlegui.core.histograms import hull
from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.panels.optimising import grounds
from mlegui.gui.panels.optimising.grounds import Country, Ground, Triangle
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.marks import Mark, Rule, Trail
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.study import edits
from mlegui.study.landscape import Landscape, landscape
from mlegui.study.optimising.mixing import is_triangle, triangle
from mlegui.study.optimising.options import HeatOf, Optimising
from mlegui.study.optimising.race import Race, race
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_RACE = (
    "Textbook ways to climb ℓ, with no safeguards. Drag the start, or click anywhere. With more "
    "than two free parameters, all of them move: the paths are then shadows on a slice through "
    "the fit. The estimate itself comes from a safeguarded search."
)
_CONVERGENCE = (
    "How far ℓ is from its maximum, on a log scale. Linear convergence gains the same number of "
    "digits at each step: a straight line. Quadratic convergence doubles them: a dive."
)
_FLOOR, _CEILING = -9.0, 9.0  # powers of ten


class GroundPanel(Panel):
    """A panel with a start to drag. With `triangular`, three weights are drawn as a triangle."""

    default_grip = "start"
    triangular = False

    def ground_request(self, scene: Scene) -> Request:
        if self.triangular and is_triangle(scene.model):
            return ask(triangle, scene.problem)
        return ask(landscape, scene.problem, scene.axes, False)

    def ground(self, scene: Scene, land: Any, found: Race) -> Ground:
        if isinstance(land, Landscape):
            return Country(land, found.course)
        return Triangle(land, found.course, scene.problem.truth)

    def titled(self, scene: Scene) -> str:
        hidden = scene.model.dimension - len(scene.axes)
        return self.title + f", seen in 2 of {scene.model.dimension} dimensions" * bool(hidden)

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        scene = self.store.scene
        if self.triangular and is_triangle(scene.model):
            self.store.edit(edits.set_start, Triangle.weights_at(scene, x, y))
        else:
            self.store.edit(edits.set_start, dict(zip(scene.axes, (x, y), strict=False)))


class RacePanel(GroundPanel):
    def __init__(
        self, store: Store, heat: HeatOf, title: str = "The race", about: str = _RACE
    ) -> None:
        super().__init__(store, title, about)
        self._heat = heat

    def requests(self, scene: Scene) -> Sequence[Request]:
        return ask(race, self._heat(scene)), self.ground_request(scene)

    def draw(self, scene: Scene, found: Race, land: Any) -> Picture:
        ground, shown = self.ground(scene, land, found), scene.option(Optimising).shown
        x, y = ground.frame(found.start, *(path.theta for path in found.paths.values()))
        marks = [*ground.marks(x), *grounds.trails(ground, found.paths, shown)]
        marks += [*ground.landmarks(), grounds.start_spot(ground, found)]
        key = grounds.verdicts(found, shown)
        return Picture(x, y, marks, key, self.titled(scene), isinstance(ground, Triangle))


class ConvergencePanel(Panel):
    def __init__(self, store: Store, heat: HeatOf, played: bool = True) -> None:
        super().__init__(store, "Gap to the maximum", _CONVERGENCE)
        self._heat, self._played = heat, played

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(race, self._heat(scene)),)

    def draw(self, scene: Scene, found: Race) -> Picture:
        if not found.paths:
            raise Refusal("Tick an optimiser to see it run.")
        shown = scene.option(Optimising).shown if self._played else None
        arrival = replace(theme.THEORY, colour=theme.MUTED)
        marks: list[Mark] = [Rule(arrival, y=np.log10(AT_PEAK), label="arrived")]
        top = 0.0
        for name in grounds.layered(found.paths):
            gaps = np.log10(np.abs(found.paths[name].height))
            top = max(top, gaps[gaps < _CEILING].max(initial=0))
            gaps = np.clip(gaps[: None if shown is None else shown + 1], _FLOOR, 10 * _CEILING)
            ink, radius = theme.OPTIMISERS[name], grounds.symbol_radius(name)
            marks.append(Trail(np.arange(len(gaps), dtype=float), gaps, ink, radius))
        x = Axis("step", hull([(0, 10)], found.steps), (0.03, 0.03), integer=True)
        y = Axis("|ℓ(θ̂) − ℓ|", (_FLOOR, top), (0.02, 0.05), log=True)
        key = ("straight: linear convergence", "diving: quadratic")
        return Picture(x, y, marks, [Entry(text, tip=_CONVERGENCE) for text in key])
