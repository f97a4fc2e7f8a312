"""Other peaks of ℓ than the one that a climb has reached."""

import numpy as np

from mlegui.core.climb import Peaks, climb
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.samples import Samples
from mlegui.core.types import Indices
from mlegui.families.typed import scouting
from mlegui.families.typed.terrain import Terrain
from mlegui.formula.syntax import names_in

MARGIN = 4.0  # how far below the best peak a point can be, and still be climbed from
_TRIAL = 100  # samples
_LARGE = 30  # values in a sample
_SHARES = (0.1, 0.25, 0.5, 0.75, 0.9)


def has_rivals(terrain: Terrain, likelihood: Likelihood, model: Model, peaks: Peaks) -> bool:
    """Large samples seldom have a second peak that is even close: the first few show if so."""
    if not terrain.peaky & set(model.free):
        return False
    if likelihood.n < _LARGE or min(likelihood.samples.count, len(peaks.value)) < 2 * _TRIAL:
        return True
    first = Likelihood(terrain.family, Samples(likelihood.samples.values[:_TRIAL]))
    some = Peaks(peaks.theta[:, :_TRIAL], peaks.value[:_TRIAL])
    return bool(rivals(terrain, first, model, some, np.arange(_TRIAL)).value.size)


def rivals(
    terrain: Terrain, likelihood: Likelihood, model: Model, peaks: Peaks, rows: Indices
) -> Peaks:
    """Other peaks, from a scan along each parameter: (parameter, rival, column)."""
    samples, each = likelihood.samples, np.arange(len(rows))
    located = frozenset().union(*map(names_in, terrain.shape.roots))
    found = [Peaks(np.empty((len(peaks.theta), 0, len(rows))), np.empty((0, len(rows))))]
    for i in sorted(terrain.peaky & set(model.free)):
        parameter, lone = terrain.family.parameters[i], len(rows) == 1
        if parameter.name in located and parameter.domain.unbounded and not lone:
            values = scouting.ranked(samples, 14 if samples.n >= _LARGE else _LARGE)
            if samples.n <= 10:  # a peak can lie between two values, far from both
                between = (values[:-1] + share * np.diff(values, axis=0) for share in _SHARES)
                values = np.concatenate([values, *between])
        elif lone or len(model.free) <= 2:
            values = scouting.likely(parameter.domain, samples, 200 if lone else 5)
        else:
            continue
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
