"""Which character parts the cells of a text."""

import re
from collections.abc import Iterable
from itertools import groupby, islice
from statistics import mode

from mlegui.errors import Refusal
from mlegui.study.tables.cells import is_botched, is_missing, is_number, is_text
from mlegui.study.tables.choices import Choices
from mlegui.study.tables.wording import quoted

_LINES, _LINE_LENGTH = 200, 1000
_QUOTED = re.compile(r'"[^"]*"')
_MISTYPED = re.compile(r"-?\w+,\w+")  # "1l,75"
_LEADING_ZERO = re.compile(r"\d[, ]0\d")


def find_separator(lines: Iterable[str], choices: Choices) -> str:
    """The separator, or "" for one cell a line."""
    filled = (line.strip(" \n")[:_LINE_LENGTH] for line in lines if line.strip())
    sample = [_QUOTED.sub(_masked, line) for line in islice(filled, _LINES)]
    start = _data_start(sample)
    header = sample[start - 1].removeprefix("#").strip() if start else ""
    data = [line for line in sample[start:] if _is_data(line)] or sample
    if not data:
        return ""
    for separator in "\t;|":
        if _most(separator in line for line in data):
            return separator
    if _commas_separate(header, data, choices):
        return ","
    return " " if _spaces_separate(header, data, choices) else ""


def _commas_separate(header: str, data: list[str], choices: Choices) -> bool:
    with_comma = [line for line in data if "," in line]
    if not with_comma:
        return False
    if "," in header and header.count(",") == mode(line.count(",") for line in data):
        return True
    words = [word.rstrip(",") for line in with_comma for word in line.split(" ")]
    joined = [word for word in words if "," in word]
    if not joined or not _most(is_number(word) for word in joined):
        return _most("," in line for line in data) or _is_list(header, with_comma, ",")
    # Each comma could be part of a number, as in 12,5 or 1,250.
    if any(" " in line for line in with_comma) and all(map(is_number, words)):
        return False
    if header:
        return ("," in header and len(with_comma) == len(data)) or _in_threes(data, ",")
    if not all(is_number(word) or _MISTYPED.fullmatch(word) for word in joined):
        return _most("," in line for line in data)
    return _splits_numbers(data, ",", choices)


def _spaces_separate(header: str, data: list[str], choices: Choices) -> bool:
    spaced = [line for line in data if " " in line]
    if not _most(is_number(line) for line in spaced):
        return _most(" " in line for line in data) or _is_list(header, spaced, None)
    # Each space could be part of a number, as in 12 cm or 1 250.
    if not all(is_number(word) for word in spaced[0].split()):
        return False
    if header:
        aligned = all(len(line.split()) == len(header.split()) for line in data)
        return aligned or _in_threes(data, " ")
    return _splits_numbers(data, " ", choices)


def _splits_numbers(data: list[str], separator: str, choices: Choices) -> bool:
    """With no header to go by, whether a line such as 12,5 or 1 250 is more than one number."""
    widths = {line.count(separator) + 1 for line in data}
    if any(_LEADING_ZERO.search(line) for line in data):
        return False
    if separator == " " or max(widths) > 2:
        if len(data) == 1 or _in_threes(data, separator):
            return True
    elif len(widths) > 1:
        return False
    if choices.column or choices.counts:
        return True
    if separator == "," and (mark := choices.decimal_character):
        return mark == "." and not all(re.search(r",\d{3}\b", line) for line in data)
    name = "comma" if separator == "," else "space"
    example = next(line for line in data if separator in line)
    raise Refusal(
        f"{quoted(example)} is ambiguous: the {name} could part two columns or belong to one "
        f"number. Set the separator to “{name}” for columns, or to “none” for one number a row."
    )


def _in_threes(data: list[str], separator: str) -> bool:
    """Whether these are three-digit numbers side by side, which only look like thousands."""
    pieces = [line.split(separator) for line in data]
    if separator == "," and max(map(len, pieces)) < 3:
        return False
    return all(len(piece) == 3 and piece[0] != "0" for line in pieces for piece in line)


def _is_list(header: str, lines: list[str], separator: str | None) -> bool:
    """Whether a few long lines among short ones are just more numbers of a headerless sample."""
    pieces = [piece.strip() for line in lines for piece in line.split(separator)]
    return bool(lines) and not header and all(is_number(p) or is_missing(p) for p in pieces)


def _data_start(sample: list[str]) -> int:
    """Where the longest run of lines with numbers begins, which is just below any header."""
    runs = groupby(range(len(sample)), key=lambda i: _is_data(sample[i]))
    start = max((list(run) for is_data, run in runs if is_data), key=len, default=[0])[0]
    # "Trial 1" above a column of numbers is its name.
    first, *rest = sample[start:] or [""]
    return start + bool(rest and first[0].isalpha() and is_text(first) and is_number(rest[0]))


def _is_data(line: str) -> bool:
    if line.startswith("# "):
        return False
    if line[0].isalpha() and re.search(r"[,;\t|]", line):  # perhaps "id,Trial 1"
        return any(is_number(piece.strip()) for piece in re.split(r"[,;\t|]", line))
    words = re.split(r"[,;|\s]+", line)
    return is_missing(line) or any(is_number(word) or is_botched(word) for word in words)


def _masked(quotation: re.Match[str]) -> str:
    return "1e0" if is_number(quotation[0][1:-1].strip()) else "text"


def _most(findings: Iterable[bool]) -> bool:
    found = list(findings)
    return any(found) and 2 * sum(found) >= len(found)
