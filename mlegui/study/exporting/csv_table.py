"""A table as CSV. Each number gets a column of its own, and so do the words among numbers."""

import re
from collections.abc import Iterator, Sequence

from mlegui.study.exporting.csv_text import inert, lines, marked
from mlegui.study.exporting.grid import NUMBER, Entry, Grid

# The ways in which cells hold numbers, with what each number adds to the column's heading.
_FORMS = {
    "N": ("",),
    "N ± N": ("", " Monte Carlo error"),
    "N%": (" (%)",),
    "N ± N%": (" (%)", " Monte Carlo error (%)"),
    "(?:⚠ )?N to N": (" low", " high"),
    r"N +\((?:N|best)\)": ("", " behind the best"),
    "N / N": (" 1", " 2"),
}
_PATTERNS = {re.compile(form.replace("N", f"({NUMBER})")): parts for form, parts in _FORMS.items()}
_NOTE = " note"


def text(grid: Grid) -> str:
    columns = [
        column
        for k, heading in enumerate(grid.headings)
        for column in _columns(heading, [row[k] for row in grid.rows], names=k == 0)
    ]
    return marked(lines(zip(*columns, strict=True)))


def _columns(heading: str, entries: Sequence[Entry], names: bool) -> Iterator[list[str]]:
    found = [_numbers(entry.text) for entry in entries]
    if not (all(found) if names else any(found)):
        yield [inert(heading), *(inert(each.text if names else _words(each)) for each in entries)]
        return
    for numbers, entry in zip(found, entries, strict=True):
        if note := _words(entry) if not numbers else entry.why * entry.text.startswith("⚠"):
            numbers[_NOTE] = inert(note)
    for part in dict.fromkeys(part for parts in (*_FORMS.values(), [_NOTE]) for part in parts):
        if any(part in numbers for numbers in found):
            yield [inert(_heading(heading, part)), *(numbers.get(part, "") for numbers in found)]


def _numbers(text: str) -> dict[str, str]:
    for pattern, parts in _PATTERNS.items():
        if match := pattern.fullmatch(text):
            return dict(zip(parts, map(_plain, match.groups("0")), strict=True))
    return {}


def _plain(number: str) -> str:
    return number.replace("−", "-").replace(",", "").replace("∞", "Inf").removeprefix("+")


def _words(entry: Entry) -> str:
    return f"{entry.text} ({entry.explanation})" if entry.text and entry.explanation else entry.text


def _heading(heading: str, part: str) -> str:
    """A pair of counts has a pair of names, as in "Boundary / failed"."""
    if part in _FORMS["N / N"] and len(names := heading.split(" / ")) == 2:
        return names[int(part) - 1].capitalize()
    return heading + part
