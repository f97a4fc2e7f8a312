"""Reads what a panel shows."""

from mlegui.gui.plotting.marks import Spot


def marks(panel, kind):
    return [mark for mark in panel.picture.marks if isinstance(mark, kind)]


def spots(panel):
    return {mark.label: mark for mark in marks(panel, Spot)}


def spot(panel, label):
    """The one with this label, or else the first whose label begins so."""
    begun = (mark for mark in marks(panel, Spot) if mark.label.startswith(label))
    return spots(panel).get(label) or next(begun)


def position(panel, label):
    found = spot(panel, label)
    return found.x, found.y


def key(panel):
    return [entry.text for entry in panel.picture.key]
