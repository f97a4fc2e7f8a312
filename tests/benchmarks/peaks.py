"""How often a search from many random starts finds a higher peak of ℓ than the fit.

uv run --group benchmarks python tests/benchmarks/peaks.py
"""

import numpy as np
from rows import random_truth

from mlegui.core.climb import climb
from mlegui.core.fit import maximise, on_edge
from mlegui.core.likelihood import Likelihood
from mlegui.core.model import Model
from mlegui.core.samples import Samples
from mlegui.families import CATALOGUE

RANDOM_STARTS = 40
SAMPLES = {
    "normal-mixture": {10: 1000, 50: 1000, 200: 500, 1000: 200},
    "student-t": {5: 2000, 10: 2000, 50: 2000},
}


@np.errstate(all="ignore")
def highest_by_chance(model, samples, generator):
    """For each sample, ℓ at the best peak found; −∞ if there is none."""
    rows = np.repeat(np.arange(samples.count), RANDOM_STARTS)

    def guess(parameter):
        if parameter.domain.unbounded:
            return samples.values[rows, generator.integers(samples.n, size=len(rows))]
        size = np.exp(generator.uniform(-3, 0, len(rows)))
        if parameter.domain.edges:  # a weight, or degrees of freedom
            return size if parameter.domain.high == 1 else 0.3 / size
        return size * np.sqrt(samples.variance[rows])

    start = model.complete([*map(guess, model.family.parameters)])
    peaks = climb(Likelihood(model.family, samples), model, start, rows)
    # A component with no weight is level wherever it lies, and that is no peak.
    heights = np.where(on_edge(model, peaks.theta)[0], -np.inf, peaks.value)
    return heights.reshape(-1, RANDOM_STARTS).max(axis=1)


def compare(name, n, count):
    family, generator = CATALOGUE[name], np.random.default_rng(n)
    truths = (random_truth(name, n, seed) for seed in range(count))
    samples = Samples(np.vstack([family.sample(generator, (1, n), truth) for truth in truths]))
    model, likelihood = Model.of(family, {}), Likelihood(family, samples)
    fitted = likelihood(maximise(likelihood, model).theta)
    best = highest_by_chance(model, samples, generator)
    shares = (np.mean(best > fitted + gap) for gap in (1e-5, 1))
    print("{}, n = {}, {} samples: {:.2%} missed, {:.2%} by over 1".format(name, n, count, *shares))


if __name__ == "__main__":
    for name, counts in SAMPLES.items():
        for n, count in counts.items():
            compare(name, n, count)
