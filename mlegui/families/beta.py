import numpy as np
from scipy.special import betainc, betaincinv, digamma

from mlegui.core.family import Family, Obstacles, Tails
from mlegui.core.parameter import POSITIVE, Parameter
from mlegui.core.roots import settle
from mlegui.core.samples import Samples, average
from mlegui.core.types import Array, Theta, Values
from mlegui.families.shared import BOUNDED, no_spread, too_tight
from mlegui.formula.special import log1p, log_binomial, polygamma


def moments(x: Samples, a: Values | None, b: Values | None) -> Theta:
    if a is not None:
        return a, a * (1 - x.mean) / x.mean
    if b is not None:
        return b * x.mean / (1 - x.mean), b
    total = x.mean * (1 - x.mean) / x.variance - 1
    return total * x.mean, total * (1 - x.mean)


def starts(x: Samples, a: Values | None, b: Values | None) -> list[Theta]:
    return [[np.clip(value, 0.02, 1e15) for value in moments(x, a, b)]]


def solve(x: Samples, a: Values | None, b: Values | None) -> Theta | None:
    if a is not None or b is not None:
        return None
    logs = np.stack([x.logs.mean, average(log1p(-x.values), None)], axis=1)
    return tuple(settle(_newton_step, logs, starts(x, a, b)[0]))


def _newton_step(logs: Array, a: Array, b: Array) -> tuple[Theta, Array]:
    """`logs` holds the means of log x and log(1 − x)."""
    shapes = np.array([a, b, a + b])
    slopes, bends = digamma(shapes), polygamma(1, shapes)
    scores = (logs.T - slopes[:2] + slopes[2]) / bends[:2]
    shared = scores.sum(axis=0) / (1 / bends[2] - (1 / bends[:2]).sum(axis=0))
    changes = (scores + shared / bends[:2]) / shapes[:2]
    return shapes[:2] / (1 - np.minimum(changes, 0.75)), np.square(changes).sum(axis=0)


def obstacles(x: Samples, a: Values | None, b: Values | None) -> Obstacles:
    if a is None and b is None:
        yield from no_spread(x, None, None)
        yield from too_tight(x, np.minimum(*moments(x, a, b)))


def tails(n: int, free: frozenset[str], a: float, b: float) -> Tails:
    """A shape is huge when the values crowd together, or all crowd against the far end."""
    crowded = (n - 1) / 2 if len(free) == 2 else np.inf
    fits = {"a": min(crowded, n * b), "b": min(crowded, n * a)}
    return Tails(near_zero=a, mle=fits, moments=fits)


FAMILY = Family(
    name="beta",
    title="Beta",
    group=BOUNDED,
    parameters=(
        Parameter("a", "a", POSITIVE, 2, (0.3, 20)),
        Parameter("b", "b", POSITIVE, 4, (0.3, 20)),
    ),
    density="x^(a - 1) * (1 - x)^(b - 1) / beta(a, b)",
    support="(0, 1)",
    draw=lambda generator, size, a, b: generator.beta(a, b, size),
    quantile=lambda p, a, b: betaincinv(a, b, p),
    cdf=lambda x, a, b: betainc(a, b, x),
    precise_log=lambda x, a, b: (
        log_binomial(a, b, x, 1 - x) + np.log(a * b / (a + b) / (1 - x)) - np.log(x)
    ),
    solve=solve,
    starts=starts,
    obstacles=obstacles,
    moments=moments,
    mean="a/(a + b)",
    variance="a*b/((a + b)^2*(a + b + 1))",
    tails=tails,
)
