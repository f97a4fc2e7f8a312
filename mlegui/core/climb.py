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
from mlegui.core.types import Array, Indices, Mask, Values

_MAX_STEPS = 200
_MAX_LOG_STEP = 2.5
_CONVERGED = 1e-7  # the gain that a step promises; one more step then leaves about its square
_ROUNDING = 1e-3  # a promise this small that no step can keep is lost in ℓ's rounding error


class Objective(Protocol):
    """A likelihood, or one with a penalty added."""

    @property
    def samples(self) -> Samples: ...

    def __call__(self, theta: Array, rows: Indices | None = None) -> Array: ...

    def local(self, theta: Array, free: tuple[int, ...], rows: Indices | None = None) -> Local: ...


class Peaks(NamedTuple):
    theta: Array
    value: Array  # −∞ where no peak was found


@np.errstate(all="ignore")
def climb(objective: Objective, model: Model, start: Array, rows: Indices) -> Peaks:
    """From each column of `start` to a local maximum, inside the domain or on its edge."""
    if not model.dimension:
        return Peaks(start, objective(start, rows))
    theta, value, found = _newton(objective, model, start, rows)
    # A search for a peak on an edge only creeps towards it. So try the edge itself.
    settled = ~np.isfinite(value)
    for i in model.free:
        for edge in model.family.parameters[i].domain.edges:
            on_edge = model.moved(theta, {i: edge})
            better = ~settled & (objective(on_edge, rows) >= value - 1e-9 - 1e-14 * np.abs(value))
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


def _newton(
    objective: Objective, model: Model, start: Array, rows: Indices
) -> tuple[Array, Array, Mask]:
    chart, collapsed, samples = chart_for(model), model.family.collapsed, objective.samples

    def survey(theta: Array, active: Indices) -> tuple[Array, Array, Array, Mask]:
        local = chart.pull(theta, objective.local(theta, model.free, rows[active]))
        step, concave = newton_step(local.gradient, local.hessian)
        promise = (step * local.gradient).sum(axis=0)
        return np.where(np.isfinite(promise), local.value, -np.inf), step, promise, concave

    active = np.arange(start.shape[1])
    ends, heights, found = start.copy(), np.empty(len(active)), np.zeros(len(active), dtype=bool)
    theta, trust = start, np.full(len(active), float(samples.n))
    value, step, promise, concave = survey(theta, active)
    for count in range(_MAX_STEPS + 1):
        longest = np.abs(step[chart.unitless]).max(axis=0, initial=0)
        length = np.minimum(np.minimum(trust / promise, _MAX_LOG_STEP / longest), 1)
        trial = chart.move(theta, step * np.where(promise > 0, length, 0))
        arrived = concave & (promise < _CONVERGED)
        stuck = ~(length * promise > 1e-13) | (value == -np.inf) | (count == _MAX_STEPS)
        if collapsed is not None:
            width = samples.width[rows[active] if samples.count > 1 else 0]
            value = np.where(collapsed(samples.n, width, model.free_names, *theta), -np.inf, value)
            stuck |= value == -np.inf
        if (over := arrived | stuck).any():
            done = active[over]
            ends[:, done] = np.where(arrived, trial, theta)[:, over]
            heights[done] = (value + np.where(arrived, promise / 2, 0))[over]
            found[done] = (concave & (promise < _ROUNDING))[over]
            if over.all():
                break
            state: tuple[Values, ...] = (
                active,
                theta,
                trial,
                value,
                step,
                promise,
                concave,
                trust,
                length,
            )
            active, theta, trial, value, step, promise, concave, trust, length = (
                array[..., ~over] for array in state
            )
        ahead = survey(trial, active)
        rose = ahead[0] > value
        trust = np.where(rose, np.maximum(trust, 8 * length * promise), length * promise / 4)
        pairs = zip((trial, *ahead), (theta, value, step, promise, concave), strict=True)
        theta, value, step, promise, concave = (np.where(rose, new, old) for new, old in pairs)
    return ends, heights, found


def newton_step(gradient: Array, hessian: Array) -> tuple[Array, Mask]:
    """An uphill step for each column, and whether the Hessian was negative definite there."""
    # Elimination by hand, across the batch, is many times faster than LAPACK on tiny matrices.
    size = len(gradient)
    system = np.concatenate([-hessian, gradient[:, None]], axis=1)
    concave = np.ones(gradient.shape[1], dtype=bool)
    for k in range(size):
        concave &= system[k, k] > 0
        row = system[k] / system[k, k]
        system -= system[:, k, None] * row
        system[k] = row
    step = system[:, size]
    if (bent := ~concave & np.isfinite(hessian.sum(axis=(0, 1)))).any():
        step[:, bent] = _step_with_curvature_flipped(gradient[:, bent], hessian[:, :, bent])
    return step, concave


def _step_with_curvature_flipped(gradient: Array, hessian: Array) -> Array:
    units = np.sqrt(np.abs(np.einsum("iib->bi", hessian)) + np.square(gradient.T) * 1e-6 + 1e-300)
    scaled = hessian.transpose(2, 0, 1) / units[:, :, None] / units[:, None, :]
    curvatures, axes = np.linalg.eigh(np.nan_to_num(scaled))
    along = np.einsum("bij,bi->bj", axes, gradient.T / units) / np.maximum(np.abs(curvatures), 1e-8)
    return (np.einsum("bij,bj->bi", axes, along) / units).T
