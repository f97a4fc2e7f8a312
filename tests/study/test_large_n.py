"""The Large n view's results, against exact theory and scipy's distributions."""

import math
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from mlegui.core.asymptotics.pieces import LINEAR, LOCKS, NEVER, ROOT_N, Assumption
from mlegui.core.model import Model
from mlegui.core.types import Reason
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.study import edits
from mlegui.study.large_n import options, verdicts
from mlegui.study.large_n.likelihoods import averaged, scores, sharpness
from mlegui.study.large_n.outlook import outlook
from mlegui.study.large_n.paths import paths
from mlegui.study.large_n.scaled import scaled
from mlegui.study.requests import ask
from mlegui.study.scene import Contest, Problem, Repeats, Simulated

INF = math.inf
REPEATS = Repeats(2000, 1)


def problem(name, truth, *known):
    family = CATALOGUE[name]
    model = Model.of(family, {k: v for k, v in family.named(truth).items() if k in known})
    return Problem(model, Simulated(tuple(map(float, truth)), 1, 1, 0))


NORMAL, UNIFORM = problem("normal", (1, 2), "sd"), problem("uniform", (3,))
CAUCHY, URN = problem("cauchy", (1, 2), "scale"), problem("urn", (200,))


def run(function, *arguments):
    return ask(function, *arguments).result()


def limit(source, target, estimator):
    return outlook(source, Contest(target, (estimator,))).limits[0]


def failed(found):
    return {breach.assumption for breach in found.breaches}


def distance(draws, law):
    return stats.kstest(draws, law.cdf).statistic


def test_the_share_outside_the_band_falls_for_the_mean_and_not_for_one_observation():
    found = run(paths, NORMAL, Contest("mean", ("mle", "x[1]")), REPEATS, 1000)
    mean, first = (course.share_outside(0.5) for course in found.courses)
    assert mean == pytest.approx(2 * stats.norm.sf(0.5 * np.sqrt(found.sizes) / 2), abs=0.05)
    assert first == pytest.approx(2 * stats.norm.sf(0.25), abs=0.04)
    assert found.courses[1].errors[-1].mean() == pytest.approx(0, abs=0.2)  # yet it is unbiased
    assert [each.consistent for each in found.outlook.limits] == [True, False]


def test_the_cauchy_mean_never_settles():
    found = run(paths, CAUCHY, Contest("location", ("mean(x)", "median(x)")), REPEATS, 1000)
    assert found.courses[0].share_outside(2.0) == pytest.approx(0.5, abs=0.06)
    assert found.courses[1].share_outside(2.0)[-1] == 0
    mean = found.outlook.limits[0]
    assert (mean.rate, failed(mean)) == (NEVER, {Assumption.MEAN})
    assert distance(mean.law, stats.cauchy(0, 2)) < 0.002
    assert "a finite mean" in verdicts.consistency("Mean", mean).text


def test_a_path_waits_until_its_estimator_has_enough_observations():
    found = run(paths, NORMAL, Contest("mean", ("x[3]", "x[50]")), Repeats(5, 1), 100)
    for course, needed in zip(found.courses, (3, 50), strict=True):
        assert list(np.isnan(course.errors[:, 0])) == list(found.sizes < needed)


def test_average_log_likelihoods_close_in_on_their_expectation():
    few, many = (run(averaged, NORMAL, 0, n, 1, 0) for n in (20, 20_000))
    mu, expected = few.expected
    assert expected == pytest.approx(-np.log(8 * np.pi) / 2 - (4 + (mu - 1) ** 2) / 8)
    assert mu[expected.argmax()] == 1
    gaps = [np.mean([np.abs(c.loglik - expected).max() for c in f.curves]) for f in (few, many)]
    assert gaps[0] / gaps[1] == pytest.approx(np.sqrt(1000), rel=0.4)


def test_a_large_sample_without_sufficient_statistics_closes_in_too():
    found = run(averaged, CAUCHY, 0, 10_000, 1, 0)
    mu, expected = found.expected
    assert expected == pytest.approx(-np.log(8 * np.pi) - np.log1p((mu - 1) ** 2 / 16), abs=1e-4)
    assert np.mean([c.loglik for c in found.curves], axis=0) == pytest.approx(expected, abs=0.012)


def test_the_uniforms_limit_is_a_cliff_at_the_truth():
    upper, expected = run(averaged, UNIFORM, 0, 10, 1, 0).expected
    assert expected == pytest.approx(np.where(upper < 3, -INF, -np.log(upper)))


def test_ten_times_the_sample_is_ten_times_as_sharp():
    for n, curves in run(sharpness, NORMAL, 0, 50, 1, 0).bundles.items():
        assert 2 * np.polyfit(*curves[0], 2)[0] == pytest.approx(-n / 4)


def test_a_normal_sample_holds_n_over_sigma_squared():
    found = run(scores, NORMAL, 0, 20, REPEATS)
    assert found.slice.slopes == pytest.approx((0, 0.25, 0.25))
    assert found.variance.value == pytest.approx(5, abs=3 * found.variance.error)
    assert found.curvatures == pytest.approx(found.sizes / 4)
    assert found.variances == pytest.approx(found.sizes / 4, rel=0.1)
    headline = verdicts.information(found.slice, found.slice.slopes, 20).headline
    assert "I = 0.25 in one observation, nI = 5 in the whole sample" in headline


def test_at_laplaces_kink_only_the_variance_of_the_score_is_the_information():
    source = problem("laplace", (1, 2))
    found = run(scores, source, 0, 20, REPEATS)
    assert found.slice.slopes == pytest.approx((0, 1 / 4, 0))
    assert found.variance.value == pytest.approx(5, abs=3 * found.variance.error)
    assert found.curvature.value == 0
    assert "kink" in verdicts.information(found.slice, found.slice.slopes, 20).text
    assert limit(source, "location", "mle").variance == pytest.approx(4)


def test_the_uniforms_score_has_no_zero_mean_and_no_variance():
    found = run(scores, UNIFORM, 0, 12, Repeats(50, 1))
    assert found.slice.slopes == pytest.approx((-1 / 3, 0, -1 / 9))
    assert (found.mean.value, found.variance.value) == pytest.approx((-4, 0))
    assert "fixed support" in verdicts.information(found.slice, found.slice.slopes, 12).text


def test_the_scaled_error_is_normal_with_variance_one_over_the_information():
    found = run(
        scaled, problem("exponential", (2,)), Contest("rate", ("mle",)), 0, REPEATS, 1000, False
    )
    assert (found.theorem, found.normal) == pytest.approx((4, 4))
    levels = (np.arange(80) + 0.5) / 80
    assert found.quantiles[0] == pytest.approx(stats.norm(0, 2).ppf(levels), abs=0.01)
    assert stats.norm(0, 2).cdf(found.quantiles[1]) == pytest.approx(levels, abs=0.04)


@pytest.mark.parametrize(
    ("source", "target", "estimator", "variance"),
    [
        (NORMAL, "mean", "median(x)", 2 * np.pi),
        (NORMAL, "mean", "sum(x/n)", 4),
        (NORMAL, "mean", "(mle + median(x))/2", 3 + np.pi / 2),
        (problem("normal", (1, 2)), "sd^2", "var(x)", 32),
        (problem("normal", (1, 2)), "sd", "1.4826*median(abs(x - median(x)))", 2 / 0.3675),
        (problem("normal", (1e8, 1)), "mean", "mle", 1),
        (problem("gamma", (2.5, 1)), "shape", "moments", 2 * 2.5 * 3.5),
        (problem("poisson", (3,)), "exp(-rate)", "(1 - 1/n)^sum(x)", 3 * np.exp(-6)),
        (problem("pareto", (1, 3)), "shape", "mle", 9),
        (problem("student-t", (0, 1, 3), "df"), "location", "mean(x)", 3),
        (UNIFORM, "upper", "moments", 3),
        (URN, "m", "2*mean(x) - 1", (200**2 - 1) / 3),
    ],
)
def test_asymptotic_variances(source, target, estimator, variance):
    found = limit(source, target, estimator)
    assert (found.consistent, found.rate) == (True, ROOT_N)
    assert found.variance == pytest.approx(variance, rel=2e-3)


def test_the_uniforms_error_shrinks_as_one_over_n():
    contest = Contest("upper", ("mle", "(n + 1)/n*max(x)"))
    found = run(paths, UNIFORM, contest, REPEATS, 1000)
    large = found.sizes >= 30
    slope = np.polyfit(np.log(found.sizes[large]), np.log(found.courses[0].typical[large]), 1)[0]
    assert slope == pytest.approx(-1, abs=0.04)
    mle, unbiased = found.outlook.limits
    assert (mle.rate, failed(mle)) == (LINEAR, {Assumption.FIXED_SUPPORT})
    assert distance(-mle.law, stats.expon(0, 3)) < 0.002
    assert distance(3 - unbiased.law, stats.expon(0, 3)) < 0.002
    right, wrong = (run(scaled, UNIFORM, contest, 0, REPEATS, 400, flag) for flag in (False, True))
    assert right.quantiles[1] == pytest.approx(20 * wrong.quantiles[1])
    assert isinstance(wrong.theorem, Reason)


def test_the_urns_error_shrinks_as_one_over_n_and_then_exponentially():
    found = run(paths, URN, Contest("m", ("mle",)), REPEATS, 1000)
    [course], [mle], n = found.courses, found.outlook.limits, found.sizes
    assert -course.errors[n <= 10].mean(axis=1) == pytest.approx(200 / (n[n <= 10] + 1), rel=0.1)
    assert course.share_outside(0.5) == pytest.approx((1 - 1 / 200) ** n, abs=0.04)
    assert np.mean(mle.errors(400) != 0) == pytest.approx((1 - 1 / 200) ** 400, abs=1e-3)
    assert (mle.rate, failed(mle)) == (LOCKS, {Assumption.FIXED_SUPPORT, Assumption.CONTINUOUS})
    text = verdicts.normality("MLE", mle, found.outlook.bound).text
    assert "1/n while n is well below 200, then exponentially" in text


@pytest.mark.parametrize(
    ("source", "target", "estimator", "variance"),
    [
        (problem("zero-inflated-poisson", (0, 3)), "zero", "mle", 1 / (np.exp(3) - 4)),
        (problem("negative-binomial", (5, INF)), "1/size", "mle", 2 / 25),
        (problem("negative-binomial", (5, INF)), "1/size", "moments", 2 / 25),
        (problem("student-t", (0, 1, INF)), "1/df", "mle", 2 / 3),
    ],
)
def test_on_an_edge_half_the_estimates_rest_there(source, target, estimator, variance):
    found = limit(source, target, estimator)
    assert (failed(found), found.variance) == ({Assumption.INTERIOR}, None)
    assert np.mean(found.law == 0) == pytest.approx(0.5, abs=0.01)
    assert distance(found.law[found.law > 0], stats.halfnorm(0, np.sqrt(variance))) < 0.01


def test_a_target_with_zero_slope_has_a_chi_squared_limit():
    source = problem("bernoulli", (0.5,))
    for estimator, shift in (("mle", 0), ("moments", 0), ("var(x)", 0.25)):
        found = limit(source, "p*(1 - p)", estimator)
        assert (found.rate, failed(found)) == (LINEAR, {Assumption.SLOPE})
        assert distance(4 * (shift - found.law), stats.chi2(1)) < 0.01


def test_without_a_variance_the_mean_has_a_stable_limit():
    found = limit(problem("pareto", (1, 1.5)), "minimum*shape/(shape - 1)", "mean(x)")
    assert found.consistent
    assert (found.rate.power, failed(found)) == (pytest.approx(1 / 3), {Assumption.VARIANCE})
    law = stats.levy_stable(1.5, 1, scale=(2 * np.pi) ** (1 / 3))
    assert law.cdf(np.quantile(found.law, [0.1, 0.5, 0.9])) == pytest.approx(
        [0.1, 0.5, 0.9], abs=0.01
    )


@pytest.mark.parametrize(
    ("source", "target", "estimator", "centre"),
    [
        (NORMAL, "mean", "0.99*mean(x)", 0.99),
        (problem("poisson", (3.3,)), "rate", "median(x)", 3),
        (URN, "m", "(n + 1)/n*(max(x) - 0.5)", 199.5),
    ],
)
def test_an_estimator_that_aims_elsewhere(source, target, estimator, centre):
    found = limit(source, target, estimator)
    assert (found.consistent, found.centre) == (False, pytest.approx(centre))
    assert f"{centre}, not" in verdicts.consistency("It", found).text


@pytest.mark.parametrize("estimator", ["mean(1/x)", "max(x)", "quantile(x, 1/n)", "sum(x)"])
def test_nothing_is_claimed_where_no_limit_is_found(estimator):
    assert limit(NORMAL, "mean", estimator).consistent is None


def test_a_missing_component_cannot_be_identified():
    found = limit(problem("normal-mixture", (0, -2, 1, 2, 1)), "mean1", "mle")
    assert Assumption.IDENTIFIABLE in failed(found)


def test_an_infinite_target_is_refused():
    with pytest.raises(Refusal, match="needs a finite target"):
        limit(problem("pareto", (1, 0.5)), "if(shape > 1, 1, inf)", "mle")


@pytest.mark.parametrize("name", CATALOGUE)
def test_in_every_family_the_identities_hold_or_a_failed_assumption_is_named(name):
    scene = edits.scene_for(CATALOGUE[name])
    source = options.source(scene)
    found = outlook(source, Contest(scene.target, ("mle",)))
    [mle] = found.limits
    assert mle.consistent
    if isinstance(found.bound, Reason):
        assert Assumption.FIXED_SUPPORT in failed(mle)
    else:
        assert mle.variance == pytest.approx(found.bound, rel=1e-3)
    for index in scene.model.free:
        along = run(scores, source, index, 1, Repeats(2, 1)).slice
        grid = along.grid(0.5)
        assert grid[along.expected(grid).argmax()] == along.origin
        mean, variance, curvature = along.slopes
        assert (mean == 0 and curvature == pytest.approx(variance, rel=1e-3)) != bool(
            along.breaches
        )


def test_the_method_of_moments_is_followed_where_a_family_matches_its_own():
    source, contest = problem("weibull", (1.8, 2), "scale"), Contest("shape", ("moments",))
    expected, simulated = run(scaled, source, contest, 0, Repeats(1000, 1), 500, False).quantiles
    assert simulated.std() == pytest.approx(expected.std(), rel=0.1)


def test_samples_are_not_kept():
    tracemalloc.start()
    run(scaled, UNIFORM, Contest("upper", ("mle",)), 0, Repeats(100, 1), 100_000, False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # all the samples together come to 80 MB


def test_a_tolerance_is_kept_only_for_its_own_target():
    scene = options.set_epsilon(edits.scene_for(CATALOGUE["normal"]), 0.3)
    assert (options.epsilon(scene), options.epsilon(replace(scene, target="sd"))) == (0.3, None)
