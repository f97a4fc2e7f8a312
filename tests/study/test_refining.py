"""A large sample's pictures: close at once, and exact in the end."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, stats

from mlegui.core.sketches import sketched
from mlegui.families import CATALOGUE
from mlegui.study import edits
from mlegui.study.estimating.curves import section
from mlegui.study.estimating.hypotheses import plausible
from mlegui.study.estimating.options import Along
from mlegui.study.fitting import fitted, observations
from mlegui.study.landscape import guess, landscape
from mlegui.study.requests import AT_LEISURE, ask


def scene_of(name, n):
    return replace(edits.scene_for(CATALOGUE[name]), n=n)


def first_and_last(request):
    first = next(step for step in request.steps() if step not in (None, AT_LEISURE))
    return first, request.result()


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_sketch_has_the_peak_of_its_sample_and_nothing_higher(name):
    scene = scene_of(name, 5000)
    fit, rough = (
        fitted(scene.problem),
        landscape(scene.problem._replace(rough=True), scene.axes, False),
    )
    sketch = sketched(fit).likelihood
    assert sketch.cost <= 300
    assert sketch(fit.theta[:, None])[0] == pytest.approx(fit.loglik, abs=0.01)
    found = [*rough][-1].section
    exact = fit.likelihood(found.theta[:, ::7]) - fit.loglik
    near = (exact > -8) & (found.height.ravel()[::7] > -np.inf)
    assert found.height.ravel()[::7][near] == pytest.approx(exact[near], rel=0.1, abs=0.25)
    assert found.height.max() < 0.1


def test_a_degenerate_fit_still_has_a_profile():
    along = Along(scene_of("normal-mixture", 2).problem, 0, True)
    for found in first_and_last(ask(section, along)):
        assert found.section.height.max() == pytest.approx(0, abs=1e-9)


def test_a_surface_and_the_guess_end_exact():
    scene = scene_of("cauchy", 5000)
    x = observations(scene.problem)

    def loglik(theta):
        return stats.cauchy.logpdf(x[:, None], *theta).sum(axis=0)

    first, last = first_and_last(ask(landscape, scene.problem, scene.axes, False))
    assert first.section.height.size < last.section.height.size
    theta, height = last.section.theta[:, ::41], last.section.height.ravel()[::41]
    assert height + last.loglik == pytest.approx(loglik(theta), rel=1e-12)
    first, last = first_and_last(ask(guess, scene.problem, scene.axes, (3.0, 9.0)))
    assert last.loglik == pytest.approx(loglik([3.0, 9.0])[0], rel=1e-12)
    assert last.loglik != first.loglik == pytest.approx(last.loglik, rel=0.01)


@pytest.mark.parametrize("n", [30, 1000])
def test_a_profile_and_its_interval_end_exact(n):
    along = Along(scene_of("logistic", n).problem, 0, True)
    x, peak = observations(along.problem), fitted(along.problem).loglik

    def height(location):
        def cost(log_scale):
            return -stats.logistic.logpdf(x, location, np.exp(log_scale)).sum()

        return -optimize.minimize_scalar(cost).fun - peak

    first, last = (each.section for each in first_and_last(ask(section, along)))
    near = np.flatnonzero(last.height > -8)[::25]
    assert last.height[near] == pytest.approx([*map(height, last.grid[0][near])], abs=1e-7)
    assert first.height[near] == pytest.approx(last.height[near], abs=0.02)
    found = ask(plausible, along, 0.95).result()
    assert [*map(height, found.stretches[0])] == pytest.approx([-found.fall] * 2, abs=1e-4)
