import numpy as np

from mlegui.core.family import Family, Quantity
from mlegui.core.roots import settle
from mlegui.core.samples import Samples, average, column, mean_product
from mlegui.core.types import Array, Theta, Values
from mlegui.families.shared import LOCATION_SCALE, REAL_LINE, given, no_spread, scaled_information

SD_PER_SCALE = np.pi / np.sqrt(6)


def best_location(x: Samples, scale: Values) -> Values:
    weights = np.exp((column(x.min) - x.values) / column(scale))
    return x.min - scale * np.log(average(weights, None))


def fit_with_free_location(x: Samples, scale: Values | None) -> Theta:
    if scale is not None:
        return best_location(x, scale), scale
    below_least, scale = column(x.min) - x.values, start(x, None)[1]
    shift, scale, _ = settle(_halley_step, below_least, (0, scale, average(below_least, None)))
    return x.min + shift, scale


def _halley_step(y: Array, _: Array, scale: Array, mean: Array) -> tuple[Theta, Array]:
    """At the peak, the scale is the mean of y tilted by exp(y/scale), less its plain mean.

    The tilted cumulants say how that, and the best location, change with 1/scale.
    """
    z = y * column(1 / scale)
    weights = np.exp(z)
    total = average(weights, None)
    weights *= z
    first, second = average(weights, None) / total, mean_product(weights, z) / total
    weights *= z
    spread = second - first * first
    skew = mean_product(weights, z) / total - first * (second + 2 * spread)
    newton = (1 + mean / scale - first) / (1 + spread)
    change = newton / np.clip(1 + newton * (skew / 2 - 1) / (1 + spread), 0.5, 2)
    change = np.maximum(change, -0.7)
    log_total = np.log(total) + change * (first + change * (spread / 2 + change * skew / 6))
    scale = scale / (1 + change)
    return (-scale * log_total, scale, mean), np.abs(change) * change * change / 4


def start(x: Samples, location: Values | None) -> Theta:
    """A scale near the best, and wide enough that no term of ℓ overflows."""
    if location is not None:
        return location, np.maximum(np.sqrt(x.square_about(location)), (location - x.min) / 3)
    return x.min, np.sqrt(x.variance) / SD_PER_SCALE


def moments(x: Samples, location: Values | None, scale: Values | None) -> Theta:
    if location is not None:
        return location, (x.mean - location) / np.euler_gamma
    scale = given(scale, np.sqrt(x.variance) / SD_PER_SCALE)
    return x.mean - np.euler_gamma * scale, scale


FAMILY = Family(
    name="gumbel",
    title="Gumbel (maxima)",
    group=REAL_LINE,
    parameters=LOCATION_SCALE,
    density="1/scale * exp(-(x - location)/scale - exp(-(x - location)/scale))",
    support="(-inf, inf)",
    information=scaled_information(
        1, (1 - np.euler_gamma) ** 2 + np.pi**2 / 6, both=np.euler_gamma - 1
    ),
    draw=lambda generator, size, location, scale: generator.gumbel(location, scale, size),
    quantile=lambda p, location, scale: location - scale * np.log(-np.log(p)),
    cdf=lambda x, location, scale: np.exp(-np.exp((location - x) / scale)),
    solve=lambda x, location, scale: fit_with_free_location(x, scale) if location is None else None,
    starts=lambda x, location, scale: [start(x, location)],
    obstacles=no_spread,
    moments=moments,
    mean=f"location + {np.euler_gamma}*scale",
    variance="pi^2*scale^2/6",
    quantities=(Quantity("100-period return level", "quantile(0.99)"),),
)
