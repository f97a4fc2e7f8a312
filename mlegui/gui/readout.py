"""What every display of results shares: it shows them, or a reason, or that it is out of date."""

import operator
from collections.abc import Hashable, Sequence
from typing import Any, ClassVar

import numpy as np

from mlegui.core.types import Reason
from mlegui.gui.worker import Answer, explain
from mlegui.study import wording
from mlegui.study.requests import Request
from mlegui.study.scene import Scene

WITHHELD = "This would give the truth away. Reveal it first."


class Readout:
    optional: ClassVar[int] = 0  # the last so many results may be None (awaited) or a Reason
    exporting = False  # while it paints itself for a figure
    tells_truth: ClassVar[bool] = False  # even without what is in the truth's colour
    _shown: tuple[Any, ...] = ()

    def requests(self, scene: Scene) -> Sequence[Request]:
        raise NotImplementedError

    def show_results(self, scene: Scene, *results: Any, **_: Any) -> None:
        raise NotImplementedError

    def show_reason(self, reason: str) -> None:
        raise NotImplementedError

    def mark_stale(self) -> None:
        raise NotImplementedError

    def context(self) -> Hashable:
        """What else, besides the scene and the results, the display depends on."""
        return None

    def forget(self) -> None:
        """Draw afresh at the next frame."""
        self._shown = ()

    def can_show(self, answers: Sequence[Answer | None]) -> bool:
        needed = self._needed(answers)
        return all(needed) or any(a and isinstance(a.value, Reason) for a in needed)

    def _needed(self, answers: Sequence[Answer | None]) -> Sequence[Answer | None]:
        return answers[: max(len(answers) - self.optional, 1)]

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        state = (scene, self.context(), *answers)
        if len(state) == len(self._shown) and all(
            map(operator.is_, state, self._shown, strict=True)
        ):
            return
        self._shown = state
        if self.tells_truth and scene.truth_hidden:
            self.show_reason(WITHHELD)
            return
        if not self.can_show(answers):
            self.mark_stale()
            return
        values = (answer and answer.value for answer in self._needed(answers))
        reason = next((value for value in values if isinstance(value, Reason)), None)
        if reason is None:
            try:
                with np.errstate(all="ignore"):
                    self.show_results(scene, *(answer and answer.value for answer in answers))
            except Exception as error:
                reason = explain(error)
        if reason is not None:
            self.show_reason(wording.sentence(reason))
