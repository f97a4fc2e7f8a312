import numpy as np
from scipy.special import expit, logit

from mlegui.core.family import Family
from mlegui.core.samples import Samples
from mlegui.core.types import Theta, Values
from mlegui.families.shared import (
    CENTRES,
    LOCATION_SCALE,
    REAL_LINE,
    no_spread,
    scaled_information,
    symmetric_moments,
)

moments = symmetric_moments(variance_per_scale=np.pi**2 / 3)


def starts(x: Samples, location: Values | None, scale: Values | None) -> list[Theta]:
    # Against a small known scale ℓ is nearly Laplace's, and peaks near the median.
    return [moments(x, location, scale) if scale is None else (x.median, scale)]


FAMILY = Family(
    name="logistic",
    title="Logistic",
    group=REAL_LINE,
    parameters=LOCATION_SCALE,
    density="exp(-(x - location)/scale) / (scale * (1 + exp(-(x - location)/scale))^2)",
    support="(-inf, inf)",
    information=scaled_information(1 / 3, (3 + np.pi**2) / 9),
    draw=lambda generator, size, location, scale: generator.logistic(location, scale, size),
    quantile=lambda p, location, scale: location + scale * logit(p),
    cdf=lambda x, location, scale: expit((x - location) / scale),
    starts=starts,
    obstacles=no_spread,
    moments=moments,
    mean="location",
    variance="pi^2*scale^2/3",
    rivals={"location": CENTRES},
)
