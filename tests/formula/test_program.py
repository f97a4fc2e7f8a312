"""Compiled derivatives and special functions, against mpmath."""

import mpmath as mp
import numpy as np
import pytest

from mlegui.errors import Refusal
from mlegui.formula import special
from mlegui.formula.program import Program
from mlegui.formula.symbolic import expression, logarithm, symbol
from mlegui.formula.syntax import parse


def tree(text):
    return parse(text, {"a": "a", "x": "x"})


@pytest.fixture(autouse=True)
def many_digits():
    with mp.workdps(50):
        yield


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("a^3/sqrt(a) + a^-2", lambda a: a**2.5 + a**-2),
        ("sin(a)*cos(2a) + 2^a", lambda a: mp.sin(a) * mp.cos(2 * a) + 2**a),
        ("log(1 + exp(a))*log10(a)", lambda a: mp.log1p(mp.exp(a)) * mp.log10(a)),
        ("choose(a + 3, 2)*beta(a, 2)", lambda a: mp.binomial(a + 3, 2) * mp.beta(a, 2)),
        ("if(a > 1, abs(1 - a^2), inf - inf)", lambda a: a**2 - 1),
    ],
)
def test_derivatives(text, exact):
    a = symbol("a")
    program = Program([expression(tree(text)).diff(a, order) for order in range(3)], [a])
    wanted = [float(mp.diff(exact, 1.7, order)) for order in range(3)]
    assert program(np.float64(1.7)) == pytest.approx(wanted)


def test_the_log_of_a_density_does_not_underflow():
    log = logarithm(tree("a*exp(-a*x)/gamma(x)"), "x")
    [found] = Program([log], [symbol("a"), symbol("x")])(np.float64(2), np.float64(5000))
    assert found == pytest.approx(float(mp.log(2) - 10_000 - mp.loggamma(5000)))


@pytest.mark.parametrize(
    "text", ["a*9^9^9^9", "if(1/(a - a) < 1, a, 1)", "if(a < inf - inf, a, 1)"]
)
def test_undefined_parts_are_refused(text):
    with pytest.raises(Refusal, match="undefined"):
        expression(tree(text))


def exact_polygamma(order, z):
    return mp.loggamma(z) if order < 0 else mp.polygamma(order, z)


def test_trigamma_of_an_array():
    z = np.geomspace(1e-6, 1e9, 120)
    wanted = [float(mp.polygamma(1, value)) for value in z]
    assert special.polygamma(1, z) == pytest.approx(wanted, rel=1e-14, abs=0)


@pytest.mark.parametrize("order", [-1, 0, 1])
@pytest.mark.parametrize("steps", [[0, 1, 7], [0.5, 1, 300]])
def test_polygamma_gaps_keep_their_digits(order, steps):
    starts = [0.01, 3, 150, 1e12]
    wanted = [
        [float(exact_polygamma(order, mp.mpf(a) + b) - exact_polygamma(order, a)) for b in steps]
        for a in starts
    ]
    found = special.polygamma_gap(order, np.c_[starts], np.array([steps] * 4, dtype=float))
    assert found == pytest.approx(np.array(wanted), rel=1e-10, abs=0)


@pytest.mark.parametrize(("k", "mean"), [(0, 2), (7.5, 3), (101, 1e-3), (1e12, 1e12 + 1e6)])
def test_log_poisson(k, mean):
    wanted = k * mp.log(mean) - mean - mp.loggamma(k + 1)
    assert special.log_poisson(np.float64(k), mean) == pytest.approx(float(wanted), abs=1e-9)
