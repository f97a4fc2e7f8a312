import numpy as np
from scipy.special import betainc, betaincinv

from mlegui.core.family import Family, Obstacles
from mlegui.core.parameter import POSITIVE, Parameter
from mlegui.core.samples import Samples
from mlegui.core.types import Theta, Values
from mlegui.families.shared import BOUNDED, no_spread, too_tight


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
    starts=lambda x, a, b: [[np.clip(value, 0.02, 1e15) for value in moments(x, a, b)]],
    obstacles=obstacles,
    moments=moments,
    mean="a/(a + b)",
    variance="a*b/((a + b)^2*(a + b + 1))",
    tails=dict.fromkeys("ab", "if(k == 2, (n - 1)/2, inf)"),
)
