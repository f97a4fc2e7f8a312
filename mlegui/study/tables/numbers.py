"""A column of cells as numbers, under one decimal mark and in one unit."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from mlegui.errors import Refusal
from mlegui.study.tables.cells import CURRENCIES, Quantity, is_missing, parse
from mlegui.study.tables.sheet import Stored, paced
from mlegui.study.tables.wording import quoted

MOST_FAULTS = 1000  # past which the rest of a column is not worth reading
_SAMPLE = 2000
_OTHER_MARK = {".": ",", ",": "."}


@dataclass(frozen=True)
class Numbers:
    values: NDArray[np.float64]  # nan where the cell is missing or has a fault
    faults: dict[int, str]  # by position, as in "is not a number"
    notes: list[str]


def to_numbers(cells: Sequence[str], mark: str) -> Numbers:
    # A number with nothing around it takes the fast way, and the rest are looked at below.
    batches = (cells[start : start + _SAMPLE] for start in range(0, len(cells), _SAMPLE))
    values = np.concatenate([_bare_batch(batch, mark) for batch in batches])
    bare = np.isfinite(values)
    values[~bare] = np.nan
    faults: dict[int, str] = {}
    units: dict[int, str] = {}
    notes: dict[str, str] = {}
    for position in paced(np.flatnonzero(~bare).tolist()):
        if len(faults) > MOST_FAULTS:
            break
        cell = cells[position]
        if is_missing(cell):
            continue
        quantity = parse(cell, mark)
        if quantity is None:
            clash = parse(cell, _OTHER_MARK[mark])
            faults[position] = "has the wrong decimal mark" if clash else "is not a number"
        elif math.isinf(quantity.value):
            faults[position] = "is infinite or too large"
        else:
            values[position], units[position] = quantity.value, quantity.unit
            if (style := quantity.grouper + quantity.unit) and style not in notes:
                notes[style] = _example(cell, quantity)
    faults |= _stray_units(units, np.flatnonzero(bare))
    values[list(faults)] = np.nan
    if mark == "," and (cell := next((cell for cell in cells if "," in cell), "")):
        notes[mark] = f"Read the comma as the decimal mark, as in {quoted(cell)}."
    return Numbers(values, faults, list(notes.values()))


def decimal_mark(cells: Sequence[str], neighbours: Iterable[str], separator: str | None) -> str:
    """The mark that the cells show, or else the one that the rest of the table shows."""
    marked = _marked(cells)
    if shown := _shown_mark(marked):
        return shown
    doubtful = [cell for cell in marked if parse(cell, ".") != parse(cell, ",")]
    if not doubtful:
        return "."
    # All that is left looks like 1,234 or 1.234.
    if shown := _shown_mark(_marked(neighbours)):
        return shown
    with_comma = [cell for cell in doubtful if "," in cell]
    if _dwarfed(doubtful, cells):
        if with_comma and separator == ",":
            return "."
    elif not with_comma:
        return "."
    cell = (with_comma or doubtful)[0]
    by_point, by_comma = (f"{_value(cell, mark):.15g}" for mark in ".,")
    raise Refusal(
        f"{quoted(cell)} is ambiguous: it is {by_point} if the decimal mark is a point, and "
        f"{by_comma} if it is a comma. Set the decimal mark to “point” or “comma”."
    )


def _bare_batch(cells: Sequence[str], mark: str) -> NDArray[np.float64]:
    if mark == "." and "_" not in "".join(cells):  # Python reads 1_000
        with suppress(ValueError):
            return np.fromiter(map(float, cells), np.float64)
    return np.array([_bare(cell, mark) for cell in cells])


def _bare(cell: str, mark: str) -> float:
    if _OTHER_MARK[mark] in cell or "_" in cell:
        return math.nan
    try:
        return float(cell if mark == "." else cell.replace(",", "."))
    except ValueError:
        return math.nan


def _example(cell: str, quantity: Quantity) -> str:
    return f"Read {quoted(cell)} as {quantity.value:.15g}, and others like it in the same way."


def _stray_units(units: dict[int, str], bare: NDArray[np.intp]) -> dict[int, str]:
    """Faults for the cells whose unit is not that of most. Money may go without its sign."""
    tally = Counter({"": len(bare)})
    tally.update(units.values())
    if CURRENCIES.issuperset(tally.keys() - {""}) and len(tally) > 1:
        del tally[""]
    usual = tally.most_common(1)[0][0]
    allowed = {usual, ""} if usual in CURRENCIES else {usual}
    if "" not in allowed:
        units = dict.fromkeys(bare.tolist(), "") | units
    fault = f"is not in {usual} like the rest" if usual else "is not a plain number like the rest"
    return {position: fault for position, unit in units.items() if unit not in allowed}


def _marked(cells: Iterable[str]) -> list[str]:
    marked = (cell for cell in cells if ("." in cell or "," in cell) and type(cell) is not Stored)
    return list(islice(marked, _SAMPLE))


def _shown_mark(cells: list[str]) -> str | None:
    """The mark of most of the cells that can be read in only one way."""
    votes = [bool(parse(cell, ".")) - bool(parse(cell, ",")) for cell in cells]
    if not any(votes):
        return None
    return "." if sum(votes) >= 0 else ","


def _dwarfed(doubtful: list[str], cells: Sequence[str]) -> bool:
    """Whether, as decimals, they would be tiny beside the whole numbers: 1.250, 980, 2.400."""
    whole = [int(cell) for cell in cells[:_SAMPLE] if len(cell) == 3 and cell.isdecimal()]
    as_decimals = [abs(_value(cell, "," if "," in cell else ".")) for cell in doubtful]
    return bool(whole) and max(whole) > 10 * min(as_decimals)


def _value(cell: str, mark: str) -> float:
    quantity = parse(cell, mark)
    return quantity.value if quantity else math.nan
