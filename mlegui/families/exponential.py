import numpy as np

from mlegui.core.family import Family, Rival, Tails
from mlegui.core.parameter import POSITIVE, Parameter
from mlegui.families.shared import POSITIVE_VALUES, all_zero

FAMILY = Family(
    name="exponential",
    title="Exponential",
    group=POSITIVE_VALUES,
    parameters=(Parameter("rate", "λ", POSITIVE, 2, (0.1, 10)),),
    density="rate * exp(-rate*x)",
    support="[0, inf)",
    draw=lambda generator, size, rate: generator.exponential(1 / rate, size),
    quantile=lambda p, rate: -np.log1p(-p) / rate,
    cdf=lambda x, rate: -np.expm1(-rate * x),
    solve=lambda x, rate: (1 / x.mean,),
    obstacles=lambda x, rate: all_zero(x, "ℓ grows without bound with the rate"),
    moments=lambda x, rate: (1 / x.mean,),
    mean="1/rate",
    variance="1/rate^2",
    rivals={
        "rate": (
            Rival("Unbiased (n − 1)/Σx", "(n - 1)/sum(x)"),
            Rival("From the median", "log(2)/median(x)"),
        ),
        "1/rate": (Rival("n times the smallest", "n*min(x)"),),
    },
    tails=lambda n, free, rate: Tails(near_zero=1, mle={"rate": n}, moments={"rate": n}),
    sample_size=20,
)
