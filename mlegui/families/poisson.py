import numpy as np
from scipy.special import pdtr

from mlegui.core.family import Family, Quantity, Rival
from mlegui.core.parameter import NON_NEGATIVE, Parameter
from mlegui.core.roots import count_quantile
from mlegui.core.types import Values
from mlegui.errors import Refusal
from mlegui.families.shared import COUNTS, MEDIAN
from mlegui.formula.special import log_poisson

RATE = Parameter("rate", "λ", NON_NEGATIVE, 3, (0, 20), at_edge={0.0: "every count is 0"})


def draw(generator: np.random.Generator, size: tuple[int, int], rate: Values) -> Values:
    if np.max(rate) > 1e18:
        raise Refusal("With these parameter values, the counts are too large to draw.")
    return generator.poisson(rate, size)


FAMILY = Family(
    name="poisson",
    title="Poisson",
    group=COUNTS,
    parameters=(RATE,),
    density="rate^x * exp(-rate) / factorial(x)",
    support="0..inf",
    draw=draw,
    quantile=lambda p, rate: count_quantile(p, lambda k: pdtr(k, rate), rate, rate),
    cdf=pdtr,
    precise_log=log_poisson,
    solve=lambda x, rate: (x.mean,),
    moments=lambda x, rate: (x.mean,),
    mean="rate",
    variance="rate",
    quantities=(Quantity("chance of a zero", "exp(-rate)"),),
    rivals={
        "rate": (MEDIAN,),
        "exp(-rate)": (
            Rival("Share of zeros", "mean(if(x == 0, 1, 0))"),
            Rival("Unbiased (1 − 1/n)^Σx", "(1 - 1/n)^sum(x)"),
        ),
    },
)
