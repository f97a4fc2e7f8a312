import numpy as np

from mlegui.core.family import Family, Obstacles, Rival
from mlegui.core.samples import Samples
from mlegui.core.types import Array, Reason, Theta, Values
from mlegui.families.peaks import likely_locations, most_ties, robust_scale
from mlegui.families.shared import CENTRES, LOCATION_SCALE, REAL_LINE, no_spread

_CHUNK = 2**15


def starts(x: Samples, location: Values | None, scale: Values | None) -> list[Theta]:
    if scale is not None:
        return [(place, scale) for place in likely_locations(x, scale, 1)]
    if location is not None:
        return [(location, robust_scale(x, location))]
    theta = np.array([x.median, robust_scale(x, None)])
    rows = max(1, _CHUNK // x.n)
    for first in range(0, x.count, rows):
        part = slice(first, first + rows)
        theta[:, part] = _approach(x.values[part], *theta[:, part])
    return [tuple(theta)]


def _approach(x: Array, location: Array, scale: Array) -> tuple[Array, Array]:
    """A few quick Newton steps, so that the safeguarded search has only to confirm the peak.

    With both parameters free there is one peak. In the half-plane of location + i·scale with
    its hyperbolic metric ℓ is concave, and both derivatives come from four sums.
    """
    n = x.shape[1]
    for _ in range(3):
        z = (x - location[:, None]) * (1 / scale)[:, None]
        w = 1 / (1 + z * z)
        z *= w
        along, out = 2 * np.einsum("ij->i", z), n - 2 * np.einsum("ij->i", w)
        bend = 4 * np.einsum("ij,ij->i", z, z)  # in the scale; in the location it is n − bend
        cross = 4 * np.einsum("ij,ij->i", z, w) - along
        determinant = bend * (n - bend) - cross * cross
        shift, growth = bend * along - cross * out, (n - bend) * out - cross * along
        shrink = np.maximum(np.maximum(determinant, np.hypot(shift, growth)), 1e-9)
        shift, growth = shift / shrink, growth / shrink
        location = location + scale * shift * (1 + growth)
        scale = scale * np.exp(growth - shift * shift / 2)
    return location, scale


def obstacles(x: Samples, location: Values | None, scale: Values | None) -> Obstacles:
    yield from no_spread(x, location, scale)
    if scale is None:
        if x.n == 2 and location is None:
            yield True, "with two values, ℓ is equally high along a whole half-circle"
        yield (
            2 * most_ties(x, location) >= x.n,
            "at least half the values are equal, so ℓ keeps rising as the scale shrinks onto them",
        )


FAMILY = Family(
    name="cauchy",
    title="Cauchy",
    group=REAL_LINE,
    parameters=LOCATION_SCALE,
    density="1/(pi*scale*(1 + ((x - location)/scale)^2))",
    support="(-inf, inf)",
    draw=lambda generator, size, location, scale: (
        location + scale * np.tan(generator.uniform(-np.pi / 2, np.pi / 2, size))
    ),
    quantile=lambda p, location, scale: location + scale * np.tan(np.pi * (p - 0.5)),
    cdf=lambda x, location, scale: np.arctan2(scale, location - x) / np.pi,
    starts=starts,
    obstacles=obstacles,
    moments=Reason("a Cauchy has no moments to match"),
    rivals={
        "location": CENTRES,
        "scale": (
            Rival("Half the interquartile range", "(quantile(x, 0.75) - quantile(x, 0.25))/2"),
        ),
    },
    tails={"x": "1", "location": "if(n <= 2, 1, inf)"},
)
