"""The catalogue of families. Each has a file of its own, and a line here."""

import difflib

from mlegui.core.family import Family
from mlegui.errors import Refusal
from mlegui.families import (
    bernoulli,
    beta,
    binomial,
    cauchy,
    exponential,
    gamma,
    geometric,
    gumbel,
    laplace,
    logistic,
    lognormal,
    mixture_weights,
    negative_binomial,
    normal,
    normal_mixture,
    pareto,
    poisson,
    rayleigh,
    student_t,
    uniform,
    urn,
    weibull,
    white_noise,
    zero_inflated_poisson,
)

CATALOGUE: dict[str, Family] = {
    module.FAMILY.name: module.FAMILY
    for module in (
        bernoulli,
        binomial,
        poisson,
        geometric,
        negative_binomial,
        zero_inflated_poisson,
        urn,
        normal,
        white_noise,
        laplace,
        logistic,
        cauchy,
        student_t,
        gumbel,
        exponential,
        gamma,
        weibull,
        lognormal,
        rayleigh,
        pareto,
        uniform,
        beta,
        normal_mixture,
        mixture_weights,
    )
}


def family_named(name: str) -> Family:
    spelt = name.strip().lower().replace("_", "-").replace(" ", "-")
    if spelt in CATALOGUE:
        return CATALOGUE[spelt]
    near = difflib.get_close_matches(spelt, CATALOGUE, n=1)
    hint = f"The nearest is {near[0]}." if near else f"The models are {', '.join(CATALOGUE)}."
    raise Refusal(f"There is no model called “{name}”. {hint}")
