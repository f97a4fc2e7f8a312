"""Edits: each takes a scene and gives the next, or refuses and leaves it be."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mlegui.core.family import Family
from mlegui.core.model import Model
from mlegui.core.types import Array, Reason
from mlegui.errors import Refusal
from mlegui.families import family_named
from mlegui.study.dataset import Dataset
from mlegui.study.examples import Example
from mlegui.study.knobs import Knob
from mlegui.study.scene import Point, Scene
from mlegui.study.typed import MOST_TYPED, Typed, read_estimator, read_target

_SIMULATED = "Simulated"
_BOOTSTRAP_DRAWS = 2 * 10**7  # a large data set gets fewer resamples by default


def opening_scene() -> Scene:
    """Noisy measurements of one quantity: the simplest case with every panel in play."""
    scene = set_known(scene_for(family_named("normal")), 1, True)
    return replace(scene, estimators=("mle", "median(x)", "x[1]"))


def scene_for(family: Family) -> Scene:
    unset = (None,) * len(family.parameters)
    return _with_menus_met(
        Scene(
            family=family,
            values=tuple(float(p.default) for p in family.parameters),
            known=frozenset(p.name for p in family.parameters if p.known),
            n=family.sample_size,
            target="",
            estimators=(),
            guess=unset,
            start=unset,
        )
    )


def set_family(scene: Scene, family: Family) -> Scene:
    """The data and the simulation's settings stay. So does n, if the user has chosen it."""
    if family is scene.family:
        return scene
    kept = (
        "seed",
        "replicates",
        "data",
        "own_data",
        "resamples",
        "level",
        "models",
        "typed",
        "view",
        "enlarged",
        "hide_truth",
        "ghost",
    )
    fresh = replace(scene_for(family), **{name: getattr(scene, name) for name in kept})
    fresh = replace(fresh, options=_topics(scene))
    return fresh if scene.n == scene.family.sample_size else replace(fresh, n=scene.n)


def set_value(scene: Scene, index: int, value: float) -> Scene:
    """Set a known parameter, or the truth."""
    changed = replace(scene, values=moved(scene.model, scene.values, index, value))
    return changed if index in scene.model.free else _with_weights_met(changed)


def moved(model: Model, theta: tuple[float, ...], index: int, value: float) -> tuple[float, ...]:
    """θ with one value changed, if the model allows it. Free weights make room."""
    model.check_values({**model.known_values, model.family.names[index]: value})
    return tuple(model.moved(np.array(theta), {index: value})[:, 0].tolist())


def set_known(scene: Scene, index: int, known: bool, value: float | None = None) -> Scene:
    name = scene.family.names[index]
    scene = scene if value is None else set_value(scene, index, value)
    scene = replace(scene, known=scene.known | {name} if known else scene.known - {name})
    return _with_menus_met(_with_weights_met(scene))


def set_guess(scene: Scene, values: Mapping[int, float]) -> Scene:
    return replace(scene, guess=_placed(scene, scene.guess, values))


def slide_guess(scene: Scene, shown: tuple[float, ...], index: int, value: float) -> Scene:
    """Change one value of the guess on show."""
    theta = moved(scene.model, shown, index, value)
    changed = scene.model.free if scene.family.simplex else (index,)
    return set_guess(scene, {i: theta[i] for i in changed})


def set_start(scene: Scene, values: Mapping[int, float]) -> Scene:
    return replace(scene, start=_placed(scene, scene.start, values))


def set_target(scene: Scene, target: str) -> Scene:
    return _with_menus_met(replace(scene, target=target, estimators=()))


def set_estimator(scene: Scene, estimator: str, chosen: bool) -> Scene:
    wanted = {*scene.estimators, estimator} if chosen else {*scene.estimators} - {estimator}
    offered = (rival.formula for rival in scene.menu)
    return replace(scene, estimators=tuple(formula for formula in offered if formula in wanted))


def add_target(scene: Scene, text: str) -> Scene:
    if (formula := text.strip()) not in (quantity.formula for quantity in scene.targets):
        read_target(scene.model, text)
        scene = _with_typed(scene, Typed(formula))
    return set_target(scene, formula)


def add_estimator(scene: Scene, text: str) -> Scene:
    if (formula := text.strip()) not in (offer.formula for offer in scene.menu):
        read_estimator(scene.model, text)
        scene = _with_typed(scene, Typed(scene.target, formula))
    return set_estimator(scene, formula, True)


def remove_typed(scene: Scene, unwanted: Typed) -> Scene:
    """A target takes its estimators with it."""
    kept = (t for t in scene.typed if unwanted not in (t, Typed(t.target)))
    return _with_menus_met(replace(scene, typed=tuple(kept)))


def _with_typed(scene: Scene, new: Typed) -> Scene:
    if sum(each.target == new.target for each in scene.typed) >= MOST_TYPED:
        raise Refusal(f"A target can have {MOST_TYPED} typed estimators. Remove one first.")
    return replace(scene, typed=(*scene.typed, new))


def set_knob(scene: Scene, knob: Knob, value: float) -> Scene:
    if not knob.domain.contains(value):
        raise Refusal(f"The value of “{knob.label}” must be {knob.domain}, not {value:.12g}.")
    return replace(scene, knobs=frozenset({**dict(scene.knobs), knob: float(value)}.items()))


def set_level(scene: Scene, level: float) -> Scene:
    if not 0 < level < 1:
        raise Refusal(f"The level must lie between 0 and 100%, not {100 * level:.6g}.")
    return replace(scene, level=level)


def set_seed(scene: Scene, seed: int) -> Scene:
    return scene if seed == scene.seed else replace(scene, seed=seed, draw=0)


def set_replicates(scene: Scene, count: int) -> Scene:
    return replace(scene, resamples=count) if scene.own_data else replace(scene, replicates=count)


def new_sample(scene: Scene) -> Scene:
    return replace(scene, draw=scene.draw + 1)


def set_axis(scene: Scene, position: int, index: int) -> Scene:
    """Choosing the parameter that is on the other axis swaps the two."""
    axes = [scene.axes[position] if axis == index else axis for axis in scene.axes]
    axes[position] = index
    return replace(scene, preferred_axes=tuple(axes))


def set_options(scene: Scene, kind: type, **changes: Any) -> Scene:
    """Change some of a view's own settings."""
    others = {each for each in scene.options if type(each) is not kind}
    return replace(scene, options=frozenset({*others, replace(scene.option(kind), **changes)}))


def use_own_data(scene: Scene, own: bool) -> Scene:
    """A guess or a prior that suited one sample is no use for another."""
    scene = replace(scene, knobs=frozenset(pair for pair in scene.knobs if not pair[0].suit))
    unset = (None,) * len(scene.values)
    return replace(scene, own_data=own, guess=unset, start=unset, options=_topics(scene))


def load_data(scene: Scene, data: Dataset) -> Scene:
    if data.trials is not None:
        scene = set_known(set_family(scene, family_named("binomial")), 1, True, data.trials)
    elif not scene.own_data:  # what was known of the simulation is not known of these data
        for index, parameter in enumerate(scene.family.parameters):
            scene = set_known(scene, index, parameter.known)
    resamples = int(float(f"{np.clip(_BOOTSTRAP_DRAWS / len(data.values), 200, 10_000):.1g}"))
    return replace(use_own_data(scene, True), data=data, resamples=resamples)


def load_example(scene: Scene, example: Example) -> Scene:
    scene = load_data(
        set_family(use_own_data(scene, False), family_named(example.model)), example.dataset()
    )
    for name, value in example.known.items():
        scene = set_known(scene, scene.family.names.index(name), True, value)
    return scene


def set_observations(scene: Scene, values: Array) -> Scene:
    """Edit the sample on show. A simulated sample thereby becomes the user's own data."""
    if not len(values):
        raise Refusal("The last observation cannot be removed.")
    scene = scene if scene.own_data else keep_sample(scene, values)
    assert scene.data is not None
    return replace(scene, data=scene.data.edited(values))


def keep_sample(scene: Scene, values: Array) -> Scene:
    """Make the simulated sample the user's own data, with the guess left where it is."""
    if scene.data and scene.data.made_here and not scene.data.source.startswith(_SIMULATED):
        raise Refusal(
            "This would replace the data that you entered, under My data. "
            "To work on a simulated sample, start afresh with File > New."
        )
    data = Dataset(values, source=f"{_SIMULATED} {scene.family.title}")
    return replace(scene, data=data, own_data=True, resamples=scene.replicates)


def _topics(scene: Scene) -> frozenset[Any]:
    """Each view stays on its topic. Its other settings, unless it names them as `lasting`, suit
    only the model and data that were.
    """
    return frozenset(
        type(each)(**{name: getattr(each, name) for name in getattr(each, "lasting", ["topic"])})
        for each in scene.options
        if hasattr(each, "topic")
    )


def _placed(scene: Scene, old: Point, values: Mapping[int, float]) -> Point:
    parameters = scene.family.parameters
    values = {i: float(parameters[i].domain.project(value)) for i, value in values.items()}
    if scene.family.simplex:
        left = 1 - sum(scene.model.known_values.values())
        shrink = min(1, left / (sum(values.values()) or 1))
        return tuple(values[i] * shrink if i in values else None for i in range(len(old)))
    return tuple(values.get(i, value) for i, value in enumerate(old))


def _with_weights_met(scene: Scene) -> Scene:
    """Once the known weights change, those of the guess and the start no longer total 1."""
    unset = (None,) * len(scene.guess)
    return replace(scene, guess=unset, start=unset) if scene.family.simplex else scene


def _with_menus_met(scene: Scene) -> Scene:
    """Keep the target and estimators that are still on offer, or else choose the usual ones."""
    targets = [quantity.formula for quantity in scene.targets]
    if not targets:
        return scene
    target = scene.target if scene.target in targets else targets[0]
    offers = replace(scene, target=target).menu
    kept = [o.formula for o in offers if o.formula in scene.estimators and target == scene.target]
    # The sample mean would only repeat the method of moments, where there is one.
    skipped = "moments" if isinstance(scene.family.moments, Reason) else "mean(x)"
    usual = [o.formula for o in offers if not o.knobs and o.formula != skipped]
    return replace(scene, target=target, estimators=tuple(kept or usual[:3]))
