"""Each estimator's name and colour, which are the same in every panel."""

from typing import NamedTuple

from mlegui.gui import theme
from mlegui.study.knobs import Knob
from mlegui.study.scene import Scene


class Entrant(NamedTuple):
    formula: str
    label: str
    ink: theme.Ink
    knobs: tuple[Knob, ...]


def on_offer(scene: Scene) -> list[Entrant]:
    offers = enumerate(scene.menu)
    return [Entrant(o.formula, o.label, theme.estimator_ink(k), o.knobs) for k, o in offers]


def roster(scene: Scene) -> list[Entrant]:
    """The chosen estimators, in the order of `scene.contest`."""
    return [entrant for entrant in on_offer(scene) if entrant.formula in scene.estimators]
