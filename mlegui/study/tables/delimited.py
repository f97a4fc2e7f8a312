"""Text to a sheet of cells."""

import csv
import io
import re

from mlegui.errors import Refusal
from mlegui.study.tables.choices import Choices
from mlegui.study.tables.separators import find_separator
from mlegui.study.tables.sheet import Row, Sheet, check_extent, paced

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_CODE_LIST = re.compile(r"(?:\w+ ?(?:=|<-) ?)?(?:c\(|\[|\{)([^][(){}]*)[])}];?\s*")
_LABEL = re.compile(r"[^\W\d][^\d,;\t:=]*[:=] +(?=[-+−]?\d)")  # "Heights: 170, 165"
# Code fences, the rule under a Markdown header, and the "[1]" that R prints before values.
_DECORATION = re.compile(r"\n(?:```.*|[|+]?[ :]*[-=]{3}[-=:|+ ]*$| *\[\d+\] )", re.MULTILINE)
_BLOCK = re.compile(r"(?s:.{1,100000}).*")
_NO_SEPARATOR = "\x1f"  # csv needs one


def split_text(text: str, choices: Choices) -> Sheet:
    """Rows keep their numbers: what is not part of the table is blanked, not removed."""
    separator = choices.separator_character
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() - 1 :]
        separator = hint[1] if separator is None else separator
    if code := _CODE_LIST.fullmatch(text):
        text = code[1].replace("\n", " ")
        separator = "," if separator is None and "," in text else separator
    if "\n" not in text and (label := _LABEL.match(text)):
        text = text[label.end() :]
    text = _replaced(_DECORATION, "\n", "\n" + text)[1:]
    if separator is None:
        separator = find_separator(io.StringIO(text), choices)
    if separator == " ":
        text = _replaced(r"[ \t]+", " ", text)
        text = _replaced(r"(?m)^ |,? ?$|,(?= )", "", text)
        # A comment's "#" is no cell of its own.
        text = _replaced(r"(?m)^# ([^\s\"]+)", r'"# \1"', text)
    lines = text.count("\n") + 1
    check_extent(lines, lines + text.count(separator or _NO_SEPARATOR))
    return _split(text, separator)


def _replaced(pattern: str | re.Pattern[str], new: str, text: str) -> str:
    """Some lines at a time, as no other thread can run during one substitution."""
    return "".join(re.sub(pattern, new, lines[0]) for lines in _BLOCK.finditer(text))


def _split(text: str, separator: str) -> Sheet:
    delimiter = separator or _NO_SEPARATOR
    if '"' in text and separator != " ":
        text = _replaced(rf'(?m)" +(?={re.escape(delimiter)}|$)', '"', text)
    # Strict, or a stray quotation mark would swallow the rows below it without a word.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    quotes_gaps = '\n""\n' in text + "\n"
    rows: list[Row] = []
    try:
        for record in paced(reader):
            row = (record[0].strip(),) if len(record) == 1 else tuple(map(str.strip, record))
            # A lone "" is how a one-column file says that a value is missing.
            rows.append(row if any(row) or (record == [""] and quotes_gaps) else ())
    except csv.Error as error:
        raise Refusal(
            f"Row {len(rows) + 1:,} cannot be split into cells. Check the separator, and look "
            "for a stray quotation mark."
        ) from error
    notes = []
    if reader.line_num > len(rows):
        first = next((i for i, row in enumerate(rows) if any("\n" in cell for cell in row)), None)
        if first is not None:
            notes.append(f"Quotation marks join several lines into one cell in row {first + 1:,}.")
    return Sheet(rows, separator=separator, notes=tuple(notes))
