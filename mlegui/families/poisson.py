from scipy.special import pdtr

from mlegui.core.family import Family, Quantity, Rival
from mlegui.core.parameter import NON_NEGATIVE, Parameter
from mlegui.core.roots import count_quantile
from mlegui.families.shared import COUNTS, MEDIAN

RATE = Parameter("rate", "λ", NON_NEGATIVE, 3, (0, 20), at_edge={0.0: "every count is 0"})

FAMILY = Family(
    name="poisson",
    title="Poisson",
    group=COUNTS,
    parameters=(RATE,),
    density="rate^x * exp(-rate) / factorial(x)",
    support="0..inf",
    draw=lambda generator, size, rate: generator.poisson(rate, size),
    quantile=lambda p, rate: count_quantile(p, lambda k: pdtr(k, rate), rate, rate),
    cdf=pdtr,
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
