"""The model as an exponential family, and what it keeps of the sample on show."""

from dataclasses import dataclass

import numpy as np

from mlegui.core.exponential import Obstacle, exponential_form
from mlegui.core.model import Model
from mlegui.core.types import Array
from mlegui.study import wording
from mlegui.study.fitting import fit_if_any, observations
from mlegui.study.scene import Problem

_GENERAL = r"f(x) = h(x)\,\exp\left(\eta^{\top} T(x) - A\right)"


@dataclass(frozen=True)
class Statement:
    headline: str
    formulas: tuple[str, ...]  # LaTeX
    holds: bool


@dataclass(frozen=True, eq=False)
class Sufficient:
    totals: Array  # of each T over the sample
    natural: Array | None  # η at the fit, if there is one


def statement(model: Model) -> Statement:
    model.check_free()
    form = exponential_form(model)
    if isinstance(form, Obstacle):
        kind = "a full" if form.curved else "an"
        verdict = (
            "No exponential form was found" if form.undecided else f"Not {kind} exponential family"
        )
        headline = wording.sentence(f"{verdict}: {form.text}")
        return Statement(headline, (form.latex,) if form.latex else (), holds=False)

    def side(name: str) -> str:
        parts = form.latex[name]
        return parts[0] if len(parts) == 1 else r"\left(" + r",\;\; ".join(parts) + r"\right)"

    formulas = [_GENERAL, f"h(x) = {side('h')}", rf"\eta = {side('η')}", f"T(x) = {side('T')}"]
    formulas.append(f"A = {side('A')}")
    if form.normaliser_latex:
        formulas.append(rf"A(\eta) = {form.normaliser_latex}")
    headline = "An exponential family: ℓ needs the data only through n and the sum of T(x)."
    return Statement(headline, tuple(formulas), holds=True)


def sufficient(problem: Problem) -> Sufficient | None:
    model = problem.model
    if not model.free or isinstance(form := exponential_form(model), Obstacle):
        return None
    x, fit = observations(problem), fit_if_any(problem)
    model.check_data(x)
    totals = form.totals(x, model.complete(np.full(len(model.known), np.nan))[:, 0])
    return Sufficient(totals, form.natural(fit.theta[:, None])[:, 0] if fit else None)
