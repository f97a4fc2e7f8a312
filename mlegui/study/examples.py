"""The historical data sets that ship with the app."""

import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files

from mlegui.study.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Example:
    name: str  # of its CSV file
    title: str
    description: str
    credit: str
    model: str  # a family that suits the data
    known: dict[str, float] = field(default_factory=dict)
    counts: str | None = None  # the column of counts, if the file is a frequency table

    def dataset(self) -> Dataset:
        from mlegui.study.tables import Choices, read_text  # not needed to list the examples

        read = read_text(_resource(f"{self.name}.csv"), Choices(counts=self.counts))
        return replace(read, source=self.title, notes=(self.description, self.credit))


@cache
def examples() -> tuple[Example, ...]:
    index = tomllib.loads(_resource("index.toml"))
    return tuple(Example(name, **entry) for name, entry in index.items())


def _resource(name: str) -> str:
    return (files("mlegui.resources") / "data" / name).read_text(encoding="utf-8")
