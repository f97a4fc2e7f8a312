"""Simulated fits a second at n = 50, drawing included, beside loops over scipy and iminuit.

    uv run --group benchmarks python tests/benchmarks/fits.py [FAMILY...]

Everything runs on one thread and is timed in processor time. The peers draw with numpy, as
mlegui does. iminuit gets a hand-written cost, starts from the truth and skips its error matrix.
"""

import sys
import time
import warnings

import numpy as np
from iminuit import Minuit
from scipy import stats
from scipy.special import betaln, gammaln

from mlegui.core.estimators import Estimator
from mlegui.core.model import Model
from mlegui.core.simulate import Experiment, simulate
from mlegui.core.targets import Target
from mlegui.families import CATALOGUE
from mlegui.families.typed import Definition, family_for

N = 50
SECONDS = 0.3
ROUNDS = 3  # the best one counts, for every contestant


def gamma(x):
    mean, mean_log = x.mean(), np.log(x).mean()
    return lambda a, b: -N * (a * np.log(b) - gammaln(a) + (a - 1) * mean_log - b * mean)


def beta(x):
    low, high = np.log(x).mean(), np.log1p(-x).mean()
    return lambda a, b: -N * ((a - 1) * low + (b - 1) * high - betaln(a, b))


def weibull(x):
    logs = np.log(x)

    def cost(k, s):
        z = k * (logs - np.log(s))
        return (np.exp(z) - z).sum() - N * np.log(k)

    return cost


def cauchy(x):
    return lambda m, s: N * np.log(s) + np.log1p(np.square((x - m) / s)).sum()


def gumbel(x):
    return lambda m, s: N * np.log(s) + ((x - m) / s + np.exp((m - x) / s)).sum()


def laplace(x):
    return lambda m, s: N * np.log(s) + np.abs(x - m).sum() / s


def logistic(x):
    return lambda m, s: N * np.log(s) + 2 * np.log(np.cosh((x - m) / (2 * s))).sum()


def student_t(x):
    def cost(m, s, df):
        constant = np.log(s) + np.log(df) / 2 + betaln(df / 2, 0.5)
        return N * constant + (df + 1) / 2 * np.log1p(np.square((x - m) / s) / df).sum()

    return cost


def negative_binomial(x):
    total = x.sum()
    return lambda m, r: (
        N * (gammaln(r) + r * np.log1p(m / r)) - gammaln(x + r).sum() - total * np.log(m / (m + r))
    )


def normal_mixture(x):
    def part(m, s):
        return np.exp(-np.square((x - m) / s) / 2) / s

    return lambda w, m1, s1, m2, s2: -np.log(w * part(m1, s1) + (1 - w) * part(m2, s2)).sum()


# By family: −ℓ for iminuit, and scipy's fit where it has one.
PEERS = {
    "gamma": (gamma, lambda x: stats.gamma.fit(x, floc=0)),
    "cauchy": (cauchy, stats.cauchy.fit),
    "beta": (beta, lambda x: stats.beta.fit(x, floc=0, fscale=1)),
    "weibull": (weibull, lambda x: stats.weibull_min.fit(x, floc=0)),
    "gumbel": (gumbel, stats.gumbel_r.fit),
    "laplace": (laplace, stats.laplace.fit),
    "logistic": (logistic, stats.logistic.fit),
    "student-t": (student_t, stats.t.fit),
    "negative-binomial": (negative_binomial, None),
    "normal-mixture": (normal_mixture, None),
}


def typed(name):
    """A built-in family's formula, as a user would type it: nothing else is known of it."""
    family = CATALOGUE[name]
    ranges = tuple((p.name, f"({p.domain.low}, {p.domain.high})") for p in family.parameters)
    return family_for(
        Definition(name=name, density=family.density, support=family.support, parameters=ranges)
    )


def rate(run):
    """`run(count)` makes that many fits. The count grows until it takes long enough to time."""

    def timed(count):
        start = time.process_time()
        run(count)
        return time.process_time() - start

    count = 2
    run(count)
    while timed(count) < SECONDS:
        count *= 2
    return count / min(timed(count) for _ in range(ROUNDS))


def compare(label):
    name = label.removeprefix("typed-")
    family, (cost_for, scipy_fit) = CATALOGUE[name], PEERS[name]
    model = Model.of(family if name == label else typed(name), {})
    truth = tuple(float(p.default) for p in family.parameters)
    scipy_fit = scipy_fit if name == label else None  # it cannot fit a formula
    limits = [(p.domain.low + 1e-9, p.domain.high) for p in family.parameters]
    generator = np.random.default_rng(1)

    def own(count):
        target, mle = Target.parameter(model.family, 0), Estimator.read(model, "mle")
        list(simulate(Experiment(model, truth, N, count, seed=1), target, (mle,), threads=1))

    def minuit_fit(x):
        minuit = Minuit(cost_for(x), *truth)
        minuit.errordef, minuit.strategy, minuit.limits = Minuit.LIKELIHOOD, 0, limits
        minuit.migrad()

    def loop(fit):
        return lambda count: [fit(family.draw(generator, (1, N), *truth)[0]) for _ in range(count)]

    ours = rate(own)
    with warnings.catch_warnings(action="ignore"):
        peers = [rate(loop(fit)) if fit else np.nan for fit in (scipy_fit, minuit_fit)]
    cells = "".join(f"{value:12,.0f}".replace("nan", "  –") for value in (ours, *peers))
    print(f"{label:18}{cells}{ours / np.nanmax(peers):11.1f}×", flush=True)


if __name__ == "__main__":
    names = sys.argv[1:] or ["gamma", "cauchy", "typed-gamma"]
    if not {name.removeprefix("typed-") for name in names} <= set(PEERS):
        sys.exit(f"Choose from {', '.join(PEERS)}, or typed-gamma and the like.")
    print(f"{'fits a second':18}{'mlegui':>12}{'scipy':>12}{'iminuit':>12}{'ratio':>12}")
    for name in names:
        compare(name)
