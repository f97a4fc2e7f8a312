"""Prior × likelihood → posterior, for the conjugate pairs."""

from dataclasses import dataclass

import numpy as np

from mlegui.core.histograms import Range, hull
from mlegui.core.model import Model
from mlegui.core.types import Array
from mlegui.errors import Refusal
from mlegui.families import family_named
from mlegui.study import edits, priors
from mlegui.study.estimating.curves import cut_for, section
from mlegui.study.estimating.options import Along
from mlegui.study.fitting import fitted
from mlegui.study.knobs import Knob, Offer
from mlegui.study.sampling import estimates_here
from mlegui.study.scene import Contest, Problem, Scene

_LEVELS = np.array([0.002, 0.1, 0.9, 0.998])
_WIDEST = 5  # a vaguer prior is framed only so many widths of the likelihood to each side


@dataclass(frozen=True, eq=False)
class Updating:
    family: str  # the title of the prior's and the posterior's
    prior: tuple[float, ...]
    posterior: tuple[float, ...]
    mean: float
    mode: float
    mle: float
    span: Range
    grid: Array
    curves: tuple[Array, Array, Array]  # prior, likelihood scaled to an area of 1, posterior


def prior_knobs(scene: Scene) -> tuple[Knob, ...]:
    pair = priors.conjugate(scene.model)
    return pair.knobs if pair else ()


def updating(problem: Problem, prior: tuple[float, ...]) -> Updating:
    if (pair := priors.conjugate(problem.model)) is None:
        raise Refusal(_why_not(problem.model))
    along = Along(problem, problem.model.free[0], False)
    cut, found, family = cut_for(along), section(along).section, family_named(pair.family)
    settings = dict(zip(pair.knobs, prior, strict=True))
    formulas = (*pair.posterior, pair.offers[0].formula, pair.offers[-1].formula)
    tuned = tuple(Offer("", formula, pair.knobs).tuned(settings) for formula in formulas)
    values = np.array(estimates_here(problem, Contest(pair.parameter, tuned), 0))
    if values.dtype != float or not np.isfinite(values).all():
        raise Refusal("This prior is too extreme to compute with.")
    *posterior, mean, mode = values.tolist()
    before, after = family.value_at(_LEVELS, prior), family.value_at(_LEVELS, posterior)
    low, high = hull([found.ranges[0], (after[0], after[-1])])
    reach = _WIDEST * (high - low)
    span = hull([(low, high)], *np.clip(before[1:3], low - reach, high + reach))
    parts = [np.linspace(ends[0], ends[-1], 90) for ends in (before, after, span)]
    grid = np.unique(np.concatenate([*parts, found.grid[0], [mean, mode]]))
    grid = grid[np.isfinite(grid) & cut.parameter.domain.contains(grid)]
    scaled = cut.heights(grid) + cut.fit.loglik - (cut.log_area(found) or 0.0)
    inside = family.support_at(prior).project(grid)  # a prior's support leaves out the edges
    curves = np.exp([family.log_pdf(inside, prior), scaled, family.log_pdf(inside, posterior)])
    return Updating(
        family.title, prior, tuple(posterior), mean, mode, cut.estimate, span, grid, tuple(curves)
    )


def to_hold(model: Model) -> tuple[int, ...]:
    """The parameters that must become known for the model to have a conjugate prior."""
    pair = priors.CONJUGATES.get(model.family.name)
    if pair is None or pair.parameter not in model.free_names:
        return ()
    return tuple(i for i in model.free if model.family.names[i] != pair.parameter)


def _why_not(model: Model) -> str:
    if held := to_hold(model):
        names = " and ".join(model.family.parameters[i].label for i in held)
        return f"This model has a simple conjugate prior only when {names} is known."
    return (
        "Priors are on offer for the Bernoulli or binomial p (a beta), the Poisson rate (a gamma) "
        "and the normal mean (a normal). Choose one of those models, with that parameter free."
    )


def estimates_to_hold(problem: Problem) -> dict[int, float]:
    return {i: float(fitted(problem).theta[i]) for i in to_hold(problem.model)}


def hold(scene: Scene, estimates: dict[int, float]) -> Scene:
    """A simulation has true values to hold. With own data, the estimates stand in."""
    for i in to_hold(scene.model):
        scene = edits.set_known(scene, i, True, estimates.get(i) if scene.own_data else None)
    return scene


def enter_posterior(scene: Scene, chosen: bool) -> Scene:
    """Put the posterior's mean and mode among the estimators, or take them out."""
    if (pair := priors.conjugate(scene.model)) is None:
        return scene
    if scene.target != pair.parameter:
        scene = edits.set_target(scene, pair.parameter)
    for offer in pair.offers:
        scene = edits.set_estimator(scene, offer.formula, chosen)
    return scene
