import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlegui.errors import Refusal
from mlegui.formula.arrays import evaluate
from mlegui.formula.syntax import FormulaError, parse

VALUES = {"x": 3.0, "lambda": 2.0, "beta": 5.0, "σ": 0.5}


def value(text):
    return evaluate(parse(text, {name: name for name in VALUES}), VALUES)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("1 + 2*3 - 4/8", 6.5),
        ("8/4/2 - 1 - 1", -1),
        ("-x^2", -9),
        ("2^3^2", 512),
        ("2^-1", 0.5),
        ("2x(x + 1)", 24),
        ("2^x/x! + (x + 1)!^2", 8 / 6 + 576),
        ("x² − 2×σ", 8),
        ("1e3 + .5", 1000.5),
        ("lambda*beta*beta(1, 2)", 5),
        ("ln(e) + cos(π) + log10(100)", 2),
        ("choose(5, 2) + factorial(3) + gamma(4) + lgamma(1)", 22),
        ("if(x ≤ 3, sqrt(abs(-4)), 1/0)", 2),
        ("9^9^9^9", math.inf),
        ("1/0", math.inf),
    ],
)
def test_formulas_read_as_on_a_blackboard(text, wanted):
    assert value(text) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("text", "problem", "at"),
    [
        ("", "empty", 0),
        ("1 +", "ends too soon", 3),
        ("2*(x", "never closed", 2),
        ("x)", "not expected", 1),
        ("lamda", "nearest is “lambda”", 0),
        ("exp x", "needs brackets", 0),
        ("log(1, 2)", "takes 1 argument", 0),
        ("1/2x", "two things", 3),
        ("if(x, 1, 2)", "comparison", 4),
        ("x[1]", "not expected", 1),
        ("(" * 60 + "1" + ")" * 60, "nested", 50),
        ("1+" * 200 + "1", "chain", 0),
        ("1" * 1001, "1,000 characters", 1000),
    ],
    ids=lambda part: str(part)[:20],
)
def test_an_error_says_what_and_where(text, problem, at):
    with pytest.raises(FormulaError, match=problem) as caught:
        value(text)
    assert caught.value.at == at


@pytest.mark.parametrize(
    "text", ["__import__('math')", "x.real", "print(1)", "[1]", "1 if x else 2"]
)
def test_python_is_not_the_language(text):
    with pytest.raises(FormulaError):
        value(text)


@given(st.lists(st.sampled_from([*"x12.e+-*/^(),<²[ ", "if(", "exp(", "inf"]), max_size=12))
def test_any_text_gives_a_number_or_a_refusal(pieces):
    try:
        outcome = float(value("".join(pieces)))
    except Refusal as refusal:
        outcome = refusal
    assert isinstance(outcome, float | FormulaError)
