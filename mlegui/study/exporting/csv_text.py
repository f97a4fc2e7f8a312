"""CSV that a spreadsheet opens safely."""

from collections.abc import Iterable

BOM = "\ufeff"  # without it, Excel misreads θ


def inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe comes first."""
    text = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text


def lines(rows: Iterable[Iterable[str]]) -> str:
    """A semicolon is quoted too, as it parts the cells in much of the world."""
    return "".join(",".join(map(_quoted, row)) + "\n" for row in rows)


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if set(cell) & set(',;"') else cell


def marked(text: str) -> str:
    """The start of a file."""
    return text if text.isascii() else BOM + text
