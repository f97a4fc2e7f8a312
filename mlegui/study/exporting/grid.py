"""A table's text as it is shown, and the numbers in that."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

# As `wording` writes it.
NUMBER = r"[−+]?(?:∞|(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[−+]?\d+)?)"


class Entry(NamedTuple):
    text: str = ""
    span: int = 1  # columns. An empty entry stands in each of the others
    why: str = ""  # the reason behind a missing value or a warning

    @property
    def explanation(self) -> str:
        """The reason, unless the text gives it already."""
        return "" if self.why.rstrip(".").casefold() in self.text.casefold() else self.why


class Grid(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[Entry]]

    @classmethod
    def of(cls, headings: Sequence[str], rows: Sequence[Sequence[Entry]]) -> Grid:
        """Without the rows and the last columns that are there only to make room."""
        rows = list(_named(row for row in rows if any(entry.text for entry in row)))
        width = len(headings)
        while width > 1 and not (headings[width - 1] or any(row[width - 1].text for row in rows)):
            width -= 1
        return cls(
            headings[:width],
            [
                [
                    each._replace(span=min(each.span, width - k))
                    for k, each in enumerate(row[:width])
                ]
                for row in rows
            ],
        )


def _named(rows: Iterable[Sequence[Entry]]) -> Iterator[Sequence[Entry]]:
    """An indented name belongs to the one above, which a sorted table would not show."""
    above = ""
    for first, *rest in rows:
        if above and first.text.startswith(" "):
            yield [Entry(f"{above}, {first.text.strip()}", first.span), *rest]
        else:
            above = first.text
            yield [first, *rest]
