from dataclasses import replace

import numpy as np
import pytest
from scipy import special, stats

from mlegui.core.exponential import Obstacle, exponential_form
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.study.edits import scene_for
from mlegui.study.fitting import observations
from mlegui.study.optimising import convexity, sufficiency
from mlegui.study.optimising.reliefs import Fitted, Typed
from mlegui.study.requests import ask
from mlegui.study.settings import family_or_file

EXPONENTIAL = [
    *((name, "") for name in ("bernoulli", "poisson", "geometric", "zero-inflated-poisson")),
    *((name, "") for name in ("normal", "white-noise", "exponential", "gamma", "lognormal")),
    *((name, "") for name in ("rayleigh", "beta")),
    ("binomial", "trials"),
    ("negative-binomial", "size"),
    ("laplace", "location"),
    ("gumbel", "scale"),
    ("weibull", "shape"),
    ("pareto", "minimum"),
]


def scene_with(name, known=""):
    return replace(scene_for(CATALOGUE[name]), known=frozenset(known.split()))


def surveyed(subject):
    return ask(convexity.survey, subject).result()


def convex(subject):
    found = surveyed(subject)
    return not (found.wrong.any() or found.kinked)


@pytest.mark.parametrize(("name", "known"), EXPONENTIAL)
def test_an_exponential_family_depends_on_the_data_through_t_and_is_concave_in_eta(name, known):
    scene = scene_with(name, known)
    form, x, free = exponential_form(scene.model), observations(scene.problem), scene.model.free
    one = np.array(scene.values)
    other = scene.model.complete(0.9 * one)[:, 0]
    # Between two θ, ℓ changes by Δη · ΣT less n ΔA, and A is the same for both samples.
    change = np.diff(form.natural(np.c_[one, other]))[:, 0]
    left = [
        (scene.family.log_pdf(part, other) - scene.family.log_pdf(part, one)).sum()
        - change @ form.totals(part, one)
        for part in (
            np.repeat(x.min(), 3),
            np.sort(x)[[len(x) // 2, -2, -1]] if len(x) > 1 else np.repeat(x + 1, 3),
        )
    ]
    assert left[0] == pytest.approx(left[1])
    assert form.usual(form.natural(one[:, None]), one)[:, 0] == pytest.approx(one[list(free)])
    assert convex(Fitted(scene.problem, free, "ℓ", natural=True))


@pytest.mark.parametrize(
    ("name", "known", "cause"),
    [
        *((name, "", "support depends") for name in ("urn", "uniform", "pareto", "binomial")),
        *((name, "", "ties x to μ") for name in ("laplace", "logistic", "cauchy", "gumbel")),
        ("student-t", "scale df", "ties x to μ"),
        ("weibull", "", "ties x to k"),
        ("negative-binomial", "", "ties x to r"),
        ("zero-inflated-poisson", "zero", "curved"),
        ("normal-mixture", "", "sum of components"),
        ("mixture-weights", "", "sum of components"),
    ],
)
def test_any_other_family_says_why_it_is_not_one(name, known, cause):
    form = exponential_form(scene_with(name, known).model)
    assert isinstance(form, Obstacle) and cause in form.text


def test_hardy_weinberg_has_one_sufficient_statistic_the_count_of_an_allele(tmp_path):
    cells = '["(1 - theta)^2", "2*theta*(1 - theta)", "theta^2"]'
    (file := tmp_path / "alleles.toml").write_text(
        f'cells = {cells}\n[parameters]\ntheta = "(0, 1)"'
    )
    form = exponential_form(scene_for(family_or_file(str(file))).model)
    statistics = [form.totals(np.array([x]), [0.3])[0] for x in (1.0, 2.0, 3.0)]
    assert np.diff(statistics, 2) == pytest.approx(0) and statistics[0] != statistics[1]
    assert form.information(np.array([[0.3]])).item() == pytest.approx(2 / (0.3 * 0.7))


def test_the_gamma_has_its_textbook_form():
    scene = scene_with("gamma")
    x, form = observations(scene.problem), exponential_form(scene.model)
    assert form.latex["η"] == ("α - 1", "- β") and form.latex["T"] == (r"\log x", "x")
    assert sufficiency.sufficient(scene.problem).totals == pytest.approx([np.log(x).sum(), x.sum()])
    expected = np.array([[special.polygamma(1, 3), -1 / 2], [-1 / 2, 3 / 4]])
    assert form.information(np.array([[3.0], [2.0]]))[..., 0] == pytest.approx(expected)


def test_white_noise_bends_the_wrong_way_beyond_twice_the_estimate():
    scene = scene_with("white-noise")
    found = surveyed(Fitted(scene.problem, (0,), "−ℓ"))
    x, [variances] = observations(scene.problem), found.points
    assert found.values == pytest.approx(
        -stats.norm.logpdf(x[:, None], 0, variances**0.5).sum(axis=0)
    )
    assert found.wrong.any() and (found.wrong == (variances > 2 * np.mean(x**2))).all()


def test_convexity_is_asked_of_the_log():
    problem = scene_with("poisson").problem
    assert convex(Fitted(problem, (0,), "−ℓ")) and not convex(Fitted(problem, (0,), "−L"))


def test_the_weights_have_a_convex_negative_log_likelihood():
    assert convex(Fitted(scene_with("mixture-weights").problem, (0, 1), "−ℓ"))


@pytest.mark.parametrize(
    ("formula", "holds"),
    [
        *((convexity.PRESETS[name], True) for name in ("θ", "θ²", "θ⁴", "−log θ", "A bowl")),
        *((formula, True) for formula in ("abs(x)", "(x + y)^2", "log(exp(x) + exp(y))", "x + y")),
        *((formula, False) for formula in ("theta^3", "-abs(x)", "1/x^2", "x*y", "x^2*y^2")),
    ],
)
def test_typed_functions_get_the_right_verdict(formula, holds):
    assert convex(Typed(formula, (-3, 3))) == holds


def test_a_saddle_has_positive_diagonals_and_a_chord_below_it():
    subject = Typed(convexity.PRESETS["A saddle"], (-3, 3))
    found = convexity.probe(subject, ((0, 1), (1, 0)), None, ())
    assert found.hessian.tolist() == [[2, 3], [3, 2]]
    assert found.wrong[1:-1].all()


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("3", "one or two"),
        ("x + y + θ", "one or two"),
        ("log(-1 - x^2)", "no value"),
        ("open(x)", "not a name"),
    ],
)
def test_a_function_that_cannot_be_used_is_explained(formula, cause):
    with pytest.raises(Refusal, match=cause):
        surveyed(Typed(formula, (-3, 3)))
