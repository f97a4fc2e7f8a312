"""Edits for showing a scene to others: ghosts, locked axes, one panel enlarged."""

from dataclasses import replace

from mlegui.errors import Refusal
from mlegui.study.scene import Lock, Scene


def set_view(scene: Scene, view: str) -> Scene:
    return scene if view == scene.view else replace(scene, view=view, enlarged=None)


def toggle_enlarged(scene: Scene, panel: str) -> Scene:
    return replace(scene, enlarged=None if scene.enlarged else panel)


def freeze(scene: Scene) -> Scene:
    """Keep the present curves on show, faintly, to compare later ones with."""
    return replace(scene, ghost=replace(scene, ghost=None, locks=frozenset()))


def lock_axes(scene: Scene, lock: Lock) -> Scene:
    for name, (low, high) in zip(lock.labels, lock.ranges, strict=True):
        if not (1e-13 * abs(high) < high - low < 1e300):
            axis = f"The axis of {name}" if name else "An axis"
            raise Refusal(f"{axis} must run from a lower number to a higher one.")
    return replace(scene, locks=unlock_axes(scene, lock.panel).locks | {lock})


def unlock_axes(scene: Scene, panel: str) -> Scene:
    return replace(scene, locks=frozenset(lock for lock in scene.locks if lock.panel != panel))
