import pytest

from mlegui.gui.plotting.framing import next_range, padded
from mlegui.gui.plotting.picture import Axis
from mlegui.gui.plotting.ticks import ticks


@pytest.mark.parametrize(
    ("span", "axis", "texts"),
    [
        ((-0.3, 1.1), {}, ["0", "0.5", "1.0"]),
        ((1e8 - 0.25, 1e8 + 0.25), {}, ["99,999,999.8", "100,000,000.0", "100,000,000.2"]),
        ((1e-9, 7e-9), {}, ["2e−9", "4e−9", "6e−9"]),
        ((-0.5, 1.5), {"integer": True}, ["0", "1"]),
        ((-1, 2.5), {"least_tick": 0}, ["0", "1", "2"]),
        ((0, 3), {"log": True}, ["1", "10", "100", "1,000"]),
    ],
)
def test_ticks_are_round_in_any_units(span, axis, texts):
    assert [text for _, text in ticks(Axis("", span, **axis), span, 4)] == texts


def test_an_axis_holds_in_a_drag_until_its_subject_leaves():
    held = padded(Axis("", (0, 10)))
    nudged, gone = Axis("", (3, 13)), Axis("", (8, 18))
    assert next_range(held, nudged, dragging=True) == held
    assert next_range(held, nudged, dragging=False) == padded(nudged)
    assert next_range(held, gone, dragging=True) == padded(gone)
