"""Bringing data in: files, drops, pastes and typing."""

from mlegui.gui.importing.importer import Importer

__all__ = ["Importer"]
