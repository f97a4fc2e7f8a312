"""The model file: a definition as TOML."""

import codecs
import contextlib
import difflib
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from mlegui.errors import Refusal
from mlegui.families.typed.definition import MAX_NAME, Definition

SUFFIX = ".toml"
VERSION = 1
MAX_BYTES = 64_000

_KEYS = ("version", "name", "density", "support", "cells", "parameters")


def is_model_file(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def read_model(path: Path) -> Definition:
    """The formulas in it are not looked at yet."""
    try:
        if path.exists() and not path.is_file():
            raise Refusal("it is not a file")
        with path.open("rb") as file:
            return from_table(_parsed(file.read(MAX_BYTES + 1)), path.stem[:MAX_NAME])
    except OSError as error:
        raise Refusal(f"{path.name} cannot be opened: {error.strerror}.") from None
    except Refusal as refusal:
        raise Refusal(f"{path.name} cannot be read as a model: {refusal}.") from None


def model_text(definition: Definition) -> str:
    return tomli_w.dumps({"version": VERSION, **to_table(definition)})


def to_table(definition: Definition) -> dict[str, Any]:
    formula: dict[str, Any] = {"density": definition.density, "support": definition.support}
    formula = {"cells": list(definition.cells)} if definition.cells else formula
    return {"name": definition.name, **formula, "parameters": dict(definition.parameters)}


def _decoded(data: bytes) -> str:
    """In a fixed order: a formula is too short for its encoding to be guessed."""
    marked = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if marked else ("utf-8-sig", "cp1252"):
        with contextlib.suppress(UnicodeDecodeError):
            return data.decode(encoding)
    raise Refusal("it is not text")


def _parsed(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise Refusal(f"a model file can have {MAX_BYTES:,} bytes")
    text = _decoded(data)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        why = error if isinstance(error, tomllib.TOMLDecodeError) else "a value is too large"
        raise Refusal(
            f'it is not valid TOML. {why}. Each value goes in straight quotes: support = "(0, 1)"'
        ) from None


def from_table(table: dict[str, Any], name: str = "Typed model") -> Definition:
    version = table.get("version", VERSION)
    if type(version) is not int or version < 1:
        raise Refusal(f"version must be a whole number, such as {VERSION}")
    if version > VERSION:
        raise Refusal(f"it is in a later version of the format than {VERSION}. Update mlegui")
    if unknown := [key for key in table if key not in _KEYS]:
        near = difflib.get_close_matches(unknown[0], _KEYS, n=1)
        hint = f"the nearest is “{near[0]}”" if near else f"the keys are {', '.join(_KEYS)}"
        raise Refusal(f"“{unknown[0][:40]}” is not a key of a model file ({hint})")
    ranges = table.get("parameters")
    if not isinstance(ranges, dict):
        raise Refusal('it needs a [parameters] table, with lines such as theta = "(0, inf)"')
    if late := [key for key in ("density", "support", "cells") if key in ranges]:
        raise Refusal(f"{late[0]} must come before the line [parameters]")
    parameters = tuple((key, _text(value, f"the range of {key}")) for key, value in ranges.items())
    name = _text(table.get("name", name), "name")
    if "cells" not in table:
        if missing := [key for key in ("density", "support") if key not in table]:
            raise Refusal(f"it has no {missing[0]}. Give a density and its support, or else cells")
        density, support = (_text(table[key], key) for key in ("density", "support"))
        return Definition(name=name, density=density, support=support, parameters=parameters)
    if table.keys() & {"density", "support"}:
        raise Refusal("cells take the place of density and support, so give one or the other")
    if not isinstance(table["cells"], list) or not table["cells"]:
        raise Refusal('cells must be a list, such as ["p", "1 - p"]')
    cells = (repr(c) if type(c) is float else _text(c, "each cell") for c in table["cells"])
    return Definition(name=name, cells=tuple(cells), parameters=parameters)


def _text(value: Any, what: str) -> str:
    if not isinstance(value, str):
        raise Refusal(f"{what} must be text, in quotes")
    return value
