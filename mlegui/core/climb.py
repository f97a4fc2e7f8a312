"""The safeguarded Newton search behind every fit that has no closed form.

It is unaffected by the data's units: Newton's step has none, and it is limited by the gain
in ℓ that it promises rather than by its length.
"""

from typing import NamedTuple, Protocol

import numpy as np

from mlegui.core.charts import chart_for
from mlegui.core.likelihood import Local
from mlegui.core.model import Model
from mlegui.core.samples import Samples
from mlegui.core.types import Array, Indices, Mask

_MAX_STEPS = 200
_MAX_LOG_STEP = 2.5
_CONVERGED = 1e-7  # the gain that a step promises; one more step then leaves about its square
_STALLED = 1e-6  # as a share of that: a step that is allowed so little has come to a halt
_ROUNDING = 1e-3  # a promise this small that no step can keep is lost in ℓ's rounding error


class Surface(Protocol):
    """What Newton's steps need."""

    @property
    def samples(self) -> Samples: ...

    def local(self, theta: Array, free: tuple[int, ...], rows: Indices) -> Local: ...


class Objective(Surface, Protocol):
    """A likelihood, or one with a penalty added."""

    def __call__(self, theta: Array, rows: Indices | None = None) -> Array: ...


class Peaks(NamedTuple):
    theta: Array
    value: Array  # −∞ where no peak was found


@np.errstate(all="ignore")
def climb(objective: Objective, model: Model, start: Array, rows: Indices) -> Peaks:
    """From each column of `start` to a local maximum, inside the domain or on its edge."""
    if not model.dimension:
        return Peaks(start, objective(start, rows))
    theta, value, found = ascend(objective, model, start, rows)
    # A search for a peak on an edge only creeps towards it. So try the edge itself.
    settled = ~np.isfinite(value)
    for i in model.free:
        for edge in model.family.parameters[i].domain.edges:
            better = ~settled
            if model.family.simplex:  # ℓ is concave in weights, so a peak inside is the highest
                better &= ~found | (np.abs(theta[i] - edge) < 0.01)
            if better.any():
                on_edge, level = model.moved(theta, {i: edge}), value - 1e-9 - 1e-14 * np.abs(value)
                better[better] = objective(on_edge[:, better], rows[better]) >= level[better]
            if better.any():
                peaks = climb(objective, model.holding({i: edge}), on_edge[:, better], rows[better])
                # On an edge other parameters can cease to matter, leaving no peak to find.
                level = objective(peaks.theta, rows[better])
                theta[:, better] = peaks.theta
                value[better] = np.where(
                    found[better] & (peaks.value == -np.inf) & np.isfinite(edge), level, peaks.value
                )
                found[better] = settled[better] = True
    return Peaks(theta, np.where(found, value, -np.inf))


@np.errstate(all="ignore")
def ascend(
    objective: Surface,
    model: Model,
    start: Array,
    rows: Indices,
    enough: float = _CONVERGED,
    steps: int = _MAX_STEPS,
) -> tuple[Array, Array, Mask]:
    """Newton steps until they promise less than `enough`: θ, ℓ, and whether that is a peak."""
    chart, collapsed, samples = chart_for(model), model.family.collapsed, objective.samples
    size = len(start)

    def survey(theta: Array, rows: Indices) -> Array:
        """In rows: ℓ, the gain that a step promises, whether ℓ is concave, θ, and that step."""
        local = chart.pull(theta, objective.local(theta, model.free, rows))
        step, concave = newton_step(local.gradient, local.hessian)
        promise = (step * local.gradient).sum(axis=0)
        value = np.where(np.isfinite(promise), local.value, -np.inf)
        return np.concatenate([[value, promise, concave], theta, step])

    active = np.arange(start.shape[1])
    ends, heights, found = start.copy(), np.empty(len(active)), np.zeros(len(active), dtype=bool)
    here, trust = survey(start, rows), np.full(len(active), float(samples.n))
    for count in range(steps + 1):
        value, promise, concave = here[0], here[1], here[2] > 0
        theta, step = here[3 : 3 + size], here[3 + size :]
        longest = np.abs(step[chart.unitless]).max(axis=0, initial=0)
        length = np.minimum(np.minimum(trust / promise, _MAX_LOG_STEP / longest), 1)
        trial, gain = chart.move(theta, step * np.where(promise > 0, length, 0)), length * promise
        if collapsed is not None:
            width = samples.width[rows if samples.count > 1 else 0]
            value[
                collapsed(samples.n, width, model.free_names, *theta) & (value > -np.inf)
            ] = -np.inf
        arrived = concave & (promise < enough)
        going = ~arrived & (gain > enough * _STALLED) & (value > -np.inf) & (count < steps)
        if not going.all():
            over = ~going
            done = active[over]
            last_step = arrived & model.family.feasible(*trial)  # it is taken unseen
            ends[:, done] = np.where(last_step, trial, theta)[:, over]
            heights[done] = (value + np.where(arrived, promise / 2, 0))[over]
            found[done] = (concave & (promise < max(enough, _ROUNDING)))[over]
            if len(done) == len(active):
                break
            kept = np.flatnonzero(going)
            active, rows, gain, trust = active[kept], rows[kept], gain[kept], trust[kept]
            here, trial = here.take(kept, axis=1), trial.take(kept, axis=1)
        ahead = survey(trial, rows)
        rose = ahead[0] > here[0]
        trust = np.where(rose, np.maximum(trust, 4 * gain), gain / 4)
        here = np.where(rose, ahead, here)
    return ends, heights, found


def newton_step(gradient: Array, hessian: Array) -> tuple[Array, Mask]:
    """An uphill step for each column, and whether the Hessian was negative definite there.

    Where it was not, its pivots are raised until it is, much as Gill and Murray do.
    """
    # Elimination by hand, across the batch, is many times faster than LAPACK on tiny matrices.
    size = len(gradient)
    system = np.concatenate([-hessian, gradient[:, None]], axis=1)
    usual = np.abs(hessian.diagonal().T) + gradient * gradient * 1e-6 + 1e-300
    concave = np.ones(gradient.shape[1], dtype=bool)
    for k in range(size):
        own = system[k, k]
        pivot = np.where(own > 0, own, 1e-8 * usual[k] - own)
        if k < size - 1:  # a small pivot must not swamp the later ones
            beside = system[k, k + 1 : size]
            pivot = np.maximum(pivot, (beside / usual[k + 1 :] * beside).max(axis=0) / 2)
        concave &= pivot == own
        row = system[k, k + 1 :] / pivot
        system[:, k + 1 :] -= system[:, k, None] * row
        system[k, k + 1 :] = row
    return system[:, size], concave
