from dataclasses import replace

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QPushButton

from mlegui.families import CATALOGUE
from mlegui.gui.controls.slider import Slider
from mlegui.gui.panels.worksheet import LineWidget
from mlegui.study import edits, wording
from mlegui.study.fitting import observations


def test_a_drag_shows_plain_numbers_and_then_typesets_them(user):
    user.edit(edits.set_family, CATALOGUE["exponential"])
    sheet = user.open_view("Derivation").worksheet
    [line] = sheet.steps[5].findChildren(LineWidget)
    before, height = line.line.plain, sheet.page.height()
    slider = user.window.sidebar.parameters.findChild(Slider)
    middle = slider.rect().center()
    user.qtbot.mousePress(slider, user.LEFT, pos=middle)
    user.qtbot.mouseMove(slider, middle - QPoint(30, 0))
    user.settle()
    rate = wording.number(1 / observations(user.scene.problem).mean())
    assert line.line.plain == f"λ̂ = {rate}" != before
    assert line.general and not line.numbers and sheet.page.height() == height
    user.qtbot.mouseRelease(slider, user.LEFT, pos=middle - QPoint(30, 0))
    user.settle()
    for each in sheet.findChildren(LineWidget):
        assert len(each.numbers) == sum(map(len, each.line.numbers))
        assert all(box.right() <= each.width() for _, box in each.general + each.numbers)


def test_latex_is_copied_and_the_link_opens_the_optimisers(user):
    user.edit(edits.set_family, CATALOGUE["cauchy"])
    user.edit(replace, known=frozenset({"scale"}))
    view = user.open_view("Derivation")
    step = view.worksheet.steps[5]
    user.click(step.copy)
    copied = QApplication.clipboard().text()
    assert copied.startswith(r"\subsection*{The estimate}") and "No closed form" in copied
    user.click(view.copy)
    assert copied in QApplication.clipboard().text()
    assert r"\frac{2\,s^{2}}{n}" in QApplication.clipboard().text()
    user.click(next(row for row in step.rows if isinstance(row, QPushButton)))
    assert user.scene.view == "Optimisers"
