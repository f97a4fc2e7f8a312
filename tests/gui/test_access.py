"""What must hold in every view and topic: the keyboard, screen readers, and a hidden truth."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QWidget,
)

from mlegui.families import CATALOGUE
from mlegui.gui import theme
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.table import Table
from mlegui.study import edits, staging
from mlegui.study.views import VIEWS

Key = Qt.Key
CONTROLS = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, Panel, Table)
TELLING = ("text", "currentText", "value", "toolTip", "accessibleName", "accessibleDescription")


def visible(holder, kind=QWidget):
    return [each for each in holder.findChildren(kind) if each.isVisible()]


def pages(user):
    """Open each in turn. Topics are reached by the arrow keys."""
    for title in VIEWS:
        user.edit(staging.set_view, title)
        topics = getattr(user.window.tabs.view, "topics", None)
        if not topics:
            yield title
        for topic, button in topics.buttons.items() if topics else ():
            assert topics.topic(user.scene) == topic
            yield f"{title}: {topic}"
            button.setFocus()
            user.qtbot.keyClick(button, Key.Key_Right)
            user.settle()


def tab_round(user):
    """Every stop, from the tabs and back to them."""
    stops = [user.window.tabs.tabBar()]
    stops[0].setFocus()
    while True:
        user.qtbot.keyClick(stops[-1], Key.Key_Tab)
        if (stop := QApplication.focusWidget()) in stops:
            assert stop is stops[0]
            return stops
        stops.append(stop)


def everything_said(window):
    said = []
    for widget in visible(window.workspace):
        said += [widget.property(name) for name in TELLING]
        if isinstance(widget, Table):
            said += widget.cells()
        elif isinstance(widget, Panel) and widget.picture:
            parts = (*widget.picture.marks, *widget.picture.key)
            said += [getattr(part, name, "") for part in parts for name in ("label", "tip")]
    return said


def test_every_page_is_named_takes_the_keyboard_and_keeps_a_hidden_truth(user):
    """Two truths that give one and the same sample must read alike while they are hidden."""
    window = user.window
    user.press(Key.Key_T, Qt.KeyboardModifier.ControlModifier)
    window.store.edit(edits.set_family, CATALOGUE["bernoulli"])
    user.edit(replace, replicates=100, n=10)
    for page in pages(user):
        readings = []
        for truth in (0.6137, 0.6171) if user.scene.values[0] != 0.6171 else (0.6171, 0.6137):
            user.edit(edits.set_value, 0, truth)
            readings.append(everything_said(window))
        assert readings[0] == readings[1], page

        stops = tab_round(user)
        in_sidebar = [window.sidebar.isAncestorOf(stop) for stop in stops]
        assert in_sidebar == sorted(in_sidebar), page
        for stop in stops:
            assert stop.accessibleName() or stop.text(), (page, stop)
        for each in visible(window.workspace):
            by_arrows = isinstance(each, QScrollBar) or each.property("autoExclusive")
            if isinstance(each, CONTROLS) and each.isEnabled() and not by_arrows:
                assert each in stops, (page, each)
        for panel in visible(window, Panel):
            said = panel.accessibleDescription()
            assert said.endswith(".") and (", showing " in said or said == panel.message), page
        window.sidebar.hide()  # it is the same on every page


def test_the_focus_shows(user, qtbot):
    user.press(Key.Key_Shift)
    sample = user.window.sidebar.sample
    before = sample.new_sample.grab().toImage()
    sample.seed.setFocus()
    qtbot.keyClick(sample.seed, Key.Key_Backtab)
    assert sample.new_sample.hasFocus() and sample.new_sample.grab().toImage() != before


def test_a_ghost_keeps_a_hidden_truth_too(user):
    user.edit(staging.freeze)
    user.edit(replace, hide_truth=True)
    ghost = user.window.tabs.view.data.picture.marks[-1]
    colours = {mark.ink.colour for mark in ghost.marks}
    assert theme.ESTIMATE.colour in colours and theme.TRUTH.colour not in colours


def test_what_a_click_chooses_the_keyboard_can_choose(user, qtbot):
    table = user.open_view("Intervals").table
    table.setCurrentCell(0, 0)
    for key in (Key.Key_Down, Key.Key_Return):
        qtbot.keyClick(table, key)
    assert user.scene.target == user.scene.targets[1].formula

    row = user.open_view("Sampling").page.options
    user.type(row.opened, "7")
    assert user.window.tabs.view.page.population.picture.title.endswith("sample 7")

    view = user.open_view("Likelihood")
    user.click(view.topics.buttons["terms"])
    stems = visible(view, Panel)[0]
    for _ in range(3):
        qtbot.keyClick(stems, Key.Key_Space)
    user.settle()
    assert "x₃ at (" in stems.accessibleDescription()


def test_a_plot_says_where_its_handle_is(user):
    panel = user.window.tabs.view.log_likelihood
    user.drag_pixels(panel.viewport(), panel.handles()[0][1].toPoint(), user.pixel(panel, 2, -47))
    said = panel.accessibleDescription().partition("; θ at (")[2]
    assert np.isclose(float(said.partition(",")[0]), user.scene.guess[0], atol=1e-3)
