"""The basin map: each start, coloured by where the optimiser ends from it."""

import functools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.fates import Fate
from mlegui.core.optimisers import OPTIMISERS
from mlegui.gui import theme
from mlegui.gui.panels.optimising import grounds
from mlegui.gui.panels.optimising.race import GroundPanel
from mlegui.gui.plotting.figures import EVERYWHERE, Mosaic
from mlegui.gui.plotting.marks import Line, Mark, Region
from mlegui.gui.plotting.picture import Entry, Picture
from mlegui.gui.store import Store
from mlegui.study import wording
from mlegui.study.landscape import Landscape
from mlegui.study.optimising.basins import Basins, basins, unplaced
from mlegui.study.optimising.options import lone_heat
from mlegui.study.optimising.race import Race, race
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_ABOUT = (
    "Each start is coloured by how the optimiser ends from there: the deeper the colour, the "
    "fewer the steps. Drag the start to see any one path. Where it is blank, L = 0."
)
_COLOURS = {
    Fate.PEAK: theme.ACCENT,
    Fate.SWAPPED: theme.VIOLET,
    Fate.LEVEL: theme.BROWN,
    Fate.RAN_AWAY: theme.ORANGE,
    Fate.LEFT_DOMAIN: theme.PINK,
    Fate.IMPOSSIBLE: theme.RED,
    Fate.COLLAPSED: theme.YELLOW,
    Fate.OSCILLATING: theme.PURPLE,
    Fate.NO_STEP: theme.SLATE,
    Fate.STUCK: theme.TEAL,
    Fate.UNFINISHED: theme.FAINT.colour,
}
_LOCAL_MAXIMA = (theme.GREEN, theme.YELLOW, theme.OLIVE, theme.TEAL)
_STRENGTHS = np.linspace(0.46, 0.2, 9)
_MOST_IN_KEY = 6


def _colours(found: Basins) -> list[str]:
    spare = iter(_LOCAL_MAXIMA)
    return [_COLOURS.get(ending.fate) or next(spare) for ending in found.endings]


def _palette(found: Basins) -> tuple[tuple[int, ...], ...]:
    colours = (*_colours(found), theme.PAPER)
    return tuple(tuple(theme.tint(c, s).rgb() for s in _STRENGTHS) for c in colours)


@functools.lru_cache(maxsize=2)
def _mosaic(found: Basins, palette: tuple[tuple[int, ...], ...]) -> Mosaic:
    arrives = np.array([ending.fate.outcome == "converged" for ending in found.endings] + [False])
    shades = np.clip(2 * np.log2(np.maximum(found.steps, 2) / 2), 0, len(_STRENGTHS) - 1).astype(
        int
    )
    colours = np.array(palette, dtype=np.uint32)[
        found.cells, np.where(arrives[found.cells], shades, 4)
    ]
    up = found.ranges[1] if len(found.ranges) > 1 else EVERYWHERE
    return Mosaic(found.ranges[0], up, np.ascontiguousarray(colours[::-1]))


class BasinPanel(GroundPanel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Where each start ends", _ABOUT)

    def requests(self, scene: Scene) -> Sequence[Request]:
        heat = lone_heat(scene)
        return ask(race, heat), self.ground_request(scene), ask(basins, unplaced(heat))

    def draw(self, scene: Scene, run: Race, land: Landscape, found: Basins) -> Picture:
        ground = grounds.Country(land, run.course)
        ends = np.repeat(run.start[None], 2, axis=0)
        ends[:, list(scene.axes)] = np.transpose(found.ranges)
        frame = list(ground.axes(*ends))
        for k, span in enumerate(found.ranges):
            frame[k] = replace(frame[k], range=span, padding=(0, 0))
        marks: list[Mark] = [_mosaic(found, _palette(found))]
        if ground.flat:
            marks += [
                Region(*band, None, theme.Ink(theme.MUTED, 1.0, strength=0.7))
                for band in land.log_bands
            ]
        else:
            marks.append(Line(land.section.grid[0], land.section.height + land.loglik, theme.CURVE))
        marks += [*grounds.trails(ground, run.paths), *ground.landmarks()]
        marks.append(grounds.start_spot(ground, run))
        key = [
            Entry(
                f"{ending.label} ({wording.number(max(round(100 * ending.share, 1), 0.1))}%)",
                theme.Ink(colour, shape=theme.Shape.SQUARE, strength=0.45),
                "The share of the starts in the plot from which it ends so.",
            )
            for ending, colour in zip(found.endings, _colours(found), strict=True)
        ]
        if len(key) > _MOST_IN_KEY:
            order = np.argsort([-ending.share for ending in found.endings], kind="stable")
            rare = [key[k] for k in order[_MOST_IN_KEY - 1 :]]
            others = Entry(f"{len(rare)} rarer endings", tip="\n".join(each.text for each in rare))
            key = [*(entry for entry in key if entry not in rare), others]
        name, path = run.lone
        key.append(
            Entry(f"this start: {path.verdict}", theme.OPTIMISERS[name], OPTIMISERS[name].rule)
        )
        return Picture(frame[0], frame[1], marks, key, self.titled(scene))
