"""Rescaled or shifted data give the correspondingly changed fit, errors and intervals."""

import numpy as np
import pytest

from mlegui.core.fit import fit_sample
from mlegui.core.information import standard_error
from mlegui.core.intervals import profile_interval
from mlegui.core.model import Model
from mlegui.core.targets import Target
from mlegui.core.types import Reason
from mlegui.families import CATALOGUE

# What each parameter becomes when x becomes c·x + d.
CHANGES = {
    "location": lambda value, c, d: c * value + d,
    "scale": lambda value, c, d: c * value,
    "rate": lambda value, c, d: value / c,
    "square": lambda value, c, d: c * c * value,
    "log": lambda value, c, d: value + np.log(c),
    "shape": lambda value, c, d: value,
}
SHIFTABLE = {
    **dict.fromkeys(("normal", "laplace", "logistic", "cauchy", "gumbel"), "location scale"),
    "student-t": "location scale shape",
    "normal-mixture": "shape location scale location scale",
}
SCALABLE = {
    **SHIFTABLE,
    **{"white-noise": "square", "exponential": "rate", "gamma": "shape rate"},
    **{"weibull": "shape scale", "lognormal": "log shape", "rayleigh": "scale"},
    **{"pareto": "scale shape", "uniform": "scale"},
}


def answers(model, x):
    """ℓ, and by parameter the estimate, then estimate + error and the profile's ends."""
    fit, rows = fit_sample(model, x), []
    for i, estimate in enumerate(fit.theta):
        target = Target.parameter(model.family, i)
        error = standard_error(fit, target)
        rows.append([estimate])
        if not isinstance(error, Reason):
            interval = profile_interval(fit, target, 0.95)
            rows[-1] += [estimate + error, interval.low, interval.high]
    return fit.loglik, rows


@pytest.mark.parametrize("name", SCALABLE)
def test_the_fit_follows_the_units(name):
    family, generator = CATALOGUE[name], np.random.default_rng(len(name))
    x = family.sample(generator, (1, 60), [p.default for p in family.parameters])[0]
    changes = [(1e-12, 0), (1e12, 0), (10 ** generator.uniform(-9, 9), 0)]
    if name in SHIFTABLE:
        x = (x + 1e8) - 1e8  # so that the shift itself is exact
        changes.append((1, 1e8))
    model = Model.of(family, {})
    loglik, rows = answers(model, x)
    for c, d in changes:
        new_loglik, new_rows = answers(model, c * x + d)
        assert new_loglik == pytest.approx(loglik - len(x) * np.log(c), abs=1e-7)
        for kind, row, new_row in zip(SCALABLE[name].split(), rows, new_rows, strict=True):
            wanted = CHANGES[kind](np.array(row), c, d)
            error = abs(wanted[1] - wanted[0]) if len(row) > 1 else 1e-6 * c
            assert new_row == pytest.approx(wanted, rel=0, abs=1e-4 * error)
