import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit, zeta

from mlegui.core.family import Family, Tails
from mlegui.core.parameter import POSITIVE_OR_INFINITE, Parameter
from mlegui.core.samples import Samples, average, column
from mlegui.core.types import Array, Theta, Values
from mlegui.families.peaks import fitted_tails, likely_locations, robust_scale
from mlegui.families.shared import CENTRES, LOCATION_SCALE, REAL_LINE, given, no_spread
from mlegui.families.student_t_fit import crowds, solve

_MEAN = "if(df > 1, location, inf - inf)"
_VARIANCE = "if(df > 2, scale^2/(1 - 2/df), inf)"
_CANCELLING = 200  # beyond this df, the formula for its information loses digits
_NORMAL_LIKE = {np.inf: "the tails of these data are no heavier than a normal's"}


def draw(
    generator: np.random.Generator, size: tuple[int, int], location: float, scale: float, df: float
) -> Array:
    z = generator.standard_normal(size) if df == np.inf else generator.standard_t(df, size)
    return location + scale * z


def information(location: float, scale: float, df: float) -> Array | None:
    if df > _CANCELLING:
        return None
    a, b = df + 1, df + 3
    tail = (zeta(2, df / 2) - zeta(2, a / 2)) / 4 - (df + 5) / (2 * df * a * b)
    both, per_square = -2 / (a * b * scale), 1 / (b * scale * scale)
    return np.array([[a * per_square, 0, 0], [0, 2 * df * per_square, both], [0, both, tail]])


def moments(x: Samples, location: Values | None, scale: Values | None, df: Values | None) -> Theta:
    location = given(location, x.mean)
    variance = x.square_about(location)
    if df is None and scale is None:
        squares = np.square(x.values - column(location)) / column(variance)
        excess = average(squares * squares, None) - 3
        df = 4 + 6 / np.maximum(excess, 0)
    elif df is None:
        df = 2 / np.maximum(1 - np.square(given(scale, 0)) / variance, 0)
    return location, np.sqrt(variance * (1 - 2 / df)), df


def starts(
    x: Samples, location: Values | None, scale: Values | None, df: Values | None
) -> list[Theta]:
    spread = given(scale, robust_scale(x, location))
    heavy = np.minimum(given(df, 1.5), 1e6)
    # Peaks at separate clusters need a scale that is held, or tails heavier than a Cauchy's.
    several = location is None and (scale is not None or (df is not None and np.any(df < 1)))
    places = likely_locations(x, spread, heavy) if several else [x.median]
    light = (x.mean, np.sqrt(x.square_about(given(location, x.mean))), 30)
    tight = crowds(x) if location is None and scale is None and df is None else ()
    return [
        light,
        *((place, spread, heavy) for place in places),
        *((place, width, 1 / eta) for place, width, eta in tight),
    ]


def collapsed(
    n: int, width: Array, free: frozenset[str], location: Array, scale: Array, df: Array
) -> Values:
    """Once df is below 1/(n − 1), ℓ grows without bound as the scale shrinks onto any one value."""
    doomed = (df * n < 0.9) & (scale < 1e-2 * width) & (len(free) == 3)
    return doomed | (scale < 1e-10 * width) & ("scale" in free)


def tails(n: int, free: frozenset[str], location: float, scale: float, df: float) -> Tails:
    def by_target(orders: dict[str, float]) -> dict[str, float]:
        variance = orders.get("scale", np.inf) / 2
        return {_MEAN: orders.get("location", np.inf), _VARIANCE: variance, **orders, "df": 0}

    # An estimate of df can be infinite; a fitted one can also be 2, making the variance so.
    mle = {_VARIANCE: 0.0} if "df" in free else fitted_tails(n, free, df)
    matched = dict.fromkeys(("location", "quantile(0.5)"), df) if "location" in free else {}
    matched |= {"scale": df} | ({"quantile(0.95)": df} if free != {"df"} else {})
    return Tails(above=df, below=df, mle=by_target(mle), moments=by_target(matched))


FAMILY = Family(
    name="student-t",
    title="Student t",
    group=REAL_LINE,
    parameters=(
        *LOCATION_SCALE,
        Parameter("df", "ν", POSITIVE_OR_INFINITE, 4, (1, 50), at_edge=_NORMAL_LIKE),
    ),
    density="gamma((df + 1)/2)/(gamma(df/2)*sqrt(pi*df)*scale)"
    " * (1 + (x - location)^2/(df*scale^2))^(-(df + 1)/2)",
    limit={"df": "1/(scale*sqrt(2*pi)) * exp(-(x - location)^2/(2*scale^2))"},
    support="(-inf, inf)",
    information=information,
    draw=draw,
    quantile=lambda p, location, scale, df: (
        location + scale * np.where(df == np.inf, ndtri(p), stdtrit(df, p))
    ),
    cdf=lambda x, location, scale, df: np.where(
        df == np.inf, ndtr((x - location) / scale), stdtr(df, (x - location) / scale)
    ),
    solve=solve,
    starts=starts,
    obstacles=lambda x, location, scale, df: no_spread(x, location, scale),
    collapsed=collapsed,
    moments=moments,
    mean=_MEAN,
    variance=_VARIANCE,
    kurtosis="if(df > 4, 3 + 6/(df - 4), inf)",
    rivals={"location": CENTRES},
    tails=tails,
    sample_size=100,
)
