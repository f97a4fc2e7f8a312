import math

import pytest
from scipy.optimize import brentq

from mlegui.core.roots import lowest, zero


@pytest.mark.parametrize(
    "rising",
    [
        lambda x: x - 1.3,
        lambda x: math.exp(5 * x) - 2,
        lambda x: 1e-3 * math.atan(x - 2),
        lambda x: min(math.exp(40 * (x - 0.7)) - 1, 100),
        lambda x: -0.5 if x < 2.2 else 100,
    ],
)
def test_a_zero_or_a_jump_is_found_in_few_tries(rising):
    tried = []
    found = zero(lambda x: tried.append(x) or rising(x), 0, 3, 1e-7)
    assert found == pytest.approx(brentq(rising, 0, 3, xtol=1e-12), abs=2e-7)
    assert len(tried) < 60


@pytest.mark.parametrize(
    "curve, expected",
    [
        (lambda x: math.cosh(x - 1.2345), 1.2345),
        (lambda x: x + 0.01 / x if x else math.inf, 0.1),
        (lambda x: x, 0),
        (lambda x: -x, 4),
        (lambda x: min((x - 1) ** 2 + 0.1, (x - 3.33) ** 2), 3.33),  # two valleys
        (lambda x: 1 if x < 4 else 0, 4),  # a trimmed mean's error moves in steps
    ],
)
def test_the_lowest_point_of_a_curve(curve, expected):
    assert lowest(curve, 0, 4) == pytest.approx(expected, abs=1e-6)
