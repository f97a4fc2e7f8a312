"""A grid of text cells, and how large one may be."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from mlegui.core.pacing import checkpoint
from mlegui.errors import Refusal
from mlegui.study.dataset import MAX_VALUES

MAX_BYTES = 100_000_000
MAX_ROWS = 1_100_000  # room for titles and missing cells, and for a full Excel sheet
MAX_CELLS = 10_000_000

type Row = tuple[str, ...]


class Stored(str):
    """A cell that a workbook holds as a number, so that no decimal mark applies to it."""

    __slots__ = ()


@dataclass(frozen=True, eq=False)
class Sheet:
    rows: list[Row]  # cells are stripped; a blank row is (), and rows may differ in length
    name: str = ""
    separator: str | None = None  # None in a workbook
    notes: tuple[str, ...] = ()


def too_large(finding: str) -> Refusal:
    return Refusal(f"{finding}. The limit is {MAX_VALUES:,} values.")


def check_extent(rows: int, cells: int) -> None:
    if rows > MAX_ROWS:
        raise too_large(f"The table has {rows:,} rows")
    if cells > MAX_CELLS:
        raise too_large(f"The table spans {cells:,} cells, and at most {MAX_CELLS:,} are read")


def paced[T](items: Iterable[T]) -> Iterator[T]:
    """The items, with a chance for the reading to be cancelled after every few of them."""
    remaining = iter(items)
    for first in remaining:
        checkpoint()
        yield first
        yield from islice(remaining, 1000)


def column_number(letters: str) -> int:
    """1 for A, 27 for AA."""
    return sum((ord(c) - ord("A") + 1) * 26**place for place, c in enumerate(reversed(letters)))
