"""What the Large n panels share."""

import math
from collections.abc import Callable, Sequence

from mlegui.core.types import Reason
from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.marks import Mark, Rule, Spot
from mlegui.gui.plotting.picture import Axis
from mlegui.gui.worker import Answer
from mlegui.study import wording
from mlegui.study.large_n import options
from mlegui.study.large_n.paths import paths
from mlegui.study.requests import Progress, Request, ask
from mlegui.study.scene import Scene

SIZE = theme.Ink(theme.MUTED, 1.0, (2.0, 3.0), theme.Shape.RING)
LIMIT = theme.Ink(theme.TEXT, 1.8)
_ENOUGH = 1000  # samples, for a frame of the animation


class GrowingPanel(Panel):
    """While `patient()`, it keeps its last frame until the next rests on enough samples."""

    tells_truth = True
    patient: Callable[[], bool] = staticmethod(lambda: False)
    waiting = False

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        found = [a.value for a in answers if a and isinstance(a.value, Progress)]
        holding = self.patient() and (
            not all(answers) or any(each.done < min(each.total, _ENOUGH) for each in found)
        )
        self.waiting = holding or not all(answers)
        if not holding:
            super().present(scene, answers)


def paths_request(scene: Scene) -> Request:
    source, top = options.source(scene), options.horizon(scene)
    return ask(paths, source, scene.contest, scene.repeats, top)


def in_focus[Item](scene: Scene, by_estimator: Sequence[Item | Reason]) -> Item:
    chosen = by_estimator[options.focus(scene)]
    if isinstance(chosen, Reason):
        raise Refusal(wording.sentence(chosen))
    return chosen


def size_axis(top: int) -> Axis:
    return Axis("sample size n", (0, math.log10(top)), (0.01, 0.04), log=True)


def size_marker(scene: Scene, y: Axis) -> list[Mark]:
    """The n on show, to be dragged along a `size_axis`."""
    x = math.log10(options.size(scene))
    return [Rule(SIZE, x=x), Spot(x, y.range[1], SIZE, "n", "n", "Drag to change the sample size.")]


def drag_size(panel: Panel, x: float) -> None:
    n = min(float(f"{10**x:.2g}"), options.horizon(panel.store.scene))
    panel.store.edit(options.set_size, n)
