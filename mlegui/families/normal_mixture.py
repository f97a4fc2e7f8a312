import numpy as np
from scipy.special import expit

from mlegui.core.domains import domain
from mlegui.core.family import Family, Obstacles, Quantity
from mlegui.core.mixtures import (
    Component,
    PairMixture,
    mixture_cdf,
    mixture_draw,
    mixture_landmarks,
    mixture_quantile,
)
from mlegui.core.pacing import checkpoint
from mlegui.core.parameter import POSITIVE, REAL, Parameter
from mlegui.core.samples import Samples, average, column
from mlegui.core.types import Array, Reason, Theta, Values
from mlegui.families import normal
from mlegui.families.shared import MIXTURES, given, no_spread

_SPLITS = (0.1, 0.3, 0.5, 0.7, 0.9)
_EM_STEPS = 4
_MOST_VALUES = 2000  # of a larger sample, evenly spaced order statistics serve for the starts


def _parts(weight: Values, *theta: Values) -> tuple[list[Values], list[Component]]:
    return [weight, 1 - weight], [Component(normal.FAMILY, own) for own in (theta[:2], theta[2:])]


def responsibilities(x: Array, theta: Theta) -> Array:
    """The chance that each value came from the first component: EM's E step."""
    weight, mean1, sd1, mean2, sd2 = map(column, theta)
    squares = np.square((x - mean2) / sd2) - np.square((x - mean1) / sd1)
    return expit(np.log(weight * sd2 / ((1 - weight) * sd1)) + squares / 2)


def refit(x: Array, shares: Array, known: Theta) -> Theta:
    """Each component fitted to its share of each value: EM's M step."""
    theta = [given(known[0], average(shares, None))]
    for share, (mean, sd) in zip((shares, 1 - shares), (known[1:3], known[3:]), strict=True):
        total = average(share, None)
        mean = given(mean, average(share * x, None) / total)
        theta += [
            mean,
            given(sd, np.sqrt(average(share * np.square(x - column(mean)), None) / total)),
        ]
    return theta


def starts(x: Samples, *known: Values | None) -> list[Theta]:
    """Split the sorted values in several ways, and take a few EM steps from each."""
    ordered = x.sorted[:, np.linspace(0, x.n - 1, min(x.n, _MOST_VALUES)).astype(int)]
    n = ordered.shape[1]
    ranks = np.arange(n) + np.zeros((x.count, 1))
    groups = [ranks + 0.5 < share * n for share in _SPLITS]
    groups.append(np.abs(ranks + 0.5 - n / 2) < n / 4)  # a narrow component inside a wide one
    if n >= 4:
        groups.append(ranks <= column(1 + np.diff(ordered[:, 1:-1]).argmax(axis=1)))  # widest gap
    if any(value is not None for value in known):
        groups += [~group for group in groups]
    found = []
    for group in groups:
        checkpoint()
        theta = refit(ordered, np.where(group, 0.999, 0.001), known)
        for _ in range(_EM_STEPS):
            theta = refit(ordered, responsibilities(ordered, theta), known)
        found.append(theta)
    return found


def collapsed(
    n: int, width: Array, weight: Array, mean1: Array, sd1: Array, mean2: Array, sd2: Array
) -> Values:
    """A component has shrunk to a spike, or is far the narrower and holds only a few values."""
    narrow, wide = np.minimum(sd1, sd2), np.maximum(sd1, sd2)
    held = n * np.where(sd1 < sd2, weight, 1 - weight)
    return (narrow < 1e-10 * width) | ((narrow < wide / 10) & (held < min(5, n / 4)))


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
        Parameter("weight1", "w", domain("(0, 1)"), 0.35, (0.05, 0.95)),
        Parameter("mean1", "μ₁", REAL, -2, (-5, 5)),
        Parameter("sd1", "σ₁", POSITIVE, 0.8, (0.2, 4)),
        Parameter("mean2", "μ₂", REAL, 2, (-5, 5)),
        Parameter("sd2", "σ₂", POSITIVE, 1, (0.2, 4)),
    ),
    density=PairMixture(
        normal.FAMILY, r"w\,\mathrm{N}(x; μ_1, σ_1) + (1 - w)\,\mathrm{N}(x; μ_2, σ_2)"
    ),
    support="(-inf, inf)",
    draw=lambda generator, size, *theta: mixture_draw(generator, size, *_parts(*theta)),
    quantile=lambda p, *theta: mixture_quantile(p, *_parts(*theta)),
    cdf=lambda x, *theta: mixture_cdf(x, *_parts(*theta)),
    landmarks=lambda p, *theta: mixture_landmarks(p, _parts(*theta)[1]),
    starts=starts,
    obstacles=obstacles,
    collapsed=collapsed,
    relabel=relabel,
    moments=Reason("the five moment equations can have several solutions, or none"),
    mean="weight1*mean1 + (1 - weight1)*mean2",
    variance="weight1*sd1^2 + (1 - weight1)*sd2^2 + weight1*(1 - weight1)*(mean2 - mean1)^2",
    quantities=(Quantity("gap between the means", "mean2 - mean1"),),
    sample_size=100,
)
