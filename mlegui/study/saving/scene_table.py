"""A scene as a table of settings, in names that a reader knows, and back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mlegui.core.mixtures import KnownMixture
from mlegui.core.simulate import Experiment
from mlegui.errors import Refusal
from mlegui.families.typed import definition_of, family_for, files
from mlegui.study import edits, settings, staging
from mlegui.study.dataset import Dataset
from mlegui.study.knobs import Knob
from mlegui.study.saving.plain import from_plain, to_plain
from mlegui.study.scene import Lock, Point, Scene
from mlegui.study.typed import MOST_TYPED, Typed
from mlegui.study.views import VIEWS, option_kinds


@dataclass(frozen=True, kw_only=True)
class _Table:
    """The format itself. A setting that is left out takes the value that it has here.

    Files are kept for ever, so a change to a name, a meaning or a default is a new version.
    """

    model: str  # a name, or "own 2" for the second of `models`
    components: tuple[str, ...] = ()
    models: tuple[dict, ...] = ()  # type: ignore[type-arg]  # the user's, each as in a model file
    view: str = "Overview"
    truth: dict[str, float] = field(default_factory=dict)
    known: tuple[str, ...] | None = None
    n: int | None = None
    seed: int = 1
    draw: int = 0
    replicates: int = 10_000
    data: str | None = None
    simulate: bool = False  # although there are data
    resamples: int = 10_000
    target: str | None = None
    estimators: tuple[str, ...] | None = None
    typed: tuple[Typed, ...] = ()
    knobs: dict[str, float] = field(default_factory=dict)
    level: float = 0.95
    guess: dict[str, float] = field(default_factory=dict)
    start: dict[str, float] = field(default_factory=dict)
    axes: tuple[str, ...] = ()
    profile: bool = False
    enlarged: str | None = None
    hide_truth: bool = False
    locks: tuple[Lock, ...] = ()
    options: dict[str, dict] = field(default_factory=dict)  # type: ignore[type-arg]
    ghost: dict | None = None  # type: ignore[type-arg]


def scene_to_table(scene: Scene, name_of: Callable[[Dataset], str]) -> dict[str, Any]:
    """`name_of` puts data away, and gives the name to find them by."""
    family, density = scene.family, scene.family.log_density

    def named(point: Point) -> dict[str, float]:
        return {name: float(v) for name, v in family.named(point).items() if v is not None}

    names = {kind: name for name, kind in option_kinds().items()} if scene.options else {}
    own = definition_of(family)
    models = [*dict.fromkeys(filter(None, (*scene.models, own)))]
    table = _Table(
        model=f"own {models.index(own) + 1}" if own else family.name,
        models=tuple(map(files.to_table, models)),
        components=tuple(map(str, density.components)) if isinstance(density, KnownMixture) else (),
        view=scene.view,
        truth=named(scene.values),
        known=tuple(name for name in family.names if name in scene.known),
        n=scene.n,
        seed=scene.seed,
        draw=scene.draw,
        replicates=scene.replicates,
        data=name_of(scene.data) if scene.data else None,
        simulate=scene.data is not None and not scene.own_data,
        resamples=scene.resamples,
        target=scene.target,
        estimators=scene.estimators,
        typed=scene.typed,
        knobs={k.label: v for k, v in sorted(scene.knobs, key=str) if k in _knobs(scene).values()},
        level=scene.level,
        guess=named(scene.guess),
        start=named(scene.start),
        axes=tuple(family.names[i] for i in scene.preferred_axes),
        profile=scene.profiled,
        enlarged=scene.enlarged,
        hide_truth=scene.hide_truth,
        locks=tuple(sorted(scene.locks)),
        options=dict(sorted((names[type(each)], to_plain(each)) for each in scene.options)),
        ghost=scene_to_table(scene.ghost, name_of) if scene.ghost else None,
    )
    return {key: value for key, value in to_plain(table).items() if value != {}}


def scene_from_table(
    plain: Any, data_named: Callable[[str], Dataset], where: str = "scene"
) -> Scene:
    """Checked as if the user had made each choice in the window."""
    table: _Table = from_plain(_Table, plain, where)
    models = tuple(map(files.from_table, table.models))
    own = {f"own {k + 1}": each for k, each in enumerate(models)}.get(table.model)
    family = family_for(own) if own else settings.family(table.model, table.components)
    scene = _with_values(replace(edits.scene_for(family), models=models), table)
    scene = replace(
        scene,
        n=scene.n if table.n is None else table.n,
        data=None if table.data is None else data_named(table.data),
        own_data=table.data is not None and not table.simulate,
        preferred_axes=tuple(_index(scene, name) for name in table.axes),
        profiled=table.profile,
        options=frozenset(_options(name, each, where) for name, each in table.options.items()),
        **{name: getattr(table, name) for name in _AS_THEY_ARE},
    )
    _check_limits(scene)
    scene = edits.set_level(_with_contest(scene, table), table.level)
    for place, point in ((edits.set_guess, table.guess), (edits.set_start, table.start)):
        scene = place(scene, {_index(scene, name): value for name, value in point.items()})
    for lock in table.locks:
        scene = staging.lock_axes(scene, lock)
    if table.ghost is None:
        return scene
    ghost = {key: value for key, value in table.ghost.items() if key != "ghost"}
    return replace(scene, ghost=scene_from_table(ghost, data_named, f"{where}.ghost"))


_AS_THEY_ARE = (
    "view",
    "seed",
    "draw",
    "replicates",
    "resamples",
    "typed",
    "enlarged",
    "hide_truth",
)


def _with_values(scene: Scene, table: _Table) -> Scene:
    given = {_index(scene, name): value for name, value in table.truth.items()}
    scene.model.check_values(table.truth)
    values = scene.model.pattern.moved(np.array(scene.values), given)[:, 0]
    known = scene.known if table.known is None else frozenset(table.known)
    for name in known:
        _index(scene, name)
    return replace(scene, values=tuple(values.tolist()), known=known)


def _with_contest(scene: Scene, table: _Table) -> Scene:
    if table.target is None or not scene.model.dimension:
        scene = edits.set_target(scene, table.target or scene.target)
    else:
        scene = edits.add_target(scene, table.target)
    if table.estimators is not None and not scene.model.dimension:  # they wait for a free one
        scene = replace(scene, estimators=table.estimators)
    elif table.estimators is not None:
        scene = replace(scene, estimators=())
        for formula in table.estimators:
            scene = edits.add_estimator(scene, formula)
    knobs = _knobs(scene) if table.knobs else {}
    for label, value in table.knobs.items():
        if label not in knobs:
            raise Refusal(f"no estimator here has a slider “{label}”")
        scene = edits.set_knob(scene, knobs[label], value)
    return scene


def _knobs(scene: Scene) -> dict[str, Knob]:
    menus = (replace(scene, target=target.formula).menu for target in scene.targets)
    return {knob.label: knob for menu in menus for offer in menu for knob in offer.knobs}


def _options(name: str, plain: Mapping[str, Any], where: str) -> Any:
    if name not in option_kinds():
        raise Refusal(f"{where}.options has “{name}”, which mlegui does not know")
    return from_plain(option_kinds()[name], plain, f"{where}.options.{name}")


def _index(scene: Scene, name: str) -> int:
    if name not in scene.family.names:
        raise Refusal(f"the {scene.family.title} model has no parameter “{name}”")
    return scene.family.names.index(name)


def _check_limits(scene: Scene) -> None:
    for n, replicates in ((scene.n, 2), (1, scene.replicates), (1, scene.resamples)):
        Experiment(scene.model, scene.values, n, replicates, scene.seed)
    if scene.view not in VIEWS:
        raise Refusal(f"there is no view called “{scene.view}”")
    if scene.draw < 0:
        raise Refusal("draw cannot be negative")
    if len(scene.typed) > 100 * MOST_TYPED:
        raise Refusal("it has too many typed formulas")
