import numpy as np

from mlegui.core.family import Family, Quantity
from mlegui.core.roots import settle
from mlegui.core.samples import Samples, average, column
from mlegui.core.types import Array, Theta, Values
from mlegui.families.shared import LOCATION_SCALE, REAL_LINE, given, no_spread, scaled_information

SD_PER_SCALE = np.pi / np.sqrt(6)


def best_location(x: Samples, scale: Values) -> Values:
    weights = np.exp((column(x.min) - x.values) / column(scale))
    return x.min - scale * np.log(average(weights, None))


def fit_with_free_location(x: Samples, scale: Values | None) -> Theta:
    if scale is None:
        [scale] = settle(_newton_step, x.values - column(x.min), start(x, None)[1:])
    return best_location(x, scale), scale


def _newton_step(above_least: Array, scale: Array) -> tuple[Theta, Array]:
    """At the peak, the scale is the mean less the mean tilted by exp(−x/scale)."""
    z = above_least * column(-1 / scale)
    weights = np.exp(z)
    total, weighted = average(weights, None), weights * z
    tilted = average(weighted, None) / total
    spread = average(weighted * z, None) / total - tilted * tilted
    change = (tilted - average(z, None) - 1) / (1 + spread)
    return [scale * np.maximum(1 + change, 0.5)], np.abs(change)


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
