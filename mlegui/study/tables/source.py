"""A file or a paste, loaded but not yet interpreted."""

import re
from dataclasses import dataclass
from pathlib import Path

from mlegui.errors import Refusal
from mlegui.study.dataset import PASTED
from mlegui.study.tables.sheet import MAX_BYTES, Sheet, check_extent, too_large
from mlegui.study.tables.wording import quoted
from mlegui.study.tables.workbook import is_workbook, read_workbook


@dataclass(frozen=True, eq=False)
class Source:
    """Either text with "\\n" for line ends, or the sheets of a workbook."""

    name: str
    text: str = ""
    sheets: tuple[Sheet, ...] = ()


def load_file(path: Path) -> Source:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{quoted(path.name)} cannot be opened: {error.strerror}.") from error
    _check_length(len(data))
    if is_workbook(data):
        return Source(path.name, sheets=read_workbook(data))
    return load_text(_decode(data), path.name)


def load_text(text: str, name: str = PASTED) -> Source:
    _check_length(len(text))
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\n\0\x1a")
    if not text or text.isspace():
        raise Refusal("There are no values to read: the data are empty.")
    if not re.search(r"\d", text):
        start = text.lstrip().partition("\n")[0]
        raise Refusal(f"There are no numbers in this text, which starts {quoted(start)}.")
    lines = text.count("\n") + 1
    check_extent(lines, lines)
    return Source(name, text)


def _check_length(length: int) -> None:
    if length > MAX_BYTES:
        raise too_large(f"The data take more than the {MAX_BYTES // 10**6} MB that are read")


def _decode(data: bytes) -> str:
    import charset_normalizer

    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise Refusal(
            "This file is neither a workbook nor text in a known encoding. "
            "Save it as CSV (UTF-8), xlsx or ods."
        )
    return str(match)
