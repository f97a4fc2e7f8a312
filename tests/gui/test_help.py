import re
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from mlegui.gui.help import terms
from mlegui.gui.help.about import LIBRARIES, About
from mlegui.gui.help.glossary import Glossary
from mlegui.gui.help.pointer import Pointer
from mlegui.gui.help.shortcuts import Shortcuts
from mlegui.study.examples import examples


def names(found):
    return [term.name for term in found]


def pointers(window):
    return [each for each in window.findChildren(Pointer) if each.isVisible()]


def explanations(widget, point):
    """Right-click, and give the entries under Explain."""
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
    QApplication.sendEvent(widget, event)
    menu = QApplication.activePopupWidget()
    explain = next(each for each in menu.findChildren(QMenu) if each.title() == "Explain")
    menu.close()
    return {action.text(): action for action in explain.actions()}


def test_each_spelling_finds_its_own_term_and_each_meaning_is_short():
    for term in terms.terms():
        assert len(re.findall(r"[.?](?: |$)", term.means)) in (2, 3), term.name
        for spelling in term.spellings:
            assert terms.found_in([f"the {spelling}, here"]) == [term]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Score test", ["score test"]),
        ("Log-likelihood ℓ(θ)", ["log-likelihood"]),
        ("Two priors, and their MSEs", ["prior", "mean squared error"]),
        ("an em dash on the scoreboard", []),
    ],
)
def test_terms_are_found_as_whole_words_and_longest_first(text, expected):
    assert names(terms.found_in([text])) == expected


def test_a_search_forgives_accents_and_puts_names_first():
    assert names(terms.search("cramer rao"))[0] == "Cramér–Rao bound"
    assert names(terms.search("likelihood"))[0] == "likelihood"
    assert names(terms.search("skyline")) == ["profile likelihood"]


def test_a_right_click_explains_a_heading_a_plot_and_a_control(user):
    view, sample = user.window.tabs.view, user.window.sidebar.sample
    assert "Log-likelihood" in explanations(view.log_likelihood.viewport(), QPoint(40, 14))
    assert next(iter(explanations(sample.size_dial.slider, QPoint(5, 5)))) == "Sample size"
    header = view.table.horizontalHeader()
    offered = explanations(header.viewport(), QPoint(header.sectionViewportPosition(4) + 9, 9))
    assert next(iter(offered)) == "Mean squared error"
    offered["Bias"].trigger()
    assert user.window.findChild(Glossary).text.toPlainText().startswith("Bias\n")


def test_f1_opens_the_glossary_which_can_be_searched_and_followed(user, qtbot):
    user.window.sidebar.sample.seed.setFocus()
    user.press(Qt.Key.Key_F1)
    glossary = user.window.findChild(Glossary)
    listed = map(glossary.list.item, range(glossary.list.count()))
    assert "Seed" in [item.text() for item in listed if item.font().weight() > 400]
    qtbot.keyClicks(glossary.search, "<b>")
    assert glossary.text.toPlainText() == "No term mentions “<b>”."
    user.type(glossary.search, "efficiency")
    qtbot.keyClick(glossary.text, Qt.Key.Key_Tab)
    qtbot.keyClick(glossary.text, Qt.Key.Key_Return)
    assert glossary.isVisible() and glossary.list.currentItem().text() == "Cramér–Rao bound"


def test_the_pointer_shows_the_guess_until_something_is_dragged(user):
    window, panel = user.window, user.window.tabs.view.likelihood
    window.help.greet()
    [pointer], handle = pointers(window), panel.handles()[0][1].toPoint()
    assert pointer.geometry().contains(panel.mapTo(window, handle) + QPoint(0, 20))
    assert not window.workspace.isAncestorOf(pointer)  # so it is in no export
    user.drag_pixels(panel.viewport(), handle, handle - QPoint(30, 0))
    window.help.greet()
    assert not pointers(window)
    user.menu("Help", "What can I drag?")
    user.click(pointers(window)[0].dismiss)
    assert not pointers(window)


def test_the_list_of_keys_has_every_action_and_about_every_credit(user):
    window = user.window
    assert window.menuBar().actions()[-1].text() == "&Help"
    window.addAction(QAction("Brand new", window, shortcut="Ctrl+Alt+B"))
    user.menu("Help", "Keys and mouse")
    listed = window.findChild(Shortcuts).text.toPlainText()
    assert "Brand new\nCtrl+Alt+B" in listed and "Hide the truth\nCtrl+T" in listed
    assert all(action.shortcut().toString() in listed for action in window.actions())

    user.menu("Help", "About mlegui")
    about = window.findChild(About).text.toPlainText()
    assert f"mlegui {metadata.version('mlegui')}" in about and "Source Sans 3" in about
    assert all(example.credit in about for example in examples())
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert {re.match(r"[\w-]+", each)[0] for each in project["dependencies"]} <= set(LIBRARIES)
