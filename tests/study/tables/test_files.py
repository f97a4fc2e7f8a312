"""Files on disk: encodings, workbooks and limits."""

import zipfile
from pathlib import Path

import pytest

from mlegui.errors import Refusal
from mlegui.study.tables import Choices, read_file
from mlegui.study.tables.sheet import MAX_BYTES

FILES = Path(__file__).parent / "files"
LENGTHS = [12.5, 13.25, 11.75, 14.0, 12.85, 13.4]


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("no-header.txt", None, LENGTHS),
        ("one-row.txt", None, LENGTHS),
        ("semicolon-decimal-comma.csv", "Größe", LENGTHS),
        ("one-column-decimal-comma.csv", None, LENGTHS),
        ("utf16-tabs.txt", "größe", LENGTHS),
        ("title-and-blank-rows.csv", "length", LENGTHS),
        ("header-case.csv", "length", LENGTHS),
        ("missing-cells.csv", "length", LENGTHS),
        ("total-row.csv", "length", LENGTHS),
        ("r-row-names.csv", "x", LENGTHS),
        ("workbook.xlsx", "length", LENGTHS),
        ("thousands.csv", "cost", [1250.5, 980.25, 12400, 2075.75]),
        ("typeset-minus.txt", None, [-1.5, 2.25, -0.75, 1.5]),
    ],
)
def test_saved_files(name, column, expected):
    dataset = read_file(FILES / name, Choices(column=column))
    assert (dataset.values.tolist(), dataset.source) == (expected, name)
    assert dataset.skipped == (3 if name == "missing-cells.csv" else 0)


def test_count_table():
    values = read_file(FILES / "count-table.csv", Choices("value", "count")).values
    assert (len(values), values.sum()) == (200, 122)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("which-column.csv", "“height” and “weight”"),
        ("typo-in-a-cell.csv", "“1l.75” in row 4"),
        ("nothing.csv", "empty"),
        ("absent.csv", "cannot be opened"),
    ],
)
def test_refused_files(name, message):
    with pytest.raises(Refusal, match=message):
        read_file(FILES / name)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"PK\x03\x04 cut short", "not a workbook"), (bytes(range(255)), "neither a workbook")],
)
def test_damaged_files(tmp_path, content, message):
    (tmp_path / "data").write_bytes(content)
    with pytest.raises(Refusal, match=message):
        read_file(tmp_path / "data")


def test_oversized_file(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(Refusal, match="100 MB"):
        read_file(tmp_path / "big.csv")


def ods(folder, **sheets):
    """Each sheet is a list of rows. A row is a list of cells, or a number of blank rows."""

    def cell(content):
        if isinstance(content, str):
            text = f"<text:p>{content}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{content}"/>'

    def row(cells):
        repeats, content = (cells, "") if isinstance(cells, int) else (1, "".join(map(cell, cells)))
        padding = '<table:table-cell table:number-columns-repeated="1000"/>'
        start = f'<table:table-row table:number-rows-repeated="{repeats}">'
        return f"{start}{content}{padding}</table:table-row>"

    tables = "".join(
        f'<table:table table:name="{name}">{"".join(map(row, rows))}</table:table>'
        for name, rows in sheets.items()
    )
    with zipfile.ZipFile(folder / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f"<office:document-content>{tables}</office:document-content>")
    return folder / "book.ods"


def edited_xlsx(folder, old, new):
    with (
        zipfile.ZipFile(FILES / "workbook.xlsx") as original,
        zipfile.ZipFile(folder / "book.xlsx", "w") as book,
    ):
        for name in original.namelist():
            book.writestr(name, original.read(name).replace(old, new))
    return folder / "book.xlsx"


def test_a_column_is_looked_for_in_all_sheets(tmp_path):
    path = ods(tmp_path, Notes=[["Read me"]], A=[["x"], [1], [2]], B=[["y"], [3], [4], 1_000_000])
    assert read_file(path, Choices(column="Y")).values.tolist() == [3, 4]
    assert read_file(path, Choices(sheet="a")).values.tolist() == [1, 2]
    with pytest.raises(Refusal, match=r"Several sheets.*“A” \(“x”\) and “B” \(“y”\)"):
        read_file(path)
    with pytest.raises(Refusal, match="no sheet “C”"):
        read_file(path, Choices(sheet="C"))


def test_stored_numbers_ignore_the_decimal_mark(tmp_path):
    path = ods(tmp_path, A=[["x"], [1.234], ["2,5"]])
    assert read_file(path).values.tolist() == [1.234, 2.5]


def test_rows_are_numbered_as_in_the_spreadsheet(tmp_path):
    with pytest.raises(Refusal, match="“oops” in row 6"):
        read_file(ods(tmp_path, A=[3, ["x"], [1], ["oops"], [2]]))


def test_an_error_cell_is_not_a_missing_one(tmp_path):
    path = edited_xlsx(tmp_path, b't="n"><v>13.25', b't="e"><v>#DIV/0!')
    with pytest.raises(Refusal, match="“#DIV/0!” in row 5"):
        read_file(path, Choices(column="length"))


def test_sparse_workbooks_are_refused_before_they_fill_the_memory(tmp_path):
    far_cell = edited_xlsx(tmp_path, b'r="B9"', b'r="XFD1048576"')
    for path in (far_cell, ods(tmp_path, A=[[1], 1_000_000, [2] * 50])):
        with pytest.raises(Refusal, match="at most 10,000,000"):
            read_file(path)
