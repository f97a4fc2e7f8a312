"""One reading of a lesson: the place, the predictions made, and each step as it was left."""

from mlegui.gui.store import History, Store
from mlegui.study.dataset import PASTED, TYPED
from mlegui.study.lessons.course import Listing
from mlegui.study.lessons.lesson import Lesson, Step
from mlegui.study.scene import Scene


class Reading:
    """Each step has an undo history of its own, so Undo never parts a scene from its text."""

    def __init__(self, store: Store, lesson: Lesson, place: int, sequel: Listing | None) -> None:
        self.source, self.lesson, self.sequel = lesson, lesson.answered(), sequel
        self.place = place
        self.predictions: dict[int, int] = {}  # by place, the choice made, counting from 1
        self._store = store
        self._histories = [History(step.scene) for step in self.lesson.steps]
        store.switch(self._histories[place])

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.place]

    @property
    def at_end(self) -> bool:
        return self.place == len(self.lesson.steps) - 1

    def go(self, place: int) -> None:
        left, self.place = self.place, place
        self._histories[left] = self._store.switch(self._histories[place])

    def typed_into(self, *kept: Scene) -> Scene | None:
        """A step's scene with data or a model that the reader entered, and that is nowhere else."""
        given = (*kept, *(step.scene for step in self.lesson.steps))
        others = (each.scene for k, each in enumerate(self._histories) if k != self.place)
        for scene in (self._store.scene, *others):
            entered = scene.data and scene.data.source.startswith((TYPED, PASTED))
            if entered and all(scene.data is not each.data for each in given):
                return scene
            if set(scene.models).difference(*(each.models for each in given)):
                return scene
        return None
