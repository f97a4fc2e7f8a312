"""EM at work on a mixture: who is responsible for each value, and ℓ never falling."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.fates import Fate
from mlegui.core.histograms import hull
from mlegui.core.latent import Latent
from mlegui.core.types import Array
from mlegui.gui import theme
from mlegui.gui.panels.densities import density_marks
from mlegui.gui.panels.optimising import grounds
from mlegui.gui.panels.optimising.weights import component_ink
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.terrain import named
from mlegui.gui.plotting.marks import Bars, Line, Mark, Points, Rule, Spot, Trail
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.study import wording
from mlegui.study.densities import DataPicture, data_picture
from mlegui.study.optimising.mixing import Sharing, sharing
from mlegui.study.optimising.options import Optimising, em_heat, restart
from mlegui.study.optimising.race import Race, race
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_SHARING = (
    "Each curve is a component's density times its weight. Each dot is an observation, in the "
    "colours of the components that are responsible for it (the E step). The M step then fits "
    "each component to its share of the dots. Drag a component to start again from there."
)
_CLIMB = "ℓ after each step of EM. It never falls, but it may level off below the maximum."
_STRIP = 0.16  # under the zero line, for the dots, as a share of the height
_BLENDS = 6  # shades between one component's colour and the next


def _dots(found: Sharing, level: float) -> list[Mark]:
    count, radius = len(found.responsibilities), 3.6 if len(found.values) < 150 else 2.6
    colours = np.array([list(bytes.fromhex(component_ink(k).colour[1:])) for k in range(count)])
    shares = np.round(found.responsibilities * _BLENDS).T + 1e-9
    blends = np.round(shares @ colours / shares.sum(axis=1, keepdims=True)) @ [2**16, 2**8, 1]
    # Spread over the strip by the golden ratio, so that neighbours and ties stay apart.
    levels = level * (0.25 + 0.55 * (0.618 * np.arange(len(blends)) % 1))
    return [
        Points(
            found.values[blends == blend],
            levels[blends == blend],
            theme.Ink(f"#{int(blend):06x}"),
            radius,
        )
        for blend in np.unique(blends)
    ]


class SharingPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Components and responsibilities", _SHARING)
        self._theta: Array = np.empty(0)

    def requests(self, scene: Scene) -> Sequence[Request]:
        number = scene.option(Optimising).step
        return ask(sharing, em_heat(scene), number), ask(data_picture, scene.problem)

    def draw(self, scene: Scene, found: Sharing, data: DataPicture) -> Picture:
        latent, bars, self._theta = scene.family.latent, data.histogram, found.theta
        assert latent
        top, fill = max(data.peak, bars.density.max()), theme.tint(theme.DATA.colour, 0.15)
        if data.by_integer:
            top = max(top, found.components.sum(axis=0).max())
        marks: list[Mark] = [
            Bars(bars.edges, bars.density, theme.Ink(theme.RULE), fill, gap=0.2 * data.by_integer),
            Line(found.x, found.components.sum(axis=0), theme.THEORY),
        ]
        key = []
        for k, (label, curve) in enumerate(zip(latent.labels, found.components, strict=True)):
            marks += density_marks((found.x, curve), component_ink(k), data.by_integer)
            share = f"{100 * found.responsibilities[k].mean():.0f}%"
            tip = "Its share of the responsibility for the observations."
            key.append(Entry(f"{label}: {share}", component_ink(k), tip, line=True))
        key.append(Entry("mixture", theme.THEORY, "The sum of the components.", line=True))
        marks += _dots(found, -top * _STRIP) + self._handles(scene, latent, found)
        x = Axis(
            "x",
            hull([data.span], *(found.theta[i] for i, _ in latent.places)),
            (0.04, 0.04),
            scene.family.discrete,
        )
        label = "probability" if scene.family.discrete else "density"
        y = Axis(label, (-top * _STRIP, top), (0, 0.25), least_tick=0)
        return Picture(x, y, marks, key, f"{self.title} at step {found.number}")

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        assert isinstance(grip, tuple)
        (moved, centre), theta = grip, self._theta.copy()
        theta[moved] = (
            x if moved == centre else max(abs(x - theta[centre]), np.ptp(self.ranges[0]) / 2000)
        )
        self.store.edit(restart, tuple(theta.tolist()))

    @staticmethod
    def _handles(scene: Scene, latent: Latent, found: Sharing) -> list[Mark]:
        marks: list[Mark] = []
        for k, (centre, spread) in enumerate(latent.places):
            for i in (spread, centre):
                x = found.theta[centre] + found.theta[spread] * (i == spread)
                parameter, y = (
                    scene.family.parameters[i],
                    np.interp(x, found.x, found.components[k]),
                )
                ink = replace(
                    component_ink(k), shape=theme.Shape.DOT if i == centre else theme.Shape.RING
                )
                tip = f"{parameter.name} = {wording.number(found.theta[i], 6)}. Drag it sideways."
                if i in scene.model.free:
                    marks.append(Spot(x, float(y), ink, parameter.symbol, (i, centre), tip))
        return marks


class ClimbPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "ℓ never falls", _CLIMB)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(race, em_heat(scene)),)

    def draw(self, scene: Scene, found: Race) -> Picture:
        (name, path), top = found.lone, found.course.fit.loglik
        ink, values = theme.OPTIMISERS[name], path.height + top
        number = min(scene.option(Optimising).step, path.steps)
        tip = named(found.course.model, path.theta[:, number])
        tip += f"\nℓ = {wording.number(values[number], 8)}"
        marks: list[Mark] = [
            Rule(replace(theme.ESTIMATE, width=1.0), y=top, label="ℓ(θ̂)"),
            Trail(np.arange(len(values), dtype=float), np.clip(values, -1e200, 1e200), ink),
            Spot(number, values[number], replace(ink, shape=theme.Shape.DOT), tip=tip),
        ]
        padding = (0.08, 0.5 if path.fate is Fate.COLLAPSED else 0.25)
        x = Axis("step", (0, max(path.steps, 3)), (0.03, 0.03), integer=True)
        return Picture(
            x, Axis("ℓ", hull([], top, *values), padding), marks, grounds.verdicts(found)
        )
