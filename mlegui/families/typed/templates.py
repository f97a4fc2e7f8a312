"""Models to start from, each showing one thing that can be typed."""

from mlegui.families.typed.definition import Definition

_POSITIVE, _REAL = "(0, inf)", "(-inf, inf)"

TEMPLATES = (
    Definition(
        name="Power law on (0, 1)",
        density="theta * x^(theta - 1)",
        support="(0, 1)",
        parameters=(("theta", _POSITIVE),),
    ),
    Definition(
        name="Shifted exponential",
        density="exp(-(x - theta))",
        support="[theta, inf)",
        parameters=(("theta", _REAL),),
    ),
    Definition(
        name="Inverse Gaussian",
        density="sqrt(lambda/(2*pi*x^3)) * exp(-lambda*(x - mu)^2/(2*mu^2*x))",
        support=_POSITIVE,
        parameters=(("lambda", _POSITIVE), ("mu", _POSITIVE)),
    ),
    Definition(
        name="Triangle, in two pieces",
        density="if(x < c, 2*x/c, 2*(1 - x)/(1 - c))",
        support="(0, 1)",
        parameters=(("c", "(0, 1)"),),
    ),
    Definition(
        name="Poisson without zero",
        density="lambda^x / (factorial(x) * (exp(lambda) - 1))",
        support="1..inf",
        parameters=(("lambda", _POSITIVE),),
    ),
    Definition(
        name="Hardy–Weinberg cells",
        cells=("(1 - theta)^2", "2*theta*(1 - theta)", "theta^2"),
        parameters=(("theta", "(0, 1)"),),
    ),
)
