import numpy as np
from scipy.special import xlog1py

from mlegui.core.domains import domain
from mlegui.core.family import Family, Rival
from mlegui.core.parameter import Parameter
from mlegui.families.shared import COUNTS

_EDGES = {1.0: "every first try was a success"}

FAMILY = Family(
    name="geometric",
    title="Geometric",
    group=COUNTS,
    parameters=(Parameter("p", "p", domain("(0, 1]"), 0.3, (0.02, 1), at_edge=_EDGES),),
    density="(1 - p)^(x - 1) * p",
    support="1..inf",
    draw=lambda generator, size, p: (
        np.floor(generator.standard_exponential(size) / -np.log1p(-p)) + 1
    ),
    quantile=lambda u, p: np.ceil(np.log1p(-u) / np.log1p(-p)),
    cdf=lambda x, p: -np.expm1(xlog1py(x, -p)),
    solve=lambda x, p: (1 / x.mean,),
    moments=lambda x, p: (1 / x.mean,),
    mean="1/p",
    variance="(1 - p)/p^2",
    rivals={
        "p": (
            Rival("Unbiased (n − 1)/(Σx − 1)", "if(sum(x) == n, 1, (n - 1)/(sum(x) - 1))"),
            Rival("Share of ones", "mean(if(x == 1, 1, 0))"),
        )
    },
)
