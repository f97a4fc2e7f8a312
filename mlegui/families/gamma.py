import numpy as np
from scipy.special import digamma, gammainc, gammaincinv

from mlegui.core.family import Family, Obstacles, Quantity, Rival, Tails
from mlegui.core.parameter import POSITIVE, Parameter
from mlegui.core.samples import Samples, average, column
from mlegui.core.types import Theta, Values
from mlegui.families.shared import POSITIVE_VALUES, given, no_spread, too_tight
from mlegui.formula.special import log_poisson, polygamma

_FROM_LOGS = "mean(x)/(mean(x*log(x)) - mean(x)*mean(log(x)))"


def solve(x: Samples, shape: Values | None, rate: Values | None) -> Theta | None:
    if rate is not None:
        return None
    if shape is None:
        # log(mean) − mean(log), in the form that keeps its digits when the values are close.
        ratios = x.values / column(x.mean)
        gap = average(ratios - 1 - np.log(ratios), None)
        # Solve log α − ψ(α) = gap by Newton's method in 1/α, from a start within 1.5%.
        shape = start = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
        for _ in range(3):
            miss = np.log(shape) - digamma(shape) - gap
            shape = 1 / (1 / shape + miss / (shape - shape * shape * polygamma(1, shape)))
        shape = np.where(start > 1e4, start, shape)  # there the start is the more exact
    return shape, shape / x.mean


def moments(x: Samples, shape: Values | None, rate: Values | None) -> Theta:
    shape = given(shape, x.mean * given(rate, x.mean / x.variance))
    return shape, given(rate, shape / x.mean)


def obstacles(x: Samples, shape: Values | None, rate: Values | None) -> Obstacles:
    if rate is None and shape is None:
        yield from no_spread(x, None, None)
        yield from too_tight(x, np.square(x.mean) / x.variance)


def tails(n: int, free: frozenset[str], shape: float, rate: float) -> Tails:
    """The shape is huge when the values crowd together; the rate also when all are near 0."""
    crowded = (n - 1) / 2 if len(free) == 2 else np.inf
    fits = {"shape": crowded, "rate": min(crowded, n * shape)}
    return Tails(near_zero=shape, mle=fits, moments=fits, rivals={_FROM_LOGS: (n - 1) / 2})


FAMILY = Family(
    name="gamma",
    title="Gamma",
    group=POSITIVE_VALUES,
    parameters=(
        Parameter("shape", "α", POSITIVE, 2.5, (0.2, 20)),
        Parameter("rate", "β", POSITIVE, 1, (0.1, 10)),
    ),
    density="rate^shape/gamma(shape) * x^(shape - 1) * exp(-rate*x)",
    support="(0, inf)",
    draw=lambda generator, size, shape, rate: generator.gamma(shape, 1 / rate, size),
    quantile=lambda p, shape, rate: gammaincinv(shape, p) / rate,
    cdf=lambda x, shape, rate: gammainc(shape, rate * x),
    precise_log=lambda x, shape, rate: log_poisson(shape, rate * x) + np.log(shape) - np.log(x),
    information=lambda shape, rate: np.array(
        [[polygamma(1, shape), -1 / rate], [-1 / rate, shape / rate / rate]]
    ),
    solve=solve,
    starts=lambda x, shape, rate: (
        [(np.exp(x.logs.mean) * rate + 0.3, rate)] if rate is not None else []
    ),
    obstacles=obstacles,
    moments=moments,
    mean="shape/rate",
    variance="shape/rate^2",
    quantities=(Quantity("scale", "1/rate"),),
    rivals={
        "shape": (Rival("From the logs", _FROM_LOGS),),
        "1/rate": (Rival("From the logs", "n/(n - 1)*(mean(x*log(x)) - mean(x)*mean(log(x)))"),),
    },
    tails=tails,
)
