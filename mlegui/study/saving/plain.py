"""Between annotated values and the plain ones that TOML holds, checking types on the way in."""

import dataclasses
import inspect
import math
import typing
from typing import Any

from mlegui.errors import Refusal

_UNSET = "auto"  # TOML has no None
_LARGEST_WHOLE = 10**12
_WORDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    dict: "a table",
}


def to_plain(value: Any) -> Any:
    """Of a dataclass, only the fields that differ from their defaults."""
    if dataclasses.is_dataclass(value):
        fields = ((f, getattr(value, f.name)) for f in dataclasses.fields(value))
        return {f.name: to_plain(own) for f, own in fields if own != f.default}
    if hasattr(value, "_asdict"):
        return {name: to_plain(own) for name, own in value._asdict().items()}
    if isinstance(value, tuple | frozenset):
        return [*map(to_plain, sorted(value) if isinstance(value, frozenset) else value)]
    return _UNSET if value is None else value.item() if hasattr(value, "item") else value


def from_plain(kind: Any, plain: Any, where: str) -> Any:
    """A value of the annotated `kind`. `where` names it in a refusal."""
    if isinstance(kind, typing.TypeAliasType):
        return from_plain(kind.__value__, plain, where)
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Union:
        return None if plain == _UNSET else from_plain(parts[0], plain, where)
    if origin is dict:
        items = from_plain(dict, plain, where).items()
        return {key: from_plain(parts[1], each, f"{where}.{key}") for key, each in items}
    if origin in (tuple, frozenset):
        if not isinstance(plain, list):
            raise Refusal(f"{where} must be a list")
        kinds = parts[:1] * len(plain) if origin is frozenset or ... in parts else parts
        if len(kinds) != len(plain):
            raise Refusal(f"{where} must have {len(kinds)} items")
        return origin(from_plain(k, each, where) for k, each in zip(kinds, plain, strict=True))
    if kind not in _WORDS:
        return _record(kind, from_plain(dict, plain, where), where)
    if type(plain) is int and abs(plain) > _LARGEST_WHOLE and kind is int:
        raise Refusal(f"{where} is too large")
    if kind is float and type(plain) is int and abs(plain) < 1e300:
        return float(plain)
    if type(plain) is not kind or (kind is float and math.isnan(plain)):
        raise Refusal(f"{where} must be {_WORDS[kind]}")
    return plain


def _record(kind: Any, table: dict[str, Any], where: str) -> Any:
    hints, takes = typing.get_type_hints(kind), inspect.signature(kind).parameters
    if unknown := table.keys() - takes.keys():
        raise Refusal(f"{where} has a setting “{min(unknown)}”, which mlegui does not know")
    for name, parameter in takes.items():
        if name not in table and parameter.default is parameter.empty:
            raise Refusal(f"{where} lacks “{name}”")
    return kind(**{k: from_plain(hints[k], each, f"{where}.{k}") for k, each in table.items()})
