"""The lessons that ship with the app, in the order of a course."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from mlegui.errors import Refusal
from mlegui.study.lessons.lesson import Lesson, cover_in, lesson_in
from mlegui.study.saving import document


class Listing(NamedTuple):
    name: str  # of its file
    part: str  # of the course
    title: str
    about: str
    steps: int


@cache
def course() -> tuple[Listing, ...]:
    """No scene is built, so this is quick."""
    parts = tomllib.loads(_resource("index.toml"))
    return tuple(_listing(name, part) for part, names in parts.items() for name in names)


def lesson_named(name: str) -> Lesson:
    if name not in (listing.name for listing in course()):
        raise Refusal(f"There is no lesson called “{name}”. The command mlegui lessons lists them.")
    return lesson_in(_reader(name))


def after(name: str) -> Listing | None:
    following = zip(course(), course()[1:], strict=False)
    return next((later for listing, later in following if listing.name == name), None)


def _listing(name: str, part: str) -> Listing:
    cover = cover_in(reader := _reader(name))
    return Listing(name, part, cover.title, cover.about, len(reader.tables["step"]))


def _reader(name: str) -> document.Reader:
    return document.Reader(_resource(name + document.SUFFIX))


def _resource(name: str) -> str:
    return (files("mlegui.resources") / "lessons" / name).read_text(encoding="utf-8")
