import numpy as np

from mlegui.core.family import Family, Quantity, Rival
from mlegui.core.parameter import POSITIVE, Parameter
from mlegui.core.samples import mean_product
from mlegui.families.shared import POSITIVE_VALUES

FAMILY = Family(
    name="rayleigh",
    title="Rayleigh",
    group=POSITIVE_VALUES,
    parameters=(Parameter("scale", "σ", POSITIVE, 2, (0.1, 10)),),
    density="x/scale^2 * exp(-x^2/(2*scale^2))",
    support="(0, inf)",
    draw=lambda generator, size, scale: generator.rayleigh(scale, size),
    quantile=lambda p, scale: scale * np.sqrt(-2 * np.log1p(-p)),
    cdf=lambda x, scale: -np.expm1(-np.square(x / scale) / 2),
    solve=lambda x, scale: (np.sqrt(mean_product(x.values, x.values) / 2),),
    moments=lambda x, scale: (x.mean * np.sqrt(2 / np.pi),),
    mean="scale*sqrt(pi/2)",
    variance="(2 - pi/2)*scale^2",
    quantities=(Quantity("mean power", "2*scale^2"),),
    rivals={"scale": (Rival("From the median", "median(x)/sqrt(2*log(2))"),)},
    sample_size=20,
)
