import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from mlegui.study.dataset import MAX_VALUES, Dataset

LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier
KEYS = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab}


def edit(bench, values=None, **fields):
    bench.importer.edit(None if values is None else Dataset(np.array(values, float), **fields))
    return bench.dialog()


def type_in(bench, text):
    dialog = bench.dialog()
    for character in text:
        target = dialog.grid.indexWidget(dialog.grid.currentIndex()) or dialog.grid
        bench.qtbot.keyClick(target, KEYS.get(character, character))
        QApplication.processEvents()


def paste(bench, text):
    QApplication.clipboard().setText(text)
    bench.qtbot.keyClick(bench.dialog().grid, Qt.Key.Key_V, CONTROL)
    bench.settle()


def click_cell(bench, row, column=0, modifier=Qt.KeyboardModifier.NoModifier):
    grid = bench.dialog().grid
    centre = grid.visualRect(grid.model().index(row, column)).center()
    bench.qtbot.mouseClick(grid.viewport(), LEFT, modifier, centre)


def use(bench):
    bench.qtbot.mouseClick(bench.dialog().use_button, LEFT)


def test_enter_moves_down_and_a_blank_row_waits(bench):
    dialog = edit(bench)
    type_in(bench, "1.5\n2,25\n\n\n-3")
    assert dialog.grid.model().rowCount() == 3
    use(bench)
    assert bench.values() == [1.5, 2.25, -3]


@pytest.mark.parametrize(("typed", "fault"), [("1l", "is not a"), ("1,234", "is ambiguous")])
def test_a_bad_cell_is_named_and_kept_until_corrected(bench, typed, fault):
    dialog = edit(bench)
    type_in(bench, f"1\n{typed}\n3\n")
    use(bench)
    assert f"“{typed}” in row 2 {fault}" in dialog.message.text()
    assert not bench.loaded
    type_in(bench, "2\n")
    use(bench)
    assert bench.values() == [1, 2, 3]


def test_values_with_counts(bench, qtbot):
    dialog = edit(bench)
    qtbot.keyClick(dialog.with_counts, Qt.Key.Key_Space)
    type_in(bench, "0\t2\n1\t0.5\n7\n")
    assert "“0.5” in row 2 is not a count" in dialog.message.text()
    click_cell(bench, 1, 1)
    type_in(bench, "3\n")
    use(bench)
    assert bench.values() == [0, 0, 1, 1, 1, 7]


def test_pasting_inserts_rows_and_keeps_bad_cells(bench, qtbot):
    dialog = edit(bench, [1, 9])
    click_cell(bench, 1)
    paste(bench, "2\nthree\n4")
    assert "“three” in row 3" in dialog.message.text()
    click_cell(bench, 2)
    qtbot.keyClick(dialog.grid, Qt.Key.Key_Delete)
    paste(bench, "2.5, 3.5")
    use(bench)
    assert bench.values() == [1, 2, 2.5, 3.5, 4, 9]


def test_pasting_a_count_table(bench):
    dialog = edit(bench)
    paste(bench, "a\tb\n5\t2\n6\t1")
    assert "one column" in dialog.message.text()
    paste(bench, "value\tcount\n5\t2\n6\t1")
    use(bench)
    assert bench.values() == [5, 5, 6]


def test_deleting_rows(bench, qtbot):
    dialog = edit(bench, [1, 2, 3, 4], name="length", source="lab.csv")
    click_cell(bench, 0)
    click_cell(bench, 2, modifier=CONTROL)
    qtbot.mouseClick(dialog.delete_button, LEFT)
    use(bench)
    assert bench.values() == [2, 4]
    assert (bench.loaded[0].name, bench.loaded[0].source) == ("length", "lab.csv (edited)")


def test_an_empty_table_is_not_loaded(bench, qtbot):
    dialog = edit(bench, [1, 2])
    qtbot.keyClick(dialog.grid, Qt.Key.Key_A, CONTROL)
    qtbot.keyClick(dialog.grid, Qt.Key.Key_Delete)
    use(bench)
    assert "no values" in dialog.message.text()
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert bench.dialog() is None
    assert not bench.loaded


def test_successes_in_trials(bench, qtbot):
    dialog = edit(bench, [65], trials=100)
    dialog.trials.selectAll()
    qtbot.keyClicks(dialog.trials, "8")
    use(bench)
    assert "cannot be 65 successes in 8" in dialog.message.text()
    qtbot.keyClicks(dialog.trials, "0")
    use(bench)
    assert (bench.values(), bench.loaded[0].trials) == ([65], 80)


def test_a_million_values_are_edited_exactly(bench):
    values = np.random.default_rng(1).normal(size=MAX_VALUES)
    dialog = edit(bench, values)
    paste(bench, "1")
    assert "limit is 1,000,000" in dialog.message.text()
    bench.qtbot.keyClick(dialog.grid, Qt.Key.Key_Up)
    type_in(bench, "7\n")
    use(bench)
    assert bench.values() == [*values[:-1], 7]
