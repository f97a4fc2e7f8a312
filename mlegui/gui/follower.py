"""Which scene a display shows. In mid-drag, it is the latest that the display can keep up with."""

import time
from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from mlegui.gui.readout import Readout
from mlegui.gui.worker import Answer
from mlegui.study.requests import Progress, Request, ask
from mlegui.study.scene import Scene

_LONGEST_LAG = 0.25  # a picture any further behind the mouse is veiled


@runtime_checkable
class Display(Protocol):
    def requests(self, scene: Scene) -> Sequence[Request]: ...

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        """An answer for each request, or None while it is awaited."""


class Follower:
    """One display, with its requests and the scene that they are for."""

    def __init__(self, display: Display, scene: Scene) -> None:
        self.display, self.scene = display, scene
        self.requests: Sequence[Request] = ()
        self.answers: Sequence[Answer | None] = ()
        self.simulates = False
        self.answered, self._veiled = True, False
        # When the mouse left behind the scene on show, and the scene asked for.
        self._shown_until: float | None = None
        self._asked_until: float | None = None

    @property
    def lag(self) -> float:
        """Seconds since the move of the mouse that is next to be shown."""
        return time.monotonic() - self._shown_until if self._shown_until else 0.0

    def follow(self, scene: Scene, dragging: bool, resting: bool) -> None:
        """Were a slow display to start afresh at each move, it would never show anything."""
        now, requests = time.monotonic(), _requests(self.display, scene)
        self._shown_until = (self._shown_until or now) if dragging else None
        busy = not self.answered or (resting and self.simulates)
        if dragging and busy and requests != self.requests:
            self._asked_until = self._asked_until or now
        else:
            self.scene, self.requests = scene, requests
            self._asked_until = None

    def present(self, answers: Sequence[Answer | None]) -> None:
        display, self.answers = self.display, answers
        readout = display if isinstance(display, Readout) else None
        self.answered = readout.can_show(answers) if readout else True
        if all(answers):
            self.simulates = any(a and isinstance(a.value, Progress) for a in answers)
        if self.answered or not self._shown_until:
            display.present(self.scene, answers)
            self._shown_until = self._asked_until
        # Once veiled it stays so until it has nearly caught up, or it would flicker.
        self._veiled = self.lag > _LONGEST_LAG / (3 if self._veiled else 1)
        if readout and self._veiled:
            readout.mark_stale()
            readout.forget()


def _requests(display: Display, scene: Scene) -> Sequence[Request]:
    """A display that cannot even ask is answered with its error, and the others carry on."""
    try:
        return display.requests(scene)
    except Exception as error:
        return (ask(_fail, error),)


def _fail(error: Exception) -> None:
    raise error
