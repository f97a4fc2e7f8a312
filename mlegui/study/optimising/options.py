"""The Optimisers view's settings, and the races that they call for."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlegui.core.model import Model
from mlegui.core.optimisers import OPTIMISERS
from mlegui.errors import Refusal
from mlegui.study import edits
from mlegui.study.scene import Point, Problem, Scene

_EM_STEPS = 200


@dataclass(frozen=True)
class Optimising:
    topic: str = "race"
    benched: frozenset[str] = frozenset()  # the optimisers left out of the race
    chosen: str = ""  # the one optimiser that is looked at closely
    step_size: float | None = None  # by default one that suits the data
    most_steps: int = 30
    shown: int | None = None  # how many steps of the race are on show; by default all
    step: int = 0  # the iterate that is looked at closely
    opening: str = "overlapping"  # one of OPENINGS: where EM starts, until the user moves it


class Heat(NamedTuple):
    """One race, over all the free parameters. The default start is placed along `axes`."""

    problem: Problem
    axes: tuple[int, ...]
    start: Point
    names: tuple[str, ...]
    step_size: float | None
    most_steps: int
    opening: str = ""  # one of OPENINGS, in place of the default start
    hurried: bool = False  # a drag is under way, so a costly race is cut short


type HeatOf = Callable[[Scene], Heat]


@functools.lru_cache(maxsize=8)
def entrants(model: Model) -> tuple[str, ...]:
    return tuple(name for name, each in OPTIMISERS.items() if not each.obstacle(model))


def heat_of(scene: Scene) -> Heat:
    """All the optimisers that apply, less those that the user has left out."""
    options = scene.option(Optimising)
    names = tuple(name for name in entrants(scene.model) if name not in options.benched)
    return Heat(
        scene.problem, scene.axes, scene.start, names, options.step_size, options.most_steps
    )


def lone_heat(scene: Scene, usual: str = "newton") -> Heat:
    """Only the chosen optimiser."""
    names = entrants(scene.model)
    name = next(each for each in (scene.option(Optimising).chosen, usual, *names) if each in names)
    return heat_of(scene)._replace(names=(name,))


def em_heat(scene: Scene) -> Heat:
    begin = scene.option(Optimising).opening
    return Heat(scene.problem, scene.axes, scene.start, ("em",), None, _EM_STEPS, begin)


def set_step_size(scene: Scene, size: float | None) -> Scene:
    check_step_size(size)
    return edits.set_options(scene, Optimising, step_size=size)


def type_start(scene: Scene, shown: tuple[float, ...], index: int, value: float) -> Scene:
    """Change one value of the start on show."""
    check_start({scene.family.names[index]: value})
    return restart(scene, edits.moved(scene.model, shown, index, value))


def restart(scene: Scene, theta: tuple[float, ...]) -> Scene:
    placed = edits.set_start(scene, {i: theta[i] for i in scene.model.free})
    return edits.set_options(placed, Optimising, step=0)


def reset_start(scene: Scene) -> Scene:
    return set_step_size(replace(scene, start=(None,) * len(scene.start)), None)


def set_opening(scene: Scene, name: str) -> Scene:
    return edits.set_options(reset_start(scene), Optimising, opening=name, step=0)


def check_step_size(size: float | None) -> None:
    if size is not None and not 0 < size < np.inf:
        raise Refusal(f"The step size must be a number greater than 0, not {size:.12g}.")


def check_start(given: Mapping[str, float]) -> None:
    for name, value in given.items():
        if not np.isfinite(value):
            raise Refusal(f"The start of {name} must be a finite number.")
