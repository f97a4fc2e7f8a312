"""Estimates of two parameters at once, against the ellipse that the information predicts."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlegui.core.estimators import Batch
from mlegui.core.histograms import Range, bulk, hull
from mlegui.core.information import expected_information, invert
from mlegui.core.laws import simulated_share
from mlegui.core.performance import Figure, status_counts
from mlegui.core.simulate import Experiment, replicate
from mlegui.core.types import Array, Reason, Status
from mlegui.errors import Refusal
from mlegui.study.fitting import experiment_for
from mlegui.study.requests import Progress, Schedule
from mlegui.study.sampling import QUICK_N
from mlegui.study.scene import Problem, Repeats

MOST_POINTS = 2000
_TURN = np.linspace(0, 2 * np.pi, 91)
_RADII = 10_000  # ranks of the distance from the truth that are kept, for any level to be read off


@dataclass(frozen=True, eq=False)
class Cloud:
    points: Array  # of the first replicates: two rows, nan where there is no estimate
    radii: Array  # evenly ranked distances from the truth, in the ellipse's own units
    count: int  # of the estimates
    boundary: int
    failed: int

    def inside(self, level: float) -> Figure:
        return simulated_share(float((self.radii <= _radius(level)).mean()), self.count)


@dataclass(frozen=True, eq=False)
class Clouds(Progress):
    truth: Array
    covariance: Array | Reason  # the part for these two of the inverse of the sample's information
    spans: tuple[Range, ...]
    by_method: dict[str, Cloud | Reason]

    def ellipse(self, level: float) -> Array:
        assert not isinstance(self.covariance, Reason)
        circle = _radius(level) * np.array([np.cos(_TURN), np.sin(_TURN)])
        return self.truth[:, None] + np.linalg.cholesky(self.covariance) @ circle


def _radius(level: float) -> float:
    """Of the circle that holds this share of a standard normal in the plane."""
    return float(np.sqrt(-2 * np.log1p(-level)))


def clouds(problem: Problem, axes: tuple[int, ...], repeats: Repeats) -> Iterator[Clouds | None]:
    model = problem.model
    if len(axes) < 2:
        raise Refusal(
            "A cloud needs two free parameters. Untick “known” beside a second one, or choose a "
            "model such as the gamma."
        )
    if problem.n > QUICK_N:
        yield None
    experiment = experiment_for(problem, repeats)
    truth = np.array(model.ordered(experiment.truth))[list(axes)]
    covariance, moments = _covariance(experiment, axes), model.family.moments
    methods = ["mle"] if isinstance(moments, Reason) else ["mle", "moments"]

    def measure(batch: Batch, _: int) -> list[Array]:
        fits = map(batch.fits, methods)
        return [part for fit in fits for part in (fit.theta[list(axes)], fit.status.astype("i1"))]

    due = Schedule(repeats.replicates)
    for parts in replicate(experiment, measure):
        if not due(done := len(parts[1])):
            yield None
            continue
        found = [_cloud(parts[k], parts[k + 1], truth, covariance) for k in range(0, len(parts), 2)]
        spans = tuple(
            hull([bulk(np.sort(row[~np.isnan(row)]), 1.2) for row in rows], centre)
            for centre, *rows in zip(truth, *(cloud.points for cloud in found), strict=True)
        )
        by_method: dict[str, Cloud | Reason] = dict(zip(methods, found, strict=True))
        if isinstance(moments, Reason):
            by_method["moments"] = moments
        yield Clouds(done, repeats.replicates, truth, covariance, spans, by_method)


def _covariance(experiment: Experiment, axes: tuple[int, ...]) -> Array | Reason:
    model = experiment.model
    information = expected_information(model, model.ordered(experiment.truth))
    if isinstance(information, Reason):
        return information
    whole, places = invert(model, experiment.n * information), [model.free.index(i) for i in axes]
    return whole if isinstance(whole, Reason) else whole[np.ix_(places, places)]


def _cloud(points: Array, status: Array, truth: Array, covariance: Array | Reason) -> Cloud:
    errors, radii = points[:, status != Status.FAILED] - truth[:, None], np.empty(0)
    if errors.size and not isinstance(covariance, Reason):
        radii = np.sort(np.hypot(*np.linalg.inv(np.linalg.cholesky(covariance)) @ errors))
        radii = radii[:: max(1, len(radii) // _RADII)].copy()
    return Cloud(points[:, :MOST_POINTS].copy(), radii, errors.shape[1], *status_counts(status))
