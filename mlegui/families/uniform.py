from mlegui.core.family import Family, Rival
from mlegui.core.parameter import POSITIVE, Parameter
from mlegui.families.shared import BOUNDED, all_zero

FAMILY = Family(
    name="uniform",
    title="Uniform",
    group=BOUNDED,
    parameters=(Parameter("upper", "θ", POSITIVE, 3, (0.1, 10)),),
    density="1/upper",
    support="[0, upper]",
    draw=lambda generator, size, upper: upper * generator.random(size),
    quantile=lambda p, upper: p * upper,
    cdf=lambda x, upper: x / upper,
    solve=lambda x, upper: (x.max,),
    obstacles=lambda x, upper: all_zero(x, "ℓ grows without bound as the upper end shrinks"),
    moments=lambda x, upper: (2 * x.mean,),
    mean="upper/2",
    variance="upper^2/12",
    rivals={
        "upper": (
            Rival("Unbiased (n + 1)/n · max", "(n + 1)/n*max(x)"),
            Rival("Twice the median", "2*median(x)"),
        )
    },
    sample_size=10,
)
