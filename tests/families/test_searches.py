"""The quick searches find the peak that a slow and independent one does."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from mlegui.core.fit import fit_sample
from mlegui.core.model import Model
from mlegui.families import CATALOGUE
from mlegui.formula.special import log1p

Z = stats.norm.ppf((np.arange(40) + 0.5) / 40)


def fit(name, x, **known):
    return fit_sample(Model.of(CATALOGUE[name], known), np.array(x, dtype=float))


@np.errstate(all="ignore")
def polished(log_density, x, start):
    found = optimize.minimize(
        lambda theta: -log_density(x, *theta).sum(),
        start,
        method="Nelder-Mead",
        options={"xatol": 1e-7, "fatol": 1e-9, "maxfev": 3000},
    )
    return found.x, -found.fun


def mixture(x, w, m1, s1, m2, s2):
    first, second = (np.exp(-np.square((x - m) / s) / 2) / s for m, s in ((m1, s1), (m2, s2)))
    return np.log(w * first + (1 - w) * second) - np.log(2 * np.pi) / 2


def student(x, location, scale, df):
    tail = (df + 1) / 2 * np.log1p(np.square((x - location) / scale) / df)
    return -np.log(scale * np.sqrt(df)) - special.betaln(df / 2, 0.5) - tail


@pytest.mark.parametrize(("n", "width"), [(40, 0.01), (1000, 0.0002)])
def test_a_narrow_component_inside_a_wide_one_is_found(n, width):
    x = np.r_[stats.norm.ppf((np.arange(n) + 0.5) / n), 0.4 + width * Z[3::6]]
    theta, top = polished(mixture, x, (1 - 7 / len(x), 0, 1, 0.4, width))
    found = fit("normal-mixture", x)
    assert found.loglik == pytest.approx(top, abs=1e-7)
    assert found.theta == pytest.approx(theta, abs=1e-4)


@pytest.mark.parametrize("unit", [1e-40, 1e40])
@pytest.mark.parametrize("repeats", [1, 10])
def test_single_precision_and_bins_do_not_limit_a_mixture(unit, repeats):
    x = np.repeat(np.r_[Z, 3 + Z[::2] / 2], repeats)
    theta, _ = polished(mixture, x, (0.6, 0, 1, 3, 0.5))
    units = [1, unit, unit, unit, unit]
    assert fit("normal-mixture", x * unit).theta / units == pytest.approx(theta, abs=1e-5)


@pytest.mark.parametrize(
    ("x", "start"),
    [
        (np.r_[Z, 1e6 + Z[::2]], (0, 1, 0.2)),  # its kurtosis is under a normal's
        (np.r_[Z[::2], 1e6 + Z[::3], -1e6 + Z[::3]], (0, 1, 0.1)),
        ([-1.2, -0.4, 0.3, 0.302, 0.305, 0.9, 1.6], (0.302, 0.002, 0.3)),
    ],
)
def test_a_student_t_peak_on_a_crowd_of_values_is_found(x, start):
    theta, top = polished(student, np.array(x), start)
    assert top > stats.norm.logpdf(x, np.mean(x), np.std(x)).sum()
    assert fit("student-t", x).theta == pytest.approx(theta, rel=1e-4, abs=1e-5)


@pytest.mark.parametrize("df", [1, 5, 40])
def test_the_student_t_is_fitted_to_many_digits(df):
    found = fit("student-t", stats.t.ppf((np.arange(3000) + 0.3) / 3000, df))
    local = found.likelihood.local(found.theta[:, None], (0, 1, 2))
    step = np.linalg.solve(local.hessian[..., 0], local.gradient[:, 0])
    assert found.theta[2] == pytest.approx(df, rel=0.2)
    assert step / found.theta[[1, 1, 2]] == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize("theta", [(0.3, -5, 0.2, 5, 4), (0.01, 0, 1e-3, 1e3, 1), (1, 0, 1, 9, 2)])
def test_mixture_quantiles_hold_across_gaps_and_in_the_tails(theta):
    p = np.array([1e-15, 1e-6, 0.009, 0.011, 0.2999, 0.3001, 0.9, 1 - 1e-9])
    x, (w, m1, s1, m2, s2) = CATALOGUE["normal-mixture"].value_at(p, theta), theta
    levels = w * stats.norm.cdf(x, m1, s1) + (1 - w) * stats.norm.cdf(x, m2, s2)
    assert levels == pytest.approx(p, rel=1e-11, abs=0)


def test_the_quick_log1p_is_numpys():
    z = np.r_[np.geomspace(1e-300, 1e300, 2000), -np.geomspace(1e-300, 1, 2000), 0, np.inf, -2]
    with np.errstate(all="ignore"):
        assert log1p(z) == pytest.approx(np.log1p(z), rel=1e-15, abs=0, nan_ok=True)
