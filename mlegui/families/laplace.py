import numpy as np

from mlegui.core.family import Family
from mlegui.core.samples import Samples, average, column
from mlegui.core.types import Array, Theta, Values
from mlegui.families.shared import (
    CENTRES,
    LOCATION_SCALE,
    REAL_LINE,
    given,
    no_spread,
    scaled_information,
    symmetric_moments,
)


def cdf(x: Array, location: float, scale: float) -> Array:
    tail = np.exp(-np.abs(x - location) / scale) / 2
    return np.where(x < location, tail, 1 - tail)


def solve(x: Samples, location: Values | None, scale: Values | None) -> Theta:
    if location is None:  # the median, without the whole sort
        parted = np.partition(x.values, x.n // 2, axis=1)
        low, high = parted[:, : (x.n + 1) // 2].max(axis=1), parted[:, x.n // 2]
        location = low + (high - low) / 2
    return location, given(scale, average(np.abs(x.values - column(location)), None))


def remark(x: Samples, location: Values | None, scale: Values | None) -> str | None:
    low, high = x.sorted[0, [(x.n - 1) // 2, x.n // 2]]
    if location is None and low < high:
        return (
            f"ℓ has a flat top: every location from {low:.12g} to {high:.12g} is equally "
            "likely. The middle one is shown."
        )
    return None


FAMILY = Family(
    name="laplace",
    title="Laplace",
    group=REAL_LINE,
    parameters=LOCATION_SCALE,
    density="1/(2*scale) * exp(-abs(x - location)/scale)",
    support="(-inf, inf)",
    information=scaled_information(1, 1),
    draw=lambda generator, size, location, scale: generator.laplace(location, scale, size),
    quantile=lambda p, location, scale: (
        location - scale * np.sign(p - 0.5) * np.log(2 * np.minimum(p, 1 - p))
    ),
    cdf=cdf,
    solve=solve,
    obstacles=no_spread,
    remark=remark,
    moments=symmetric_moments(variance_per_scale=2),
    mean="location",
    variance="2*scale^2",
    rivals={"location": CENTRES},
    sample_size=15,
)
