"""Other peaks of ℓ than the one that a climb has reached."""

import numpy as np

from mlegui.core.climb import Peaks, climb
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.samples import Samples
from mlegui.core.types import Indices
from mlegui.families.typed import scouting
from mlegui.families.typed.terrain import Terrain

MARGIN = 4.0  # how far below the best peak a point can be, and still be climbed from
_TRIAL = 5000  # values
_LARGE = 30  # values in a sample
_SHARES = (0.1, 0.25, 0.5, 0.75, 0.9)


def has_rivals(terrain: Terrain, likelihood: Likelihood, model: Model, peaks: Peaks) -> bool:
    """Large samples seldom have a second peak that is even close: the first few show if so."""
    if not terrain.peaky & set(model.free):
        return False
    few = min(max(_TRIAL // likelihood.n, 2), len(peaks.value))
    if likelihood.n < _LARGE or likelihood.samples.count == 1:
        return True
    first = Likelihood(terrain.family, Samples(likelihood.samples.values[:few]))
    some = Peaks(peaks.theta[:, :few], peaks.value[:few])
    return bool(rivals(terrain, first, model, some, np.arange(few), ranks=14).value.size)


def rivals(
    terrain: Terrain,
    likelihood: Likelihood,
    model: Model,
    peaks: Peaks,
    rows: Indices,
    ranks: int = 200,
) -> Peaks:
    """Other peaks, from a scan along each parameter: (parameter, rival, column)."""
    samples, each = likelihood.samples, np.arange(len(rows))
    found = [Peaks(np.empty((len(peaks.theta), 0, len(rows))), np.empty((0, len(rows))))]
    for i in sorted(terrain.peaky & set(model.free)):
        values = scouting.likely(terrain.family.parameters[i].domain, samples, ranks)
        if samples.n <= 10:  # a peak can lie between two values, far from both
            ordered = samples.sorted.T
            between = (ordered[:-1] + share * np.diff(ordered, axis=0) for share in _SHARES)
            values = np.concatenate([values, *between])
        values = np.broadcast_to(values, (len(values), len(rows)))
        values = np.sort(np.concatenate([values, peaks.theta[i][None]]), axis=0)
        tried = scouting.trials(peaks.theta, i, values[~np.isnan(values).all(axis=1)])
        levels = scouting.heights(likelihood, tried, rows)
        tops = scouting.local_tops(levels) & (tried[i] != peaks.theta[i])
        levels = np.where(tops & (levels > peaks.value - MARGIN), levels, -np.inf)
        order = np.argsort(-levels, axis=0, kind="stable")[:3]
        theta, value = tried[:, order, each], levels[order, each]
        k, j = np.nonzero(value > -np.inf)
        if len(k):
            start = model.inside(np.ascontiguousarray(theta[:, k, j]))
            theta[:, k, j], value[k, j] = climb(likelihood, model, start, rows[j])
            found.append(Peaks(theta, value))
    thetas, levels_found = zip(*found, strict=True)
    return Peaks(np.concatenate(thetas, axis=1), np.concatenate(levels_found))
