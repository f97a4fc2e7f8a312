"""No formula, however hostile, sets off algebra that does not end."""

from dataclasses import replace

import numpy as np
import pytest
import sympy

from mlegui.core.density import FormulaDensity
from mlegui.core.exponential import exponential_form
from mlegui.core.model import Model
from mlegui.core.parameter import POSITIVE, Parameter
from mlegui.core.targets import Target
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.formula.derivatives import differentiated
from mlegui.formula.syntax import parse
from mlegui.study.optimising.sufficiency import statement


def model(density, names="a"):
    """The algebra reads only the formula, which therefore need not total 1."""
    parameters = tuple(Parameter(name, name, POSITIVE, 5, (1, 9)) for name in names)
    density = FormulaDensity(density, parameters)
    density.kinks = frozenset()
    return Model.of(replace(CATALOGUE["exponential"], parameters=parameters, density=density), {})


@pytest.mark.parametrize(
    ("density", "names"),
    [
        ("exp(-(x - a)^1000)", "a"),
        ("exp(-((x + a + 1)^9 + b*x)^9)", "ab"),
        ("exp(-(x*a + x^2*b + x^3*c + x^4*d + x^5*f)^16)", "abcdf"),
        ("exp(-" + "(a + " * 30 + "x" + ")^2" * 30 + ")", "a"),
        ("if(x == 9, a*x^x^x^x, a*exp(-a*x))", "a"),
    ],
)
def test_a_formula_too_long_to_split_is_left_undecided(density, names):
    assert statement(model(density, names)).headline == (
        "No exponential form was found: the formula is too long to multiply out."
    )


@pytest.mark.parametrize("rate", ["a^5 + a + 1", "a^a^a^a^a", "a + exp(a)"])
def test_a_form_stands_even_if_its_parameter_cannot_be_solved_for(rate):
    form = exponential_form(model(f"({rate})*exp(-({rate})*x)"))
    assert form.latex["T"] == ("x",)
    assert not form.invertible


@pytest.mark.parametrize("order", range(4))
def test_a_rate_of_huge_degree_has_its_form_in_whatever_order_sympy_reasons(order):
    sympy.core.random.seed(order)
    sympy.core.cache.clear_cache()
    form = exponential_form(model("((1 + a)^900 + a)*exp(-((1 + a)^900 + a)*x)"))
    assert form.latex["T"] == ("x",) and not form.invertible
    assert "^{900}" in form.latex["η"][0]


@pytest.mark.parametrize(
    "density", ["(2*x)^1e300*exp(-a*x)", "(3*a)^1e9*x^(1e9*a)", "(3*a)^(1e9*x)"]
)
def test_huge_whole_numbers_are_not_worked_with_exactly(density):
    assert statement(model(density)).headline


def test_a_short_power_is_still_multiplied_out():
    assert "3 sufficient statistics" in exponential_form(model("exp(-(x - a)^4)")).text


@pytest.mark.parametrize(
    "formula",
    [
        "^".join(["(a - a + 9)"] * 4),
        "exp(exp(exp(exp(a/a + 63))))",
        "exp(exp(exp(64*(64*(64*(64*(64*(64*log(2*a)))))))/a^(64^6)))",
    ],
)
def test_a_tower_whose_names_cancel_is_refused(formula):
    with pytest.raises(Refusal, match="too large"):
        differentiated(parse(formula, {"a": "a"}), ["a"], [(), (0,)])


def test_a_target_too_intricate_to_differentiate_gets_numerical_slopes(monkeypatch):
    monkeypatch.setattr("mlegui.formula.derivatives.MAX_CALLS", 10)
    target = Target.read(CATALOGUE["gamma"], "shape^3/rate + 17")
    local = target.local(np.array([[2.0], [4.0]]), (0, 1))
    assert local.gradient[:, 0] == pytest.approx([3, -0.5], rel=1e-6)
