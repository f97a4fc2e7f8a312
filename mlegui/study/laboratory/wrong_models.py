"""Data that the model does not describe, and what the estimators make of them as n grows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlegui.core.estimators import Batch
from mlegui.core.family import Family
from mlegui.core.histograms import Range, bulk, hull
from mlegui.core.laws import Law
from mlegui.core.model import Model
from mlegui.core.performance import Figure, status_counts
from mlegui.core.populations import Population
from mlegui.core.samples import Samples
from mlegui.core.simulate import Experiment, estimate_batch, simulate
from mlegui.core.targets import Target
from mlegui.core.types import Array, Reason, Status, Values
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.study import edits
from mlegui.study.densities import MOST_BARS, Curve, density_curve, peak_of
from mlegui.study.fitting import experiment_for
from mlegui.study.laboratory.options import Laboratory
from mlegui.study.laboratory.sweeps import Course, Sweep, Track, swept
from mlegui.study.requests import Progress, Schedule
from mlegui.study.sampling import QUICK_N, Entrants, entrants
from mlegui.study.scene import Contest, Problem, Repeats, Scene

_SIZES = (400, 4000, 40_000)  # of the ideal samples from which limits are found
_LEVELS = np.linspace(0.003, 0.997, 61)
_POINTS = 13


class Mischief(NamedTuple):
    """How the data depart from the model."""

    source: str
    values: tuple[float, ...]
    share: float
    distance: float

    @classmethod
    def of(cls, scene: Scene) -> Mischief:
        options = scene.option(Laboratory)
        return cls(options.source, options.source_values, options.outliers, options.distance)


def _defaults(family: Family) -> tuple[float, ...]:
    return tuple(float(parameter.default) for parameter in family.parameters)


def _suits(model: Model, family: Family, theta: tuple[float, ...]) -> bool:
    """Whether the model allows every value that can be drawn. If not, L is 0 for every θ."""
    drawn, allowed = family.support_at(theta), model.widest_support
    within = allowed.low <= drawn.low and drawn.high <= allowed.high
    return bool(within and family.discrete == model.family.discrete)


def other_families(model: Model) -> list[Family]:
    others = (f for f in CATALOGUE.values() if f is not model.family and not f.simplex)
    return [family for family in others if _suits(model, family, _defaults(family))]


def set_source(scene: Scene, name: str) -> Scene:
    """Another family is wrong enough by itself; the model's own needs outliers to be."""
    values, share = (_defaults(CATALOGUE[name]), 0.0) if name else ((), Laboratory.outliers)
    return edits.set_options(scene, Laboratory, source=name, source_values=values, outliers=share)


def set_source_value(scene: Scene, index: int, value: float) -> Scene:
    options = scene.option(Laboratory)
    source = Model.of(CATALOGUE[options.source], {})
    values = edits.moved(source, options.source_values, index, value)
    return edits.set_options(scene, Laboratory, source_values=values)


def set_outliers(scene: Scene, percent: float) -> Scene:
    if not 0 <= percent <= 90:
        raise Refusal(f"The share of outliers must be from 0 to 90%, not {percent:.6g}.")
    return edits.set_options(scene, Laboratory, outliers=percent / 100)


def set_distance(scene: Scene, distance: float) -> Scene:
    if not abs(distance) <= 1e6:
        raise Refusal("The outliers can lie at most a million interquartile ranges away.")
    return edits.set_options(scene, Laboratory, distance=distance)


def _yardstick(family: Family, theta: tuple[float, ...]) -> tuple[float, float]:
    """The median and the interquartile range, which the outliers are placed by."""
    low, middle, high = family.value_at(np.array([0.25, 0.5, 0.75]), theta).tolist()
    return middle, high - low or 1.0


def _population(base: Experiment, mischief: Mischief) -> Population:
    model, family, theta = base.model, base.model.family, base.truth
    if mischief.source:
        family, theta = CATALOGUE[mischief.source], mischief.values
        if not _suits(model, family, theta):
            raise Refusal(
                f"In {model.family.in_prose} every value must be {model.widest_support}, "
                f"and these {family.title} data need not be: the likelihood would be 0."
            )
    middle, width = _yardstick(family, theta)
    outlier, allowed = middle + mischief.distance * width, model.widest_support
    if not allowed.integer:  # at the very end of the support, a density is often 0 or ∞
        inward = (middle - allowed.low) / 100, (allowed.high - middle) / 100
        ends = np.array([allowed.low, allowed.high]) + np.nan_to_num(inward, posinf=0) * [1, -1]
        outlier = np.clip(outlier, *ends)
    return Population(family, theta, mischief.share, float(allowed.project(outlier)))


def _intended(model: Model, target: Target, population: Population) -> float | None:
    """The target's value for the data without their outliers, where it has a meaning for them."""
    family, theta = population.family, population.theta
    value: Values
    if family is model.family:
        value = target(model.ordered(theta))
    elif target.level:
        value = family.value_at(target.level, theta)
    else:
        formulas = {which: getattr(model.family, which) for which in ("mean", "variance")}
        same = (
            m for m, text in formulas.items() if text and Target.read(model.family, text) == target
        )
        value = next((family.moment(which, theta) for which in same), math.nan)
    return float(value) if math.isfinite(value) else None


@dataclass(frozen=True, eq=False)
class Outlook:
    population: Population
    intended: float | None
    span: Range
    by_integer: bool
    density: Curve  # of the data, outliers aside
    peak: float
    # These follow. A limit's error is how far it still moves between the largest ideal samples.
    closest: Curve | None = None  # the model's density at the limit of its fit
    limits: tuple[Figure | Reason, ...] | None = None

    @property
    def yardstick(self) -> tuple[float, float]:
        return _yardstick(self.population.family, self.population.theta)


def outlook(problem: Problem, contest: Contest, mischief: Mischief) -> Iterator[Outlook | None]:
    model, base = problem.model, experiment_for(problem, Repeats(2, 0))
    population, field = _population(base, mischief), entrants(model, contest, _SIZES[0])
    family, theta = population.family, population.theta
    span = hull(
        [bulk(family.value_at(_LEVELS, theta), 1.5)], *[population.outlier] * bool(mischief.share)
    )
    by_integer = family.discrete and span[1] - span[0] < MOST_BARS
    x, y = density_curve(family, theta, span, by_integer)
    intended = _intended(model, field.target, population)
    density = x, y * (1 - mischief.share)
    peak = peak_of(density, family.support_at(theta), span) or 1.0
    found = Outlook(population, intended, span, by_integer, density, peak)
    estimates = np.empty((len(field.runners), len(_SIZES), 2))
    for k, n in enumerate(_SIZES):
        # The two lean to opposite tails and run in opposite orders. What settles ignores both.
        pair = population.ideal_sample(n, 0.25), population.ideal_sample(n, 0.75)[::-1]
        batch = Batch(model, Samples(np.array(pair)))
        for row, each in enumerate(estimate_batch(batch, field.runners, field.target, 0, 0)):
            estimates[row, k] = each.values
        fit = batch.fits("mle").theta.mean(axis=1)
        closest = None if np.isnan(fit[0]) else density_curve(model.family, fit, span, by_integer)
        found = replace(found, closest=closest)
        yield found
    yield replace(found, limits=field.placed(map(_limit, estimates)))


def _limit(estimates: Array) -> Figure | Reason:
    """From a pair of estimates at each size."""
    if np.isnan(estimates[-1]).any():
        return Reason("large samples of these data give it no estimate")
    value = float(estimates[-1].mean())
    if math.isinf(value):
        return Figure(value, None)
    before, after = np.ptp(estimates[:2]), float(np.ptp(estimates[1:]))
    if not (after <= 0.5 * before or after <= 1e-3 * abs(value)):
        return Reason("it does not settle as n grows")
    return Figure(value, max(after / 4, 1e-6 * abs(value)))


@dataclass(frozen=True, eq=False)
class Spread(Progress):
    """By estimator. Quartiles exist however wild the data are, as moments need not."""

    quartiles: tuple[tuple[Figure, ...] | Reason, ...]
    counts: tuple[tuple[int, int] | Reason, ...]  # of boundary and failed fits


def _spreads(experiment: Experiment, field: Entrants) -> Iterator[Spread | None]:
    total, due = experiment.replicates, Schedule(experiment.replicates)
    if not field.runners:
        yield Spread(total, total, field.placed(()), field.placed(()))
        return

    def quartiles(values: Array) -> tuple[Figure, ...] | Reason:
        if len(values) < 2:
            return Reason("these samples have no estimate")
        law = Law.of_sample(np.sort(values))
        return tuple(law.simulated_quantile(p, len(values)) for p in (0.25, 0.5, 0.75))

    for found in simulate(experiment, field.target, field.runners):
        if not due(done := len(found[0].values)):
            yield None
            continue
        yield Spread(
            done,
            total,
            field.placed(quartiles(values[status != Status.FAILED]) for values, status in found),
            field.placed(status_counts(status) for _, status in found),
        )


def wrong_experiment(problem: Problem, mischief: Mischief, repeats: Repeats) -> Experiment:
    base = experiment_for(problem, repeats)
    return replace(base, population=_population(base, mischief))


def spread(
    problem: Problem, contest: Contest, mischief: Mischief, repeats: Repeats
) -> Iterator[Spread | None]:
    if problem.n > QUICK_N:
        yield None
    experiment = wrong_experiment(problem, mischief, repeats)
    yield from _spreads(experiment, entrants(problem.model, contest, problem.n))


def spread_sweep(
    track: Track, contest: Contest, mischief: Mischief, repeats: Repeats
) -> Iterator[Sweep[Spread] | None]:
    course = Course(track, repeats)
    population = _population(course.base, mischief)

    def survey(value: float, experiment: Experiment) -> Iterator[Spread | None]:
        field = entrants(experiment.model, contest, experiment.n)
        return _spreads(replace(experiment, population=population), field)

    yield from swept(course, survey, _POINTS)
