import numpy as np
from scipy.special import betainc, betaincinv

from mlegui.core.family import Family, Obstacles, Tails
from mlegui.core.parameter import POSITIVE, Parameter
from mlegui.core.samples import Samples
from mlegui.core.types import Theta, Values
from mlegui.families.shared import BOUNDED, no_spread, too_tight
from mlegui.formula.special import log_binomial


def moments(x: Samples, a: Values | None, b: Values | None) -> Theta:
    if a is not None:
        return a, a * (1 - x.mean) / x.mean
    if b is not None:
        return b * x.mean / (1 - x.mean), b
    total = x.mean * (1 - x.mean) / x.variance - 1
    return total * x.mean, total * (1 - x.mean)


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
    starts=lambda x, a, b: [[np.clip(value, 0.02, 1e15) for value in moments(x, a, b)]],
    obstacles=obstacles,
    moments=moments,
    mean="a/(a + b)",
    variance="a*b/((a + b)^2*(a + b + 1))",
    tails=tails,
)
