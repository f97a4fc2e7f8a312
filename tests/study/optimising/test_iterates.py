import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, stats

from mlegui.cli import main
from mlegui.core.course import Course
from mlegui.core.fates import Fate
from mlegui.core.model import Model
from mlegui.core.optimisers import run
from mlegui.core.quadrature import nodes
from mlegui.families import CATALOGUE
from mlegui.study.dataset import Dataset
from mlegui.study.edits import scene_for
from mlegui.study.fitting import fitted, observations
from mlegui.study.optimising import basins, mixing, race, strides
from mlegui.study.optimising.options import Heat, em_heat, entrants, heat_of, lone_heat, set_opening
from mlegui.study.requests import ask
from mlegui.study.scene import Problem

SCENES = {name: scene_for(family) for name, family in CATALOGUE.items() if name != "urn"}
PAIRS = [(name, each) for name, scene in SCENES.items() for each in entrants(scene.model)]
FIVE = [-1.2, 0.1, 0.3, 0.9, 2.0]
TWO_CLUSTERS = [-5.0, -4.8, 4.7, 5.0, 5.2]


def problem(name, x, **known):
    return Problem(Model.of(CATALOGUE[name], known), Dataset(np.array(x, dtype=float)))


def solo(case, name, size=None, most=300, **start):
    return race.solo(case, name, start, size, most).paths[name]


def slopes(function, theta, ways):
    """Central differences along each column of `ways`."""
    return (
        np.array([function(theta + 1e-5 * w) - function(theta - 1e-5 * w) for w in ways.T]) / 2e-5
    )


def nearest_weights(point):
    level = optimize.brentq(lambda c: np.maximum(point - c, 0).sum() - 1, -1e6, 1e6, xtol=1e-14)
    return np.maximum(point - level, 0)


def textbook_move(scene, name, theta, size):
    family, model, x = scene.family, scene.model, observations(scene.problem)
    ways = np.eye(len(theta))[:, list(model.free)]
    if family.simplex:
        ways = np.linalg.qr(model.directions)[0]

    def loglik(at):
        return family.log_pdf(x, at).sum()

    gradient = slopes(loglik, theta, ways)
    if name == "newton":
        hessian = slopes(lambda at: slopes(loglik, at, 10 * ways), theta, 10 * ways) / 100
        return -ways @ np.linalg.solve(hessian, gradient)
    if name == "scoring":
        values, weights = nodes(family, theta)
        scores = slopes(lambda at: family.log_pdf(values, at), theta, ways)
        return ways @ np.linalg.solve(len(x) * (scores * weights) @ scores.T, gradient)
    if name == "em":
        _, shares = family.latent.expect(x[None], theta[:, None])

        def lost(move):
            logs = family.latent.logs(x[None], (theta + ways @ move)[:, None])
            return np.nan_to_num(-np.where(shares > 0, shares * logs, 0).sum(), nan=1e9)

        options = {"xatol": 1e-7, "fatol": 1e-12, "maxiter": 5000, "maxfev": 5000}
        first = 0.01 * np.vstack([np.zeros(ways.shape[1]), np.eye(ways.shape[1])])
        options["initial_simplex"] = first
        return ways @ optimize.minimize(lost, first[0], method="Nelder-Mead", options=options).x
    if name == "backtracking":
        size *= 8
        while (
            not loglik(theta + size * ways @ gradient)
            >= loglik(theta) + size * gradient @ gradient / 4
        ):
            size /= 2
    aim = theta + size * ways @ gradient
    if name == "projected" and family.bounds.parameters & model.free_names:
        aim[0] = max(aim[0], x.max()) if family.name == "uniform" else min(aim[0], x.min())
    return aim - theta


@pytest.mark.parametrize(("family", "name"), PAIRS)
@np.errstate(all="ignore")
def test_every_optimiser_takes_the_textbook_step_in_every_family(family, name):
    scene = SCENES[family]
    found = race.raced(heat_of(scene)._replace(names=(name,), most_steps=12))
    path = found.paths[name]
    expected = textbook_move(scene, name, found.start, found.step_size)
    assert path.theta[:, 1] - found.start == pytest.approx(expected, rel=5e-3, abs=1e-6)
    if name in ("newton", "scoring") and scene.model.smooth == scene.model.free:
        assert path.fate is Fate.PEAK
    if name in ("backtracking", "em"):
        assert (np.diff(path.height) >= 0).all()

    others = path.theta[:, [1, 0]] if path.height[1] > -np.inf else path.theta[:, [0, 0]]
    together = run(found.course, name, others, found.step_size, 3).path(1)
    assert together.theta[:, :2] == pytest.approx(path.theta[:, :2])
    step = ask(strides.stride, heat_of(scene)._replace(names=(name,), most_steps=12), 0).result()
    assert all(
        step.at(0, g) == pytest.approx(step.at(0, step.loglik)) for g in step.guides.values()
    )
    if name == "em":
        assert (step.guides["lower bound"] <= step.loglik + 1e-9).all()


def test_newton_for_an_exponential_rate_matches_a_hand_calculation():
    rates = [0.1]
    for _ in range(4):
        rates.append(2 * rates[-1] - 2 * rates[-1] ** 2)  # the mean is 2
    path = solo(problem("exponential", [1, 2, 3]), "newton", rate=0.1)
    assert path.theta[0, :5] == pytest.approx(rates, rel=1e-14)


def test_em_for_two_normals_matches_scipy():
    x = np.array([-2.1, -1.7, -1.0, -0.4, 0.2, 1.9, 2.4, 2.6, 3.1, 3.9])
    start = {"weight1": 0.3, "mean1": 0, "sd1": 1, "mean2": 1, "sd2": 2}
    parts = np.array([0.3 * stats.norm.pdf(x, 0, 1), 0.7 * stats.norm.pdf(x, 1, 2)])
    path = solo(problem("normal-mixture", x), "em", **start)
    expected = [(parts[0] / parts.sum(axis=0)).mean()]
    for share in parts / parts.sum(axis=0):
        mean = np.average(x, weights=share)
        expected += [mean, np.average((x - mean) ** 2, weights=share) ** 0.5]
    assert path.theta[:, 1] == pytest.approx(expected, rel=1e-12)
    assert path.height[0] + fitted(problem("normal-mixture", x)).loglik == pytest.approx(
        np.log(parts.sum(axis=0)).sum()
    )


def test_the_projection_on_the_simplex_is_the_euclidean_one():
    scene = SCENES["mixture-weights"]
    points = np.random.default_rng(1).normal(0.3, 0.7, (3, 40))
    projected = Course(fitted(scene.problem), scene.model).project(points)
    assert pytest.approx(np.array([nearest_weights(p) for p in points.T])) == projected.T


@pytest.mark.parametrize(
    ("case", "name", "size", "start", "fate"),
    [
        # With n = 5 and σ = 1, the gradient step multiplies the error by 1 − 5 · size.
        (problem("normal", FIVE, sd=1), "gradient", 0.3, {"mean": 3}, Fate.PEAK),
        (problem("normal", FIVE, sd=1), "gradient", 0.4, {"mean": 3}, Fate.OSCILLATING),
        (problem("normal", FIVE, sd=1), "gradient", 0.401, {"mean": 3}, Fate.RAN_AWAY),
        (problem("normal", FIVE, sd=1), "gradient", 1e20, {"mean": 3}, Fate.RAN_AWAY),
        (problem("normal", FIVE, sd=1), "gradient", 1e-12, {"mean": 3}, Fate.UNFINISHED),
        (problem("logistic", FIVE, scale=1), "gradient", 3, {"location": 3}, Fate.OSCILLATING),
        (problem("cauchy", FIVE, scale=1), "newton", None, {"location": 9}, Fate.RAN_AWAY),
        (problem("cauchy", FIVE), "newton", None, {"location": 9, "scale": 1}, Fate.RAN_AWAY),
        (problem("normal", FIVE), "scoring", None, {"mean": 9, "sd": 1e-6}, Fate.PEAK),
        (
            problem("cauchy", TWO_CLUSTERS, scale=1),
            "scoring",
            None,
            {"location": -6},
            Fate.LOCAL_MAXIMUM,
        ),
        (problem("cauchy", TWO_CLUSTERS, scale=1), "newton", None, {"location": -1}, Fate.LEVEL),
        (problem("exponential", [1, 2, 3]), "newton", None, {"rate": 1.1}, Fate.LEFT_DOMAIN),
        (problem("bernoulli", [0, 1, 1]), "projected", 1, {"p": 0.2}, Fate.IMPOSSIBLE),
        (problem("bernoulli", [1, 1, 1]), "projected", 0.1, {"p": 0.2}, Fate.PEAK),
        (problem("uniform", [1, 2, 3]), "projected", 1, {"upper": 5}, Fate.PEAK),
        (problem("laplace", FIVE, scale=1), "newton", None, {"location": 3}, Fate.NO_STEP),
    ],
)
def test_each_ending_gets_its_name(case, name, size, start, fate):
    assert solo(case, name, size, **start).fate is fate


@pytest.mark.parametrize(
    ("opening", "fate"),
    [("overlapping", Fate.PEAK), ("switched", Fate.SWAPPED), ("collapsing", Fate.COLLAPSED)],
)
def test_each_opening_teaches_its_lesson(opening, fate):
    _, path = race.raced(em_heat(set_opening(SCENES["normal-mixture"], opening))).lone
    assert path.fate is fate
    assert (np.diff(path.height) > 0).all()


def test_newtons_basin_for_an_exponential_rate_ends_at_twice_the_estimate():
    heat = Heat(problem("exponential", [1, 2, 3]), (0,), (None,), ("newton",), None, 30)
    found = ask(basins.basins, heat).result()
    edges = np.linspace(*found.ranges[0], found.cells.size + 1)
    fates = [found.endings[cell].fate for cell in found.cells[0]]
    rates = (edges[1:] + edges[:-1]) / 2
    assert fates == [Fate.PEAK if rate < 1 else Fate.LEFT_DOMAIN for rate in rates]


def test_the_lagrange_sums_meet_n_except_for_a_weight_of_zero():
    scene = SCENES["mixture-weights"]
    scene = mixing.simulate(scene, ask(mixing.vanishing_weight, scene.problem).result())
    heat = lone_heat(scene, "em")._replace(most_steps=300)
    found = ask(mixing.lagrange, heat, None).result()
    densities = stats.norm.pdf(observations(scene.problem), [[-2], [0], [2]])
    assert found.sums == pytest.approx((densities / (found.weights @ densities)).sum(axis=1))
    assert [*found.sums[:2], found.multiplier] == pytest.approx([100] * 3, rel=1e-3)
    assert found.sums[2] < 99 and found.vanishing.tolist() == [False, False, True]
    assert race.raced(heat).lone[1].fate is Fate.PEAK


def test_known_weights_stay_put():
    scene = replace(SCENES["mixture-weights"], known=frozenset({"weight1"}))
    for path in race.raced(heat_of(scene)).paths.values():
        assert path.theta[0] == pytest.approx(0.2) and path.theta.sum(axis=0) == pytest.approx(1)


@pytest.fixture
def command(tmp_path, capsys):
    (file := tmp_path / "traffic.csv").write_text("days\n65\n")

    def fit(options):
        known = ["--model", "binomial", "--known", "trials=100"]
        status = main(["fit", str(file), *known, *options.split()])
        return status, *capsys.readouterr()

    return fit


def test_the_command_lists_the_iterates(command):
    answer = json.loads(command("--optimiser gradient --start p=0.2 --step-size 0.001 --json")[1])
    assert answer["path"][:2] == [{"p": 0.2}, {"p": pytest.approx(0.2 + 0.001 * (325 - 43.75))}]
    assert (answer["outcome"], answer["path"][-1]["p"]) == ("converged", pytest.approx(0.65))
    answer = json.loads(command("--optimiser gradient --start p=0.2 --step-size 0.01 --json")[1])
    assert (answer["outcome"], answer["estimate"]) == ("diverged", {"p": 0.65})
    assert "not there after 5 steps" in command("--optimiser gradient --max-steps 5")[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--optimiser em", "not a mixture"),
        ("--optimiser newton --start p=2", "at most 1"),
        ("--optimiser newton --start trials=5", "is known"),
        ("--optimiser gradient --step-size 0", "greater than 0"),
        ("--start p=0.2", "need an --optimiser"),
    ],
)
def test_the_command_explains_what_it_cannot_use(command, options, cause):
    status, _, message = command(options)
    assert status == 1 and cause in message
