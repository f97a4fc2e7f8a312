import numpy as np
from scipy.special import lambertw, pdtr

from mlegui.core.family import Family, Obstacles, Quantity, Rival
from mlegui.core.latent import Latent
from mlegui.core.parameter import PROBABILITY, Parameter
from mlegui.core.roots import count_quantile
from mlegui.core.samples import Samples, average
from mlegui.core.types import Array, Theta, Values
from mlegui.families import poisson
from mlegui.families.shared import COUNTS, all_zero, given

_EDGES = {0.0: "there are no more zeros than a Poisson would give", 1.0: "every count is 0"}
_ANY_ZERO = "zero + (1 - zero)*exp(-rate)"


def cdf(x: Array, zero: float, rate: float) -> Array:
    return 1 - (1 - zero) * (1 - pdtr(x, rate))


def moments(x: Samples, zero: Values | None, rate: Values | None) -> Theta:
    if zero is not None:
        return zero, x.mean / (1 - zero)
    rate = given(rate, x.mean + np.maximum(x.variance / x.mean - 1, 0))
    return np.maximum(1 - x.mean / rate, 0), rate


def solve(x: Samples, zero: Values | None, rate: Values | None) -> Theta | None:
    """The rate of a Poisson without zeros that has the positive counts' mean."""
    if zero is not None or rate is not None:
        return None
    positive = x.values.sum(axis=1) / np.count_nonzero(x.values, axis=1)
    rate = np.fmax(positive + lambertw(-positive * np.exp(-positive)).real, x.mean)
    return 1 - x.mean / rate, rate


def starts(x: Samples, zero: Values | None, rate: Values | None) -> list[Theta]:
    zeros = (x.values == 0).mean(axis=1)
    positive_mean = (x.mean + 0.01) / (1.01 - zeros)
    return [(np.clip(zeros - np.exp(-given(rate, positive_mean)), 0.02, 0.98), positive_mean)]


def joint(x: Array, zero: Array, rate: Array) -> Array:
    counted = np.log1p(-zero) + poisson.FAMILY.log_pdf(x, (rate,))
    return np.array([np.log(zero * (x == 0)), counted])


def refit(x: Array, shares: Array, known: Theta) -> Theta:
    return average(shares[0], None), average(shares[1] * x, None) / average(shares[1], None)


def obstacles(x: Samples, zero: Values | None, rate: Values | None) -> Obstacles:
    if zero is None and rate is None:
        yield from all_zero(x, "extra zeros cannot be told from a rate of 0")
    elif zero is None:
        yield (rate == 0) & (x.mean == 0), "with a rate of 0, every zero weight is equally likely"
    elif rate is None:
        yield (zero == 1) & (x.mean == 0), "with only extra zeros, every rate is equally likely"


FAMILY = Family(
    name="zero-inflated-poisson",
    title="Zero-inflated Poisson",
    group=COUNTS,
    parameters=(Parameter("zero", "w", PROBABILITY, 0.3, (0, 0.95), at_edge=_EDGES), poisson.RATE),
    density=f"if(x == 0, {_ANY_ZERO}, (1 - zero) * (rate^x * exp(-rate) / factorial(x)))",
    support="0..inf",
    draw=lambda generator, size, zero, rate: (
        poisson.draw(generator, size, rate) * (generator.random(size) >= zero)
    ),
    quantile=lambda p, zero, rate: count_quantile(
        p, lambda k: cdf(k, zero, rate), 0, rate * (1 + rate)
    ),
    cdf=cdf,
    solve=solve,
    starts=starts,
    obstacles=obstacles,
    latent=Latent(labels=("extra zeros", "Poisson counts"), joint=joint, refit=refit),
    moments=moments,
    mean="(1 - zero)*rate",
    variance="(1 - zero)*rate*(1 + zero*rate)",
    quantities=(Quantity("chance of a zero", _ANY_ZERO),),
    rivals=dict.fromkeys(("zero", _ANY_ZERO), (Rival("Share of zeros", "mean(if(x == 0, 1, 0))"),)),
    sample_size=50,
)
