import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtWidgets import QDialog, QLineEdit

from mlegui.gui.importing import Importer
from mlegui.study.tables import Choices, Source, load_text, read_file
from mlegui.study.tables.sheet import Sheet

FILES = Path(__file__).parents[2] / "study" / "tables" / "files"
LEFT = Qt.MouseButton.LeftButton


def pick(bench, field, label):
    """Choose an entry of a box with the arrow keys, in its open list."""
    box = bench.dialog().boxes[field]
    target = box.findText(label)
    assert target >= 0
    box.showPopup()
    for key in [Qt.Key.Key_Home, *[Qt.Key.Key_Down] * target, Qt.Key.Key_Return]:
        bench.qtbot.keyClick(box.view(), key)
    bench.settle()


def click_import(bench):
    bench.qtbot.mouseClick(bench.dialog().import_button, LEFT)


def cell(dialog, row, column, role=Qt.ItemDataRole.DisplayRole):
    return dialog.grid.model().index(row, column).data(role)


@pytest.mark.parametrize("text", ["x\n1.5\n2", "1.5, 2"])
def test_clean_text_loads_at_once(bench, text):
    bench.importer.open_text(text)
    assert bench.dialog() is None
    assert (bench.values(), bench.busy) == ([1.5, 2], [True, False])


def test_a_dropped_file_and_a_paste(bench):
    drop, paste, link = QMimeData(), QMimeData(), QMimeData()
    drop.setUrls([QUrl.fromLocalFile(FILES / "no-header.txt")])
    paste.setText("65 out of 100")
    link.setUrls([QUrl("https://example.org/data.csv")])
    accepted = [Importer.accepts(mime) for mime in (drop, paste, link, QMimeData())]
    assert accepted == [True, True, False, False]
    for mime in (drop, paste):
        bench.importer.open_mime(mime)
        bench.settle()
    assert [(d.values[0], d.trials) for d in bench.loaded] == [(12.5, None), (65, 100)]


def test_the_file_dialog(bench, qtbot):
    bench.importer.choose_file()
    name = bench.dialog().findChild(QLineEdit, "fileNameEdit")
    name.setText(str(FILES / "typeset-minus.txt"))
    qtbot.keyClick(name, Qt.Key.Key_Return)
    assert bench.values() == [-1.5, 2.25, -0.75, 1.5]


@pytest.mark.parametrize(("name", "message"), [("nothing.csv", "empty"), ("gone", "be opened")])
def test_a_file_that_cannot_be_read_fails(bench, name, message):
    bench.importer.open_file(FILES / name)
    assert bench.dialog() is None
    assert message in bench.failed[0]
    assert not bench.loaded


@pytest.mark.parametrize(
    ("name", "choices"),
    [
        ("semicolon-decimal-comma.csv", Choices("Größe")),
        ("one-column-decimal-comma.csv", Choices()),
        ("missing-cells.csv", Choices("length")),
        ("total-row.csv", Choices("length")),
        ("workbook.xlsx", Choices("length")),
        ("count-table.csv", Choices("value", "count")),
    ],
)
def test_the_preview_offers_what_read_file_gives(bench, name, choices):
    bench.importer.open_file(FILES / name)
    click_import(bench)
    expected = read_file(FILES / name, choices)
    assert bench.values() == expected.values.tolist()
    assert bench.loaded[0].notes == expected.notes


def test_a_click_on_a_heading_chooses_the_column(bench, qtbot):
    bench.importer.open_file(FILES / "which-column.csv")
    dialog = bench.dialog()
    assert "“height” and “weight”" in dialog.message.text()
    assert not dialog.import_button.isEnabled()
    headings = dialog.grid.horizontalHeader()
    qtbot.mouseClick(headings.viewport(), LEFT, pos=QPoint(headings.sectionPosition(1) + 20, 5))
    bench.settle()
    assert dialog.message.text() == "3 values, from 59.9 to 80.1."
    assert cell(dialog, 1, 1, Qt.ItemDataRole.BackgroundRole) is not None
    assert cell(dialog, 1, 0, Qt.ItemDataRole.BackgroundRole) is None
    click_import(bench)
    assert bench.values() == [65.2, 80.1, 59.9]


@pytest.mark.parametrize(
    ("text", "picks", "expected"),
    [
        ("x\n1,234\n2,345", [("decimal", "Point")], [1234, 2345]),
        ("12,5\n13,25", [("separator", "None")], [12.5, 13.25]),
        ("4,2\n7,1", [("separator", "Comma"), ("counts", "column 2")], [4, 4, 7]),
        ("1 2\n3 4", [("column", "All columns")], [1, 2, 3, 4]),
        ("x,count\n1,5\n2,7", [("counts", "None")], [1, 2]),
        ("Data\nlength\n1\n2", [("header", "Row 2")], [1, 2]),
    ],
)
def test_corrections_apply_live(bench, text, picks, expected):
    bench.importer.open_text(text)
    for field, label in picks:
        pick(bench, field, label)
    click_import(bench)
    assert bench.values() == expected


def test_choosing_a_sheet(bench, monkeypatch):
    sheets = (Sheet([("x",), ("1",)], "First"), Sheet([("y",), ("2",)], "Second"))
    monkeypatch.setattr("mlegui.study.tables.load_file", lambda path: Source("book", sheets=sheets))
    bench.importer.open_file("book")
    pick(bench, "sheet", "Second")
    click_import(bench)
    assert bench.values() == [2]


def test_cells_are_marked_and_stay_plain_text(bench):
    bench.importer.open_text("who,x\na,1\nb,\nc,<b>2\nd,3\nTotal,4")
    dialog = bench.dialog()
    assert [cell(dialog, row, 1) for row in (1, 2, 3)] == ["1", "missing", "⚠ <b>2"]
    assert "&lt;b&gt;2" in cell(dialog, 3, 1, Qt.ItemDataRole.ToolTipRole)
    assert cell(dialog, 5, 1, Qt.ItemDataRole.FontRole).strikeOut()
    assert "“<b>2” in row 4" in dialog.message.text()
    assert dialog.message.textFormat() == Qt.TextFormat.PlainText


def test_enter_imports(bench, qtbot):
    bench.importer.open_text("x\n1\nNA")
    qtbot.keyClick(bench.dialog(), Qt.Key.Key_Return)
    assert bench.values() == [1]


def test_cancelling_loads_nothing_and_deletes_the_dialog(bench, qtbot):
    bench.importer.open_file(FILES / "total-row.csv")
    qtbot.keyClick(bench.dialog(), Qt.Key.Key_Escape)
    qtbot.waitUntil(lambda: not bench.window.findChildren(QDialog))
    assert not bench.loaded
    assert not bench.failed


def test_a_later_import_supersedes_a_slow_one_and_an_open_preview(bench, monkeypatch):
    started, release = threading.Event(), threading.Event()

    def slow_load(path):
        started.set()
        assert release.wait(20)
        return load_text("1")

    monkeypatch.setattr("mlegui.study.tables.load_file", slow_load)
    bench.importer.open_text("a,b\n5,6")
    assert bench.dialog()
    bench.importer.open_file("slow")
    assert started.wait(20)
    bench.importer.open_text("2")
    release.set()
    assert bench.values() == [2]
    assert bench.dialog() is None


def test_closing_joins_the_thread_and_loads_nothing(bench, qapp):
    bench.importer.open_text("1")
    bench.importer.close()
    qapp.processEvents()
    assert not any(thread.name.startswith("importing") for thread in threading.enumerate())
    assert not bench.loaded
