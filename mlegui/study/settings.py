"""Models and values from the words that a user types."""

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from mlegui.core.family import Family
from mlegui.core.mixtures import Component
from mlegui.core.model import Model
from mlegui.core.parameter import spellings
from mlegui.errors import Refusal
from mlegui.families import family_named
from mlegui.families.mixture_weights import weights_of
from mlegui.families.typed import family_for, is_model_file, read_model
from mlegui.formula.arrays import evaluate
from mlegui.formula.syntax import parse

_LARGEST = 1e100


def number(text: str) -> float:
    """A number or a sum such as 1/3. A comma is a decimal mark, unless it may mark thousands."""
    text = text.strip()
    if re.fullmatch(r"[-−+]?[1-9]\d{0,2},\d{3}", text):
        plain, decimal = text.replace(",", ""), text.replace(",", ".")
        raise Refusal(f"“{text}” can mean two things: write {plain} or {decimal}.")
    grouped = re.fullmatch(r"[-−+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    if grouped or re.fullmatch(r"[-−+]?\d*,\d+", text):
        text = text.replace(",", "" if grouped else ".")
    value = float(evaluate(parse(text, {}), {}))
    if math.isnan(value):
        raise Refusal(f"“{text}” is not a number.")
    if math.isfinite(value) and value and not 1 / _LARGEST <= abs(value) <= _LARGEST:
        raise Refusal(f"A value must be from 1e-100 to 1e100 in size, not {text}.")
    return value


def family(name: str, components: Sequence[str] = ()) -> Family:
    named = family_named(name)
    if components and not named.simplex:
        raise Refusal("Only mixture-weights has components to set.")
    return weights_of(tuple(map(component, components))) if components else named


def family_or_file(name: str, components: Sequence[str] = ()) -> Family:
    path = Path(name)
    if components or not (is_model_file(path) or (path.suffix and path.is_file())):
        return family(name, components)
    return family_for(read_model(path))


def component(text: str) -> Component:
    """From "normal(0, 1)"."""
    if not (match := re.fullmatch(r"\s*([\w -]+)\((.*)\)\s*", text)):
        raise Refusal(f"Write a component as normal(0, 1), not “{text}”.")
    named, values = family_named(match[1]), match[2].split(",")
    if len(values) != len(named.names):
        raise Refusal(f"Write this component as {named.name}({', '.join(named.names)}).")
    return Component(named, tuple(map(number, values)))


def assignments(family: Family, words: Sequence[str]) -> dict[str, float]:
    """From words such as "sd=2"."""
    values = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not equals:
            raise Refusal(f"Write a value as NAME=VALUE, not “{word}”.")
        if (name := _name(family, name)) in values:
            raise Refusal(f"{name} is given twice.")
        values[name] = number(text)
    return values


def model(
    family: Family, known: Mapping[str, float], true: Mapping[str, float], free: Sequence[str]
) -> Model:
    """A parameter that is usually known must be given a value, or set free."""
    freed, known = {_name(family, name) for name in free}, dict(known)
    for name in known.keys() & true.keys():
        if known[name] != true[name]:
            raise Refusal(f"{name} cannot be known to be one value and truly another.")
    if both := freed & known.keys():
        raise Refusal(f"{both.pop()} cannot be both known and free.")
    usual = [p.name for p in family.parameters if p.known and p.name not in {*known, *freed}]
    for name in usual:
        if name in true:
            known[name] = true[name]
        elif len(known) + len(usual) < len(family.names):
            raise Refusal(f"The {family.name} model needs --known {name}=VALUE, or --free {name}.")
    chosen = Model.of(family, known)
    chosen.check_values({**true, **known})
    chosen.check_free()
    return chosen


def truth(model: Model, true: Mapping[str, float]) -> tuple[float, ...]:
    """Parameters that are not given take their default values."""
    defaults = np.array([parameter.default for parameter in model.family.parameters])
    given = {model.family.names.index(name): value for name, value in true.items()}
    return tuple(model.moved(defaults, given)[:, 0].tolist())


def _name(family: Family, spelling: str) -> str:
    if name := spellings(family.parameters).get(spelling.strip()):
        return name
    listed = ", ".join(family.names)
    raise Refusal(f"The {family.name} model has no parameter “{spelling}”. It has {listed}.")
