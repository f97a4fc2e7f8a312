import math

import pytest

from mlegui.core.intervals import Interval
from mlegui.core.performance import Figure
from mlegui.core.types import Reason
from mlegui.study import wording


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.706493, "0.7065"),
        (-0.0, "0"),
        (-2.5e-9, "−2.5e−9"),
        (123456.7, "123,457"),
        (9999.7, "10,000"),
        (1e12, "1,000,000,000,000"),
        (1e100, "1e100"),
        (-math.inf, "−∞"),
        (math.nan, "undefined"),
    ],
)
def test_number(value, text):
    assert wording.number(value) == text


def test_an_offset_does_not_hide_the_digits_that_matter():
    assert wording.with_error(100000004.42747, 0.141764) == "100000004.43 ± 0.142"
    assert wording.interval(Interval(500000.1234, 500000.9876)) == "500000.12 to 500000.99"
    assert wording.interval(Interval(2.5, math.inf)) == "2.5 to ∞"
    assert wording.number(1e100, resolving=1e-300) == "1e100"


@pytest.mark.parametrize(
    ("loglik", "text"),
    [
        (math.log(0.0491), "0.0491"),
        (math.log(3.02) - 5444 * math.log(10), "3.02e−5444"),
        (math.log(9.999e-30), "1.00e−29"),
        (-math.inf, "0"),
    ],
)
def test_likelihood_never_underflows(loglik, text):
    assert wording.likelihood(loglik) == text


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        (Figure(0.105263, 0.001108), "0.1053 ± 0.0011"),
        (Figure(-0.00001, 0.02), "0.000 ± 0.020"),
        (Figure(41123.0, 3149.0), "41,100 ± 3,100"),
        (Figure(4.7123e11, 4.6e11), "4.7e11 ± 4.6e11"),
        (Figure(4.991e-14, 4.1e-15), "4.99e−14 ± 4.1e−15"),
        (Figure(2.0, None), "2"),
    ],
)
def test_simulated_figures_stop_at_their_error(figure, text):
    assert wording.simulated(figure) == text


def test_sentences_and_counts():
    assert wording.sentence(Reason("the support depends on m")) == "The support depends on m."
    assert wording.sentence("ℓ has a corner.") == "ℓ has a corner."
    assert [wording.count(n, "value") for n in (1, 1200)] == ["1 value", "1,200 values"]
