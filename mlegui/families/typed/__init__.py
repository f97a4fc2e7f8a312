"""Families that users type. The formula is all there is, so the rest is found numerically."""

from mlegui.core.family import Family
from mlegui.families.typed.definition import GROUP, Definition, Mistake, Place
from mlegui.families.typed.files import SUFFIX, is_model_file, model_text, read_model

__all__ = [
    "GROUP",
    "SUFFIX",
    "Definition",
    "Mistake",
    "Place",
    "definition_of",
    "family_for",
    "is_model_file",
    "model_text",
    "read_model",
]


def family_for(definition: Definition) -> Family:
    """Equal definitions give the same family. Raises a `Mistake` if this is no model."""
    from mlegui.families.typed import building  # slow to import, and seldom needed

    return building.FAMILIES.get(definition) or building.build(definition).family


def definition_of(family: Family) -> Definition | None:
    return family.definition if isinstance(family.definition, Definition) else None
