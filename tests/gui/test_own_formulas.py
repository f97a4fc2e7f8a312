import pytest
from PySide6.QtCore import Qt

from mlegui.gui.controls.own_formula import OwnFormulaDialog
from mlegui.study import edits


@pytest.fixture
def bar(user):
    return user.window.sidebar.estimators


def open_dialog(user):
    return next(d for d in user.window.findChildren(OwnFormulaDialog) if d.isVisible())


def add(user, bar, text):
    user.click(bar.own)
    user.type(open_dialog(user).box, text)


def test_a_free_letter_becomes_a_slider_and_the_hint_follows_it(user, bar):
    user.choose_model("uniform")
    user.edit(edits.set_replicates, 20_000)
    add(user, bar, "a*max(x)")
    row, [dial] = bar.rows["a*max(x)"], bar.knobs.dials.values()
    assert row.verdict.text().startswith("Biased: −0.27")  # −θ/(n + 1)
    user.type(dial.box, "11/10")
    assert row.verdict.text().startswith("No sign of bias")
    rows = user.window.tabs.view.table.texts()
    assert rows[-2][0] == "a*max(x)"
    assert float(rows[-2][1]) == pytest.approx(1.1 * float(rows[0][1]), abs=2e-3)
    user.click(row.remove)
    assert "a*max(x)" not in bar.rows and not bar.knobs.dials


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("2*medain(x)", (2, 8), "nearest is “median”"),
        ("sum((x - 1)/n", (3, 4), "never closed"),
        ("mean(x) - mean", (10, 14), "cannot use mean, which is not known"),
        ("b*x", None, "“b*x” gives a number for each observation"),
    ],
)
def test_a_mistake_is_explained_at_its_place(user, bar, text, marked, words):
    before = user.scene
    add(user, bar, text)
    dialog = open_dialog(user)
    assert words in dialog.problem.text()
    assert dialog.box.marked == marked and dialog.box.text() == text
    assert not dialog.add.isEnabled() and user.scene is before


def test_a_typed_target_gets_its_bound_and_outlives_a_change_of_model(user, bar, qtbot):
    bar.target.setCurrentIndex(bar.target.count() - 2)
    qtbot.keyClick(bar.target, Qt.Key.Key_Down)
    user.type(open_dialog(user).box, "3mean + sd")
    add(user, bar, "3 median(x) + sd")
    rows = user.window.tabs.view.table.texts()
    assert rows[-1][3] == "1.8"  # 9σ²/n
    user.choose_model("gamma")
    assert bar.target.findText("3mean + sd") < 0
    user.choose_model("normal")
    user.click(user.window.sidebar.parameters.known[1])
    user.choose(bar.target, "3mean + sd")
    assert "3 median(x) + sd" in bar.rows
    user.click(bar.remove_target)
    assert user.scene.target == "mean" and not user.scene.typed


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("2a × mean(x)**2 − ln(n)", "2*mean(x)^2 - log(n)"),
        ("λ·x[1]²", "x[1]^2"),
        ("σ + x[1]", "sd + x[1]"),
    ],
)
def test_blackboard_spellings_are_read_as_meant(user, typed, plain):
    for text in (typed, plain):
        user.edit(edits.add_estimator, text)
    first, second = user.window.tabs.view.table.texts()[-3:-1]
    assert first[1:] == second[1:]
