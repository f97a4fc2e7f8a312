"""Places to search from, in the data's own units."""

import numpy as np

from mlegui.core.climb import Peaks
from mlegui.core.domains import Domain
from mlegui.core.information import expected_information, invert
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.samples import Samples
from mlegui.core.types import Array, Indices, Reason, Values

POOLED = 256  # values that stand in for a large sample, or a whole batch
_PLAIN = np.array([-6.0, -4, -2.5, -1.5, -0.7, 0, 0.7, 1.5, 2.5, 4, 6])[:, None]


def spread(samples: Samples) -> Array:
    """A length in the data's units, even if all the values are equal."""
    return np.where(samples.width > 0, samples.width, np.abs(samples.max) + (samples.max == 0))


def ranked(samples: Samples, count: int) -> Array:
    """Evenly spaced order statistics, with a column for each sample."""
    return samples.sorted[:, np.linspace(0, samples.n - 1, min(count, samples.n)).astype(int)].T


def likely(domain: Domain, samples: Samples, ranks: int = 9) -> Array:
    """Values that a location, a scale, a rate or a shape might take; nan where it cannot."""
    width, middle = spread(samples), np.abs(samples.median)
    sizes = np.array([width, width / 4, middle, middle / width])
    plain = np.exp(_PLAIN) + np.zeros(samples.count)
    sizes = np.concatenate([sizes, sizes**2, 1 / sizes, sizes**-2, plain])
    low, high = samples.min, samples.max
    places = [low - width, low / 2 + high / 2, high + width, low / 2, 2 * high, np.log(middle)]
    parts = [ranked(samples, ranks), np.array(places)]
    if domain.unbounded:
        parts += [sizes, -sizes]
    else:
        parts += [domain.low + sizes] * bool(domain.low > -np.inf)
        parts += [domain.high - sizes] * bool(domain.high < np.inf)
        parts.append(domain.from_line(np.log(plain)))
    values = np.round(np.concatenate(parts)) if domain.integer else np.concatenate(parts)
    inside = (domain.low < values) & (values < domain.high)
    return np.where(domain.contains(values) if domain.integer else inside, values, np.nan)


def trials(theta: Array, index: int, values: Array) -> Array:
    """Each column of θ with each row of `values` in one place: (parameter, value, column)."""
    tried = np.repeat(theta[:, None], len(values), axis=1)
    tried[index] = values
    return tried


def heights(likelihood: Likelihood, tried: Array, rows: Indices) -> Array:
    return likelihood(tried.reshape(len(tried), -1), np.tile(rows, tried.shape[1])).reshape(
        tried.shape[1:]
    )


def highest(peaks: Peaks) -> Peaks:
    """Of θ with shape (parameter, rival, column), the best rival of each column."""
    best, each = peaks.value.argmax(axis=0), np.arange(peaks.value.shape[1])
    return Peaks(peaks.theta[:, best, each], peaks.value[best, each])


def sweep(likelihood: Likelihood, theta: Array, options: dict[int, Array], rows: Indices) -> Array:
    """Move each parameter in turn to the best of its choices, twice over."""
    for _ in range(min(len(options), 2)):
        for i, values in options.items():
            wide = np.broadcast_to(values, (len(values), theta.shape[1]))
            tried = trials(theta, i, np.concatenate([theta[i][None], wide]))
            theta = highest(Peaks(tried, heights(likelihood, tried, rows))).theta
    return theta


def scored(likelihood: Likelihood, model: Model, start: Array) -> Array:
    """One step of Fisher scoring from a θ that all columns share: better than Newton's first."""
    information = expected_information(model, start[:, 0].tolist())
    if isinstance(information, Reason) or isinstance(inverse := invert(model, information), Reason):
        return start
    steps, moved = inverse @ likelihood.gradient(start, model.free) / likelihood.n, start.copy()
    for i, step in zip(model.free, steps, strict=True):
        domain = model.family.parameters[i].domain
        step = step if domain.unbounded else np.clip(step / domain.stretch(start[i])[0], -1, 1)
        moved[i] = domain.from_line(domain.to_line(start[i]) + step)
    return np.where(np.isfinite(moved).all(axis=0), moved, start)


def scattered(likelihood: Likelihood, usual: Array, options: dict[int, Array], count: int) -> Array:
    """The most likely of many combinations of the choices: (parameter, combination, sample)."""
    rows = np.arange(likelihood.samples.count)
    picks = np.random.default_rng(0).random((len(options), 40 * len(options) ** 2, 1))
    tried = usual[..., None] + np.zeros((picks.shape[1], len(rows)))
    for pick, (i, values) in zip(picks, options.items(), strict=True):
        values = np.sort(np.concatenate([values, tried[i, :1]]), axis=0)
        tried[i] = values[(pick * (~np.isnan(values)).sum(axis=0)).astype(np.intp), rows]
    return tried[
        :, np.argsort(-heights(likelihood, tried, rows), axis=0, kind="stable")[:count], rows
    ]


def scout(x: Samples, model: Model, many: bool) -> Array:
    """Starts, the most likely first: (parameter, start, sample). Repeats are nan."""
    family, rows = model.family, np.arange(x.count)
    likelihood = Likelihood(family, Samples(ranked(x, POOLED).T.copy()))
    options = choices(likelihood.samples, model)
    usual = model.complete([parameter.default for parameter in family.parameters])
    spread = scattered(likelihood, usual, options, 16 if many else 2)
    theta = np.concatenate([usual[..., None] + 0 * rows, spread[:, :2]], axis=1)
    each = np.tile(rows, theta.shape[1])
    options = {i: values[:, each] for i, values in options.items()}
    theta = sweep(likelihood, theta.reshape(len(theta), -1), options, each)
    theta = np.concatenate([theta.reshape(len(theta), -1, x.count), spread[:, : 16 * many]], axis=1)
    theta = theta[:, np.argsort(-heights(likelihood, theta, rows), axis=0, kind="stable"), rows]
    theta[:, 1:][:, (theta[:, 1:] == theta[:, :-1]).all(axis=0)] = np.nan
    return theta


def choices(x: Samples, model: Model) -> dict[int, Array]:
    return {i: likely(model.family.parameters[i].domain, x) for i in model.free}


def local_tops(values: Array, slack: Values = 0.0) -> Values:
    """Which entries of each column are finite, and as high as those on both sides."""
    padded = np.pad(values, ((1, 1), (0, 0)), constant_values=-np.inf)
    return (values + slack >= np.maximum(padded[:-2], padded[2:])) & (values > -np.inf)
