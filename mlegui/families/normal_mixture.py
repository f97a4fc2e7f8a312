import numpy as np
from scipy.special import ndtri

from mlegui.core.family import Family, Obstacles, Quantity
from mlegui.core.latent import Latent
from mlegui.core.mixtures import (
    Component,
    PairMixture,
    mixture_cdf,
    mixture_draw,
    mixture_landmarks,
    mixture_quantile,
)
from mlegui.core.model import Model
from mlegui.core.parameter import POSITIVE, PROBABILITY, REAL, Parameter
from mlegui.core.quadrature import LANDMARKS, rule_between
from mlegui.core.samples import Samples, average, column
from mlegui.core.types import Array, Reason, Theta, Values
from mlegui.families import normal
from mlegui.families.normal_pair import averaged, maximised
from mlegui.families.normal_pair_search import Draft
from mlegui.families.shared import MIXTURES, no_spread

_EDGES = {
    0.0: "the second component alone fits best, so the data say nothing about the first",
    1.0: "the first component alone fits best, so the data say nothing about the second",
}
_ROOT_TWO_PI = np.sqrt(2 * np.pi)
_CUTS = ndtri(LANDMARKS)


def _parts(weight: Values, *theta: Values) -> tuple[list[Values], list[Component]]:
    return [weight, 1 - weight], [Component(normal.FAMILY, own) for own in (theta[:2], theta[2:])]


def joint(x: Array, weight: Array, mean1: Array, sd1: Array, mean2: Array, sd2: Array) -> Array:
    shares, means, sds = np.array([[weight, 1 - weight], [mean1, mean2], [sd1, sd2]])
    return np.log(shares / (sds * _ROOT_TWO_PI)) - np.square((x - means) / sds) / 2


def information(weight: float, mean1: float, sd1: float, mean2: float, sd2: float) -> Array:
    """The variance of the scores, for both components at once: Fisher scoring asks at each step."""
    shares, means, sds = np.array([[weight, 1 - weight], [mean1, mean2], [sd1, sd2]])[..., None]
    x, widths = rule_between(means + sds * _CUTS)
    z = (x - means) / sds
    squares = z * z
    densities = np.exp(squares / -2) / sds
    parts = shares * densities
    total = np.maximum(parts[0] + parts[1], 1e-300)
    own = parts / total / sds
    by_mean, by_sd = own * z, own * (squares - 1)
    by_weight = (densities[0] - densities[1]) / total
    scores = np.array([by_weight, by_mean[0], by_sd[0], by_mean[1], by_sd[1]])
    masses = total * widths
    return (scores * (masses / masses.sum())) @ scores.T


def refit(x: Array, shares: Array, known: Theta) -> Theta:
    """Each component fitted to its share of each value: EM's M step."""
    totals = average(shares, None)
    centres = average(shares * x, None) / totals
    # Exact, or a collapse onto one value would stall at a spread of one rounding error.
    centres += average(shares * (x - column(centres)), None) / totals
    spreads = average(shares * np.square(x - column(centres)), None) / totals
    return maximised(totals[0], centres, spreads, known)


def starts(x: Samples, *known: Values | None) -> list[Theta]:
    return Draft(Model(FAMILY, known), x).peaks()


def more_starts(x: Samples, *known: Values | None) -> list[Theta]:
    return Draft(Model(FAMILY, known), x).rare_peaks()


def collapsed(n: int, width: Array, free: frozenset[str], *theta: Array) -> Values:
    """A component has shrunk to a spike, or is far the narrower and holds only a few values."""
    weight, _, sd1, _, sd2 = theta
    found: Values = False
    for name, held, own, other in (
        ("sd1", n * weight, sd1, sd2),
        ("sd2", n * (1 - weight), sd2, sd1),
    ):
        if name in free:
            found |= (own < 1e-10 * width) | ((own < other / 10) & (held < min(5, n / 4)))
        if len(free) == len(theta):  # then a component that fades away is no answer either
            found |= held < 1e-4
    return found


def obstacles(x: Samples, *known: Values | None) -> Obstacles:
    return no_spread(x, None, None) if known[2] is None or known[4] is None else ()


def relabel(weight: Array, mean1: Array, sd1: Array, mean2: Array, sd2: Array) -> Theta:
    swapped = (1 - weight, mean2, sd2, mean1, sd1)
    return tuple(np.where(mean1 > mean2, swapped, (weight, mean1, sd1, mean2, sd2)))


FAMILY = Family(
    name="normal-mixture",
    title="Mixture of two normals",
    group=MIXTURES,
    parameters=(
        Parameter("weight1", "w", PROBABILITY, 0.35, (0.05, 0.95), at_edge=_EDGES),
        Parameter("mean1", "μ₁", REAL, -2, (-5, 5)),
        Parameter("sd1", "σ₁", POSITIVE, 0.8, (0.2, 4)),
        Parameter("mean2", "μ₂", REAL, 2, (-5, 5)),
        Parameter("sd2", "σ₂", POSITIVE, 1, (0.2, 4)),
    ),
    density=PairMixture(
        normal.FAMILY, r"w\,\mathrm{N}(x; μ_1, σ_1) + (1 - w)\,\mathrm{N}(x; μ_2, σ_2)", averaged
    ),
    support="(-inf, inf)",
    information=information,
    draw=lambda generator, size, *theta: mixture_draw(generator, size, *_parts(*theta)),
    quantile=lambda p, *theta: mixture_quantile(p, *_parts(*theta)),
    cdf=lambda x, *theta: mixture_cdf(x, *_parts(*theta)),
    landmarks=lambda p, *theta: mixture_landmarks(p, _parts(*theta)[1]),
    starts=starts,
    more_starts=more_starts,
    obstacles=obstacles,
    latent=Latent(
        labels=("component 1", "component 2"),
        joint=joint,
        refit=refit,
        places=((1, 2), (3, 4)),
    ),
    collapsed=collapsed,
    relabel=relabel,
    moments=Reason("the five moment equations can have several solutions, or none"),
    mean="weight1*mean1 + (1 - weight1)*mean2",
    variance="weight1*sd1^2 + (1 - weight1)*sd2^2 + weight1*(1 - weight1)*(mean2 - mean1)^2",
    quantities=(Quantity("gap between the means", "mean2 - mean1"),),
    sample_size=100,
)
