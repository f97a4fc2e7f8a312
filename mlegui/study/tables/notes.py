"""Sentences that report what a reading left out or may have got wrong."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from mlegui.study.tables.table import Table
from mlegui.study.tables.wording import counted, listed, quoted

ASIDES = {
    "title": "above the data",
    "units": "as units",
    "total": "as a total or summary",
    "comment": "as a comment",
    "footnote": "as a footnote",
}
_SPELLED_OUT = 5


def layout_notes(table: Table) -> Iterator[str]:
    yield from table.sheet.notes
    for kind, reason in ASIDES.items():
        if found := sorted(index for index, aside in table.asides.items() if aside == kind):
            rows = [
                f"row {index + 1:,} ({quoted(' '.join(filter(None, table.sheet.rows[index])))})"
                for index in found[:_SPELLED_OUT]
            ]
            yield f"Left out {listed(rows, total=len(found))} {reason}."
    if blank := table.sheet.rows[table.body[0] : table.body[-1]].count(()):
        yield f"Left out {counted(blank, 'blank row')} among the data."


def missing_note(rows: NDArray[np.intp]) -> str:
    """`rows` has the index of each missing cell's row."""
    distinct = np.unique(rows)
    numbers = listed([str(row + 1) for row in distinct[:_SPELLED_OUT]], total=len(distinct))
    plural = "s" * (len(distinct) > 1)
    return f"Left out {counted(len(rows), 'missing cell')}, in row{plural} {numbers}."


def unlabelled_total_notes(values: NDArray[np.float64]) -> Iterator[str]:
    last, others = values[-1], values[:-1]
    if len(others) > 2 and abs(last) / 2 > np.abs(others).max():
        with np.errstate(over="ignore", invalid="ignore"):
            is_sum = abs(others.sum() / last - 1) < 1e-9
        if is_sum:
            yield f"Kept the last value, {last:.15g}, though it is the sum of the others."
