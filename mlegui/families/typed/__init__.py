"""Families that users type. The formula is all there is, so the rest is found numerically."""

from mlegui.families.typed.building import GROUP, build, definition_of, family_for
from mlegui.families.typed.definition import Definition, Mistake, Place
from mlegui.families.typed.files import SUFFIX, is_model_file, model_text, read_model

__all__ = [
    "GROUP",
    "SUFFIX",
    "Definition",
    "Mistake",
    "Place",
    "build",
    "definition_of",
    "family_for",
    "is_model_file",
    "model_text",
    "read_model",
]
