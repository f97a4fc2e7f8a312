from dataclasses import replace

import numpy as np
import pytest
from pictures import key, marks
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from mlegui.gui import theme
from mlegui.gui.look import Look
from mlegui.gui.panels.axes_dialog import AxesDialog
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.marks import Line, Spot
from mlegui.study import edits
from mlegui.study.fitting import observations

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def from_panel_menu(user, panel, text):
    user.qtbot.mouseClick(panel.viewport(), user.LEFT, pos=QPoint(panel.width() - 12, 12))
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == text)
    user.qtbot.mouseClick(menu, user.LEFT, pos=menu.actionGeometry(action).center())
    user.settle()


def paper(window):
    return window.tabs.view.likelihood.grab().toImage().pixelColor(3, 3)


def test_one_key_presents_with_large_type_and_thick_lines(user):
    before, line = user.scene, theme.LINE
    user.press(Key.Key_F5)
    assert user.window.isFullScreen() and user.window.menuBar().isHidden()
    assert line < theme.LINE and theme.WEIGHT >= 1.5
    assert user.window.tabs.view.likelihood.picture and user.scene is before
    user.press(Key.Key_Escape)
    assert not user.window.isFullScreen() and (line, 1) == (theme.LINE, theme.WEIGHT)


def test_the_theme_and_text_size_apply_at_once_and_are_kept(user, settings):
    assert paper(user.window).lightnessF() == 1
    user.menu("View", "Theme", "Dark")
    user.menu("View", "Larger text")
    assert paper(user.window).lightnessF() < 0.2
    assert user.window.sidebar.font().pixelSize() == 16
    kept = Look(settings, user.window).choices
    assert (kept.scheme, kept.text_size) == ("dark", 16)


def test_by_default_the_theme_follows_the_system(user, monkeypatch):
    hints = QGuiApplication.styleHints()
    monkeypatch.setattr("mlegui.gui.look._system_scheme", lambda: "dark")
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    user.settle()
    assert paper(user.window).lightnessF() < 0.2


@pytest.mark.parametrize(("scheme", "least"), [("light", 2.9), ("dark", 4.0), ("contrast", 4.5)])
def test_every_ink_stands_out_from_the_paper(qapp, scheme, least):
    def luminance(name):
        channels = np.array(theme.colour(name).getRgbF()[:3])
        return ((channels + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722] + 0.05

    theme.set_look(scheme, theme.USUAL_TEXT_SIZE, 1)
    inks = [
        theme.TRUTH,
        theme.GUESS,
        *theme.OPTIMISERS.values(),
        *map(theme.estimator_ink, range(10)),
    ]
    ratios = [luminance(ink.colour) / luminance(theme.PAPER) for ink in inks]
    theme.set_look("light", theme.USUAL_TEXT_SIZE, 1)
    assert min(max(ratio, 1 / ratio) for ratio in ratios) >= least


def test_a_panel_can_fill_the_window_and_stays_live(user, qtbot):
    view = user.window.tabs.view
    panel, usual = view.likelihood, view.likelihood.geometry()
    qtbot.mouseDClick(panel.viewport(), user.LEFT, pos=QPoint(40, 14))
    user.settle()
    assert panel.geometry() == user.window.workspace.stage.contentsRect()
    assert not view.data.isVisible()
    user.type(user.window.sidebar.parameters.dials[0].box, "3")
    assert next(m.x for m in panel.picture.marks if isinstance(m, Spot) and m.label == "θ*") == 3
    user.press(Key.Key_Escape)
    assert panel.geometry() == usual and view.data.isVisible()


def test_the_truth_is_hidden_until_it_is_asked_for(user):
    view, parameters = user.window.tabs.view, user.window.sidebar.parameters

    def truths():
        parts = [
            p
            for panel in (view.data, view.likelihood)
            for p in (*panel.picture.marks, *panel.picture.key)
        ]
        return [p for p in parts if getattr(p, "ink", None) and p.ink.colour == theme.TRUTH.colour]

    user.press(Key.Key_T, CONTROL)
    assert not truths() and "Reveal" in view.sampling.message
    assert parameters.dials[0].isHidden() and parameters.dials[1].isVisible()
    user.click(parameters.reveal)
    assert truths() and parameters.dials[0].isVisible()


def test_a_hidden_truth_does_not_shape_the_axes(user):
    """They are those that the same values would get as the user's own data."""
    user.edit(replace, hide_truth=True, n=6)
    view = user.window.tabs.view
    panels = (view.data, view.likelihood, view.optimisers)
    hidden = [(panel.picture.x.range, panel.picture.y.range) for panel in panels]
    user.edit(edits.keep_sample, observations(user.scene.problem))
    assert [(panel.picture.x.range, panel.picture.y.range) for panel in panels] == hidden


def test_an_enlarged_panel_shows_the_way_back(user, qtbot):
    panel = user.window.tabs.view.data
    assert not panel.way_back
    user.edit(replace, enlarged=panel.title)
    qtbot.mouseClick(panel.viewport(), user.LEFT, pos=panel.way_back.center().toPoint())
    assert user.scene.enlarged is None


def test_axes_can_be_locked_and_typed(user):
    panel = user.window.tabs.view.log_likelihood
    from_panel_menu(user, panel, "Lock the axes")
    held = panel.ranges
    user.edit(edits.set_value, 0, 50.0)
    assert panel.ranges == held
    from_panel_menu(user, panel, "Edit the axes…")
    dialog = panel.findChild(AxesDialog)
    user.type(dialog.boxes[0], "60")
    assert "lower number to a higher" in dialog.problem.text()
    user.type(dialog.boxes[1], "70")
    assert panel.ranges[0] == (60, 70)
    from_panel_menu(user, panel, "Unlock the axes")
    assert panel.ranges[0][0] < 50 < panel.ranges[0][1]


def test_a_ghost_keeps_the_frozen_curve(user):
    panel = user.window.tabs.view.likelihood
    frozen = marks(panel, Line)[0]
    user.press(Key.Key_G, CONTROL)
    user.edit(replace, n=500)
    [ghost] = panel.picture.marks[-1].marks
    assert np.array_equal(ghost.y, frozen.y) and np.array_equal(ghost.x, frozen.x)
    user.menu("View", "Clear the ghosts")
    assert "ghost" not in key(panel)


def test_a_ghost_of_another_model_is_left_out_where_it_makes_no_sense(user):
    user.press(Key.Key_G, CONTROL)
    user.click(user.window.sidebar.parameters.known[1])
    assert "ghost" in key(user.window.tabs.view.data)
    view = user.open_view("Likelihood")
    user.click(view.topics.buttons["moments"])
    shown = [panel for panel in view.findChildren(Panel) if panel.isVisible()]
    assert shown and all("ghost" not in key(panel) for panel in shown)


def test_the_guess_moves_by_keyboard_and_the_plot_describes_itself(user, qtbot):
    panel = user.window.tabs.view.likelihood
    before, said = (
        next(m.x for m in panel.picture.marks if isinstance(m, Spot) and m.grip),
        panel.accessibleDescription(),
    )
    qtbot.keyClick(panel, Key.Key_Left)
    user.settle()
    assert user.scene.guess[0] == pytest.approx(before - np.ptp(panel.ranges[0]) / 50, abs=1e-6)
    assert said.startswith("Likelihood L(θ): L(θ) / L(θ̂) against mean μ, showing L(θ̂) = ")
    assert panel.accessibleDescription() != said


def test_undo_goes_back_through_views(user):
    user.open_view("Intervals")
    user.press(Key.Key_Z, CONTROL)
    assert user.window.tabs.tabText(user.window.tabs.currentIndex()) == "Overview"
