"""Typing, opening and saving the user's own models."""

from mlegui.gui.modelling.editor import ModelEditor

__all__ = ["ModelEditor"]
