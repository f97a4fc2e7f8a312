"""The numbers behind the Likelihood view, through the requests that its panels make."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, stats

from mlegui.core.intervals import profile_interval
from mlegui.core.targets import Target
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.study import edits, menus
from mlegui.study.dataset import Dataset
from mlegui.study.estimating import closest, curves, hypotheses, moments, options, posterior, terms
from mlegui.study.estimating.invariance import invariance, presets, twins
from mlegui.study.estimating.options import Estimating, along, guessed
from mlegui.study.examples import examples
from mlegui.study.fitting import fitted, observations
from mlegui.study.requests import ask
from mlegui.study.sampling import estimates_here

X = np.array([2.1, 0.4, 3.3, 1.2, 2.9, 0.8, 1.7, 4.0])


@pytest.fixture(autouse=True)
def as_on_the_worker():
    with np.errstate(all="ignore"):
        yield


def scene_of(name, values=None, axis=None, at=None, profiled=True, **known):
    scene = edits.scene_for(CATALOGUE[name])
    if values is not None:
        scene = edits.load_data(scene, Dataset(np.array(values, dtype=float)))
    for parameter, value in known.items():
        scene = edits.set_known(scene, scene.family.names.index(parameter), True, value)
    scene = scene if axis is None else edits.set_axis(scene, 0, axis)
    scene = scene if at is None else options.type_guess(scene, at)
    return edits.set_options(scene, Estimating, profiled=profiled)


def example(name):
    return edits.load_example(edits.opening_scene(), next(e for e in examples() if e.name == name))


def verdicts(scene):
    return hypotheses.verdicts(along(scene), guessed(scene))


def induced_at(scene, text, alphas):
    found = ask(invariance, scene.problem, text).result().induced
    return np.interp(alphas, found.alpha, np.maximum(found.height, -1e9))


def test_the_traffic_likelihood_is_no_density():
    cut = along(scene_of("binomial", [65], trials=100))
    found = np.exp([each.loglik for each in curves.probes(cut, (0.2, 0.4, 0.6, 0.8))])
    assert found == pytest.approx([1.6e-22, 2.6e-7, 0.0491, 1.9e-4], rel=0.03, abs=0)
    assert curves.summit(cut).value == 0.65
    assert np.exp(curves.scores(cut).log_area) == pytest.approx(1 / 101, rel=1e-6)


def test_no_area_is_claimed_where_it_is_infinite():
    assert curves.scores(along(scene_of("uniform", [3]))).log_area is None  # L = 1/θ


@pytest.mark.parametrize("known", [{"sd": 1.5}, {}])
def test_the_normal_score_is_the_sum_of_scaled_deviations(known):
    cut = along(scene_of("normal", X, **known))
    [mu] = curves.section(cut).section.grid
    deviations = X - mu[:, None]
    variance = 1.5**2 if known else np.mean(deviations**2, axis=1)
    assert curves.scores(cut).slopes == pytest.approx(deviations.sum(axis=1) / variance, abs=1e-9)
    assert curves.summit(cut).theta == pytest.approx([X.mean(), 1.5 if known else X.std(ddof=0)])


@pytest.mark.parametrize("profiled", [False, True])
@pytest.mark.parametrize("name", ["gamma", "student-t", "mixture-weights", "pareto"])
def test_the_score_is_the_slope_of_the_curve_on_show(name, profiled):
    scene = scene_of(name, profiled=profiled)
    value = curves.guessed_value(along(scene), guessed(scene))
    before, at, after = curves.probes(along(scene), (value - 1e-5, value, value + 1e-5))
    assert at.slope == pytest.approx((after.loglik - before.loglik) / 2e-5, rel=1e-4)


def test_the_terms_add_up_to_the_curve_and_the_stems_multiply_to_l():
    scene = scene_of("gamma", X, at=2.0)
    land, found = curves.section(along(scene)), terms.terms(along(scene))
    near = land.section.height > -50
    assert found.curves.sum(axis=0)[near] == pytest.approx(land.loglik + land.section.height[near])
    stems = terms.factors(along(scene), guessed(scene))
    assert stems.logs == pytest.approx(stats.gamma.logpdf(X, 2, scale=X.mean() / 2))


def test_the_three_tests_of_a_share_have_their_textbook_forms():
    scene = scene_of("binomial", [65], at=0.5, trials=100)
    found = verdicts(scene)
    assert found.wald.value == pytest.approx(0.15**2 / (0.65 * 0.35 / 100))
    assert (found.score.value, found.score.p) == pytest.approx(tuple(stats.chisquare([65, 35])))
    g_test = stats.power_divergence([65, 35], lambda_=0)
    assert (found.ratio.value, found.ratio.p) == pytest.approx(tuple(g_test))
    assert hypotheses.plausible(along(scene), 0.95).information == pytest.approx(100 / 0.65 / 0.35)


def test_a_profile_allows_for_the_other_parameter_and_a_slice_does_not():
    n, t2 = len(X), (X.mean() - 1) ** 2 / X.var()
    found = verdicts(scene_of("normal", X, at=1.0))
    expected = n * t2, n * t2 / (1 + t2), n * np.log1p(t2)
    assert (found.wald.value, found.score.value, found.ratio.value) == pytest.approx(expected)
    found = verdicts(scene_of("normal", X, at=1.0, profiled=False))
    assert (found.wald.value, found.score.value, found.ratio.value) == pytest.approx([n * t2] * 3)


def test_irregular_likelihoods_get_no_chi_square():
    scene = scene_of("uniform", X, at=5.0)
    found = verdicts(scene)
    assert found.ratio.value == pytest.approx(2 * 8 * np.log(5 / 4))
    assert all("support" in each.text for each in (found.wald, found.score, found.ratio.p))
    high = hypotheses.plausible(along(scene), 0.95)
    assert high.stretches == [pytest.approx((4, 4 * np.exp(1.920729 / 8)), rel=1e-5)]
    urn = hypotheses.plausible(along(scene_of("urn", [1e9])), 0.95)
    assert urn.stretches == [(1e9, pytest.approx(1e9 * np.exp(urn.fall), abs=1))]


def test_the_likelihood_interval_is_the_profile_interval_and_can_come_in_pieces():
    scene = scene_of("gamma", X)
    expected = profile_interval(fitted(scene.problem), Target.parameter(scene.family, 0), 0.9)
    [found] = hypotheses.plausible(along(scene), 0.9).stretches
    assert found == pytest.approx((expected.low, expected.high), rel=1e-5)
    x = np.array([-10, -9.5, 9, 10])
    cut = along(scene_of("cauchy", x, scale=1))
    ends = np.ravel(hypotheses.plausible(cut, 0.95).stretches)
    falls = curves.section(cut).loglik - stats.cauchy.logpdf(x, ends[:, None]).sum(axis=1)
    assert falls == pytest.approx([stats.chi2.ppf(0.95, 1) / 2] * 4, abs=2e-3)


def test_white_noise_power_peaks_at_the_power_of_the_estimate():
    scene = scene_of("white-noise", X)
    found = ask(invariance, scene.problem, "10*log10(variance)").result()
    decibels = 10 * np.log10(np.mean(X**2))
    assert found.estimate == pytest.approx(decibels)
    assert found.induced.alpha[found.induced.height.argmax()] == pytest.approx(decibels)


def test_a_folded_target_takes_the_better_of_its_two_parameter_values():
    scene, alphas = scene_of("normal", X, at=1.0, sd=2), np.array([0.01, 0.25, 1, 2])
    mus = 1.5 + np.sqrt(alphas) * np.array([[-1], [1]])
    expected = (-8 * (mus - X.mean()) ** 2 / 8).max(axis=0)
    assert induced_at(scene, "(mean - 1.5)^2", alphas) == pytest.approx(expected, abs=2e-3)
    assert induced_at(scene, "(mean - 1.5)^2", [-0.1]) < -1e8
    assert twins(scene.problem, "(mean - 1.5)^2", guessed(scene))[0] == pytest.approx([2], abs=1e-3)


def test_an_induced_likelihood_stays_under_its_peak_beside_impossible_values():
    data = next(each for each in examples() if each.name == "faithful").dataset()
    scene = edits.load_data(edits.scene_for(CATALOGUE["logistic"]), data)
    found = ask(invariance, scene.problem, "scale^2").result()
    assert found.net.height.max() == pytest.approx(0, abs=1e-9)


def test_nothing_is_induced_in_the_gap_of_a_step_or_across_a_pole():
    scene = scene_of("normal", X, sd=2)
    step = ask(invariance, scene.problem, "if(mean > 1, 1, 0)").result().induced
    assert step.isolated and list(step.alpha) == [0, 1]
    assert step.height == pytest.approx([-((X.mean() - 1) ** 2), 0], abs=0.02)
    alphas = np.array([-2, -0.5, 0.5, 2])
    expected = -((1 + 1 / alphas - X.mean()) ** 2)
    assert induced_at(scene, "1/(mean - 1)", alphas) == pytest.approx(expected, abs=0.02)


def test_a_target_of_an_irregular_pair_matches_a_direct_search():
    x = 1 + X
    scene, alphas = scene_of("pareto", x), np.array([2.0, 2.5, 3.5, 4.5])

    def best(median):
        def loss(minimum):
            return -stats.pareto.logpdf(x, np.log(2) / np.log(median / minimum), 0, minimum).sum()

        inside = optimize.minimize_scalar(loss, bounds=(0.1, x.min()), method="bounded").fun
        return -min(inside, loss(x.min())) - fitted(scene.problem).loglik

    expected = list(map(best, alphas))
    assert induced_at(scene, "quantile(0.5)", alphas) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("name", ["gamma", "laplace", "student-t", "urn", "zero-inflated-poisson"])
def test_every_target_on_offer_peaks_at_its_estimate_and_agrees_with_its_interval(name):
    scene = scene_of(name)
    fit = fitted(scene.problem)
    for quantity in (*menus.targets(scene.model), *presets(scene.problem, 0)):
        found = ask(invariance, scene.problem, quantity.formula).result()
        assert found.induced.height.max() == pytest.approx(0, abs=1e-6)
        assert induced_at(scene, quantity.formula, found.estimate) == pytest.approx(0, abs=1e-6)
    interval = profile_interval(fit, Target.read(scene.family, scene.family.mean), 0.95)
    if name in ("gamma", "zero-inflated-poisson"):
        ends = induced_at(scene, scene.family.mean, [interval.low, interval.high])
        assert ends == pytest.approx([-1.9207] * 2, abs=0.02)


def test_the_urns_moment_estimate_can_fall_below_a_ball_that_was_seen():
    scene = scene_of("urn", [1, 2, 3, 18])
    found = moments.matching(scene.problem)
    assert found.solution == [2 * 6 - 1]
    assert "rules out 18" in found.remark
    cross = moments.crossing(scene.problem, 0, guessed(scene))
    assert np.interp(cross.equation.sample, cross.curve[1], cross.curve[0]) == pytest.approx(11)


@pytest.mark.parametrize(
    ("name", "known", "matched"),
    [
        ("gamma", {}, ["mean", "variance"]),
        ("white-noise", {}, ["mean square deviation"]),
        ("normal", {"mean": 0}, ["mean square deviation"]),
        ("weibull", {"scale": 2}, ["mean square about the scale"]),
        ("student-t", {}, ["mean", "variance", "kurtosis"]),
        ("mixture-weights", {}, ["mean", "variance"]),
    ],
)
def test_the_moments_on_show_are_those_that_the_estimate_matches(name, known, matched):
    found = moments.matching(scene_of(name, **known).problem)
    assert [each.name for each in found.equations] == matched
    for each in found.equations:
        assert each.model(found.solution) == pytest.approx(each.sample)


def test_moments_that_cannot_meet_say_so():
    scene = scene_of("negative-binomial", [2, 3, 3, 4])
    assert "never meet" in moments.matching(scene.problem).remark
    with pytest.raises(Refusal, match="no moments"):
        moments.matching(scene_of("cauchy").problem)


def test_kl_is_least_at_the_mle_and_the_reverse_is_not():
    counts = np.array([9, 2, 3, 6])
    scene = scene_of("binomial", np.repeat(range(4), counts), at=0.3, trials=3)
    found, [p] = closest.divergences(along(scene)), curves.section(along(scene)).section.grid
    models = stats.binom.pmf(np.arange(4)[:, None], 3, p)
    assert found.forward == pytest.approx(stats.entropy(counts[:, None], models))
    assert found.reverse == pytest.approx(stats.entropy(models, counts[:, None]))
    assert p[found.forward.argmin()] == pytest.approx(26 / 60)
    best = optimize.minimize_scalar(
        lambda p: stats.entropy(stats.binom.pmf(range(4), 3, p), counts), bounds=(0, 0.45)
    )
    assert found.reverse_least == pytest.approx((best.x, best.fun), abs=1e-4)
    assert abs(best.x - 26 / 60) > 0.1


def test_reverse_kl_is_infinite_once_an_unseen_value_has_any_mass():
    scene = scene_of("urn", [1, 2, 2, 3, 5])
    [m] = curves.section(along(scene)).section.grid
    assert list(m[np.isfinite(closest.divergences(along(scene)).reverse)]) == [1, 2, 3]
    scene = scene_of("poisson", range(30), at=0.5)  # the unseen mass is far below rounding
    assert closest.comparison(along(scene), guessed(scene)).reverse == np.inf


def test_a_continuous_model_shows_the_cross_entropy():
    scene = scene_of("exponential", X, at=0.7)
    here = closest.comparison(along(scene), guessed(scene))
    assert here.forward == pytest.approx(-stats.expon.logpdf(X, scale=1 / 0.7).mean())
    assert closest.divergences(along(scene)).reverse is None


def updating(scene):
    return posterior.updating(scene.problem, tuple(map(scene.knob, posterior.prior_knobs(scene))))


@pytest.mark.parametrize(
    ("name", "values", "known", "prior", "expected", "mode"),
    [
        ("binomial", [65], {"trials": 100}, (2, 8), stats.beta(67, 43), 66 / 108),
        ("poisson", [3, 0, 4], {}, (2, 8), stats.gamma(9, scale=1 / 11), 8 / 11),
        ("normal", [1, 2, 3, 6], {"sd": 2}, (1, 1), stats.norm(2, 0.5**0.5), 2),
    ],
)
def test_the_posterior_is_the_prior_times_the_likelihood(
    name, values, known, prior, expected, mode
):
    scene = scene_of(name, values, **known)
    for knob, value in zip(posterior.prior_knobs(scene), prior, strict=True):
        scene = edits.set_knob(scene, knob, value)
    found = updating(scene)
    before, likelihood, after = found.curves
    assert after == pytest.approx(expected.pdf(found.grid))
    assert np.trapezoid(likelihood, found.grid) == pytest.approx(1, abs=2e-3)
    product = before * likelihood
    assert product / product.max() == pytest.approx(after / after.max())
    scene = posterior.enter_posterior(replace(scene, estimators=()), True)
    listed = estimates_here(scene.problem, scene.contest, 1)
    assert (found.mean, found.mode) == pytest.approx((expected.mean(), mode))
    assert (listed[0], listed[-1]) == (found.mean, found.mode)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 299_000), (1e-9, 0), (1e12, 0)])
def test_the_prior_suits_michelsons_data_in_any_units(scale, offset):
    x = observations(example("michelson").problem) * scale + offset
    scene = scene_of("normal", x, sd=x.std())
    found, error = updating(scene), x.std() / 10
    assert 0.2 * error < abs(found.mean - x.mean()) < 3 * error
    (_, means), (_, sds) = map(scene.usual, posterior.prior_knobs(scene))
    assert means[0] < x.mean() - 3 * error < x.mean() + 3 * error < means[1] < x.mean() + 30 * error
    assert sds[0] < error / 3 < 5 * error < sds[1]


@pytest.mark.parametrize("counts", [[0, 0], [1, 0, 2], [1234, 1190, 1301], [10**9, 10**9 + 30_000]])
def test_the_prior_suits_counts_of_any_size(counts):
    found = updating(scene_of("poisson", counts))
    error = np.sqrt(max(np.mean(counts), 1) / len(counts))
    assert 0 < abs(found.mean - np.mean(counts)) < 3 * error


def test_a_prior_that_was_set_for_one_data_set_is_not_kept_for_the_next():
    scene = scene_of("normal", X, sd=1)
    mean, _ = posterior.prior_knobs(scene)
    scene = edits.load_data(edits.set_knob(scene, mean, 3), Dataset(X + 1000))
    assert scene.knob(mean) == pytest.approx(1000, abs=5)


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_family_answers_along_its_last_free_parameter(name):
    scene = scene_of(name)
    scene = edits.set_axis(scene, 0, scene.model.free[-1])
    cut, where = along(scene), guessed(scene)
    at, peak = curves.probe(cut, where), curves.summit(cut)
    assert terms.factors(cut, where).logs.sum() == pytest.approx(at.loglik)
    assert verdicts(scene).ratio.value == pytest.approx(2 * (peak.loglik - at.loglik))
    assert any(a <= peak.value <= b for a, b in hypotheses.plausible(cut, 0.95).stretches)
    assert closest.comparison(cut, where).forward > closest.divergences(cut).least


def test_a_mixtures_profile_leaves_out_its_relabelled_twin():
    scene = scene_of("normal-mixture", axis=1)
    expected = profile_interval(fitted(scene.problem), Target.parameter(scene.family, 1), 0.95)
    [found] = hypotheses.plausible(along(scene), 0.95).stretches
    assert found == pytest.approx((expected.low, expected.high), rel=1e-4)
    assert curves.section(along(scene)).section.ranges[0][1] < 0
