import numpy as np
import pytest
from scipy.integrate import quad

from mlegui.core.fit import fit_sample
from mlegui.core.model import Model
from mlegui.errors import Refusal
from mlegui.families.typed import Mistake, Place, family_for
from mlegui.families.typed.building import build
from mlegui.families.typed.definition import cells_in, parameters_in
from mlegui.study.edits import opening_scene
from mlegui.study.own_models import review

UNIT, REAL, POSITIVE = "(0, 1)", "(-inf, inf)", "(0, inf)"


@pytest.mark.parametrize(
    ("formula", "support", "span", "place", "message"),
    [
        ("t*x^(tt - 1)", UNIT, POSITIVE, Place("density", at=5), "“tt” is not a name"),
        ("t*x^(t - 1", UNIT, POSITIVE, Place("density", at=4), "never closed"),
        ("t*__import__(1)", UNIT, POSITIVE, Place("density", at=2), "__import__"),
        ("t*x^(t - 1)", "(0, b)", POSITIVE, Place("support", at=4), "“b” is not a name"),
        ("t*x^(t - 1)", "0 to 1", POSITIVE, Place("support"), "neither an interval"),
        ("t*x^(t - 1)", UNIT, "(1, 0)", Place("parameters", 0), "first end"),
        ("2x", UNIT, POSITIVE, Place("parameters", 0), "never used"),
        ("(1 + t*x)/2", "(-1, 1)", "(-2, 2)", Place("density"), "negative"),
        ("t*sqrt(x)", "(-1, 1)", POSITIVE, Place("density"), "undefined"),
        ("x^(t - 1)", UNIT, POSITIVE, Place("density"), "area is 0.5, not 1, when t = 2"),
        ("t/x", "(1, inf)", POSITIVE, Place("density"), "area is infinity"),
        ("t^x", "0..inf", UNIT, Place("density"), "total 1.42857"),
        ("0.3989*exp(-(x - t)^2/2)", REAL, REAL, Place("density"), "0.9998"),
        (["t", "1 - 2t", "t"], "", UNIT, Place("cells", 1), "Cell 2 is negative"),
        ("t*9^9^9^9", UNIT, POSITIVE, Place("density"), "too large"),
        ("(" * 99 + "t" + ")" * 99, UNIT, POSITIVE, Place("density", at=50), "nested"),
    ],
    ids=range(16),
)
def test_a_mistake_is_explained_at_its_place(define, formula, support, span, place, message):
    with pytest.raises(Mistake, match=message) as caught:
        family_for(define(formula, support, t=span))
    assert caught.value.place == place


def test_a_symbolic_step_that_would_not_end_is_stopped(define, monkeypatch):
    monkeypatch.setattr("mlegui.families.typed.building.MAX_CALLS", 50_000)
    with pytest.raises(Mistake, match="too intricate"):
        family_for(define("beta(t, 1 + " * 30 + "x" + ")" * 30, UNIT, "t"))


@pytest.mark.parametrize(
    ("formula", "support", "ranges"),
    [
        ("x^(a - 1)*exp(-b*x)", POSITIVE, {"a": POSITIVE, "b": POSITIVE}),
        ("exp(-(x - m)^2/(2s^2))", REAL, {"m": REAL, "s": POSITIVE}),
        ("t - x", "(0, t)", {"t": POSITIVE}),
        ("exp(t*x)", UNIT, {"t": REAL}),
    ],
)
def test_the_offer_to_normalise_gives_a_density(define, formula, support, ranges):
    fixed = review(opening_scene(), define(formula, support, **ranges), None).normalised
    family = family_for(fixed)
    theta = [1.7, 0.6][: len(ranges)]
    ends = family.support_at(theta)
    area, _ = quad(lambda x: np.exp(family.log_pdf(np.float64(x), theta)), ends.low, ends.high)
    assert area == pytest.approx(1)


def test_parameters_that_the_data_cannot_tell_apart_are_reported(define):
    family, _, notes = build(define("a*b*exp(-a*b*x)", POSITIVE, "a b"))
    assert "cannot tell a and b apart" in notes[0]
    x = np.array([1.0, 3.0])
    with pytest.raises(Refusal, match="not identifiable"):
        fit_sample(Model.of(family, {}), x)
    assert fit_sample(Model.of(family, {"a": 2}), x).theta == pytest.approx([2, 0.25])


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("beta^alpha*x^(alpha-1)/gamma(alpha) * ln(e*pi)", ["beta", "alpha"]),
        ("theta*x^(thetta - 1)", ["theta"]),
        ("λ exp(−λx)", ["λ"]),
        ("theta*x^(θ - 1)*len(x)", ["theta"]),
        ("mu1 + mu2 + rate + p(1 - p)", ["mu1", "mu2", "rate", "p"]),
    ],
)
def test_parameters_are_found_from_the_formula(formula, names):
    assert parameters_in([formula]) == names


def test_cells_are_split_outside_brackets():
    assert cells_in("choose(2, 1)*p,  1 - p") == [("choose(2, 1)*p", 0), ("1 - p", 17)]
