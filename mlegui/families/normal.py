from scipy.special import ndtr, ndtri

from mlegui.core.family import Family, Rival
from mlegui.core.parameter import POSITIVE, REAL, Parameter
from mlegui.families.shared import CENTRES, REAL_LINE, no_spread, symmetric_moments

solve = symmetric_moments(variance_per_scale=1)

FAMILY = Family(
    name="normal",
    title="Normal",
    group=REAL_LINE,
    parameters=(
        Parameter("mean", "μ", REAL, 1, (-5, 5)),
        Parameter("sd", "σ", POSITIVE, 2, (0.1, 5)),
    ),
    density="1/(sd*sqrt(2*pi)) * exp(-(x - mean)^2/(2*sd^2))",
    support="(-inf, inf)",
    draw=lambda generator, size, mean, sd: generator.normal(mean, sd, size),
    quantile=lambda p, mean, sd: mean + sd * ndtri(p),
    cdf=lambda x, mean, sd: ndtr((x - mean) / sd),
    solve=solve,
    obstacles=no_spread,
    moments=solve,
    mean="mean",
    variance="sd^2",
    rivals={
        "mean": (*CENTRES, Rival("(2x₂ + x₃)/3", "(2*x[2] + x[3])/3")),
        "sd": (
            Rival("Divisor n − 1", "sd(x)"),
            Rival("Scaled median deviation", "1.4826*median(abs(x - median(x)))"),
        ),
    },
    sample_size=20,
)
