"""Tables, as people save or type them, to a `Dataset`.

A `Source` is loaded once; `read` then turns it and some `Choices` into a `Reading`.
"""

from pathlib import Path

from mlegui.study.dataset import Dataset
from mlegui.study.tables.choices import AUTOMATIC, Choices
from mlegui.study.tables.reading import Reading, preview, read
from mlegui.study.tables.source import Source, load_file, load_text

__all__ = [
    "Choices",
    "Reading",
    "Source",
    "load_file",
    "load_text",
    "preview",
    "read",
    "read_file",
    "read_text",
]


def read_file(path: Path, choices: Choices = AUTOMATIC) -> Dataset:
    """The sample in a text file or a workbook, or a `Refusal` that says why there is none."""
    return read(load_file(path), choices).result()


def read_text(text: str, choices: Choices = AUTOMATIC) -> Dataset:
    """The sample in pasted or typed text, or a `Refusal` that says why there is none."""
    return read(load_text(text), choices).result()
