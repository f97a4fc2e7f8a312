import numpy as np
from scipy.special import betaincc, pdtr

from mlegui.core.family import Family, Obstacles, Quantity, Tails
from mlegui.core.parameter import NON_NEGATIVE, POSITIVE_OR_INFINITE, Parameter
from mlegui.core.roots import count_quantile, settle
from mlegui.core.samples import Samples, column
from mlegui.core.types import Array, Theta, Values
from mlegui.families import poisson
from mlegui.families.shared import COUNTS, MEDIAN, all_zero, given
from mlegui.formula.special import log_binomial, log_poisson

_POISSON_LIKE = {np.inf: "these counts are no more spread than a Poisson's"}


def cdf(x: Array, mean: float, size: float) -> Array:
    return pdtr(x, mean) if size == np.inf else betaincc(x + 1, size, mean / (mean + size))


def draw(
    generator: np.random.Generator, count: tuple[int, int], mean: float, size: float
) -> Values:
    rates = mean if size == np.inf else generator.gamma(size, mean / size, count)
    return poisson.draw(generator, count, rates)


def precise_log(x: Array, mean: Values, size: Values) -> Values:
    total = mean + size
    plain = log_binomial(x, size, mean / total, size / total) - np.log1p(x / size)
    return np.where(size == np.inf, log_poisson(x, mean), plain)


def information(mean: float, size: float) -> Array | None:
    """None where the sum would be long, or would cancel."""
    total = mean + size
    top = mean + 10 * np.sqrt(mean * total / size) + 40 / np.log1p(size / mean)
    if not (top < 5000 and size * size < 1e5 * mean):
        return None
    k = np.arange(top)
    logs = np.log((k + size) / (k + 1) * (mean / total)).cumsum() - size * np.log1p(mean / size)
    above = np.exp(logs)[::-1].cumsum()[::-1]  # P(X > k)
    of_size = (above / np.square(k + size)).sum() - mean / (size * total)
    return np.diag([size / (mean * total), of_size])


def moments(x: Samples, mean: Values | None, size: Values | None) -> Theta:
    mean = given(mean, x.mean)
    excess = x.square_about(mean) - mean
    return mean, given(size, np.where(excess > 1e-12 * mean, mean * mean / excess, np.inf))


def solve(x: Samples, mean: Values | None, size: Values | None) -> Theta | None:
    if size is not None:
        return x.mean, size
    if mean is not None or (top := int(x.values.max()) + 1) > 4 * x.n + 200:
        return None
    cells = x.values.astype(np.intp) + top * np.arange(x.count)[:, None]
    tallies = np.bincount(cells.ravel(), minlength=top * x.count).reshape(-1, top)
    above = (x.n - tallies.cumsum(axis=1)) / x.n
    size = moments(x, None, None)[1]  # infinite exactly when the MLE is
    spread = size < np.inf
    size[spread] = settle(_newton_step, above[spread], (x.mean[spread], size[spread]))[1]
    return x.mean, size


def _newton_step(above: Array, mean: Array, size: Array) -> tuple[Theta, Array]:
    """In 1/size. `above` holds the share of the sample that exceeds 0, 1, 2, …"""
    k = np.arange(above.shape[1])
    parts, ratio = k / (column(size) + k), mean / size
    weighted, shortfall = above * parts, size * np.log1p(ratio) - mean
    slope = weighted.sum(axis=1) + shortfall
    bend = np.einsum("bk,bk->b", weighted, parts) + 2 * shortfall + mean * ratio / (1 + ratio)
    change = np.clip(slope / np.maximum(bend + np.abs(slope), 1e-300), -0.7, 2)
    return (mean, size / (1 + change)), change * change


def starts(x: Samples, mean: Values | None, size: None) -> list[Theta]:
    centre, matched = moments(x, mean, size)
    if mean is None:  # ℓ then has one peak, at size = ∞ exactly when the moments put it there
        return [(centre, np.minimum(matched, 1e9 * (1 + centre)))]
    return [(mean, np.minimum(matched, 100 * (1 + mean))), (mean, 0.5)]


def obstacles(x: Samples, mean: Values | None, size: Values | None) -> Obstacles:
    return all_zero(x, "nothing can be said about the size") if size is None else ()


FAMILY = Family(
    name="negative-binomial",
    title="Negative binomial",
    group=COUNTS,
    parameters=(
        Parameter("mean", "μ", NON_NEGATIVE, 5, (0.2, 20), at_edge={0.0: "every count is 0"}),
        Parameter("size", "r", POSITIVE_OR_INFINITE, 2, (0.2, 50), at_edge=_POISSON_LIKE),
    ),
    density="gamma(x + size)/(gamma(size)*factorial(x))"
    " * (mean/(mean + size))^x * (1 + mean/size)^(-size)",
    limit={"size": "mean^x * exp(-mean) / factorial(x)"},
    support="0..inf",
    information=information,
    draw=draw,
    quantile=lambda p, mean, size: count_quantile(
        p, lambda k: cdf(k, mean, size), mean, mean + mean * mean / size
    ),
    cdf=cdf,
    precise_log=precise_log,
    solve=solve,
    starts=starts,
    obstacles=obstacles,
    moments=moments,
    mean="mean",
    variance="mean + mean^2/size",
    quantities=(Quantity("dispersion 1/r", "1/size"),),
    rivals={"mean": (MEDIAN,)},
    # Some samples are no more spread than a Poisson's, and then the estimated size is infinite.
    tails=lambda *_: Tails(mle={"size": 0}, moments={"size": 0}),
    sample_size=50,
)
