"""A sheet seen as a table: named columns over rows of data."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from mlegui.errors import Refusal
from mlegui.study.tables.cells import is_botched, is_missing, is_number, is_text
from mlegui.study.tables.choices import Choices
from mlegui.study.tables.footer import find_asides
from mlegui.study.tables.header import find_header, head_of, is_units_row
from mlegui.study.tables.sheet import Row, Sheet, column_number

MAX_COLUMNS = 2000  # that can be chosen from; a pooled row may be longer
_SAMPLE = 200


@dataclass(frozen=True, eq=False)
class Table:
    sheet: Sheet
    header: int | None  # the index of the row of names
    headings: Row  # the cells of that row, each over its column
    body: list[int]  # the indices of the rows of data
    asides: dict[int, str]  # the other rows with text, by index: "title", "total" and so on
    title: str = ""  # names the values when no header does

    @cached_property
    def sample(self) -> list[Row]:
        """Rows from the top and from all the way down, to judge the columns by."""
        spread = self.body[_SAMPLE :: len(self.body) // _SAMPLE + 1]
        return [self.sheet.rows[index] for index in self.body[:_SAMPLE] + spread]

    @cached_property
    def names(self) -> list[str]:
        """A distinct name for each column."""
        width = min(max(map(len, [self.headings, *self.sample])), MAX_COLUMNS)
        names: dict[str, str] = {}
        for place, heading in enumerate((self.headings + ("",) * width)[:width], start=1):
            name = " ".join(heading.split()) or f"column {place}"
            while fold(name) in names:
                name = f"{name} ({place})"
            names[fold(name)] = name
        return list(names.values())

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that are mostly numbers or, failing those, that have any."""
        shares = {place: self._share_of_numbers(place) for place in range(len(self.names))}
        mostly = [place for place, share in shares.items() if share >= 0.5]
        return mostly or [place for place, share in shares.items() if share]

    @cached_property
    def is_one_sample(self) -> bool:
        """Whether these are numbers with no header, in one row or in rows of unequal length."""
        if self.header is not None or len(self.numeric) < 2:
            return False
        if len(self.body) == 1:
            return True
        if self.numeric[0] > 0 and any(row[0] for row in self.sample):  # rows have labels
            return False
        if len({len(self.sheet.rows[index]) for index in self.body}) > 1:
            return True
        # A spreadsheet pads its rows, so there a short last row ends in empty cells.
        *full, last = self.sample
        return not last[-1] and all(row[-1] for row in full) and not self.counts_rows(0)

    @cached_property
    def row_label(self) -> str:
        """The text that starts a lone row of numbers, as in "length,12.5,13.25"."""
        first = self.sample[0][0] if self.is_one_sample and len(self.body) == 1 else ""
        return first if is_text(first) and not is_botched(first) else ""

    def column(self, place: int) -> list[str]:
        rows = self.sheet.rows
        return [row[place] if place < len(row := rows[index]) else "" for index in self.body]

    def counts_rows(self, place: int) -> bool:
        """Whether the column only numbers the rows, from 0 or from 1."""
        cells = list(islice(self._sampled(place), _SAMPLE))
        runs = (list(map(str, range(first, first + len(cells)))) for first in (0, 1))
        return len(cells) > 1 and cells in runs

    def find(self, name: str) -> int | None:
        """The column of this name, whatever its case and with or without its "(unit)"."""
        headings = [*self.headings, *[""] * len(self.names)][: len(self.names)]
        for matches in (
            [heading == name for heading in headings if headings.count(name) == 1],
            [fold(known) == fold(name) for known in self.names],
            [fold(known.replace("[", "(").split("(")[0]) == fold(name) for known in self.names],
        ):
            if matches.count(True) == 1:
                return matches.index(True)
        return None

    def find_by_position(self, name: str) -> int | None:
        """The column with this number or, where no names could be meant, with this letter."""
        number = 0
        if name.isdecimal() and len(name) < 9:
            number = int(name)
        elif self.header is None and name.isascii() and name.isalpha():
            number = column_number(name.upper())
        return number - 1 if 1 <= number <= len(self.names) else None

    def _sampled(self, place: int) -> Iterator[str]:
        return (row[place] for row in self.sample if place < len(row))

    def _share_of_numbers(self, place: int) -> float:
        cells = list(islice((cell for cell in self._sampled(place) if not is_missing(cell)), 40))
        return sum(map(is_number, cells)) / max(len(cells), 1)


def fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def lay_out(sheet: Sheet, choices: Choices) -> Table:
    if choices.header is not None:
        if not 0 <= choices.header <= len(sheet.rows):
            raise Refusal(f"There is no row {choices.header:,} to take the column names from.")
        return _table(sheet, choices.header - 1 if choices.header else None, choices.header)
    header, start = find_header(sheet.rows)
    if header is not None and _is_title(sheet.rows[header], sheet.rows[start : start + _SAMPLE]):
        table = _table(sheet, None, start, title=sheet.rows[header][0])
    else:
        table = _table(sheet, header, start)
    name = choices.column
    if name and table.find(name) is None and table.find_by_position(name) is None:
        # The user knows better where the names are.
        for index, row in head_of(sheet.rows).items():
            if fold(name) in map(fold, row) and fold(name) != fold(table.title):
                return _table(sheet, index, index + 1)
    return table


def _is_title(row: Row, below: list[Row]) -> bool:
    """Whether a lone cell stands over rows of several numbers, and so names none of them."""
    first = next(filter(None, below), ())
    several = sum(map(is_number, first[:_SAMPLE])) > 1
    return several and bool(row[0]) and not any(row[1:]) and not _has_row_names(row, below)


def _has_row_names(names: Row, below: list[Row]) -> bool:
    """R writes one name fewer than there are cells, and starts each row with its own name."""
    rows = [row for row in below if row]
    if len(rows) < 2 or any(len(row) != len(names) + 1 or is_text(row[-1]) for row in rows):
        return False
    labels = [row[0] for row in rows]
    numbered = labels == [str(number + 1) for number in range(len(rows))]
    return numbered or (all(map(is_text, labels)) and len(set(labels)) == len(labels))


def _table(sheet: Sheet, header: int | None, start: int, title: str = "") -> Table:
    rows = sheet.rows
    asides = {index: "title" for index in range(start) if rows[index] and index != header}
    body = [index for index in range(start, len(rows)) if rows[index]]
    headings: Row = ()
    if header is not None and rows[header]:
        headings = (rows[header][0].removeprefix("# "), *rows[header][1:])
        if body and is_units_row(rows[body[0]]):
            asides[body.pop(0)] = "units"
        # With commas the extra cell is more likely half of a number such as 12,5.
        if sheet.separator != "," and _has_row_names(headings, rows[start : start + _SAMPLE]):
            headings = ("", *headings)
    if below := find_asides(rows, body):
        body = [index for index in body if index not in below]
    return Table(sheet, header, headings, body, asides | below, title)
