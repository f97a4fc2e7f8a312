import numpy as np
from scipy.special import betaincc, xlog1py

from mlegui.core.domains import domain
from mlegui.core.family import Family, Obstacles, Rival
from mlegui.core.parameter import Parameter
from mlegui.core.roots import count_quantile, least_integer
from mlegui.core.samples import Samples, average, column
from mlegui.core.types import Array, Theta, Values
from mlegui.families.bernoulli import ODDS, SUCCESS, tails
from mlegui.families.shared import COUNTS, given
from mlegui.formula.special import log_binomial


def cdf(x: Array, p: float, trials: float) -> Array:
    return np.where(x < trials, betaincc(x + 1, trials - x, p), 1.0)


def solve(x: Samples, p: Values | None, trials: Values | None) -> Theta:
    def past_the_peak(trials: Array) -> Values:
        """Whether one more trial lowers ℓ, with p at its best unless it is known."""
        gain = -average(np.log1p(-x.values / column(trials + 1)), None)
        if p is not None:
            return gain + np.log1p(-p) <= 1e-15
        more, fewer = (xlog1py(t - x.mean, -x.mean / t) for t in (trials + 1, trials))
        return (gain - x.mean * np.log1p(1 / trials) + more - fewer <= 0) | _overspread(x)

    if trials is None:
        trials = least_integer(past_the_peak, np.maximum(x.max, 1) + 0 * given(p, 0))
    return given(p, x.mean / trials), trials


def _overspread(x: Samples) -> Values:
    return x.variance >= x.mean * (1 - 1e-12)


def obstacles(x: Samples, p: Values | None, trials: Values | None) -> Obstacles:
    if trials is None and p is None:
        yield (
            _overspread(x),
            "these counts are at least as spread as a Poisson's, so ℓ keeps rising as the "
            "number of trials grows. Make trials known, or use the Poisson model",
        )
    elif trials is None:
        yield p == 0, "with p = 0 the counts say nothing about the number of trials"


def moments(x: Samples, p: Values | None, trials: Values | None) -> Theta:
    p = given(p, 1 - x.variance / x.mean if trials is None else x.mean / trials)
    return p, given(trials, x.mean / p)


FAMILY = Family(
    name="binomial",
    title="Binomial",
    group=COUNTS,
    parameters=(SUCCESS, Parameter("trials", "N", domain("1..10^12"), 100, (1, 200), known=True)),
    density="choose(trials, x) * p^x * (1 - p)^(trials - x)",
    support="0..trials",
    draw=lambda generator, size, p, trials: generator.binomial(int(trials), p, size),
    quantile=lambda u, p, trials: count_quantile(
        u, lambda k: cdf(k, p, trials), trials * p, trials * p * (1 - p)
    ),
    cdf=cdf,
    precise_log=lambda x, p, trials: log_binomial(x, trials - x, p, 1 - p),
    solve=solve,
    obstacles=obstacles,
    moments=moments,
    mean="trials*p",
    variance="trials*p*(1 - p)",
    quantities=ODDS,
    rivals={
        "p": (Rival("Add one success, one failure", "(sum(x) + 1)/(n*trials + 2)"),),
        "trials": (Rival("Largest count", "max(x)"),),
    },
    tails=tails,
    sample_size=1,
)
