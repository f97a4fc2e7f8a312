import numpy as np

from mlegui.core.domains import domain
from mlegui.core.family import Family, Rival
from mlegui.core.parameter import Parameter
from mlegui.families.shared import COUNTS

FAMILY = Family(
    name="urn",
    title="Urn with balls 1…m",
    group=COUNTS,
    parameters=(Parameter("m", "m", domain("1..10^12"), 20, (1, 100)),),
    density="1/m",
    support="1..m",
    draw=lambda generator, size, m: generator.integers(1, int(m), size, endpoint=True),
    quantile=lambda p, m: np.ceil(p * m),
    cdf=lambda x, m: x / m,
    solve=lambda x, m: (x.max,),
    moments=lambda x, m: (2 * x.mean - 1,),
    mean="(m + 1)/2",
    variance="(m^2 - 1)/12",
    rivals={
        "m": (
            Rival("2x̄ − 1", "2*mean(x) - 1"),
            Rival("2x₁ − 1", "2*x[1] - 1"),
            Rival("Stretched maximum", "(n + 1)/n*(max(x) - 0.5)"),
        )
    },
    sample_size=5,
)
