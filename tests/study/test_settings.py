import math

import pytest

from mlegui.errors import Refusal
from mlegui.study import settings


@pytest.mark.parametrize(
    ("text", "wanted"),
    [("1/4", 0.25), (" −2,5 ", -2.5), ("0,125", 0.125), ("1,000,000", 1e6), ("inf", math.inf)],
)
def test_number(text, wanted):
    assert settings.number(text) == wanted


@pytest.mark.parametrize(
    ("text", "why"),
    [("1,250", "two things"), ("0/0", "not a number"), ("1e200", "1e100"), ("two", "not a name")],
)
def test_unusable_numbers(text, why):
    with pytest.raises(Refusal, match=why):
        settings.number(text)


def test_a_parameter_goes_by_its_name_or_its_symbol():
    assert settings.assignments(settings.family("Normal"), ["μ=1", "sd = 2"]) == {
        "mean": 1,
        "sd": 2,
    }


def test_trials_is_known_unless_it_is_set_free():
    binomial = settings.family("binomial")
    assert settings.model(binomial, {}, {"trials": 9}, []).known == (None, 9)
    assert settings.model(binomial, {}, {}, ["trials"]).known == (None, None)
    assert settings.model(binomial, {"p": 0.5}, {}, []).known == (0.5, None)


def test_weights_that_are_not_given_share_the_rest():
    model = settings.model(settings.family("mixture-weights"), {}, {}, [])
    assert settings.truth(model, {"weight1": 0.6}) == pytest.approx((0.6, 0.25, 0.15))


@pytest.mark.parametrize(
    ("components", "why"),
    [
        (["normal(0, 1)"], "from 2 to 6"),
        (["normal(0, 1)", "poisson(2)"], "all be for counts"),
        (["normal(0, 1)", "normal(0, 1)"], "the same"),
        (["normal(0, 1)", "normal(0, -1)"], "sd must be greater than 0"),
        (["normal(0, 1)", "normal(0)"], r"normal\(mean, sd\)"),
        (["normal(0, 1)", "normal"], "Write a component"),
    ],
)
def test_unusable_components(components, why):
    with pytest.raises(Refusal, match=why):
        settings.family("mixture-weights", components)
