"""The sheets of an xlsx, ods or xls file."""

import io
import re
from collections.abc import Iterable, Sequence

from mlegui.errors import Refusal
from mlegui.study.tables.sheet import (
    Row,
    Sheet,
    Stored,
    check_extent,
    column_number,
    paced,
    too_large,
)

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAX_UNPACKED_BYTES = 300_000_000
_DAMAGED = "This file is not a workbook that can be read. Save it again as xlsx, ods or CSV."

_XLSX_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^>/]*>""")
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(\s[^>]*|/?)>")
_ODS_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(data: bytes) -> tuple[Sheet, ...]:
    """The sheets that hold anything."""
    import python_calamine as calamine

    if data.startswith(_ZIP):
        _check_size(data)
    sheets = []
    try:
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            for about in book.sheets_metadata:
                if about.typ == calamine.SheetTypeEnum.WorkSheet:
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                    if sheet.start is not None:
                        # Rows come from the top of the sheet, but without its left margin.
                        margin = ("",) * sheet.start[1]
                        rows: Iterable[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
                        cells = [_row(margin, row) for row in paced(rows)]
                        sheets.append(Sheet(cells, about.name))
    except calamine.PasswordError as error:
        raise Refusal("This workbook has a password. Save a copy without one.") from error
    except (calamine.CalamineError, OSError) as error:
        raise Refusal(_DAMAGED) from error
    if not sheets:
        raise Refusal("There are no values to read: the workbook is empty.")
    return tuple(sheets)


def _row(margin: Row, cells: Sequence[object]) -> Row:
    row = tuple(map(_cell, cells))
    return margin + row if any(row) else ()


def _cell(content: object) -> str:
    if type(content) in (float, int):
        return Stored(repr(content).removesuffix(".0"))
    return str(getattr(content, "value", content)).strip()  # an error's value is "#DIV/0!"


def _check_size(data: bytes) -> None:
    """Calamine allocates each sheet's whole rectangle, so one far cell can exhaust the memory."""
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise too_large(
                    f"The workbook unpacks to more than {_MAX_UNPACKED_BYTES // 10**6} MB"
                )
            extents = []
            for name in archive.namelist():
                if name == "content.xml":
                    extents += _ods_extents(archive.read(name))
                elif name.startswith("xl/") and name.endswith(".xml"):
                    extents.append(_xlsx_extent(archive.read(name)))
                elif name == "xl/workbook.bin":  # xlsb, whose extent cannot be checked
                    raise Refusal(_DAMAGED)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise Refusal(_DAMAGED) from error
    tallest = max((rows for rows, _ in extents), default=0)
    check_extent(tallest, sum(rows * columns for rows, columns in extents))


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    rows, column_names = 0, set()
    for cell in paced(_XLSX_FILLED_CELL.finditer(xml)):
        column_names.add(cell[1])
        rows = max(rows, int(cell[2]))
    return rows, max((column_number(name.decode()) for name in column_names), default=0)


def _ods_extents(xml: bytes) -> list[tuple[int, int]]:
    extents = [(0, 0)]
    row = column = 0
    for tag in paced(_ODS_TAG.finditer(xml)):
        kind, attributes = tag.groups()
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
        if kind == b"-cell":
            column += repeats
            if b"value" in attributes or b"formula" in attributes:
                extents[-1] = row, max(column, extents[-1][1])
        elif kind == b"-row":
            row, column = row + repeats, 0
        else:
            extents.append((0, 0))
            row = 0
    return extents
