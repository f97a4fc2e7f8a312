import numpy as np

from mlegui.core.family import Family, Obstacles, Rival, Tails
from mlegui.core.roots import settle
from mlegui.core.samples import Samples, column
from mlegui.core.types import Array, Reason, Theta, Values
from mlegui.families.peaks import fitted_tails, likely_locations, robust_scale
from mlegui.families.shared import CENTRES, LOCATION_SCALE, REAL_LINE, no_spread, scaled_information


def draw(
    generator: np.random.Generator, size: tuple[int, int], location: float, scale: float
) -> Array:
    half = np.tan(generator.uniform(-np.pi / 4, np.pi / 4, size))  # quicker on small angles
    return location + 2 * scale * half / (1 - half * half)


def solve(x: Samples, location: Values | None, scale: Values | None) -> Theta | None:
    if location is not None or scale is not None:
        return None
    return settle(_newton_step, x.values, (x.median, robust_scale(x, None)))


def _newton_step(x: Array, location: Array, scale: Array) -> tuple[Theta, Array]:
    """With both parameters free there is one peak.

    In the half-plane of location + i·scale with its hyperbolic metric ℓ is concave, and both
    derivatives come from four sums.
    """
    n = x.shape[1]
    z = x - column(location)
    z *= column(1 / scale)
    w = z * z
    w += 1
    np.reciprocal(w, out=w)
    z *= w
    along, out = 2 * np.einsum("ij->i", z), n - 2 * np.einsum("ij->i", w)
    bend = 4 * np.einsum("ij,ij->i", z, z)  # in the scale; in the location it is n − bend
    cross = 4 * np.einsum("ij,ij->i", z, w) - along
    determinant = bend * (n - bend) - cross * cross
    shift, growth = bend * along - cross * out, (n - bend) * out - cross * along
    length = np.sqrt(shift * shift + growth * growth)
    shrink = np.maximum(determinant, length)
    shift, growth = shift / shrink, growth / shrink
    moved = location + scale * shift * (1 + growth), scale * np.exp(growth - shift * shift / 2)
    return moved, np.square(length / shrink)


def starts(x: Samples, location: Values | None, scale: Values | None) -> list[Theta]:
    if scale is not None:
        return [(place, scale) for place in likely_locations(x, scale, 1)]
    return [(x.median, robust_scale(x, location))]


def obstacles(x: Samples, location: Values | None, scale: Values | None) -> Obstacles:
    yield from no_spread(x, location, scale)
    if scale is None:
        if x.n == 2 and location is None:
            yield True, "with two values, ℓ is equally high along a whole half-circle"
        yield (
            _half_are_equal(x, location),
            "at least half the values are equal, so ℓ keeps rising as the scale shrinks onto them",
        )


def _half_are_equal(x: Samples, location: Values | None) -> Values:
    half = (x.n + 1) // 2
    if location is not None:
        return (x.values == column(location)).sum(axis=1) >= half
    return (x.sorted[:, half - 1 :] == x.sorted[:, : x.n - half + 1]).any(axis=1)


FAMILY = Family(
    name="cauchy",
    title="Cauchy",
    group=REAL_LINE,
    parameters=LOCATION_SCALE,
    density="1/(pi*scale*(1 + ((x - location)/scale)^2))",
    support="(-inf, inf)",
    information=scaled_information(1 / 2, 1 / 2),
    draw=draw,
    quantile=lambda p, location, scale: location + scale * np.tan(np.pi * (p - 0.5)),
    cdf=lambda x, location, scale: np.arctan2(scale, location - x) / np.pi,
    solve=solve,
    starts=starts,
    obstacles=obstacles,
    moments=Reason("a Cauchy has no moments to match"),
    rivals={
        "location": CENTRES,
        "scale": (
            Rival("Half the interquartile range", "(quantile(x, 0.75) - quantile(x, 0.25))/2"),
        ),
    },
    tails=lambda n, free, *_: Tails(above=1, below=1, mle=fitted_tails(n, free, df=1)),
)
