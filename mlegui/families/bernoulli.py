import numpy as np

from mlegui.core.family import Family, Quantity, Rival, Tails
from mlegui.core.parameter import PROBABILITY, Parameter
from mlegui.families.shared import COUNTS

_EDGES = {0.0: "there were no successes", 1.0: "there were no failures"}
ODDS = (Quantity("odds", "p/(1 - p)"), Quantity("log-odds", "log(p/(1 - p))"))
SUCCESS = Parameter("p", "p", PROBABILITY, 0.65, (0, 1), at_edge=_EDGES)


def tails(n: int, free: frozenset[str], p: float, *_: float) -> Tails:
    """Every trial can succeed, and then the estimated odds are infinite."""
    odds = {quantity.formula: 0 for quantity in ODDS if p > 0}
    return Tails(mle=odds, moments=odds)


FAMILY = Family(
    name="bernoulli",
    title="Bernoulli",
    group=COUNTS,
    parameters=(SUCCESS,),
    density="p^x * (1 - p)^(1 - x)",
    support="0..1",
    draw=lambda generator, size, p: generator.random(size) < p,
    quantile=lambda u, p: 1.0 * (u > 1 - p),
    cdf=lambda x, p: np.where(x < 1, 1 - p, 1.0),
    solve=lambda x, p: (x.mean,),
    moments=lambda x, p: (x.mean,),
    mean="p",
    variance="p*(1 - p)",
    quantities=ODDS,
    rivals={"p": (Rival("Add one success, one failure", "(sum(x) + 1)/(n + 2)"),)},
    tails=tails,
)
