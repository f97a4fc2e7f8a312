import numpy as np
import pytest
from scipy import optimize, stats

from mlegui.core.fit import fit_sample
from mlegui.core.model import Model
from mlegui.core.scales import frame_for
from mlegui.core.sections import FRAMED_FALL, curve, surface
from mlegui.core.sketches import sketched
from mlegui.families import CATALOGUE


def fitted(name, x, **known):
    return fit_sample(Model.of(CATALOGUE[name], known), np.asarray(x, dtype=float))


def test_a_surface_is_the_log_likelihood_and_its_frame_holds_the_peak():
    x = stats.gamma.rvs(3, scale=1e9, size=40, random_state=1)
    fit = fitted("gamma", x)
    section = surface(fit, (0, 1), frame_for(fit, (0, 1)), 65)
    shape, rate = section.grid
    near = section.height > -30
    exact = stats.gamma.logpdf(x, shape[near, None], scale=1 / rate[near, None]).sum(axis=1)
    assert section.height[near] == pytest.approx(exact - fit.loglik, abs=1e-8)
    assert (section.height > -FRAMED_FALL).sum() > 500  # the grid follows the ridge
    for values, (low, high) in zip(section.grid, section.ranges, strict=True):
        assert (
            low <= values[section.height > -4].min() and values[section.height > -4].max() <= high
        )


def test_a_profile_refits_the_other_parameters():
    x = stats.t.rvs(3, size=60, random_state=2)
    fit = fitted("student-t", x)
    section = surface(fit, (0, 2), frame_for(fit, (0, 2)), 25, profiled=True)
    for at in ((10, 9), (14, 15), (12, 7)):
        location, df = (values[at] for values in section.grid)
        best = optimize.minimize_scalar(
            lambda scale, df=df, location=location: -stats.t.logpdf(x, df, location, scale).sum(),
            bounds=(0.1, 5),
            options={"xatol": 1e-9},
        )
        assert section.height[at] == pytest.approx(-best.fun - fit.loglik, abs=1e-7)


def test_a_cliff_is_drawn_upright():
    fit = fitted("uniform", [0.3, 1.7, 2.2])
    section = curve(fit, 0, frame_for(fit, (0,)))
    [grid], top = section.grid, section.height.argmax()
    assert (grid[top], section.height[top - 1]) == (2.2, -np.inf)
    assert grid[top] - grid[top - 1] < 1e-14
    assert section.height[top:] == pytest.approx(-3 * np.log(grid[top:] / 2.2))


def test_a_curve_frames_rival_peaks():
    fit = fitted("cauchy", [-20, -20.5, 20, 20.6], scale=1)
    [(low, high)] = curve(fit, 0, frame_for(fit, (0,))).ranges
    assert low < -20 and high > 20


def test_a_large_samples_sketch_is_as_good_as_exact_near_the_peak():
    fit = fitted("cauchy", stats.cauchy.rvs(size=30_000, random_state=3))
    frame = frame_for(fit, (0, 1))
    assert sketched(fit).likelihood.cost < 100
    exact, sketch = (surface(each, (0, 1), frame, 13).height for each in (fit, sketched(fit)))
    assert sketch[exact > -20] == pytest.approx(exact[exact > -20], abs=0.01)


def test_a_mixtures_profiles_end_before_its_relabelled_twin():
    x = stats.norm.rvs(np.repeat([-2, 2], [35, 65]), random_state=1)
    fit = fitted("normal-mixture", x)
    along = curve(fit, 1, frame_for(fit, (1,)), profiled=True)
    over = surface(fit, (1, 2), frame_for(fit, (1, 2)), 25, profiled=True)
    for section in (along, over):
        assert section.height.max() == pytest.approx(0, abs=1e-6)
        assert section.grid[0][section.height > -4].max() < 0
        assert section.ranges[0][1] < 0
