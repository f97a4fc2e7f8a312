import numpy as np
from scipy.special import gammaln

from mlegui.core.family import Family, Quantity
from mlegui.core.parameter import POSITIVE, Parameter
from mlegui.core.roots import bisect
from mlegui.core.samples import Samples
from mlegui.core.types import Array, Theta, Values
from mlegui.families import gumbel
from mlegui.families.shared import POSITIVE_VALUES, no_spread

# −log X is a Gumbel, with location −log(scale) and scale 1/shape.


def solve(x: Samples, shape: Values | None, scale: Values | None) -> Theta | None:
    if shape is None:
        return None
    return shape, np.exp(-gumbel.best_location(Samples(-x.logs.values), 1 / shape))


def starts(x: Samples, shape: None, scale: Values | None) -> list[Theta]:
    location = None if scale is None else -np.log(scale)
    location, spread = gumbel.start(Samples(-x.logs.values), location)
    return [(1 / spread, np.exp(-location))]


def moments(x: Samples, shape: Values | None, scale: Values | None) -> Theta:
    if shape is None:
        # Match the variance over the squared mean. With the scale known the mean will not do:
        # two shapes can give the same one.
        wanted = np.log1p(x.variance / np.square(x.mean))

        def narrow_enough(log_shape: Array) -> Values:
            power = np.exp(-log_shape)
            return gammaln(1 + 2 * power) - 2 * gammaln(1 + power) <= wanted

        shape = np.where(wanted > 1e-13, np.exp(bisect(narrow_enough, -6.0, 16.0)), np.nan)
    return shape, x.mean / np.exp(gammaln(1 + 1 / shape))


FAMILY = Family(
    name="weibull",
    title="Weibull",
    group=POSITIVE_VALUES,
    parameters=(
        Parameter("shape", "k", POSITIVE, 1.8, (0.4, 10)),
        Parameter("scale", "λ", POSITIVE, 2, (0.1, 10)),
    ),
    density="shape/scale * (x/scale)^(shape - 1) * exp(-(x/scale)^shape)",
    support="(0, inf)",
    draw=lambda generator, size, shape, scale: scale * generator.weibull(shape, size),
    quantile=lambda p, shape, scale: scale * (-np.log1p(-p)) ** (1 / shape),
    cdf=lambda x, shape, scale: -np.expm1(-((x / scale) ** shape)),
    solve=solve,
    starts=starts,
    obstacles=lambda x, shape, scale: no_spread(x, scale, shape),
    moments=moments,
    mean="scale*gamma(1 + 1/shape)",
    variance="scale^2*(gamma(1 + 2/shape) - gamma(1 + 1/shape)^2)",
    quantities=(Quantity("rate", "1/scale"),),
    tails={"shape": "n + 1 - k", "1/x": "shape"},
)
