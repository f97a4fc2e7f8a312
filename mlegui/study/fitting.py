"""The sample on show and its fit: the steps that nearly every request begins with."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mlegui.core.fit import Fit, fit_sample
from mlegui.core.information import standard_error
from mlegui.core.intervals import Interval, bootstrap_interval, profile_interval, wald_interval
from mlegui.core.model import Model
from mlegui.core.simulate import Experiment, displayed_sample, replicate
from mlegui.core.sketches import sketched
from mlegui.core.targets import Target
from mlegui.core.types import Array, Reason
from mlegui.errors import Refusal
from mlegui.study.requests import Progress, Schedule, shared
from mlegui.study.scene import Problem, Repeats, Simulated


@shared
def observations(problem: Problem) -> Array:
    if not isinstance(problem.source, Simulated):
        return problem.source.values
    if problem.rough:
        return observations(problem.exact)
    truth, n, seed, draw, _ = problem.source
    return displayed_sample(problem.model, truth, n, seed, draw)


@shared
def fitted(problem: Problem) -> Fit:
    if problem.rough:
        return sketched(fitted(problem.exact))
    return fit_sample(problem.model, observations(problem))


def fit_if_any(problem: Problem) -> Fit | None:
    try:
        return fitted(problem)
    except Refusal:
        return None


def experiment_for(problem: Problem, repeats: Repeats) -> Experiment:
    """With own data there is no truth, and the fit stands in for it: a parametric bootstrap."""
    if isinstance(problem.source, Simulated):
        truth = problem.model.ordered(problem.source.truth)
    else:
        truth = tuple(fitted(problem).theta.tolist())
    return Experiment(problem.model, truth, problem.n, *repeats)


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float | Reason


@dataclass(frozen=True, eq=False)
class FitSummary:
    model: Model
    n: int
    estimates: dict[int, Estimate]  # by free parameter
    loglik: float
    boundary: tuple[int, ...]
    remarks: tuple[str, ...]


def estimate_of(fit: Fit, target: Target) -> Estimate:
    return Estimate(float(target(fit.theta)), standard_error(fit, target))


def fit_summary(problem: Problem) -> FitSummary:
    fit, family = fitted(problem), problem.model.family
    estimates = {i: estimate_of(fit, Target.parameter(family, i)) for i in problem.model.free}
    return FitSummary(problem.model, problem.n, estimates, fit.loglik, fit.boundary, fit.remarks)


@dataclass(frozen=True)
class Inference:
    """All that is said of one target. None stands for what is still being worked out."""

    target: str
    truth: float | None
    estimate: Estimate
    wald: Interval | Reason
    profile: Interval | Reason | None


def inferences(
    problem: Problem, targets: tuple[str, ...], level: float
) -> Iterator[tuple[Inference, ...] | None]:
    """First without the profile intervals, then with one more each time."""
    if problem.model.family.integrated:
        yield None  # a typed model's moments and quantiles can take seconds
    fit, rows = fitted(problem), []
    read = [Target.read(problem.model.family, text) for text in targets]
    for text, target in zip(targets, read, strict=True):
        truth = float(target(problem.truth)) if problem.truth else None
        wald = wald_interval(fit, target, level)
        rows.append(Inference(text, truth, estimate_of(fit, target), wald, None))
    yield tuple(rows)
    for k, target in enumerate(read):
        rows[k] = replace(rows[k], profile=profile_interval(fit, target, level))
        yield tuple(rows)


@dataclass(frozen=True, eq=False)
class Bootstrap(Progress):
    intervals: tuple[Interval | Reason, ...]  # by target
    failed: int


def bootstrap(
    problem: Problem, targets: tuple[str, ...], level: float, repeats: Repeats
) -> Iterator[Bootstrap | None]:
    yield None
    fit = fitted(problem)
    read = [Target.read(problem.model.family, text) for text in targets]
    experiment = Experiment(problem.model, tuple(fit.theta.tolist()), problem.n, *repeats)
    due = Schedule(repeats.replicates)
    for [refits] in replicate(experiment, lambda batch, _: [batch.fits("mle").theta]):
        if not due(done := refits.shape[1]):
            yield None
            continue
        kept = refits[:, ~np.isnan(refits[0])]
        intervals = tuple(bootstrap_interval(fit, target, level, kept) for target in read)
        yield Bootstrap(done, repeats.replicates, intervals, done - kept.shape[1])
