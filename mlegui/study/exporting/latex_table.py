"""A table as a LaTeX tabular, with its reasons as notes underneath."""

import re
from collections.abc import Sequence

from mlegui.study.exporting.grid import NUMBER, Entry, Grid
from mlegui.study.exporting.latex_text import escaped

_LONGEST = 30  # characters for each column that a remark spans: a longer one becomes a note


def text(grid: Grid) -> str:
    notes: dict[str, int] = {}
    body = [_row(row, notes) for row in grid.rows]
    alignment = "".join(
        "r" if k and any(re.match(NUMBER, row[k].text) for row in grid.rows) else "l"
        for k in range(len(grid.headings))
    )
    lines = (
        r"\begingroup\renewcommand{\arraystretch}{1.25}",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\hline", _row([*map(Entry, grid.headings)], notes), r"\hline", *body, r"\hline"),
        r"\end{tabular}",
        *(rf"\par\noindent{{\footnotesize ({k}) {escaped(note)}}}" for note, k in notes.items()),
        "\\par\\endgroup\n",
    )
    return "\n".join(lines)


def _row(entries: Sequence[Entry], notes: dict[str, int]) -> str:
    cells, column = [], 0
    while column < len(entries):
        entry = entries[column]
        shown, note = entry.text, entry.explanation
        if entry.why and column and len(shown) > _LONGEST * entry.span:
            shown, note = "", f"{shown.rstrip('.')}. {note}".strip()
        cell = escaped(shown)
        if note and entry.text and column and not re.fullmatch(f"{NUMBER}%?", shown):
            number = notes.setdefault(note, len(notes) + 1)
            cell += rf"\textsuperscript{{({number})}}" if shown else f"see ({number})"
        if entry.span > 1:
            wrapped = len(shown) > 2.5 * _LONGEST
            layout = rf"p{{{0.9 * entry.span / len(entries):.2f}\linewidth}}" if wrapped else "l"
            cell = rf"\multicolumn{{{entry.span}}}{{{layout}}}{{{cell}}}"
        cells.append(cell)
        column += entry.span
    return " & ".join(cells) + r" \\"
