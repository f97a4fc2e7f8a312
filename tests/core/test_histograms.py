import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mlegui.core.histograms import bulk, histogram, hull


def test_heavy_tails_are_counted_and_do_not_set_the_span():
    ordered = np.sort(np.r_[stats.cauchy.rvs(size=20_000, random_state=1), np.inf])
    low, high = bulk(ordered)
    bars = histogram(ordered, (low, high), 40)
    assert high - low < 30
    assert bars.outside == ((ordered < low) | (ordered > high)).sum()
    assert bars.density * np.diff(bars.edges) == pytest.approx(
        np.diff(stats.cauchy.cdf(bars.edges)), abs=0.01
    )


@pytest.mark.parametrize("bins", [7, 17, 23, 80])
def test_values_on_a_lattice_leave_no_comb(bins):
    ordered = np.repeat(np.arange(60) / 7, 10)
    bars = histogram(ordered, (0, ordered[-1]), bins)
    assert bars.outside == 0
    assert bars.density[:-1] == pytest.approx(7 / 60)


@given(st.lists(st.floats(-1e12, 1e12), min_size=1), st.integers(1, 80))
def test_every_value_is_in_a_bar_or_counted_outside(values, bins):
    ordered = np.sort(values)
    bars = histogram(ordered, hull([bulk(ordered)]), bins)
    inside = (bars.density * np.diff(bars.edges)).sum()
    assert inside + bars.outside / len(values) == pytest.approx(1)
