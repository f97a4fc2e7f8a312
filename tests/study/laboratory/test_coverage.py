import json

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mlegui.cli import main
from mlegui.core.coverage import Referee
from mlegui.core.fit import fit_sample
from mlegui.core.intervals import Interval, profile_interval, wald_interval
from mlegui.core.simulate import draw_batch
from mlegui.core.targets import Target
from mlegui.study.fitting import experiment_for
from mlegui.study.laboratory.coverage import (
    coverage,
    coverage_lever,
    coverage_sweep,
    exact_coverage_curve,
    ladder,
)
from mlegui.study.laboratory.sweeps import Track
from mlegui.study.requests import ask


def asked(function, scene, target=None):
    return ask(function, scene.problem, target or scene.target, 0.95, scene.repeats).result()


def test_the_wald_interval_for_a_rare_event_covers_63_9_percent(scene_of):
    scene = scene_of("bernoulli", 20, p=0.05)
    found, rungs = asked(coverage, scene), asked(ladder, scene)
    profile = stats.binom.cdf(3, 20, 0.05)  # the test keeps p = 0.05 for up to three successes
    assert rungs.exact == approx([0.6389401372568057, profile])
    for (share, error), exact in zip(found.shares, rungs.exact, strict=True):
        assert share == approx(exact, abs=4 * error)
    assert found.boundary == approx(10_000 * 0.95**20, rel=0.05)
    assert (np.isnan(rungs.ends[0, 0]) == (rungs.estimates == 0)).all()


def test_normal_mean_with_unknown_spread_follows_students_t(scene_of):
    n, z = 5, stats.norm.ppf(0.975)
    cuts = z * np.sqrt((n - 1) / n), np.sqrt((n - 1) * np.expm1(z * z / n))
    for (share, error), cut in zip(
        asked(coverage, scene_of("normal", n)).shares, cuts, strict=True
    ):
        assert share == approx(1 - 2 * stats.t.sf(cut, n - 1), abs=4 * error)


@pytest.mark.parametrize(
    ("name", "n", "target"),
    [
        ("bernoulli", 12, "p*(1 - p)"),  # not one-to-one
        ("normal", 4, "mean + 1.645*sd"),
        ("gamma", 6, "rate"),
        ("negative-binomial", 6, "mean"),  # the other parameter often lies on an edge
        ("pareto", 6, "shape"),  # the other parameter is irregular
        ("laplace", 6, "location"),
    ],
)
def test_the_batch_agrees_with_each_samples_own_intervals(scene_of, name, n, target):
    scene = scene_of(name, n, replicates=10)
    read, experiment = (
        Target.read(scene.family, target),
        experiment_for(scene.problem, scene.repeats),
    )
    referee, batch = Referee(scene.model, scene.values, n, read, 0.6), draw_batch(experiment, 0)

    def holds(interval):
        return isinstance(interval, Interval) and interval.low <= referee.truth <= interval.high

    fits = [fit_sample(scene.model, x) for x in batch.samples.values]
    alone = [[holds(f(fit, read, 0.6)) for fit in fits] for f in (wald_interval, profile_interval)]
    assert referee.hits(batch).tolist() == alone
    assert 0 < sum(alone[1]) < len(fits)


def test_coverage_against_the_truth(scene_of, monkeypatch):
    monkeypatch.setattr("mlegui.study.laboratory.coverage._EXACT_POINTS", 41)
    scene = scene_of("bernoulli", 10, replicates=1200)
    track = Track.of(scene, coverage_lever(scene))
    points = ask(coverage_sweep, track, "p", 0.95, scene.repeats).result().points
    truths, wald, _ = ask(exact_coverage_curve, track, "p", 0.95).result()
    shares = np.arange(1, 10)[:, None] / 10

    def expected(p):
        holds = abs(shares - p) <= stats.norm.ppf(0.975) * np.sqrt(shares * (1 - shares) / 10)
        return (holds * stats.binom.pmf(np.round(10 * shares), 10, p)).sum(axis=0)

    assert wald == approx(expected(truths))
    simulated = [each.shares[0].value for each in points.values()]
    assert simulated == approx(expected(np.array(list(points))), abs=0.1)


def test_the_command_reports_coverage_or_why_there_is_none(capsys):
    def run(*words):
        assert main(["simulate", "--n", "20", "--coverage", "--model", *words]) == 0
        return capsys.readouterr().out

    found = json.loads(run("bernoulli", "--true", "p=0.05", "--json"))["coverage"]
    assert found == approx({"wald": 0.639, "profile": 0.984}, abs=0.02)
    assert json.loads(run("uniform", "--json"))["coverage"] == {"wald": None, "profile": None}
    assert "support depends on θ" in run("uniform")
