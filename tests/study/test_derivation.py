import re
from dataclasses import replace

import numpy as np
import pytest
import sympy
from scipy import special, stats

from mlegui.core.derivation import algebra, sums
from mlegui.core.derivation.exact import exact
from mlegui.core.derivation.formulas import Formula
from mlegui.core.derivation.notation import Notation
from mlegui.core.derivation.working import Working
from mlegui.core.model import Model
from mlegui.core.targets import Target
from mlegui.families import CATALOGUE
from mlegui.families.typed import Definition, family_for
from mlegui.formula.syntax import parse
from mlegui.study.dataset import Dataset
from mlegui.study.derivation import solution
from mlegui.study.derivation.sheet import Line, Link, Step, Words
from mlegui.study.scene import Problem, Simulated

POSITIVE, REAL = "(0, inf)", "(-inf, inf)"
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # as on the worker


def typed(density, support="", **ranges):
    body = {"density": density, "support": support} if support else {"cells": density}
    return family_for(Definition(name="50% of #1", parameters=tuple(ranges.items()), **body))


def solved(family, data=None, target=None, **known):
    family = CATALOGUE.get(family, family)
    model, truth = (
        Model.of(family, known),
        [known.get(p.name, p.default) for p in family.parameters],
    )
    source = Simulated(tuple(truth), 30, 1, 0) if data is None else Dataset(np.array(data, float))
    return solution.sheet(Problem(model, source), target or family.names[model.free[0]])


def text(sheet, step):
    """One step's LaTeX, without its spacing."""
    return re.sub(r"\\[,;]|\\left|\\right", "", sheet.steps[step - 1].latex)


def working(family, **known):
    model = Model.of(CATALOGUE.get(family, family), known)
    return solution._working(model.family, model.free, None)


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_family_has_a_whole_solution(name):
    known = {p.name: p.default for p in CATALOGUE[name].parameters if p.known}
    sheet, found = solved(name, **known), working(name, **known)
    assert found.likelihood and found.loglik and found.sufficiency
    assert set(found.model.smooth) <= set(found.scores)
    assert len(sheet.steps) == 9 and all(step.rows for step in sheet.steps)
    assert sheet.latex.isascii() and not re.search("left out|undefined|<<", sheet.latex)
    closed = len(found.estimates.solved) == len(found.model.free)
    assert any(isinstance(row, Link) for row in sheet.steps[5].rows) != closed


def test_the_exponential_reads_as_in_a_textbook():
    sheet = solved("exponential", [1, 2, 3, 2])
    assert r"\ell(\lambda) = n\log \lambda - \lambda\sum x_i" in text(sheet, 3)
    assert r"\frac{4}{\lambda} - 8 = 0" in text(sheet, 4)
    assert r"\hat{\lambda} = \frac{n}{\sum x_i} = \frac{1}{\bar{x}}" in text(sheet, 6)
    assert r"\frac{4}{8} = 0.5" in text(sheet, 6)
    assert r"= -16 " in text(sheet, 7)
    assert r"\text{one observation:} I(\hat{\lambda}) = \frac{1}{0.5^{2}} = 4" in text(sheet, 8)
    assert r"\text{whole sample:} I_n = 16" in text(sheet, 8) and "stands in" in text(sheet, 8)
    assert r"\frac{\lambda^{2}}{n}" in text(sheet, 9) and "0.0625" in text(sheet, 9)


def test_constants_stay_exact_and_known_parameters_stay_inside_the_sums():
    assert r"\frac{n}{2}\log(2\pi)" in text(solved("normal"), 3)
    assert r"T_2 = \sum x_i^{2}" in text(solved("normal"), 5)
    sheet = solved("normal", target="sd^2", mean=1.0)
    assert r"T = \sum (x_i - \mu)^{2}" in text(sheet, 5)
    assert r"\frac{2\sigma^{4}}{n}" in text(sheet, 9)


@pytest.mark.parametrize(
    ("name", "known", "expected"),
    [
        ("lognormal", {}, lambda x: [np.log(x).mean(), np.log(x).std()]),
        ("laplace", {}, stats.laplace.fit),
        ("pareto", {}, lambda x: stats.pareto.fit(x, floc=0)[::-2]),
        ("uniform", {}, lambda x: [x.max()]),
        ("rayleigh", {}, lambda x: stats.rayleigh.fit(x, floc=0)[1:]),
        ("weibull", {"shape": 3.0}, lambda x: [3, np.mean(x**3) ** (1 / 3)]),
        ("gumbel", {"scale": 2.0}, lambda x: stats.gumbel_r.fit(x, fscale=2)),
    ],
)
def test_closed_forms_match_scipy(name, known, expected):
    x = stats.gamma.rvs(3, size=21, random_state=2)
    found, theta = working(name, **known), expected(x)
    assert set(found.estimates.solved) == set(found.model.free)
    for i, each in found.estimates.solved.items():
        assert each.formula.value(x, theta) == pytest.approx(theta[i])


@pytest.mark.parametrize(
    ("name", "theta", "variance"),
    [
        ("geometric", [0.8], 0.8**2 * 0.2),
        ("cauchy", [-7, 30], 2 * 30**2),
        ("logistic", [-7, 30], 3 * 30**2),
        ("weibull", [9, 0.2], 6 * 81 / np.pi**2),
        ("gamma", [9, 0.2], 9 / (9 * special.polygamma(1, 9) - 1)),
    ],
)
def test_bounds_hold_far_from_where_they_were_checked(name, theta, variance):
    bound = working(name).bound(Target.parameter(CATALOGUE[name], 0))
    assert bound.variance.value(np.zeros(10), theta) == pytest.approx(variance / 10)


def test_typed_models_are_worked_like_any_other():
    genes = typed(("(1 - theta)^2", "2*theta*(1 - theta)", "theta^2"), theta="(0, 1)")
    sheet = solved(genes, [1] * 342 + [2] * 500 + [3] * 187)
    assert r"\frac{n_{2} + 2n_{3}}{2n}" in text(sheet, 6) and "0.4247" in text(sheet, 6)
    assert r"\frac{\theta(1 - \theta)}{2n}" in text(sheet, 9)
    assert r"\tau = 2\theta + 1" in text(solved(genes, target="E(x)"), 9)
    linkage = typed(("(2 + t)/4", "(1 - t)/4", "(1 - t)/4", "t/4"), t="(0, 1)")
    sheet = solved(linkage, np.repeat([1, 2, 3, 4], [125, 18, 20, 34]))
    assert r"\sqrt" in text(sheet, 6) and "0.6268" in text(sheet, 6)
    sheet = solved(typed("1/(2*a)", "[-a, a]", a=POSITIVE), [-3, 1, 2])
    assert r"\hat{a} = \max(-\min x_i, \max x_i)" in text(sheet, 6)
    assert "the support depends on a" in text(sheet, 9)
    sheet = solved(typed("1", "[a, a + 1]", a=REAL), [2.25, 2.75])
    assert r"1.75 \le \hat{a} \le 2.25" in text(sheet, 6)


def test_users_names_stay_text():
    latex = solved(typed("exp(-x/end_of)/end_of", POSITIVE, end_of=POSITIVE)).latex
    assert r"50\% of \#1" in latex and r"\mathrm{end\_of}" in latex and "end_of" not in latex
    assert Step("a", (Words(r"\input{x} $"),)).latex.endswith("\\textbackslash{}input\\{x\\} \\$\n")


def test_edges_and_samples_with_no_fit_are_explained():
    sheet = solved("zero-inflated-poisson", [0, 1, 1, 1, 2, 1, 2], rate=1.0)
    assert "peak is on an edge" in text(sheet, 6) and r"\hat{w} = 0 " in text(sheet, 6)
    assert "the fitted w is on the edge" in text(sheet, 9)
    assert "only one value" in text(solved("normal", [3]), 6)
    assert "every value must be" in text(solved("exponential", [-1, 2]), 1)


def test_a_wrong_formula_is_never_shown(monkeypatch):
    family = replace(CATALOGUE["exponential"])
    found = working(family)
    wrong = Formula(found.notation, sums.N / sums.Total(sums.X) * 1.01, hats=True)
    found.scores[0] = found.information.entries[0, 0] = wrong
    found.estimates.solved[0] = replace(found.estimates.solved[0], formula=wrong, by_mean=None)
    sheet = solved(family)
    lines = [row for step in sheet.steps for row in step.rows if isinstance(row, Line)]
    assert not any(wrong.terms[0] in " ".join(line.general) for line in lines)
    assert [k for k in range(1, 10) if "left out" in text(sheet, k)] == [4, 6, 8]

    monkeypatch.setattr(sums, "with_sums_gathered", lambda expr: expr + 1)
    assert not Working(Notation(family, (0,), None)).scores


def test_a_new_sample_redoes_no_algebra(monkeypatch):
    solved("gamma")
    monkeypatch.setattr(sympy.Basic, "has", None)
    assert r"T_1 = 7 " in text(solved("gamma", [1, 2, 4]), 5)


@pytest.mark.parametrize(
    "formula", ["9^9^9^9*a", "(2*a)^(999*999)", "gamma(999*20)*a", "1/(a - a)"]
)
def test_huge_and_undefined_numbers_are_given_up(formula):
    with pytest.raises(algebra.TooLong):
        exact(parse(formula, {"a": "a"}), {"a": sympy.Symbol("a")})


def test_large_polynomials_are_left_alone():
    a, b, c = sympy.symbols("a b c")
    large = (a + b + c + 1) ** 900 - (a + 2) ** 901
    assert algebra.tidy(large) == large and not list(algebra.roots(large, a))
