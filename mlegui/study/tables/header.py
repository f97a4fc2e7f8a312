"""Where the column names are, and where the data begin below the titles."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

from mlegui.study.tables.cells import is_botched, is_missing, is_number, is_text, is_unit
from mlegui.study.tables.sheet import Row

_HEAD_ROWS, _HEAD_CELLS = 200, 50
_YEAR = re.compile(r"(19|20)\d\d")


def head_of(rows: Sequence[Row]) -> dict[int, Row]:
    """The top left corner, by row index and without blank rows: enough to judge the layout."""
    filled = ((index, row[:_HEAD_CELLS]) for index, row in enumerate(rows) if any(row))
    return dict(islice(filled, _HEAD_ROWS))


def is_comment(row: Row) -> bool:
    return row[0].startswith("# ")


def is_units_row(row: Row) -> bool:
    # A lone dash is more likely a value that is wanting.
    return _filled(row) not in ([], ["-"], ["–"]) and all(map(is_unit, row))


def find_header(rows: Sequence[Row]) -> tuple[int | None, int]:
    """The index of the row of names, if there is one, and of the first row that may hold data."""
    head = head_of(rows)
    data = [index for index, row in head.items() if _is_data(row)]
    if not data:
        return min(head, default=None), min(head, default=-1) + 1
    start = _after_details(head, data)
    if _has_numbers_for_names(head[start], [head[i] for i in data if i > start][:5]):
        return start, start + 1
    # Text rows that touch each other: titles, group names, names, units, or unreadable data.
    block = [index for index in head if index < start][-1:]
    while block and block[0] - 1 in head and block[0] - 1 not in data:
        block.insert(0, block[0] - 1)
    if not block:
        return None, start
    header = block[0]
    for index in block[1:]:
        if _is_above_names(head[header], head[index]):
            header = index
    return header, header + 1


def _is_data(row: Row) -> bool:
    filled = _filled(row)
    if is_comment(row):
        return False
    return any(map(is_number, filled)) or all(is_missing(c) or is_botched(c) for c in filled)


def _after_details(head: dict[int, Row], data: list[int]) -> int:
    """The first row of data, passing over details such as "Temperature:,21" above the names."""
    for passed, (above, below) in enumerate(pairwise(data), start=1):
        detail = _filled(head[above])
        if not detail or not is_text(detail[0]):
            break
        between = [index for index in head if above < index < below]
        if not between:
            continue
        names, first = _filled(head[between[-1]]), _filled(head[below])
        earlier = [_filled(row) for index, row in head.items() if index <= above]
        if not first or len(names) < len(first) or names in earlier or any(map(is_missing, names)):
            continue
        set_apart = between[-1] - 1 not in head and passed < len(data) - passed
        widest = len(names) > max(map(len, earlier))
        if set_apart or widest or detail[0].endswith(":") or is_number(first[0]):
            return below
    return data[0]


def _has_numbers_for_names(row: Row, below: list[Row]) -> bool:
    """As in "id,2019,2020", or the ",0,1" of a data frame without names."""
    if len(row) < 2 or not below or any(len(other) != len(row) for other in below):
        return False
    if row == ("", *map(str, range(len(row) - 1))) and below[0][0] == "0":
        return True
    numbers = [place for place, cell in enumerate(row) if is_number(cell)]
    years = [place for place in numbers if _YEAR.fullmatch(row[place])]
    far_from_years = all(len(other[place].split(".")[0]) != 4 for other in below for place in years)
    return bool(years) and years == numbers and is_text(row[0]) and far_from_years


def _is_above_names(upper: Row, lower: Row) -> bool:
    """Whether the lower of two text rows holds the names, rather than units or bad data."""
    above, names = _filled(upper), _filled(lower)
    if is_units_row(lower) and not is_comment(upper) and (above[1:] or not names[1:]):
        return False
    if len(names) != len(above):
        return len(names) > len(above) or is_comment(upper)
    like_data = any(is_botched(w) or is_missing(w) for cell in names for w in cell.split())
    return is_comment(upper) or (_is_title(above) and not like_data)


def _is_title(cells: list[str]) -> bool:
    if not 0 < len(cells) < 3:
        return False
    words = cells[0].split()
    return cells[0].endswith(":") or (len(words) > 1 and not is_unit(words[-1]))


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]
