import numpy as np

from mlegui.core.family import Family, Rival, Tails
from mlegui.core.parameter import POSITIVE, Parameter
from mlegui.core.samples import Samples, column, mean_log
from mlegui.core.types import Theta, Values
from mlegui.families.shared import POSITIVE_VALUES, given, no_spread

_MEAN = "if(shape > 1, minimum*shape/(shape - 1), inf)"
_VARIANCE = "if(shape > 2, minimum^2*shape/((shape - 1)^2*(shape - 2)), inf)"
_UNBIASED = "(n - 2)/sum(log(x/min(x)))"


def solve(x: Samples, minimum: Values | None, shape: Values | None) -> Theta:
    minimum = given(minimum, x.min)
    return minimum, given(shape, 1 / mean_log(x.values / column(minimum)))


def moments(x: Samples, minimum: Values | None, shape: Values | None) -> Theta:
    if minimum is not None:
        return minimum, x.mean / (x.mean - minimum)
    shape = given(shape, 1 + np.sqrt(1 + np.square(x.mean) / x.variance))
    return x.mean * (shape - 1) / shape, shape


def tails(n: int, free: frozenset[str], minimum: float, shape: float) -> Tails:
    crowded = n + 1 - len(free)
    smallest = n * shape if "minimum" in free else np.inf
    mle = {"shape": crowded, "minimum": smallest, _MEAN: smallest, _VARIANCE: smallest / 2}
    for p in (0.5, 0.95):
        from_shape = n * shape / -np.log1p(-p) if "shape" in free else np.inf
        mle[f"quantile({p})"] = min(smallest, from_shape)
    if "shape" in free:  # its estimate can fall below 1, where the mean is infinite
        mle |= {_MEAN: 0, _VARIANCE: 0}
    matched = {"shape": crowded, _MEAN: shape, _VARIANCE: 0}
    if "minimum" in free:  # its estimate grows with the sample mean
        matched |= dict.fromkeys(("minimum", "quantile(0.5)", "quantile(0.95)"), shape)
        matched[_VARIANCE] = shape / 2
    return Tails(above=shape, mle=mle, moments=matched, rivals={_UNBIASED: n - 1} if n > 2 else {})


FAMILY = Family(
    name="pareto",
    title="Pareto",
    group=POSITIVE_VALUES,
    parameters=(
        Parameter("minimum", "m", POSITIVE, 1, (0.1, 10)),
        Parameter("shape", "α", POSITIVE, 3, (0.5, 10)),
    ),
    density="shape * minimum^shape / x^(shape + 1)",
    support="[minimum, inf)",
    draw=lambda generator, size, minimum, shape: (
        minimum * np.exp(generator.exponential(1 / shape, size))
    ),
    quantile=lambda p, minimum, shape: minimum * np.exp(-np.log1p(-p) / shape),
    cdf=lambda x, minimum, shape: -np.expm1(shape * np.log(minimum / x)),
    solve=solve,
    obstacles=no_spread,
    moments=moments,
    mean=_MEAN,
    variance=_VARIANCE,
    rivals={"shape": (Rival("Unbiased (n − 2)/Σlog", _UNBIASED),)},
    tails=tails,
)
