import numpy as np
from scipy.special import gammaln

from mlegui.core.family import Family, Quantity, Tails
from mlegui.core.parameter import POSITIVE, Parameter
from mlegui.core.roots import bisect
from mlegui.core.samples import Samples
from mlegui.core.types import Array, Theta, Values
from mlegui.families import gumbel
from mlegui.families.shared import POSITIVE_VALUES, given, no_spread

_MEAN = "scale*gamma(1 + 1/shape)"
_VARIANCE = "scale^2*(gamma(1 + 2/shape) - gamma(1 + 1/shape)^2)"

# −log X is a Gumbel, with location −log(scale) and scale 1/shape.


def draw(
    generator: np.random.Generator, size: tuple[int, int], shape: float, scale: float
) -> Array:
    return scale * np.exp(np.log(generator.standard_exponential(size)) / shape)  # pow is slower


def solve(x: Samples, shape: Values | None, scale: Values | None) -> Theta | None:
    if scale is not None:
        return None
    spread = None if shape is None else 1 / shape
    location, spread = gumbel.fit_with_free_location(Samples(-x.logs.values), spread)
    return 1 / spread, np.exp(-location)


def starts(x: Samples, shape: Values | None, scale: Values | None) -> list[Theta]:
    location = None if scale is None else -np.log(scale)
    location, spread = gumbel.start(Samples(-x.logs.values), location)
    return [(1 / spread, np.exp(-location))]


def moments(x: Samples, shape: Values | None, scale: Values | None) -> Theta:
    """With the scale known, two shapes can share a mean, so match the mean square about it."""

    def spread(log_shape: Array) -> Values:
        first, second = (gammaln(1 + order * np.exp(-log_shape)) for order in (1, 2))
        if scale is None:
            return np.expm1(second - 2 * first)
        return np.expm1(second) - 2 * np.expm1(first)

    if shape is None:
        centre = given(scale, x.mean)
        wanted = x.square_about(centre) / np.square(centre)
        matched = np.exp(bisect(lambda log_shape: spread(log_shape) <= wanted, -6.0, 16.0))
        shape = np.where(wanted > 1e-13, matched, np.nan)
    return shape, x.mean / np.exp(gammaln(1 + 1 / shape))


def precise_log(x: Array, shape: Values, scale: Values) -> Values:
    log_power = shape * np.where(x > scale / 2, np.log1p((x - scale) / scale), np.log(x / scale))
    return np.log(shape) - np.log(x) + log_power - np.exp(log_power)


def tails(n: int, free: frozenset[str], shape: float, scale: float) -> Tails:
    fits = {"shape": n + 1 - len(free), "1/scale": n * shape}
    # One tiny value makes the fitted Γ(1 + 1/shape) outgrow any power of that value's rarity.
    explosive = {_MEAN: 0, _VARIANCE: 0} if "shape" in free else {}
    return Tails(near_zero=shape, mle=fits | explosive, moments=fits)


def information(shape: float, scale: float) -> Array:
    """That of the Gumbel −log x, whose location is −log scale and whose scale is 1/shape."""
    slopes = np.array([[0, -1 / scale], [-1 / shape / shape, 0]])
    return slopes.T @ np.asarray(gumbel.FAMILY.information(0.0, 1 / shape)) @ slopes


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
    information=information,
    draw=draw,
    quantile=lambda p, shape, scale: scale * (-np.log1p(-p)) ** (1 / shape),
    cdf=lambda x, shape, scale: -np.expm1(-((x / scale) ** shape)),
    precise_log=precise_log,
    solve=solve,
    starts=starts,
    obstacles=lambda x, shape, scale: no_spread(x, scale, shape),
    moments=moments,
    matched=lambda shape, scale: () if scale is None else (lambda x: np.square(x / scale - 1),),
    mean=_MEAN,
    variance=_VARIANCE,
    quantities=(Quantity("rate", "1/scale"),),
    tails=tails,
)
