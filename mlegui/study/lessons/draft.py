"""A lesson while it is being written. Each edit gives the next draft."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from mlegui.errors import Refusal
from mlegui.study.lessons.lesson import MOST_STEPS, Lesson, Step, lesson_in, lesson_text
from mlegui.study.saving import document
from mlegui.study.saving.plain import from_plain, to_plain
from mlegui.study.scene import Scene


@dataclass(frozen=True)
class Draft:
    lesson: Lesson
    place: int = 0  # of the step in hand

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.place]

    def covered(self, **fields: Any) -> Draft:
        """With another title or summary."""
        return replace(self, lesson=replace(self.lesson, **fields))

    def worded(self, **fields: Any) -> Draft:
        words = replace(self.step.words, **fields)
        words = replace(words, answer=words.answer * (words.answer <= len(words.choices)))
        words.check("this step")
        return self._with(replace(self.step, words=words))

    def recaptured(self, scene: Scene) -> Draft:
        return self._with(replace(self.step, scene=scene))

    def added(self, scene: Scene) -> Draft:
        if len(self.lesson.steps) == MOST_STEPS:
            raise Refusal(f"a lesson can have {MOST_STEPS} steps")
        return replace(self._with(self.step, Step(scene)), place=self.place + 1)

    def removed(self) -> Draft:
        if len(self.lesson.steps) == 1:
            raise Refusal("a lesson needs at least one step")
        return replace(self._with(), place=min(self.place, len(self.lesson.steps) - 2))

    def moved(self, by: int) -> Draft:
        steps = list(self.lesson.steps)
        place = min(max(self.place + by, 0), len(steps) - 1)
        steps.insert(place, steps.pop(self.place))
        return Draft(replace(self.lesson, steps=tuple(steps)), place)

    def _with(self, *instead: Step) -> Draft:
        steps = self.lesson.steps
        return self.covered(steps=(*steps[: self.place], *instead, *steps[self.place + 1 :]))


class Desk(NamedTuple):
    """All that comes back after a restart or a crash."""

    draft: Draft
    path: Path | None  # the file that the lesson was opened from or saved to
    modified: bool


class _About(NamedTuple):
    file: str = ""
    modified: bool = True
    place: int = 0


def desk_text(desk: Desk) -> str:
    about = _About(str(desk.path or ""), desk.modified, desk.draft.place)
    return lesson_text(desk.draft.lesson, session=to_plain(about))


def desk_in(reader: document.Reader) -> Desk:
    about = from_plain(_About, reader.tables.get("session", {}), "session")
    lesson = lesson_in(reader)
    draft = Draft(lesson, about.place % len(lesson.steps))
    return Desk(draft, Path(about.file) if about.file else None, about.modified)
