"""The course's check values, through the requests that the panels make."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mlegui.core.types import Reason
from mlegui.study import edits, knobs
from mlegui.study.dataset import Dataset
from mlegui.study.laboratory import sweeps
from mlegui.study.requests import ask
from mlegui.study.sampling import estimates_here, sampling, theory

PLUS_ONE = "sum((x - mean(x))^2)/(n + 1)"
NOISY = "mean(x) + spread*noise()"


def judged(scene):
    """The simulation, and the exact results after a check that it agrees with them."""
    found = ask(sampling, scene.problem, scene.contest, scene.repeats).result()
    exact = ask(theory, scene.problem, scene.contest).result().exact
    for simulated, known in zip(found.distributions, exact, strict=True):
        for name in ("bias", "variance", "mse"):
            figure = getattr(simulated.performance, name)
            if getattr(known, name) is not None and figure.error is not None:
                assert figure.value == approx(getattr(known, name), abs=4.5 * figure.error + 1e-12)
    return found, exact


def swept(scene, key):
    lever = next(lever for lever in sweeps.levers(scene) if lever.key == key)
    asked = sweeps.Track.of(scene, lever), sweeps.Lineup.of(scene, lever)
    points = ask(sweeps.error_sweep, *asked, scene.repeats).result().points
    return points, ask(sweeps.best_settings, *asked).result()


def test_an_estimator_is_a_random_variable(scene_of):
    found, [exact] = judged(scene_of("normal", 20, known={"sd": 2}))
    expected = 2 * stats.norm.sf(0.5, scale=2 / np.sqrt(20))
    share, error = found.distributions[0].beyond(found.truth, 0.5)
    assert exact.law.beyond(found.truth, 0.5) == approx(expected, abs=1e-4)
    assert share == approx(expected, abs=4 * error)


def test_an_estimate_on_the_edge_of_the_band_is_inside_it(scene_of):
    found, [exact] = judged(scene_of("binomial", 1, p=0.65))
    expected = stats.binom.cdf(54, 100, 0.65) + stats.binom.sf(75, 100, 0.65)
    assert exact.law.beyond(0.65, 0.1) == approx(expected)
    assert found.distributions[0].beyond(0.65, 0.1).value == approx(expected, abs=0.007)


def test_three_unbiased_estimators_differ_in_variance(scene_of):
    rivals = ("mean(x)", "x[1]", "(2*x[2] + x[3])/3")
    _, exact = judged(scene_of("normal", 20, rivals, sd=3))
    assert [each.bias for each in exact] == [0, 0, 0]
    assert [each.variance for each in exact] == approx([9 / 20, 9, 5 * 9 / 9])


def test_divisor_n_is_biased_and_n_plus_one_has_the_least_mse(scene_of):
    scene = scene_of("normal", 10, ("mle", "var(x)", PLUS_ONE), "sd^2", sd=2)
    found, exact = judged(scene)
    assert [each.bias for each in exact[:2]] == approx([-4 / 10, 0])
    assert [each.mse for each in exact] == approx([16 * 19 / 100, 32 / 9, 32 / 11])
    assert np.argmin([d.performance.mse.value for d in found.distributions]) == 2
    scene = sweeps.choose_lever(edits.set_replicates(scene, 200), sweeps.levers(scene)[-1])
    assert swept(scene, "knob d in n + d")[1] == {3: approx((1, 32 / 11), abs=1e-4)}


def test_one_ball_from_the_urn(scene_of):
    _, exact = judged(scene_of("urn", 1, ("mle", "2*x[1] - 1"), m=20))
    assert [each.bias for each in exact] == approx([-19 / 2, 0])


def test_with_several_balls_the_largest_beats_twice_the_mean(scene_of):
    _, [largest, doubled] = judged(scene_of("urn", 5, ("mle", "2*mean(x) - 1"), m=20))
    assert largest.bias == approx(-sum((k / 20) ** 5 for k in range(20)))
    assert (doubled.bias, doubled.variance) == approx((0, 4 * 399 / 12 / 5))
    assert largest.mse < doubled.mse


def test_the_birth_rank_argument(scene_of):
    scene = edits.load_data(scene_of("urn", 1, ("mle", "2*x[1] - 1")), Dataset(np.array([1e11])))
    likeliest, unbiased = estimates_here(scene.problem, scene.contest, scene.seed)
    assert (likeliest, unbiased) == (1e11, 2e11 - 1)
    assert round((unbiased - 1e11) / 140e6) == 714


def test_noise_keeps_an_estimator_unbiased_and_makes_it_worse(scene_of):
    scene = scene_of("normal", 20, ("mean(x)", NOISY), sd=2)
    _, exact = judged(edits.set_knob(scene, knobs.NOISE, 1.5))
    assert [each.bias for each in exact] == [0, 0]
    assert [each.mse for each in exact] == approx([0.2, 0.2 + 1.5**2])


def test_the_noise_glides_with_its_knob(scene_of):
    scene = scene_of("normal", 20, ("mean(x)", NOISY))

    def noise(spread):
        contest = edits.set_knob(scene, knobs.NOISE, spread).contest
        return np.diff(estimates_here(scene.problem, contest, scene.seed))[0]

    assert noise(2) == approx(4 * noise(0.5))
    assert noise(2) != 0


@pytest.mark.parametrize(("formula", "n", "best"), [("c*x[1]", 1, 0.714), ("c*mean(x)", 10, 0.962)])
def test_shrinking_trades_bias_for_variance(scene_of, formula, n, best):
    scene = scene_of("normal", n, (formula,), known={"sd": 0.1**0.5}, mean=0.5, replicates=2000)
    points, least = swept(scene, "knob factor a")
    for a, standing in points.items():
        [exact], [simulated] = standing.exact, standing.simulated
        assert (exact.bias, exact.variance) == approx(((a - 1) * 0.5, a * a * 0.1 / n))
        assert simulated.mse.value == approx(exact.mse, abs=4.5 * simulated.mse.error + 1e-12)
    assert round(least[0][0], 3) == best
    assert swept(edits.set_value(scene, 0, 0.1), "knob factor a")[1][0][0] < best - 0.3


def test_the_binomial_mse_peaks_at_a_half_and_meets_the_bound(scene_of):
    points, _ = swept(scene_of("binomial", 1, known={"trials": 40}, replicates=2000), "truth p")
    assert max(points, key=lambda p: points[p].exact[0].mse) == 0.5
    for p, standing in points.items():
        assert standing.exact[0].mse == approx(p * (1 - p) / 40)
        assert (
            isinstance(standing.bound, Reason)
            if p in (0, 1)
            else standing.bound == approx(p * (1 - p) / 40)
        )


def test_the_mean_reaches_the_bound_and_a_biased_rival_goes_below(scene_of):
    found, exact = judged(
        scene_of("normal", 10, ("mean(x)", "c*mean(x)"), known={"sd": 2}, mean=0.5)
    )
    assert found.bound == approx(0.4) == exact[0].variance
    assert exact[1].variance < exact[1].mse < found.bound
    efficiency, error = found.efficiency(found.distributions[0].performance.mse)
    assert efficiency == approx(1, abs=4 * error)


def test_the_uniform_error_falls_as_one_over_n_squared_with_no_bound(scene_of):
    points, _ = swept(scene_of("uniform", 10, upper=3, replicates=400), "n")
    assert (min(points), max(points)) == (1, 1000)
    for n, standing in points.items():
        assert standing.exact[0].mse == approx(18 / ((n + 1) * (n + 2)))
        assert "support depends" in standing.bound.text


def test_the_exponential_rate_is_biased_and_at_n_2_has_no_variance(scene_of):
    assert judged(scene_of("exponential", 20, rate=2))[1][0].bias == approx(2 / 19)
    found, [exact] = judged(scene_of("exponential", 2, rate=2))
    assert (exact.bias, exact.variance) == (approx(2, rel=1e-5), None)
    assert "variance is infinite" in found.distributions[0].performance.mse.text


def test_the_cauchy_mean_has_quartiles_but_no_moments(scene_of):
    found, [exact] = judged(scene_of("cauchy", 30, ("mean(x)",), location=1, scale=2))
    [simulated] = found.distributions
    assert isinstance(simulated.performance.bias, Reason)
    assert exact.bias is exact.variance is None
    for p, expected in ((0.25, -1), (0.5, 1), (0.75, 3)):
        value, error = simulated.quantile(p)
        assert value == approx(expected, abs=4 * error)
        assert exact.law.quantile(p) == approx(expected, abs=1e-3)
    assert found.span[1] - found.span[0] < 40
    assert simulated.histogram.outside == approx(
        10_000 * exact.law.beyond(1, np.ptp(found.span) / 2), rel=0.15
    )


def test_a_sweep_fills_in_and_ignores_where_its_lever_stands(scene_of):
    scene = scene_of("normal", 20, replicates=2000)
    lever = sweeps.true_levers(scene)[0]
    track = sweeps.Track.of(scene, lever)
    assert track == sweeps.Track.of(lever.moved(scene, 3), lever)
    first, *_, last = filter(
        None, sweeps.error_sweep(track, sweeps.Lineup.of(scene, lever), scene.repeats)
    )
    assert (list(first.points), len(last.points)) == ([-5, 0, 5], 33)
    assert first.done < last.done == last.total
