"""Every family at the corners of its sliders: is each replicate fitted, if it has an estimate?

    uv run --group benchmarks python tests/benchmarks/corners.py [MODEL...]

Each corner is tried with nothing known, and with each parameter known in turn. A replicate with no
fit is excused only if its family says why none exists, or if ℓ is unbounded and a search from many
random starts finds no peak either. A typed model is held to what its built-in twin can fit.
"""

import itertools
import sys

import numpy as np
from peaks import highest_by_chance
from rows import MODELS, Row, family_named

from mlegui.core.fit import maximise
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.samples import Samples
from mlegui.core.types import Status
from mlegui.families import CATALOGUE

REPLICATES = {1: 2000, 2: 4000, 10: 10_000, 50: 10_000, 1000: 1000}  # shared among a family's cases


def cases(family):
    """Each truth, with the indices of the parameters that are known."""
    corners = np.array([*itertools.product(*(p.slider for p in family.parameters))], dtype=float)
    if family.simplex:
        corners = corners[1:] / corners[1:].sum(axis=1, keepdims=True)
    indices = range(len(family.parameters))
    for truth in corners.tolist():
        for known in [(), *((i,) for i in indices if len(indices) > 1)]:
            if not (family.simplex and any(truth[i] == 1 for i in known)):
                yield truth, known


def fitted(family, known, x):
    likelihood = Likelihood(family, Samples(x))
    fits = maximise(likelihood, Model.of(family, known))
    return np.where(np.isfinite(likelihood(fits.theta)), fits.status, Status.FAILED)


@np.errstate(all="ignore")
def has_estimate(model, x, generator):
    """Of samples that the family's own search could not fit."""
    family, samples = model.family, Samples(x)
    exists = np.ones(len(x), dtype=bool)
    for where, _ in family.obstacles(samples, *model.known):
        exists &= ~np.asarray(where)
    if family.collapsed and exists.any():
        exists[exists] = highest_by_chance(model, Samples(x[exists]), generator) > -np.inf
    return exists


def sweep(name, n, replicates, seed):
    """For each case: how many replicates there were, had no fit, and should have had one."""
    family, twin = family_named(name), CATALOGUE[name.removeprefix("typed-")]
    generator, every = np.random.default_rng([seed, n]), list(cases(twin))
    for truth, indices in every:
        known = {twin.names[i]: truth[i] for i in indices}
        x = twin.sample(generator, (-(-replicates // len(every)), n), truth)
        failed = missed = x[fitted(family, known, x) == Status.FAILED]
        if len(failed) and family is twin:
            missed = failed[has_estimate(Model.of(twin, known), failed, generator)]
        elif len(failed):
            missed = failed[fitted(twin, known, failed) != Status.FAILED]
        yield f"n = {n}, {truth} with {list(known)} known", len(x), len(failed), missed


def rows(models=MODELS, sizes=REPLICATES, seed=1):
    for name in models:
        swept = [case for n in sizes for case in sweep(name, n, REPLICATES.get(n, 100), seed)]
        labels, counts, failed, missed = zip(*swept, strict=True)
        missed = [*map(len, missed)]
        detail = f"{sum(missed)} of {sum(counts):,}; {sum(failed) - sum(missed):,} have no estimate"
        if any(missed):
            detail += f"; most at {labels[np.argmax(missed)]}"
        share = 1e4 * sum(missed) / (sum(counts) - sum(failed) + sum(missed))
        yield Row("failed fits in 10,000", name, share, 1, "", True, detail)


if __name__ == "__main__":
    for row in rows(sys.argv[1:] or MODELS):
        print(row, flush=True)
