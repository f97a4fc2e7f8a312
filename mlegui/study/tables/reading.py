"""From a source to a sample, keeping what was decided on the way for a preview to show."""

from dataclasses import dataclass, field
from statistics import mode

import numpy as np
from numpy.typing import NDArray

from mlegui.errors import Refusal
from mlegui.study.dataset import MAX_VALUES, Dataset
from mlegui.study.tables import notes, selection
from mlegui.study.tables.choices import Choices
from mlegui.study.tables.delimited import split_text
from mlegui.study.tables.numbers import MOST_FAULTS, Numbers, decimal_mark, to_numbers
from mlegui.study.tables.sheet import MAX_ROWS, too_large
from mlegui.study.tables.source import Source
from mlegui.study.tables.table import Table, lay_out
from mlegui.study.tables.tallies import count_faults, expand, parse_successes
from mlegui.study.tables.wording import counted, quoted

type Place = tuple[int, int]  # row and column, from 0
_FAULTS_NAMED = 5


@dataclass(eq=False)
class Reading:
    """Filled in as far as the reading got. It ends with either a dataset or a problem."""

    source: Source
    choices: Choices
    table: Table | None = None
    column: int | None = None
    pooled: bool = False  # every cell is a value, whatever its column
    counts: int | None = None
    decimal: str | None = None
    faults: dict[Place, str] = field(default_factory=dict)  # a sentence for each bad cell
    dataset: Dataset | None = None
    problem: str = ""

    def result(self) -> Dataset:
        if self.dataset is None:
            raise Refusal(self.problem)
        return self.dataset

    @property
    def is_clean(self) -> bool:
        """Whether there was just one way to read the source, and nothing to report."""
        if self.dataset is None or self.dataset.notes or len(self.source.sheets) > 1:
            return False
        return self.table is None or self.pooled or len(self.table.names) == 1


@dataclass(frozen=True)
class _Cells:
    texts: list[str]
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]


def read(source: Source, choices: Choices) -> Reading:
    """Whatever other choices might mend ends up in the reading; the rest is raised."""
    reading = Reading(source, choices, dataset=parse_successes(source.text, source.name))
    try:
        reading.dataset = reading.dataset or _read_table(reading)
    except Refusal as refusal:
        reading.problem = str(refusal)
    return reading


def preview(source: Source, choices: Choices) -> Reading:
    """As `read`, but with a likely sheet and columns put into the choices that were left open."""
    reading = read(source, choices)
    if reading.dataset is None and reading.table is not None:
        suggested = selection.suggest(reading.table, choices)
        if suggested != choices:
            return read(source, suggested)
    return reading


def _read_table(reading: Reading) -> Dataset:
    source, choices = reading.source, reading.choices
    sheets = source.sheets or (split_text(source.text, choices),)
    if source.sheets and choices.sheet:
        sheets = (selection.named_sheet(sheets, choices.sheet),)
    tables = selection.likely_tables([lay_out(sheet, choices) for sheet in sheets], choices)
    table = reading.table = tables[0]
    selection.check_one_sheet(tables)
    if not table.body:
        raise Refusal("There are no values to read: the table has no rows of data.")
    if choices.counts:
        reading.counts = selection.named_column(table, choices.counts)
    reading.column = selection.value_column(table, choices.column, reading.counts)
    reading.pooled = reading.column is None
    if not reading.pooled:
        _mark_uneven_rows(reading, table)
    return _read_cells(reading, table)


def _read_cells(reading: Reading, table: Table) -> Dataset:
    cells = _pooled(table) if reading.column is None else _column(table, reading.column)
    reading.decimal, numbers = _numbers(reading, table, cells)
    _mark_faults(reading, cells, numbers.faults)
    missing = np.isnan(numbers.values)
    counts = None
    if reading.counts is not None:
        count_cells = _column(table, reading.counts)
        _, counts = _numbers(reading, table, count_cells)
        _mark_faults(reading, count_cells, counts.faults | count_faults(counts.values))
        missing |= np.isnan(counts.values)
    _refuse_faults(reading)
    if missing.all():
        raise Refusal("There are no values to read: every cell of the column is missing.")
    values = expand(numbers.values[~missing], counts.values[~missing] if counts else None)

    said = [*notes.layout_notes(table), *numbers.notes, *(counts.notes if counts else ())]
    if missing.any():
        said.append(notes.missing_note(cells.rows[missing]))
    if reading.pooled and len(table.body) > 1:
        said.append(f"Read all {len(table.body):,} rows as one sample.")
    if reading.pooled and table.row_label:
        said.append(f"Took {quoted(table.row_label)} as the name of the values.")
    if counts is None:
        said += notes.unlabelled_total_notes(values)
        unused = selection.counts_column(table)
        if unused is not None and unused != reading.column:
            said.append(f"Took each value once, without the counts {quoted(table.names[unused])}.")
    name = _name(reading, table)
    return Dataset(
        values, name, reading.source.name, tuple(dict.fromkeys(said)), int(missing.sum())
    )


def _name(reading: Reading, table: Table) -> str:
    if reading.column is not None and any(table.headings[reading.column : reading.column + 1]):
        return table.names[reading.column]
    return (table.row_label if reading.pooled else "") or "x"


def _column(table: Table, place: int) -> _Cells:
    return _Cells(
        table.column(place), np.array(table.body, dtype=np.intp), np.full(len(table.body), place)
    )


def _pooled(table: Table) -> _Cells:
    """Every cell, row by row, but for the empty margins."""
    texts: list[str] = []
    columns: list[int] = []
    lengths = []
    for index in table.body:
        row = table.sheet.rows[index]
        filled = [place for place, cell in enumerate(row) if cell] or [0]
        if table.row_label:
            del filled[0]
        texts += row[filled[0] : filled[-1] + 1]
        if len(texts) > MAX_ROWS:
            raise too_large(f"There are more than {MAX_VALUES:,} values")
        columns += range(filled[0], filled[-1] + 1)
        lengths.append(filled[-1] + 1 - filled[0])
    return _Cells(texts, np.repeat(table.body, lengths), np.array(columns))


def _numbers(reading: Reading, table: Table, cells: _Cells) -> tuple[str, Numbers]:
    neighbours = (row[place] for row in table.sample for place in table.numeric if place < len(row))
    mark = reading.choices.decimal_character or decimal_mark(
        cells.texts, neighbours, table.sheet.separator
    )
    return mark, to_numbers(cells.texts, mark)


def _mark_uneven_rows(reading: Reading, table: Table) -> None:
    """A comma or a space inside a cell moves the rest of its row into the wrong columns."""
    separator, rows = table.sheet.separator, table.sheet.rows
    if separator not in (",", " "):
        return
    width = len(table.headings) or mode(map(len, table.sample))
    for index in table.body:
        row = rows[index]
        if len(reading.faults) > MOST_FAULTS:
            break
        if len(row) != width and (separator == " " or any(row[width:])):
            reading.faults[index, reading.column or 0] = (
                f"Row {index + 1}, {quoted(separator.join(row))}, has "
                f"{counted(len(row), 'cell')} where the table has {counted(width, 'column')}."
            )


def _mark_faults(reading: Reading, cells: _Cells, faults: dict[int, str]) -> None:
    for position, fault in sorted(faults.items())[: MOST_FAULTS + 1]:
        row, column = int(cells.rows[position]), int(cells.columns[position])
        sentence = f"{quoted(cells.texts[position])} in row {row + 1} {fault}."
        reading.faults.setdefault((row, column), sentence)


def _refuse_faults(reading: Reading) -> None:
    if not reading.faults:
        return
    sentences = [reading.faults[place] for place in sorted(reading.faults)[:_FAULTS_NAMED]]
    if more := len(reading.faults) - len(sentences):
        amount = (
            "Many more cells" if len(reading.faults) > MOST_FAULTS else counted(more, "more cell")
        )
        sentences.append(f"{amount} cannot be read.")
    them = "it" if len(reading.faults) == 1 else "them"
    raise Refusal(f"{' '.join(sentences)} Correct {them}, or write NA for a missing value.")
