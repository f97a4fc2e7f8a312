"""Nothing is clipped, covered or off its plot in the smallest window that is promised."""

from dataclasses import replace

import numpy as np
import pytest
from pictures import marks
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from mlegui.families import CATALOGUE
from mlegui.families.typed import family_for
from mlegui.families.typed.templates import TEMPLATES
from mlegui.gui import theme
from mlegui.gui.panels.columns import column_widths
from mlegui.gui.panels.densities import piled
from mlegui.gui.panels.laboratory.sweeps import CurvesPanel
from mlegui.gui.plotting.batches import Segments
from mlegui.gui.plotting.labels import AROUND, Labels
from mlegui.gui.plotting.marks import Bars, Line, Points
from mlegui.study import edits, own_models
from mlegui.study.dataset import Dataset
from mlegui.study.lessons.course import lesson_named


def written(panel):
    panel.grab()
    return dict(panel.canvas.labels.placed)


def place(lines, held=None):
    """Where one label of the point (100, 100) goes among these lines."""
    labels = Labels(QRectF(0, 0, 200, 200))
    for x, y in lines:
        labels.avoid(x, y, theme.CURVE)
    labels.add(QPointF(100, 100), "start", theme.TEXT, True, AROUND)
    image = QImage(200, 200, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        labels.paint(painter, held)
    return labels


@pytest.mark.parametrize("across", [-1, 1])
@pytest.mark.parametrize("down", [-1, 1])
def test_a_label_takes_the_one_corner_that_no_line_crosses(qapp, across, down):
    others = [(a, d) for a in (-1, 1) for d in (-1, 1) if (a, d) != (across, down)]
    [(_, box)] = place([([100, 100 + 90 * a], [100, 100 + 40 * d]) for a, d in others]).placed
    assert (box.center().x() - 100) * across > 0 and (box.center().y() - 100) * down >= 0


def test_a_label_keeps_its_side_during_a_drag(qapp):
    before, crossing = place([]), [([100, 190], [100, 60])]
    assert place(crossing, held=before).placed == before.placed != place(crossing).placed


def test_labels_of_close_values_stand_clear_of_each_others_lines(user):
    user.edit(edits.set_family, CATALOGUE["bernoulli"])
    user.edit(edits.set_value, 0, 0.65)
    view = user.window.tabs.view
    for panel in (view.likelihood, view.log_likelihood):
        boxes = written(panel)
        assert (
            boxes["θ*"].right() < panel.canvas.px(0.65) < panel.canvas.px(0.7) < boxes["θ̂"].left()
        )


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_a_knobs_best_value_is_written_clear_of_the_error_bars(user, size):
    user.window.resize(*size)
    user.edit(lambda _: lesson_named("n-minus-1").steps[-1].scene)
    [panel] = [each for each in user.window.findChildren(CurvesPanel) if "squared" in each.title]
    box, [bars] = written(panel)["best at 1"], marks(panel, Segments)
    x, bottoms = panel.canvas.px(bars.x0), panel.canvas.py(bars.y0)
    beneath = (box.left() < x) & (x < box.right())
    assert beneath.any() and (bottoms[beneath] < box.center().y()).all()


def test_an_estimators_name_stands_clear_of_its_histogram(user):
    user.edit(edits.set_family, CATALOGUE["bernoulli"])
    panel = user.window.tabs.view.sampling
    for box, bars in zip(written(panel).values(), marks(panel, Bars), strict=True):
        beneath = panel.canvas.px(bars.edges[1:]) > box.left()
        assert (panel.canvas.py(bars.base + bars.heights[beneath]) > box.bottom()).all()


@pytest.mark.parametrize("name", ["bernoulli", "cauchy"])
def test_the_guessed_density_stays_in_its_plot(user, name):
    user.edit(edits.set_family, CATALOGUE[name])
    panel = user.window.tabs.view.data
    [guess] = (mark for mark in marks(panel, Line | Points) if mark.ink == theme.GUESS)
    assert guess.y.max() < panel.ranges[1][1]


def test_equal_and_close_values_are_piled_unless_they_are_too_many():
    values = np.array([3, 1, 3.01, 7, 3])
    assert piled(values, 0.0) == pytest.approx([0.3, 0.5, 0.5, 0.5, 0.7])
    assert len(set(piled(values, 0.1)[[0, 2, 4]])) == 3
    assert set(piled(values, 0.1, most=2)) == {0.5}


@pytest.mark.parametrize(
    ("cells", "widths"),
    [
        ([(0, 1, 20), (1, 1, 90)], [100, 100, 100]),
        ([(1, 1, 160)], [70, 160, 70]),
        ([(0, 1, 40), (1, 1, 500), (2, 1, 200)], [40, 130, 130]),
        ([(0, 1, 40), (1, 2, 200)], [100, 100, 100]),
        ([(0, 1, 40), (1, 2, 260)], [40, 0, 260]),
    ],
)
def test_columns_are_equal_unless_one_needs_more(cells, widths):
    assert column_widths(cells, 3, 300) == widths


@pytest.mark.parametrize("name", ["poisson", "uniform"])  # a long interval, and a long reason
def test_no_cell_of_the_intervals_is_cut_short(user, name):
    data = Dataset(np.array([3.0, 0, 2, 5, 1, 1, 4, 2, 5]))
    scene = edits.load_data(edits.set_family(user.scene, CATALOGUE[name]), data)
    user.edit(lambda _: edits.set_replicates(scene, 200))
    table = user.open_view("Intervals").table
    for row in table.cells():
        for k, cell in enumerate(row):
            room = sum(map(table.columnWidth, range(k, k + cell.span)))
            assert theme.metrics(1.0, cell.bold).horizontalAdvance(cell.text) + 6 <= room
    assert table.horizontalHeader().length() == table.viewport().width()


def test_a_long_verdict_on_a_typed_estimator_wraps(user):
    user.edit(edits.set_family, CATALOGUE["cauchy"])
    user.edit(edits.add_estimator, "2*mean(x)")
    verdict = user.window.sidebar.estimators.rows["2*mean(x)"].verdict
    assert verdict.height() >= verdict.heightForWidth(verdict.width()) > 1.5 * theme.LINE
    user.edit(replace, hide_truth=True)
    assert not verdict.text()


def test_a_typed_models_cliff_is_drawn_upright(user):
    user.edit(edits.set_replicates, 20)
    user.edit(own_models.use, family_for(TEMPLATES[1]), None)
    [curve] = marks(user.window.tabs.view.likelihood, Line)
    peak = curve.y.argmax()
    assert (curve.x[peak + 1], curve.y[peak + 1]) == (np.nextafter(curve.x[peak], np.inf), 0)
