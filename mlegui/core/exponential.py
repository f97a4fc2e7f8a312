"""Writes a density as h(x)·exp(ηᵀT(x) − A), or finds why it cannot be so written."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mlegui.core.density import FormulaDensity
from mlegui.core.family import Family
from mlegui.core.model import Model
from mlegui.core.types import Reason

if TYPE_CHECKING:
    from mlegui.core.natural import Form, Terms


@dataclass(frozen=True)
class Obstacle(Reason):
    latex: str = ""  # the part of the log-density that is to blame
    curved: bool = False  # it has the form, but with η confined to a curve
    undecided: bool = False  # it may have the form, for all that is known


def exponential_form(model: Model) -> Form | Obstacle:
    for i in model.free:
        if reason := model.irregularity(i):
            return Obstacle(f"{reason.text}, but h(x) alone must decide where the density is 0")
    names = model.family.names
    infinite = (names[i] for i, value in enumerate(model.known) if value == np.inf)
    return _derived(model.family, model.free, next(infinite, None))


@functools.lru_cache(maxsize=64)
def _derived(family: Family, free: tuple[int, ...], infinite: str | None) -> Form | Obstacle:
    """The form depends on which parameters are known, and not on their values."""
    from mlegui.core.derivation.algebra import TooLong  # sympy is slow to import
    from mlegui.core.natural import Terms, bounded

    density = family.log_density
    if infinite and family.limit:
        density = FormulaDensity(family.limit[infinite], family.parameters)
    if not isinstance(density, FormulaDensity):
        return Obstacle(
            "the log of a sum of components does not split into products "
            "(function of θ) × (function of x)",
            rf"\log\left({density.latex}\right)",
        )
    try:
        with bounded():
            return _judged(Terms(family, free, density.tree), free)
    except TooLong:
        return Obstacle("the formula is too long to multiply out", undecided=True)


def _judged(terms: Terms, free: tuple[int, ...]) -> Form | Obstacle:
    from mlegui.core.natural import Form

    family = terms.family
    if terms.tangled:
        worst = min(terms.tangled, key=lambda term: term.count_ops())
        symbols = [family.parameters[i].symbol for i in free if worst.has(terms.theta[i])]
        return Obstacle(
            f"this term of the log-density ties x to {' and '.join(symbols)}, and does not split "
            "into products (function of θ) × (function of x)",
            terms.latex(worst),
        )
    pairs = terms.pairs
    if len(pairs) != len(free):
        kind = "a curved exponential family" if len(pairs) > len(free) else "not identifiable"
        return Obstacle(
            f"it is {kind}, with {len(pairs)} sufficient statistics for {len(free)} free "
            f"parameter{'s' * (len(free) != 1)}",
            r",\quad ".join(terms.latex(statistic) for _, statistic in pairs),
            curved=len(pairs) > len(free),
        )
    return Form(terms)
