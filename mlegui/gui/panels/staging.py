"""Changes that any panel's picture can undergo: the truth taken out, or a ghost laid over it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mlegui.core.histograms import hull
from mlegui.core.types import Reason
from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.plotting.canvas import Canvas
from mlegui.gui.plotting.figures import Box, Mosaic
from mlegui.gui.plotting.marks import Bars, Label, Line, Mark, Region, Rule, Spot
from mlegui.gui.plotting.picture import Entry, Picture
from mlegui.gui.plotting.sheaf import Stripe
from mlegui.gui.readout import Readout
from mlegui.gui.worker import Answer
from mlegui.study.requests import Request
from mlegui.study.scene import Scene

_GHOST_OPACITY = 0.35
_LEFT_OUT = Label | Rule | Spot | Box | Mosaic | Stripe  # of a ghost: words, and solid areas


def without_truth(picture: Picture) -> Picture:
    """The truth is whatever is drawn in its colour."""

    def shown(part: Any) -> bool:
        return getattr(getattr(part, "ink", None) or part, "colour", None) != theme.TRUTH.colour

    return replace(
        picture, marks=[*filter(shown, picture.marks)], key=[*filter(shown, picture.key)]
    )


class Ghost:
    """Gathers what a panel needs in order to draw the scene as it was when frozen."""

    def __init__(self, panel: Readout, any_model: bool) -> None:
        self._panel, self._any_model = panel, any_model
        self._frozen: Scene | None = None
        self._answers: Sequence[Answer | None] = ()

    def requests(self, scene: Scene) -> Sequence[Request]:
        ghost = scene.ghost
        if ghost and (self._any_model or ghost.model.pattern == scene.model.pattern):
            return self._panel.requests(ghost)
        return ()

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        if [*map(id, (scene.ghost, *answers))] != [*map(id, (self._frozen, *self._answers))]:
            self._frozen, self._answers = scene.ghost, answers
            self._panel.forget()

    def picture(self, scene: Scene, draw: Callable[..., Picture]) -> Picture | None:
        needed = self._answers[: len(self._answers) - self._panel.optional]
        ready = needed and all(a and not isinstance(a.value, Reason) for a in needed)
        if not ready or scene.ghost is not self._frozen:  # in mid-drag, either may lag
            return None
        try:
            return draw(scene.ghost, *(answer and answer.value for answer in self._answers))
        except Refusal:
            return None


def with_ghost(picture: Picture, ghost: Picture) -> Picture:
    if (picture.x.label, picture.y.label) != (ghost.x.label, ghost.y.label):
        return picture
    outlines = [
        replace(mark, fill=None) if isinstance(mark, Line | Region | Bars) else mark
        for mark in ghost.marks
        if not isinstance(mark, _LEFT_OUT) and getattr(mark, "grip", None) is None
    ]
    lift = picture.y.datum - ghost.y.datum
    low, high = ghost.y.range
    tip = "As it was when frozen" + (", moved so that the peaks are level." if lift else ".")
    return replace(
        picture,
        x=replace(picture.x, range=hull([picture.x.range, ghost.x.range])),
        y=replace(picture.y, range=hull([picture.y.range, (low + lift, high + lift)])),
        marks=[*picture.marks, _Faded(outlines, lift)],
        key=[
            *picture.key,
            Entry("ghost", replace(theme.FAINT, width=2), tip, True),
        ],
    )


@dataclass(frozen=True, eq=False)
class _Faded:
    marks: Sequence[Mark]
    lift: float

    def paint(self, canvas: Canvas) -> None:
        low, high = canvas.y_range
        lifted = Canvas(canvas.area, canvas.x_range, (low - self.lift, high - self.lift))
        lifted.painter = canvas.painter
        canvas.painter.setOpacity(_GHOST_OPACITY)
        for mark in self.marks:
            mark.paint(lifted)
        canvas.painter.setOpacity(1)
