"""Nothing is clipped, covered or off its plot in the smallest window that is promised."""

import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from mlegui.families import CATALOGUE
from mlegui.gui import theme
from mlegui.gui.plotting.labels import AROUND, Labels
from mlegui.study import edits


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
