"""A lesson, and the file that holds it."""

from dataclasses import dataclass, field, replace
from typing import Any

from mlegui.core.pacing import checkpoint
from mlegui.errors import Refusal
from mlegui.study.saving import document
from mlegui.study.saving.plain import from_plain, to_plain
from mlegui.study.scene import Scene

MOST_STEPS, MOST_CHOICES = 100, 6
LONGEST_LINE, LONGEST_TEXT = 500, 5000  # characters


@dataclass(frozen=True, kw_only=True)
class Words:
    """What a step says. Part of the file format, so a change to a field is a new version."""

    title: str = ""
    text: str = ""
    task: str = ""  # what to do
    point: str = ""  # the name of the control to do it with
    question: str = ""  # a prediction, which the next step answers
    choices: tuple[str, ...] = ()
    answer: int = 0  # the right choice, counting from 1; 0 for none

    def check(self, where: str) -> None:
        lines = (self.title, self.task, self.point, self.question, *self.choices)
        if len(self.text) > LONGEST_TEXT or max(map(len, lines)) > LONGEST_LINE:
            raise Refusal(
                f"{where} is too long: its text can have {LONGEST_TEXT:,} characters, "
                f"and each other part {LONGEST_LINE}"
            )
        if len(self.choices) > MOST_CHOICES:
            raise Refusal(f"{where} can have at most {MOST_CHOICES} choices")
        if not 0 <= self.answer <= len(self.choices):
            raise Refusal(f"the answer of {where} must be the number of one of its choices")

    @property
    def asks(self) -> bool:
        return bool(self.question or self.choices)

    @property
    def right_choice(self) -> str:
        return self.choices[self.answer - 1] if self.answer else ""


@dataclass(frozen=True)
class Step:
    scene: Scene
    words: Words = Words()


@dataclass(frozen=True)
class Lesson:
    title: str
    about: str
    steps: tuple[Step, ...]

    def step(self, number: int) -> Step:
        """Counting from 1."""
        if not 1 <= number <= len(self.steps):
            raise Refusal(f"“{self.title}” has steps 1 to {len(self.steps)}, not {number}.")
        return self.steps[number - 1]

    def answered(self) -> Lesson:
        """A prediction at the very end gets a step to be answered in."""
        last = self.steps[-1]
        return replace(self, steps=(*self.steps, Step(last.scene))) if last.words.asks else self


@dataclass(frozen=True)
class Cover:
    """The [lesson] table."""

    title: str = ""
    about: str = ""
    scene: dict = field(default_factory=dict)  # type: ignore[type-arg]  # what the steps share


def cover_in(reader: document.Reader) -> Cover:
    cover: Cover = from_plain(Cover, reader.tables.get("lesson", {}), "lesson")
    if max(len(cover.title), len(cover.about)) > LONGEST_LINE:
        raise Refusal(f"a lesson's title and summary can have {LONGEST_LINE} characters each")
    return cover


def lesson_in(reader: document.Reader) -> Lesson:
    cover = cover_in(reader)
    tables = from_plain(tuple[dict, ...], reader.tables.get("step", []), "step")  # type: ignore[type-arg]
    if not 1 <= len(tables) <= MOST_STEPS:
        raise Refusal(f"a lesson has from 1 to {MOST_STEPS} steps, not {len(tables):,}")
    steps = (_step(reader, cover, table, f"step {k}") for k, table in enumerate(tables, 1))
    return Lesson(cover.title, cover.about, tuple(steps))


def scene_or_lesson_in(reader: document.Reader) -> Scene | Lesson:
    is_lesson = reader.tables.keys() & {"lesson", "step"}
    return lesson_in(reader) if is_lesson else document.scene_in(reader)


def lesson_text(lesson: Lesson, **other_tables: Any) -> str:
    writer = document.Writer()
    scenes = [writer.table(step.scene) for step in lesson.steps]
    shared = {k: v for k, v in scenes[0].items() if all(each.get(k) == v for each in scenes)}
    steps = [
        {**to_plain(step.words), "scene": {k: v for k, v in scene.items() if k not in shared}}
        for step, scene in zip(lesson.steps, scenes, strict=True)
    ]
    cover = {"title": lesson.title, "about": lesson.about, "scene": shared}
    return writer.text({**other_tables, "lesson": cover, "step": steps})


def _step(reader: document.Reader, cover: Cover, table: dict[str, Any], where: str) -> Step:
    checkpoint()
    words: Words = from_plain(Words, {k: v for k, v in table.items() if k != "scene"}, where)
    words.check(where)
    own = from_plain(dict, table.get("scene", {}), f"the scene of {where}")
    try:
        return Step(reader.scene({**cover.scene, **own}), words)
    except Refusal as refusal:
        raise Refusal(f"in {where}, {refusal}") from None
