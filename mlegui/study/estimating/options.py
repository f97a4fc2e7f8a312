"""The Likelihood view's own settings, and the edits to them."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from mlegui.core.histograms import Range
from mlegui.core.targets import Target
from mlegui.study import edits
from mlegui.study.scene import Point, Problem, Scene
from mlegui.study.typed import read_target

MOST_PINS = 6


@dataclass(frozen=True)
class Estimating:
    lasting: ClassVar = ("topic", "profiled", "hidden")  # new data must not give the answer away

    topic: str = "curves"
    profiled: bool = True
    pins: tuple[tuple[int, float], ...] = ()  # a parameter, and a guess at it
    hidden: bool = False
    uncovered: tuple[Range, ...] = ()
    uncovered_on: tuple[int, ...] = ()  # which curve that was
    observation: int = 0  # whose term is picked out
    tau: str = ""  # the target whose likelihood is induced; none leaves the choice to the app


class Along(NamedTuple):
    """ℓ against one parameter."""

    problem: Problem
    axis: int
    profiled: bool


class Guess(NamedTuple):
    """All that settles where the guess is."""

    axes: tuple[int, ...]
    point: Point


def along(scene: Scene) -> Along:
    several = scene.model.dimension > 1
    axis = next(iter(scene.axes), 0)
    return Along(scene.problem, axis, several and scene.option(Estimating).profiled)


def guessed(scene: Scene) -> Guess:
    return Guess(scene.axes, scene.guess)


def pins(scene: Scene) -> tuple[float, ...]:
    return tuple(value for i, value in scene.option(Estimating).pins if i == along(scene).axis)


def pin(scene: Scene, value: float) -> Scene:
    """The oldest pin makes way when there are too many."""
    kept = dict.fromkeys((*scene.option(Estimating).pins, (along(scene).axis, value)))
    return edits.set_options(scene, Estimating, pins=tuple(kept)[-MOST_PINS:])


def type_guess(scene: Scene, value: float) -> Scene:
    """Unlike a drag, which stops at the edge, this refuses a value that cannot be."""
    axis = along(scene).axis
    edits.moved(scene.model, scene.values, axis, value)
    return edits.set_guess(scene, {axis: value})


def hide(scene: Scene, hidden: bool) -> Scene:
    return edits.set_options(scene, Estimating, hidden=hidden, uncovered=())


def _curve_on_show(scene: Scene) -> tuple[int, ...]:
    return along(scene).axis, scene.seed, scene.draw, scene.n


def uncovered(scene: Scene) -> tuple[Range, ...]:
    """Another sample, or another parameter, starts covered."""
    options = scene.option(Estimating)
    return options.uncovered if options.uncovered_on == _curve_on_show(scene) else ()


def uncover(scene: Scene, start: float, end: float) -> Scene:
    merged: list[Range] = []
    for low, high in sorted((*uncovered(scene), (min(start, end), max(start, end)))):
        if merged and low <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return edits.set_options(
        scene, Estimating, uncovered=tuple(merged), uncovered_on=_curve_on_show(scene)
    )


def read_tau(problem: Problem, text: str) -> Target:
    problem.model.check_free()
    return Target.read(problem.model.family, read_target(problem.model, text).formula)


def set_tau(scene: Scene, text: str) -> Scene:
    if text := text.strip():
        read_tau(scene.problem, text)
    return edits.set_options(scene, Estimating, tau=text)
