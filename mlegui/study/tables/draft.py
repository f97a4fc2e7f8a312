"""A table of values and counts while it is being typed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlegui.errors import Refusal
from mlegui.study.dataset import MAX_VALUES
from mlegui.study.tables.cells import is_missing, parse
from mlegui.study.tables.choices import AUTOMATIC
from mlegui.study.tables.notes import layout_notes
from mlegui.study.tables.numbers import decimal_mark, to_numbers
from mlegui.study.tables.reading import Place, read
from mlegui.study.tables.selection import counts_column
from mlegui.study.tables.sheet import too_large
from mlegui.study.tables.source import load_text
from mlegui.study.tables.tallies import count_faults, expand
from mlegui.study.tables.wording import quoted

VALUE, COUNT = 0, 1


@dataclass(frozen=True)
class Clip:
    """One or two pasted columns, held as a `Draft` holds them."""

    numbers: NDArray[np.float64]
    texts: NDArray[np.object_]
    notes: tuple[str, ...] = ()


class Draft:
    """A cell is a number, or blank (nan), or nan with the text that could not be read."""

    def __init__(self, values: NDArray[np.float64]) -> None:
        self.numbers = np.column_stack([values, np.full(len(values), np.nan)])
        self.texts = np.full(self.numbers.shape, "", dtype=object)

    def __len__(self) -> int:
        return len(self.numbers)

    def text(self, row: int, column: int) -> str:
        number = float(self.numbers[row, column])
        return self.texts[row, column] if np.isnan(number) else repr(number).removesuffix(".0")

    def enter(self, row: int, column: int, text: str) -> None:
        text = "" if is_missing(text.strip()) else text.strip()
        self._extend(row + 1)
        self.numbers[row, column], self.texts[row, column] = _typed_number(text), text

    def paste(self, row: int, column: int, clip: Clip) -> None:
        """Values are inserted as new rows; one column pasted among the counts fills them in."""
        length, width = clip.numbers.shape
        column = VALUE if width > 1 else column
        if (total := len(self) + length) > MAX_VALUES and column == VALUE:
            raise too_large(f"That would make {total:,} rows")
        if column == VALUE:
            self._insert(row, length)
        self._extend(row + length)
        block = np.s_[row : row + length, column : column + width]
        self.numbers[block], self.texts[block] = clip.numbers, clip.texts

    def delete(self, keep: NDArray[np.bool_]) -> None:
        self.numbers, self.texts = self.numbers[keep], self.texts[keep]

    def fault(self, row: int, column: int) -> str:
        """A sentence on what is wrong with a cell, if anything is."""
        text, number = self.text(row, column), self.numbers[row, column : column + 1]
        if not text:
            return ""
        if np.isnan(number[0]):
            fault = _why_unread(text)
        elif column == COUNT and np.isnan(self.numbers[row, VALUE]):
            fault = "is a count with no value"
        else:
            fault = count_faults(number).get(0, "") if column == COUNT else ""
        return fault and f"{quoted(text)} in row {row + 1} {fault}."

    def first_fault(self, with_counts: bool) -> Place | None:
        blank = np.isnan(self.numbers)
        suspect = np.zeros_like(blank)
        suspect[blank[:, VALUE], VALUE] = self.texts[blank[:, VALUE], VALUE].astype(bool)
        if with_counts:
            suspect[:, COUNT] = np.where(
                blank[:, COUNT], self.texts[:, COUNT].astype(bool), blank[:, VALUE]
            )
            suspect[list(count_faults(self.numbers[:, COUNT])), COUNT] = True
        return divmod(int(suspect.argmax()), 2) if suspect.any() else None

    def size(self, with_counts: bool) -> int:
        filled = ~np.isnan(self.numbers[:, VALUE])
        counts = np.nan_to_num(self.numbers[filled, COUNT], nan=1) if with_counts else filled
        return int(np.minimum(counts, 2**53).sum())

    def values(self, with_counts: bool) -> NDArray[np.float64]:
        """The sample. A blank count means once."""
        if place := self.first_fault(with_counts):
            raise Refusal(self.fault(*place))
        values, counts = self.numbers[~np.isnan(self.numbers[:, VALUE])].T
        return expand(values.copy(), np.nan_to_num(counts, nan=1) if with_counts else None)

    def _extend(self, length: int) -> None:
        if length > len(self):
            self._insert(len(self), length - len(self))

    def _insert(self, row: int, length: int) -> None:
        self.numbers, self.texts = (
            np.concatenate([old[:row], np.full((length, 2), blank, old.dtype), old[row:]])
            for old, blank in ((self.numbers, np.nan), (self.texts, ""))
        )


def read_clip(text: str, with_counts: bool) -> Clip:
    """Pasted text, read as a file is, but with bad cells kept for the user to correct."""
    reading = read(load_text(text), AUTOMATIC)
    table = reading.table
    if table and len(table.numeric) == 2 and (with_counts or counts_column(table) is not None):
        places = table.numeric
    elif table and reading.column is not None and len(table.names) == 1:
        places = [reading.column]
    elif table and len(table.numeric) > 1 and not reading.pooled:
        raise Refusal("Paste one column, or tick “Counts” to paste values with their counts.")
    else:
        dataset = reading.result()
        if dataset.trials is not None:
            raise Refusal("Enter this under “Successes in trials”.")
        values = dataset.values[:, None]
        return Clip(values, np.full(values.shape, "", dtype=object), dataset.notes)
    columns = [table.column(place) for place in places]
    separator = table.sheet.separator
    read_columns = [to_numbers(cells, decimal_mark(cells, (), separator)) for cells in columns]
    numbers = np.column_stack([column.values for column in read_columns])
    texts = np.full(numbers.shape, "", dtype=object)
    for row, column in np.argwhere(np.isnan(numbers)).tolist():
        if not is_missing(cell := columns[column][row]):
            texts[row, column] = cell
    notes = (*layout_notes(table), *(note for column in read_columns for note in column.notes))
    return Clip(numbers, texts, notes)


def _typed_number(text: str) -> float:
    by_point, by_comma = parse(text, "."), parse(text, ",")
    quantity = by_point or by_comma
    if not quantity or quantity.unit not in ("", "%") or np.isinf(quantity.value):
        return np.nan
    return np.nan if "," in text and by_point and by_comma else quantity.value


def _why_unread(text: str) -> str:
    if "," in text and parse(text, ".") and parse(text, ","):
        return "is ambiguous: type it with a decimal point, or without the comma"
    if np.isnan(_typed_number(text)):
        return "is not a finite number"
    return "is not written like the numbers pasted with it: type it again"
