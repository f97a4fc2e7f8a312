from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from mlegui.core.information import cramer_rao_bound
from mlegui.core.targets import Target
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.families.typed import definition_of, model_text, read_model
from mlegui.families.typed.templates import TEMPLATES
from mlegui.gui.controls.formula import typeset
from mlegui.study import edits
from mlegui.study.fitting import fitted, observations

POSITIVE, UNIT = "(0, inf)", "(0, 1)"


def lindley(x):
    m = x.mean()
    return (1 - m + np.sqrt((m - 1) ** 2 + 8 * m)) / (2 * m)


# Density, support, range; the estimate; the bound from one observation.
TEXTBOOK = [
    (
        "sqrt(2/pi)*x^2*exp(-x^2/(2t^2))/t^3",
        POSITIVE,
        POSITIVE,
        lambda x: np.sqrt(np.mean(x**2) / 3),
        lambda t: t**2 / 6,
    ),
    (
        "sqrt(2/pi)/t*exp(-x^2/(2t^2))",
        POSITIVE,
        POSITIVE,
        lambda x: np.sqrt(np.mean(x**2)),
        lambda t: t**2 / 2,
    ),
    ("t/(1+x)^(t+1)", POSITIVE, POSITIVE, lambda x: 1 / np.log1p(x).mean(), lambda t: t**2),
    (
        "t^2*(1+x)*exp(-t*x)/(1+t)",
        POSITIVE,
        POSITIVE,
        lindley,
        lambda t: 1 / (2 / t**2 - 1 / (1 + t) ** 2),
    ),
    (
        "sqrt(t/(2pi*x^3))*exp(-t/(2x))",
        POSITIVE,
        POSITIVE,
        lambda x: 1 / np.mean(1 / x),
        lambda t: 2 * t**2,
    ),
    ("3x^2/t*exp(-x**3/t)", POSITIVE, POSITIVE, lambda x: np.mean(x**3), lambda t: t**2),
    ("2t*x*(1-x^2)^(t-1)", UNIT, POSITIVE, lambda x: -1 / np.log1p(-(x**2)).mean(), lambda t: t**2),
    (
        "exp(t-x-exp(t-x))",
        "(-inf, inf)",
        "(-inf, inf)",
        lambda x: -np.log(np.exp(-x).mean()),
        lambda t: 1,
    ),
    (
        "(x+1)*t^2*(1-t)^x",
        "0..inf",
        UNIT,
        lambda x: 2 / (2 + x.mean()),
        lambda t: t**2 * (1 - t) / 2,
    ),
    (
        "exp(-t*x)*(t*x)^(x-1)/factorial(x)",
        "1..inf",
        UNIT,
        lambda x: 1 - 1 / x.mean(),
        lambda t: t * (1 - t),
    ),
]


class Author:
    def __init__(self, user):
        self.user, self.editor = user, user.window.editor
        self.form = self.editor.form

    def wait(self):
        self.user.qtbot.waitUntil(lambda: not self.editor.checking, timeout=60_000)

    def type(self, *entries):
        """Pairs of a box and its text."""
        for box, text in entries:
            box.selectAll()
            self.user.qtbot.keyClicks(box, text)
        self.wait()

    def click(self, button):
        self.user.click(button)
        self.wait()


@pytest.fixture
def author(user, monkeypatch):
    monkeypatch.setattr("mlegui.gui.modelling.editor._PAUSE_MS", 1)
    user.edit(edits.set_replicates, 50)
    user.choose_model("type")
    author = Author(user)
    author.wait()
    assert author.editor.isVisible() and not author.editor.isModal()
    return author


def test_ten_textbook_densities_give_their_estimates_and_bounds(user, author):
    form = author.form
    for density, support, span, estimate, bound in TEXTBOOK:
        author.type(
            (form.density, density), (form.support.box, support), (form.ranges[0].box, span)
        )
        user.settle()
        scene = user.scene
        assert definition_of(scene.family).density == density, author.editor.message.text()
        assert fitted(scene.problem).theta == pytest.approx([estimate(observations(scene.problem))])
        found = cramer_rao_bound(scene.model, scene.values, Target.read(scene.family, "t"), scene.n)
        assert found == pytest.approx(bound(*scene.values) / scene.n, rel=1e-6)
    assert len(user.scene.models) == 1


def test_a_mistake_is_marked_while_the_last_model_stays_live(user, author):
    family, form, editor = user.scene.family, author.form, author.editor
    user.edit(edits.set_value, 0, 3.5)
    author.type((form.density, "theta*x^(thetta - 1)"))
    assert form.density.marked == (9, 15)
    assert "nearest is “theta”" in editor.message.text()
    author.type((form.density, "x^theta"))
    assert "area is 0.333333" in editor.message.text()
    assert user.scene.family is family and not editor.save.isEnabled()
    author.click(editor.normalise)
    assert form.density.text() == "(theta + 1) * x^theta"
    assert user.scene.family is not family and user.scene.values == (3.5,)
    user.window.store.undo()
    author.wait()
    assert form.density.text() == TEMPLATES[0].density


def test_a_half_typed_formula_gives_way_to_the_last_valid_one(user, author):
    editor, valid = author.editor, author.editor.formula.svg
    author.type((author.form.density, "x^theta"))
    assert editor.formula.svg != valid
    user.qtbot.keyClicks(author.form.density, " + *")
    user.qtbot.waitUntil(lambda: editor.formula.svg == valid)
    assert "still on show" in editor.message.text()
    with user.qtbot.waitActive(editor):
        editor.activateWindow()
    user.qtbot.keyClick(author.form.density, Qt.Key.Key_Escape)
    assert editor.isHidden()


def test_cells_are_kept_in_the_list_and_saved(user, author, tmp_path):
    form, control = author.form, user.window.sidebar.model
    author.click(form.by_cells)
    author.type((form.name, "<b>Genes"), (form.cells, "p^2, 2p*(1-p), (1-p)^2"))
    family = user.scene.family
    user.choose_model("gamma")
    assert control.edit.isHidden()
    user.choose_model("genes")
    author.wait()
    user.settle()
    assert user.scene.family is family and control.picker.currentText() == "<b>Genes"
    user.click(author.editor.save)
    user.save_as(tmp_path / "genes")
    assert read_model(tmp_path / "genes.toml") == definition_of(family)
    author.click(author.editor.remove)
    assert not user.scene.models and not definition_of(user.scene.family)


def test_a_model_file_opens_quietly_unless_it_has_a_mistake(user, tmp_path):
    window, path = user.window, tmp_path / "model.toml"
    path.write_text(model_text(TEMPLATES[1]), encoding="utf-8")
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    keys = Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, user.LEFT, keys))
    user.qtbot.waitUntil(lambda: user.scene.models == (TEMPLATES[1],), timeout=60_000)
    assert window.editor.isHidden()
    path.write_text(model_text(replace(TEMPLATES[1], support="[thet, inf)")), encoding="utf-8")
    window.open_file(path)
    user.qtbot.waitUntil(window.editor.isVisible, timeout=60_000)
    assert window.editor.form.support.box.marked == (1, 5)
    assert definition_of(user.scene.family) == TEMPLATES[1]


def test_a_model_still_being_built_does_not_land_on_a_scene_opened_since(user):
    editor, other = user.window.editor, edits.scene_for(CATALOGUE["poisson"])
    editor.use(TEMPLATES[2])
    assert editor.checking
    user.window.keeper.adopt(other, None)
    user.qtbot.waitUntil(lambda: not editor.checking, timeout=60_000)
    user.settle()
    assert user.scene == other


def test_typesetting_that_would_not_end_is_never_begun():
    with pytest.raises(Refusal, match="too intricate"):
        typeset(r"\sqrt{" * 40 + "x" + "}" * 40)
