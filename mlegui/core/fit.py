"""The maximum likelihood fit of a batch of samples. One fit is a batch of one."""

from dataclasses import dataclass

import numpy as np

from mlegui.core.climb import Peaks, climb
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.parameter import POSITIVE
from mlegui.core.samples import Samples
from mlegui.core.types import Array, Mask, Status, Values
from mlegui.errors import Refusal

_EXTREME = 1e70  # about where a fourth power, as in a Hessian, overflows
_SKETCH_ERROR = 1e-3  # for each observation: peaks this close on a sketch may swap places


@dataclass(frozen=True, eq=False)
class Fits:
    theta: Array  # nan where there is no estimate
    status: Array
    tied: bool = False  # of a lone fit: another θ is just as likely


@dataclass(frozen=True, eq=False)
class Fit:
    """The fit of one sample."""

    model: Model
    likelihood: Likelihood
    theta: Array  # one value for each parameter
    loglik: float
    boundary: tuple[int, ...]  # the parameters whose estimates lie on an edge
    remarks: tuple[str, ...]


@np.errstate(all="ignore")
def maximise(likelihood: Likelihood, model: Model, near: Array | None = None) -> Fits:
    """With a lone sample and arrays for known values, there is one fit for each value.

    `near` is a θ to search a lone sample from, besides the family's own starts.
    """
    family, samples = model.family, likelihood.samples
    blocked: Values = False
    for where, _ in family.obstacles(samples, *model.known):
        blocked = blocked | where
    solved = family.solve(samples, *model.known) if model.free else model.known
    theta = model.complete([np.nan] * len(model.known) if solved is None else solved, samples.count)
    tied = False
    for starts in (family.starts, family.more_starts):
        lost = np.isnan(theta).any(axis=0) & ~np.asarray(blocked)
        if not lost.any():
            break
        whole = samples.count == 1 or lost.all()
        rest = likelihood if whole else Likelihood(family, Samples(samples.values[lost]))
        tries = [*starts(rest.samples, *model.known), *([] if near is None else [near])]
        if tries and not model.integers:
            complete = [model.complete(start, rest.samples.count) for start in tries]
            found, tied = highest_peak(rest, model, np.array(np.broadcast_arrays(*complete)))
            theta[:, lost] = found[:, lost] if whole else found
        near = None
    return classify(model, np.where(blocked | ~family.admits(theta), np.nan, theta), tied)


def classify(model: Model, theta: Array, tied: bool = False) -> Fits:
    failed = np.isnan(theta).any(axis=0)
    status = np.where(on_edge(model, theta).any(axis=0), Status.BOUNDARY, Status.OK)
    return Fits(np.where(failed, np.nan, theta), np.where(failed, Status.FAILED, status), tied)


def highest_peak(likelihood: Likelihood, model: Model, starts: Array) -> tuple[Array, bool]:
    """Climb from starts of shape (start, parameter, batch). Also says if a lone fit is tied."""
    theta, value = _climb_all(likelihood.sketch, model, starts)
    if likelihood.sketch is not likelihood:
        hopeful = contenders(value, likelihood.n)[:, None]
        theta, value = _climb_all(likelihood, model, np.where(hopeful, theta, np.nan))
    theta = model.relabelled(theta.swapaxes(0, 1)).swapaxes(0, 1)
    # The first of equal peaks, so that rounding does not choose between them.
    top = value.max(axis=0)
    level = value >= top - 1e-9
    best = np.take_along_axis(theta, level.argmax(axis=0)[None, None], axis=0)[0]
    tied = False
    if best.shape[1] == 1 and level.sum() > 1:  # distinct peaks have a valley between them
        halfway = (theta[level[:, 0], :, 0].T + best) / 2
        tied = bool((likelihood(halfway) < top - 1e-6).any())
    return np.where(top > -np.inf, best, np.nan), tied


def contenders(heights: Array, n: int) -> Mask:
    """Of a sketch's peaks, with shape (peak, batch): the distinct ones that may be the top."""
    level = np.round(heights, 3)
    repeated = np.array([(level[:k] == level[k]).any(axis=0) for k in range(len(level))])
    return (heights > heights.max(axis=0) - _SKETCH_ERROR * n) & ~repeated


def _climb_all(likelihood: Likelihood, model: Model, starts: Array) -> Peaks:
    theta, value = starts.copy(), np.full(starts[:, 0].shape, -np.inf)
    which, rows = np.nonzero(~np.isnan(starts).any(axis=1))
    if len(rows):
        peaks = climb(likelihood, model, np.ascontiguousarray(starts[which, :, rows].T), rows)
        theta[which, :, rows], value[which, rows] = peaks.theta.T, peaks.value
    return Peaks(theta, value)


def on_edge(model: Model, theta: Array) -> Mask:
    reached = np.zeros(theta.shape, dtype=bool)
    for i in model.free:
        domain = model.family.parameters[i].domain
        for edge in domain.edges:
            reached[i] |= theta[i] == edge
        if model.family.definition and not domain.integer and domain.high - domain.low < 1e3:
            for nudge in (-1e-9, 1e-9):  # against a limit such as p + q ≤ 1
                moved = (*theta[:i], theta[i] + nudge * (domain.high - domain.low), *theta[i + 1 :])
                reached[i] |= domain.contains(moved[i]) & ~np.asarray(model.family.feasible(*moved))
    return reached


@np.errstate(all="ignore")
def fit_sample(model: Model, x: Array) -> Fit:
    """Fit one sample, or refuse with the reason why it has no estimate."""
    model.check_free()
    model.check_data(x)
    family, samples = model.family, Samples(x)
    for where, why in family.obstacles(samples, *model.known):
        if np.any(where):
            raise Refusal(f"There is no maximum likelihood estimate: {why}.")
    likelihood = Likelihood(family, samples)
    fits = maximise(likelihood, model)
    if likelihood.rounds_badly(fits.theta):
        likelihood = Likelihood(family, samples, precise=True)
        fits = maximise(likelihood, model, near=fits.theta)
    loglik = float(likelihood(fits.theta)[0])
    if not np.isfinite(loglik):
        raise Refusal(f"No maximum likelihood estimate was found: {_why_not(model, samples)}.")
    theta = fits.theta[:, 0]
    boundary = tuple(np.flatnonzero(on_edge(model, fits.theta)).tolist())
    remarks = [_edge_remark(model, i, theta[i]) for i in boundary]
    remarks += [_corner_remark(model, i, theta, samples) for i in model.free]
    remarks.append(family.remark(samples, *model.known))
    if fits.tied:
        remarks.append("The estimate is not unique: another peak of ℓ is just as high.")
    return Fit(model, likelihood, theta, loglik, boundary, tuple(filter(None, remarks)))


def _why_not(model: Model, samples: Samples) -> str:
    reach = max(-samples.min[0], samples.max[0])
    if reach and not 1 / _EXTREME < reach < _EXTREME:
        return "these values are too large or too small to compute with. Change their units"
    spread_is_free = any(model.family.parameters[i].domain == POSITIVE for i in model.free)
    if model.family.collapsed and spread_is_free:
        return (
            "from every start the fit collapses onto one or a few values, where ℓ grows without "
            "bound. These data have too few distinct values for this model, or a stray one"
        )
    if model.known_values:
        return "with these known values, the data are impossible or lie too far out to compute"
    return "these values are too large, too small or too far apart to compute with"


def _edge_remark(model: Model, index: int, edge: float) -> str | None:
    parameter = model.family.parameters[index]
    where = f"{parameter.name} → ∞" if edge == np.inf else f"{parameter.name} = {edge:g}"
    return f"{where}: {parameter.at_edge.get(edge, 'the peak is on the edge of its range')}."


def _corner_remark(model: Model, index: int, theta: Array, samples: Samples) -> str | None:
    parameter = model.family.parameters[index]
    if parameter.domain.integer:
        return f"{parameter.name} is a whole number: ℓ has a discrete maximum, with no slope."
    support = model.family.support_at(theta)
    gap = min(samples.min[0] - support.low, support.high - samples.max[0])
    touches = gap <= 1e-14 * max(-samples.min[0], samples.max[0])
    if parameter.name in model.family.jumps or (model.irregularity(index) and touches):
        return f"ℓ peaks at a cliff: {parameter.label} cannot move past the data."
    return None
