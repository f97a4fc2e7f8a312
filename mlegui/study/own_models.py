"""Models that the user types: checking a draft, and keeping them in the scene."""

import contextlib
from dataclasses import dataclass, replace

import numpy as np

from mlegui.core.family import Family
from mlegui.core.histograms import Range, bulk
from mlegui.core.types import Array
from mlegui.errors import Refusal
from mlegui.families.typed import Definition, Mistake, definition_of
from mlegui.families.typed.building import build
from mlegui.families.typed.checks import WrongTotal
from mlegui.families.typed.law import Law
from mlegui.families.typed.normalising import normalised
from mlegui.families.typed.reading import read
from mlegui.study import edits, wording
from mlegui.study.densities import MOST_BARS, Curve
from mlegui.study.scene import Scene

_LEVELS = np.linspace(0.004, 0.996, 21)


@dataclass(frozen=True, eq=False)
class Graph:
    curve: Curve
    span: Range
    peak: float  # poles aside
    by_integer: bool
    where: str  # the values of the parameters


@dataclass(frozen=True, eq=False)
class Review:
    """A draft is either a family, or has a mistake."""

    family: Family | None = None
    notes: tuple[str, ...] = ()
    mistake: Mistake | None = None
    normalised: Definition | None = None
    graph: Graph | None = None


@np.errstate(all="ignore")
def review(scene: Scene, draft: Definition, editing: Definition | None) -> Review:
    try:
        family, law, notes = build(draft)
    except WrongTotal as wrong:
        graph = _graph(draft, wrong.law, tuple(wrong.example.tolist()))
        return Review(mistake=wrong, normalised=normalised(draft, wrong), graph=graph)
    except Mistake as mistake:
        return Review(mistake=mistake)
    return Review(family, notes, graph=_graph(draft, law, use(scene, family, editing).values))


def use(scene: Scene, family: Family, editing: Definition | None = None) -> Scene:
    """Show a typed family, and list it: in the place of `editing`, whose settings it inherits."""
    definition = definition_of(family)
    assert definition is not None
    listed = (definition if each == editing else each for each in (*scene.models, definition))
    fresh = replace(edits.set_family(scene, family), models=tuple(dict.fromkeys(listed)))
    if editing is None or editing != definition_of(scene.family) or family is scene.family:
        return fresh
    old = scene.family.named(scene.values)
    values = tuple((family.named(fresh.values) | old)[name] for name in family.names)
    fresh = replace(fresh, values=values) if family.admits(values) else fresh
    for index, name in enumerate(family.names):
        fresh = edits.set_known(fresh, index, name in scene.known)
    with contextlib.suppress(Refusal):  # they may speak of a parameter that has gone
        chosen = replace(edits.add_target(fresh, scene.target), estimators=())
        for formula in scene.estimators:
            chosen = edits.add_estimator(chosen, formula)
        return chosen
    return fresh


def forget(scene: Scene, definition: Definition) -> Scene:
    if definition == definition_of(scene.family):
        scene = edits.set_family(scene, edits.opening_scene().family)
    return replace(scene, models=tuple(each for each in scene.models if each != definition))


def unused_name(scene: Scene) -> str:
    taken = {each.name for each in scene.models}
    names = ("My model", *(f"My model {k + 2}" for k in range(len(taken))))
    return next(name for name in names if name not in taken)


def _graph(draft: Definition, law: Law, theta: tuple[float, ...]) -> Graph | None:
    reading = read(draft)
    quantiles = law.quantile(_LEVELS, *np.array(theta)[:, None])
    if not (np.abs(quantiles) < 1e100).all():
        return None
    low, high = bulk(quantiles)
    margin = (high - low) / 12 or 1.0
    by_integer = reading.bounds.integer and high - low < MOST_BARS
    x: Array = np.linspace(low - margin, high + margin, 400)
    x = np.unique(np.round(x)) if reading.bounds.integer else x
    inside = reading.bounds.at(dict(zip(reading.names, theta, strict=True))).contains(x)
    y = np.where(inside, np.exp(np.minimum(law.shape.log(x, np.array(theta)), 200)), 0)
    peak = y.max() if by_integer else min(y.max(), 2 * np.quantile(y, 0.97))
    pairs = zip(reading.symbols.values(), theta, strict=True)
    where = ", ".join(f"{symbol} = {wording.number(value)}" for symbol, value in pairs)
    span = (x[0] - by_integer / 2, x[-1] + by_integer / 2)
    return Graph((x, y), span, float(peak) or 1.0, by_integer, where)
