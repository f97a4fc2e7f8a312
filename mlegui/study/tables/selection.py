"""Which sheet and which columns hold the sample."""

import re
from dataclasses import replace

from mlegui.errors import Refusal
from mlegui.study.tables.choices import ALL_COLUMNS, Choices
from mlegui.study.tables.sheet import Sheet
from mlegui.study.tables.table import Table, fold
from mlegui.study.tables.wording import listed, quoted

_COUNTS_NAME = re.compile(r"counts?|freq(uency|uencies)?|häufigkeit|effectifs?", re.IGNORECASE)


def named_sheet(sheets: tuple[Sheet, ...], name: str) -> Sheet:
    by_name = [sheet for sheet in sheets if fold(sheet.name) == fold(name)]
    by_number = [sheet for number, sheet in enumerate(sheets, start=1) if str(number) == name]
    if found := by_name + by_number:
        return found[0]
    names = _names([sheet.name for sheet in sheets])
    raise Refusal(f"There is no sheet {quoted(name)} with data. The sheets are {names}.")


def likely_tables(tables: list[Table], choices: Choices) -> list[Table]:
    """Those of a workbook's tables that the sample could be in; at least one."""
    numeric = [table for table in tables if table.numeric]
    if (name := choices.column) and (named := [t for t in tables if t.find(name) is not None]):
        return [table for table in named if table in numeric] or named[:1]
    return numeric or tables[:1]


def check_one_sheet(tables: list[Table]) -> None:
    if len(tables) > 1:
        found = [f"{quoted(t.sheet.name)} ({_numeric_names(t, t.numeric)})" for t in tables]
        raise Refusal(f"Several sheets hold numbers: {listed(found)}. Choose the sheet.")


def named_column(table: Table, name: str) -> int:
    for place in (table.find(name), table.find_by_position(name)):
        if place is not None:
            return place
    raise Refusal(f"There is no column {quoted(name)}. The table has {_names(table.names)}.")


def value_column(table: Table, name: str | None, counts: int | None) -> int | None:
    """The column of values, or None if every cell is one."""
    if name and table.find(name) is None:
        if fold(name) == ALL_COLUMNS and counts is None:
            return None
        if fold(name) == fold(table.title):
            name = None
    if name:
        if (place := named_column(table, name)) == counts:
            raise Refusal("The values and their counts must be in different columns.")
        return place
    if table.is_one_sample and counts is None:
        return None
    places = [place for place in table.numeric if place != counts]
    if places[1:] and places[0] == 0 and table.headings[:1] == ("",) and table.counts_rows(0):
        del places[0]  # the row names that R and pandas write
    if not places:
        start = next((cell for row in table.sample for cell in row if cell), "")
        found = f", which starts {quoted(start)}" if start else ""
        raise Refusal(f"There are no numbers to read in this table{found}.")
    if len(places) > 1:
        pooling = f", or “{ALL_COLUMNS}” for one sample" if table.header is None else ""
        raise Refusal(
            f"Several columns hold numbers: {_numeric_names(table, places)}. "
            f"Choose the column{pooling}."
        )
    return places[0]


def counts_column(table: Table) -> int | None:
    """The second of two numeric columns, if its name says that it holds counts."""
    if len(table.numeric) == 2 and _COUNTS_NAME.fullmatch(table.names[table.numeric[1]]):
        return table.numeric[1]
    return None


def suggest(table: Table, choices: Choices) -> Choices:
    """Guesses fit only for a preview, where the user sees them before they are used."""
    choices = replace(choices, sheet=table.sheet.name or None)
    if choices.column or choices.counts or len(table.numeric) < 2 or table.is_one_sample:
        return choices
    if (counts := counts_column(table)) is not None:
        return replace(choices, column=table.names[table.numeric[0]], counts=table.names[counts])
    measured = [place for place in table.numeric if not table.counts_rows(place)]
    return replace(choices, column=table.names[measured[0]]) if len(measured) == 1 else choices


def _numeric_names(table: Table, places: list[int]) -> str:
    return _names([table.names[place] for place in places])


def _names(names: list[str]) -> str:
    return listed([quoted(name) for name in names]) if names else "no columns"
