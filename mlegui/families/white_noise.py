import numpy as np
from scipy.special import ndtr, ndtri

from mlegui.core.family import Family, Obstacles, Quantity, Rival
from mlegui.core.parameter import POSITIVE, Parameter
from mlegui.core.samples import Samples, mean_product
from mlegui.core.types import Theta
from mlegui.families.shared import REAL_LINE

_DECIBELS = "10*log10(variance)"


def solve(x: Samples, variance: None) -> Theta:
    return (mean_product(x.values, x.values),)


def obstacles(x: Samples, variance: None) -> Obstacles:
    if not x.values[:, 0].all():  # a quick test that nearly always settles it
        why = "every value is 0, so ℓ grows without bound as the variance shrinks"
        yield ~x.values.any(axis=1), why


FAMILY = Family(
    name="white-noise",
    title="White noise",
    group=REAL_LINE,
    parameters=(Parameter("variance", "v", POSITIVE, 4, (0.1, 20)),),
    density="1/sqrt(2*pi*variance) * exp(-x^2/(2*variance))",
    support="(-inf, inf)",
    draw=lambda generator, size, variance: generator.normal(0, np.sqrt(variance), size),
    quantile=lambda p, variance: np.sqrt(variance) * ndtri(p),
    cdf=lambda x, variance: ndtr(x / np.sqrt(variance)),
    solve=solve,
    obstacles=obstacles,
    moments=solve,
    mean="0",
    variance="variance",
    quantities=(Quantity("power in dB", _DECIBELS), Quantity("amplitude", "sqrt(variance)")),
    rivals={_DECIBELS: (Rival("From divisor n − 1", "10*log10(var(x))"),)},
    sample_size=10,
)
