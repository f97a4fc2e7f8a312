"""What is known of the families in closed form, from which exact sampling distributions follow.

Order statistics, sums of counts and linear estimators need no entry: they are known for all.
"""

from mlegui.core.exact import Facts
from mlegui.core.family import Family
from mlegui.families import CATALOGUE
from mlegui.families.cauchy import FAMILY as CAUCHY
from mlegui.families.gamma import FAMILY as GAMMA
from mlegui.families.normal import FAMILY as NORMAL


def _normal(x: str, mean: str, sd: str) -> Facts:
    """For a family in which `x` is normal."""
    fits = {mean: f"mean({x})", sd: f"sqrt(mean(({x} - {mean})^2))"}
    sums = {
        f"sum({x})": (NORMAL, f"n*{mean}", f"{sd}*sqrt(n)"),
        f"sum(({x} - {mean})^2)": (GAMMA, "n/2", f"0.5/{sd}^2"),
        f"sum(({x} - mean({x}))^2)": (GAMMA, "(n - 1)/2", f"0.5/{sd}^2"),
    }
    return Facts(fits, fits if x == "x" else {}, sums, gaussian=x == "x")


def _agreed(sums: dict[str, tuple[Family, str, str]] | None = None, **fits: str) -> Facts:
    """Where maximum likelihood and the method of moments agree."""
    return Facts(fits, fits, sums or {})


_POWER = {"variance": "mean(x^2)"}
_FACTS = {
    "bernoulli": _agreed(p="mean(x)"),
    "binomial": _agreed(p="mean(x)/trials"),
    "poisson": _agreed(rate="mean(x)"),
    "geometric": _agreed(p="1/mean(x)"),
    "negative-binomial": _agreed(mean="mean(x)"),
    "urn": Facts({"m": "max(x)"}, {"m": "2*mean(x) - 1"}),
    "uniform": Facts({"upper": "max(x)"}, {"upper": "2*mean(x)"}),
    "normal": _normal("x", "mean", "sd"),
    "lognormal": _normal("log(x)", "meanlog", "sdlog"),
    "white-noise": Facts(
        _POWER,
        _POWER,
        {
            "sum(x^2)": (GAMMA, "n/2", "0.5/variance"),
            "sum((x - mean(x))^2)": (GAMMA, "(n - 1)/2", "0.5/variance"),
        },
        gaussian=True,
    ),
    "laplace": Facts(
        {"location": "median(x)", "scale": "mean(abs(x - location))"},
        {"location": "mean(x)"},
        {"sum(abs(x - location))": (GAMMA, "n", "1/scale")},
    ),
    "logistic": Facts(moments={"location": "mean(x)"}),
    "cauchy": Facts(sums={"sum(x)": (CAUCHY, "n*location", "n*scale")}),
    "exponential": _agreed({"sum(x)": (GAMMA, "n", "rate")}, rate="1/mean(x)"),
    "gamma": _agreed({"sum(x)": (GAMMA, "n*shape", "rate")}, rate="shape/mean(x)"),
    "weibull": Facts(
        {"scale": "mean(x^shape)^(1/shape)"}, sums={"sum(x^shape)": (GAMMA, "n", "1/scale^shape")}
    ),
    "rayleigh": Facts(
        {"scale": "sqrt(mean(x^2)/2)"},
        {"scale": "mean(x)*sqrt(2/pi)"},
        {"sum(x^2)": (GAMMA, "n", "0.5/scale^2")},
    ),
    "pareto": Facts(
        {"minimum": "min(x)", "shape": "1/mean(log(x/minimum))"},
        sums={
            "sum(log(x/minimum))": (GAMMA, "n", "shape"),
            "sum(log(x/min(x)))": (GAMMA, "n - 1", "shape"),
        },
    ),
}


def facts(family: Family) -> Facts:
    """A typed model has none, whatever it is called."""
    return _FACTS.get(family.name, Facts()) if CATALOGUE.get(family.name) is family else Facts()
