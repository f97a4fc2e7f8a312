"""The file that holds a scene or a lesson: its version, its tables, and the data that they name."""

import functools
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from mlegui.errors import Refusal
from mlegui.study.dataset import MAX_VALUES, Dataset
from mlegui.study.examples import examples
from mlegui.study.saving.plain import from_plain, to_plain
from mlegui.study.saving.scene_table import scene_from_table, scene_to_table
from mlegui.study.scene import Scene

SUFFIX = ".mlegui"
VERSION = 1
MAX_BYTES = 100 * 10**6


@dataclass(frozen=True)
class _Data:
    values: str  # separated by white space: TOML's own arrays are too slow for a million
    name: str = "x"
    source: str = ""
    notes: tuple[str, ...] = ()
    skipped: int = 0
    trials: int | None = None


class Writer:
    """Gathers scenes' data, each set once, and ends the file with them."""

    def __init__(self) -> None:
        self._names: dict[Dataset, str] = {}

    def table(self, scene: Scene) -> dict[str, Any]:
        return scene_to_table(
            scene, lambda d: self._names.setdefault(d, f"set{len(self._names) + 1}")
        )

    def text(self, tables: dict[str, Any]) -> str:
        head = tomli_w.dumps({"version": VERSION, **tables}, multiline_strings=True)
        return head + "".join(
            f"\n[data.{name}]\n{_data_text(d)}" for d, name in self._names.items()
        )


class Reader:
    """`tables` is all that the file holds, besides its version and its data."""

    def __init__(self, text: str) -> None:
        try:
            self.tables = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise Refusal(f"it is damaged ({error})") from None
        version = self.tables.pop("version", None)
        if type(version) is not int or version < 1:
            raise Refusal("it does not begin with a version, as a scene or a lesson does")
        if version > VERSION:
            raise Refusal(f"it was saved by a newer mlegui, in format {version}, not {VERSION}")
        stored = from_plain(dict[str, _Data], self.tables.pop("data", {}), "data")
        self._data = {name: _dataset(each, f"data.{name}") for name, each in stored.items()}

    def scene(self, table: Any, where: str = "scene") -> Scene:
        return scene_from_table(table, self._data_named, where)

    def _data_named(self, name: str) -> Dataset:
        """The file's own data or, failing that, one of the examples."""
        for example in examples():
            if name == example.name and name not in self._data:
                self._data[name] = example.dataset()
        if name not in self._data:
            raise Refusal(f"its data “{name}” are missing")
        return self._data[name]


def read[Content](path: Path, interpret: Callable[[Reader], Content]) -> Content:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Refusal(f"it is larger than the {MAX_BYTES // 10**6} MB that a scene can be")
        return interpret(Reader(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        problem = error.strerror
    except UnicodeDecodeError:
        problem = "it is not UTF-8 text"
    except Refusal as refusal:
        problem = str(refusal)
    raise Refusal(f"“{path.name}” cannot be opened: {str(problem).rstrip('.')}.")


def scene_in(reader: Reader) -> Scene:
    if "scene" not in reader.tables:
        raise Refusal("it has no scene in it")
    return reader.scene(reader.tables["scene"])


def scene_text(scene: Scene) -> str:
    writer = Writer()
    return writer.text({"scene": writer.table(scene)})


@functools.lru_cache(maxsize=2)
def _data_text(data: Dataset) -> str:
    about = to_plain(_Data("", data.name, data.source, data.notes, data.skipped, data.trials))
    del about["values"]
    rows = (data.values[first : first + 8].tolist() for first in range(0, len(data.values), 8))
    lines = (" ".join(repr(value).removesuffix(".0") for value in row) for row in rows)
    return tomli_w.dumps(about) + "values = '''\n" + "\n".join(lines) + "\n'''\n"


def _dataset(stored: _Data, where: str) -> Dataset:
    words = stored.values.split(maxsplit=MAX_VALUES)
    if not 1 <= len(words) <= MAX_VALUES:
        raise Refusal(f"{where} must have from 1 to {MAX_VALUES:,} values")
    try:
        values = np.array(words, dtype=float)
    except ValueError as error:
        raise Refusal(f"{where} has a value that is not a number ({str(error)[-60:]})") from None
    if not np.isfinite(values).all():
        raise Refusal(f"{where} has a value that is not a finite number")
    return Dataset(values, stored.name, stored.source, stored.notes, stored.skipped, stored.trials)
