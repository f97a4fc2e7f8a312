import numpy as np
from scipy.special import ndtr, ndtri

from mlegui.core.family import Family, Rival, Tails
from mlegui.core.parameter import POSITIVE, REAL, Parameter
from mlegui.core.samples import Samples
from mlegui.core.types import Theta, Values
from mlegui.families import normal
from mlegui.families.shared import POSITIVE_VALUES, given, no_spread

_MEAN = "exp(meanlog + sdlog^2/2)"
_VARIANCE = "(exp(sdlog^2) - 1)*exp(2*meanlog + sdlog^2)"


def moments(x: Samples, meanlog: Values | None, sdlog: Values | None) -> Theta:
    if meanlog is not None:
        return meanlog, np.sqrt(2 * (np.log(x.mean) - meanlog))
    sdlog = given(sdlog, np.sqrt(np.log1p(x.variance / np.square(x.mean))))
    return np.log(x.mean) - sdlog * sdlog / 2, sdlog


def tails(n: int, free: frozenset[str], meanlog: float, sdlog: float) -> Tails:
    """The fitted mean and variance grow as the exponential of a chi-square."""
    order = n / sdlog**2 if "sdlog" in free else np.inf
    return Tails(mle={_MEAN: order, _VARIANCE: order / 4})


FAMILY = Family(
    name="lognormal",
    title="Lognormal",
    group=POSITIVE_VALUES,
    parameters=(
        Parameter("meanlog", "μ", REAL, 0.5, (-3, 3)),
        Parameter("sdlog", "σ", POSITIVE, 0.6, (0.05, 2.5)),
    ),
    density="1/(x*sdlog*sqrt(2*pi)) * exp(-(log(x) - meanlog)^2/(2*sdlog^2))",
    support="(0, inf)",
    draw=lambda generator, size, meanlog, sdlog: np.exp(generator.normal(meanlog, sdlog, size)),
    quantile=lambda p, meanlog, sdlog: np.exp(meanlog + sdlog * ndtri(p)),
    cdf=lambda x, meanlog, sdlog: ndtr((np.log(x) - meanlog) / sdlog),
    solve=lambda x, meanlog, sdlog: normal.solve(x.logs, meanlog, sdlog),
    obstacles=lambda x, meanlog, sdlog: no_spread(x.logs, meanlog, sdlog),
    moments=moments,
    mean=_MEAN,
    variance=_VARIANCE,
    rivals={
        "meanlog": (Rival("Median of the logs", "median(log(x))"),),
        "sdlog": (Rival("Divisor n − 1", "sd(log(x))"),),
    },
    tails=tails,
)
