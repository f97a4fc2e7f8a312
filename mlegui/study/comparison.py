"""Every family that the sample allows, fitted and ranked."""

import functools
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mlegui.core.fit import fit_sample
from mlegui.core.histograms import Histogram, Range, bulk, hull
from mlegui.core.model import Model
from mlegui.core.types import Array, Reason
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.study import edits
from mlegui.study.dataset import Dataset
from mlegui.study.densities import Curve, data_bars, density_curve
from mlegui.study.fitting import observations
from mlegui.study.requests import shared
from mlegui.study.scene import Problem, Scene

_MOST_POINTS = 300  # in the Q–Q plot and the sample's distribution function
_PAUSE = 0.3  # seconds between updates of an unfinished ranking


@dataclass(frozen=True)
class CompareOptions:
    criterion: str = "aic"
    counts: bool | None = None  # None: of the same kind as the scene's model, if the data allow


@dataclass(frozen=True, eq=False)
class Evidence:
    """The sample, as the three plots show it."""

    values: Array
    span: Range
    histogram: Histogram
    by_integer: bool
    ranked: Array  # some or all of the values, in order
    ranks: Array  # theirs, from 1


@dataclass(frozen=True, eq=False)
class Candidate:
    model: Model
    theta: Array
    loglik: float
    aic: float
    bic: float
    remarks: tuple[str, ...]
    density: Curve
    cdf: Curve
    quantiles: Array  # where this model would put the ranked values


@dataclass(frozen=True, eq=False)
class Comparison:
    evidence: Evidence
    counts: bool  # probabilities are compared, or else densities; never the two together
    either: bool  # the values are whole numbers, so both kinds of model are possible
    fitted: tuple[Candidate, ...]
    unfitted: tuple[tuple[Model, Reason], ...]
    waiting: int

    def ranking(self, criterion: str) -> list[Candidate]:
        return sorted(self.fitted, key=lambda candidate: getattr(candidate, criterion))


def comparison(problem: Problem, counts: bool | None) -> Iterator[Comparison | None]:
    yield None
    values = observations(problem)
    allowed = [
        model for model in _models(problem.model) if model.widest_support.contains(values).all()
    ]
    kinds = {model.family.discrete for model in allowed}
    counts = problem.model.family.discrete if counts is None else counts
    counts = counts and True in kinds
    models = [model for model in allowed if model.family.discrete == counts]
    # Own data are the same whichever model is chosen, so their fits are kept.
    origin = problem.source if isinstance(problem.source, Dataset) else problem
    found = Comparison(_evidence(origin, counts), counts, len(kinds) > 1, (), (), len(models))
    shown = time.monotonic()
    for model in models:
        candidate, found = _candidate(model, origin), replace(found, waiting=found.waiting - 1)
        if isinstance(candidate, Reason):
            found = replace(found, unfitted=(*found.unfitted, (model, candidate)))
        else:
            found = replace(found, fitted=(*found.fitted, candidate))
        if due := time.monotonic() > shown + _PAUSE:
            shown = time.monotonic()
        yield found if due or not found.waiting else None


def adopt(scene: Scene, model: Model, values: Array) -> Scene:
    """Make a ranked model the scene's. A simulated sample is kept, as the user's own data."""
    if model == scene.model:
        return scene
    criterion = scene.option(CompareOptions).criterion
    if not scene.own_data:
        scene = edits.keep_sample(scene, values)
    scene = edits.set_family(scene, model.family)
    for index, value in enumerate(model.known):
        scene = edits.set_known(scene, index, value is not None, value)
    return edits.set_options(scene, CompareOptions, criterion=criterion)


def _models(current: Model) -> list[Model]:
    """Each family with all its parameters free, and the current model as it stands."""
    families = {**CATALOGUE, current.family.name: current.family}.values()
    models = [Model.of(family, {}) for family in families]
    return list(dict.fromkeys([current, *models] if current.dimension else models))


@shared
def _evidence(origin: Dataset | Problem, counts: bool) -> Evidence:
    values = origin.values if isinstance(origin, Dataset) else observations(origin)
    ordered = np.sort(values)
    span, bars, by_integer = data_bars(ordered, hull([bulk(ordered, reach=9)]), counts)
    # Ranks crowd towards the ends, where models differ most.
    shares = (1 - np.cos(np.linspace(0, np.pi, _MOST_POINTS))) / 2
    some = np.unique(np.round(shares * (len(values) - 1))).astype(int)
    chosen = np.arange(len(values)) if len(values) <= _MOST_POINTS else some
    return Evidence(values, span, bars, by_integer, ordered[chosen], chosen.astype(float) + 1)


@functools.lru_cache(maxsize=2 * len(CATALOGUE))
def _candidate(model: Model, origin: Dataset | Problem) -> Candidate | Reason:
    family = model.family
    sample = _evidence(origin, family.discrete)
    try:
        fit = fit_sample(model, sample.values)
    except Refusal as refusal:
        return Reason(str(refusal))
    n, k = len(sample.values), model.dimension
    density = density_curve(family, fit.theta, sample.span, sample.by_integer)
    return Candidate(
        model,
        fit.theta,
        fit.loglik,
        aic=2 * k - 2 * fit.loglik,
        bic=k * math.log(n) - 2 * fit.loglik,
        remarks=fit.remarks,
        density=density,
        cdf=(density[0], family.probability_below(density[0], fit.theta)),
        quantiles=family.value_at((sample.ranks - 0.5) / n, fit.theta),
    )
