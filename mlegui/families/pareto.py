import numpy as np

from mlegui.core.family import Family, Rival
from mlegui.core.parameter import POSITIVE, Parameter
from mlegui.core.samples import Samples, average, column
from mlegui.core.types import Theta, Values
from mlegui.families.shared import POSITIVE_VALUES, given, no_spread


def solve(x: Samples, minimum: Values | None, shape: Values | None) -> Theta:
    minimum = given(minimum, x.min)
    return minimum, given(shape, 1 / average(np.log(x.values / column(minimum)), None))


def moments(x: Samples, minimum: Values | None, shape: Values | None) -> Theta:
    if minimum is not None:
        return minimum, x.mean / (x.mean - minimum)
    shape = given(shape, 1 + np.sqrt(1 + np.square(x.mean) / x.variance))
    return x.mean * (shape - 1) / shape, shape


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
    mean="if(shape > 1, minimum*shape/(shape - 1), inf)",
    variance="if(shape > 2, minimum^2*shape/((shape - 1)^2*(shape - 2)), inf)",
    rivals={"shape": (Rival("Unbiased (n − 2)/Σlog", "(n - 2)/sum(log(x/min(x)))"),)},
    tails={"x": "shape", "shape": "n + 1 - k"},
)
