"""Sampling distributions by simulation.

Each batch has its own random stream and a size that depends on n alone, so a seed gives the
same numbers on any number of threads, and every estimator sees the same samples.
"""

import contextvars
import functools
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from mlegui.core.estimators import Batch, Estimates, Estimator
from mlegui.core.model import Model
from mlegui.core.pacing import checkpoint
from mlegui.core.populations import Population
from mlegui.core.samples import Samples
from mlegui.core.targets import Target
from mlegui.core.types import Array
from mlegui.errors import Refusal

MAX_N = 1_000_000
MAX_REPLICATES = 10_000_000
MAX_DRAWS = 10**11
THREADS = min(os.cpu_count() or 1, 4)

_LARGEST = 1e150  # its square is still a number
_FIRST_BATCH = 2**13  # values: small, so that a first histogram comes at once
_BATCH = 2**17
DISPLAYED, _REPLICATES, _NOISE = range(3)  # the random streams of one seed

# Given a batch and its number, arrays whose last axis runs along the batch.
type Measure = Callable[[Batch, int], Sequence[Array]]

# Once glibc has freed a block this large, it stops returning each batch's memory to the system.
np.empty(2**21)


@dataclass(frozen=True)
class Experiment:
    """Draw `replicates` samples of size `n` from the model's family at `truth`."""

    model: Model
    truth: tuple[float, ...]
    n: int
    replicates: int
    seed: int
    population: Population | None = None  # to draw from instead, where the model is wrong

    def __post_init__(self) -> None:
        if not 1 <= self.n <= MAX_N:
            raise Refusal(f"The sample size must be from 1 to {MAX_N:,}, not {self.n:,}.")
        if not 2 <= self.replicates <= MAX_REPLICATES:
            raise Refusal(f"The number of replicates must be from 2 to {MAX_REPLICATES:,}.")
        if self.n * self.replicates > MAX_DRAWS:
            raise Refusal(f"The sample size times the replicates can be at most {MAX_DRAWS:,}.")
        if self.seed < 0:
            raise Refusal("The seed cannot be negative.")


def stream(seed: int, *key: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))


def displayed_sample(model: Model, truth: tuple[float, ...], n: int, seed: int, draw: int) -> Array:
    """Drawn from fixed uniforms, so that it glides as the truth moves and grows as n does."""
    return _computable(model.family.value_at(stream(seed, DISPLAYED, draw).random(n), truth))


def _computable(values: Array) -> Array:
    if not -_LARGEST < values.min() <= values.max() < _LARGEST:
        raise Refusal("With these parameter values, the samples are too large to compute with.")
    return values


def estimate_all(
    batch: Batch, estimators: tuple[Estimator, ...], target: Target, seed: int, *key: int
) -> list[Estimates]:
    def estimate(estimator: Estimator) -> Estimates:
        # Each gets the same noise, so that an estimate glides as a number in its formula moves.
        noise = functools.cache(lambda: stream(seed, _NOISE, *key))
        return batch.estimate(estimator, target, noise)

    return [estimate(estimator) for estimator in estimators]


def estimate_batch(
    batch: Batch, estimators: tuple[Estimator, ...], target: Target, seed: int, index: int
) -> list[Estimates]:
    """For the batch of replicates with this number."""
    return estimate_all(batch, estimators, target, seed, _REPLICATES, index)


def simulate(
    experiment: Experiment,
    target: Target,
    estimators: tuple[Estimator, ...],
    threads: int = THREADS,
) -> Iterator[list[Estimates]]:
    """After each batch, every estimator's estimates so far."""

    def measure(batch: Batch, index: int) -> Sequence[Array]:
        found = estimate_batch(batch, estimators, target, experiment.seed, index)
        return [part for estimates in found for part in estimates]

    for parts in replicate(experiment, measure, threads):
        yield [Estimates(*parts[k : k + 2]) for k in range(0, len(parts), 2)]


def replicate(
    experiment: Experiment, measure: Measure, threads: int = THREADS
) -> Iterator[list[Array]]:
    """After each batch, all that `measure` has found so far. The samples are not kept."""
    stores: list[Array] = []
    for part, measured in measured_batches(experiment, measure, threads):
        stores = stores or [
            np.empty((*array.shape[:-1], experiment.replicates), array.dtype) for array in measured
        ]
        for store, array in zip(stores, measured, strict=True):
            store[..., part] = array
        yield [store[..., : part.stop] for store in stores]


def batch_rows(n: int, index: int) -> range:
    """The replicates in a batch. With a small n, the cost lies in the number of fits."""
    opening, later = (max(1, values // max(n, 16)) for values in (_FIRST_BATCH, _BATCH))
    return range(max(0, opening + (index - 1) * later), opening + index * later)


def batch_of(n: int, replicate: int) -> int:
    second = batch_rows(n, 1)
    return (replicate - second.start) // len(second) + 1


@np.errstate(all="ignore")
def draw_batch(experiment: Experiment, index: int) -> Batch:
    """Drawn in full and then cut short, so that more replicates only add to those there were."""
    rows, model = batch_rows(experiment.n, index), experiment.model
    population = experiment.population or Population(model.family, experiment.truth)
    checkpoint()
    generator = stream(experiment.seed, _REPLICATES, index)
    values = population.sample(generator, (len(rows), experiment.n))
    checkpoint()
    values = _computable(values[: experiment.replicates - rows.start])
    return Batch(model, Samples(values, None if experiment.population else experiment.truth))


def measured_batches(
    experiment: Experiment, measure: Measure, threads: int = THREADS
) -> Iterator[tuple[slice, Sequence[Array]]]:
    @np.errstate(all="ignore")
    def run(index: int) -> tuple[slice, Sequence[Array]]:
        batch, first = draw_batch(experiment, index), batch_rows(experiment.n, index).start
        return slice(first, first + batch.samples.count), measure(batch, index)

    yield run(0)
    with ThreadPoolExecutor(threads, thread_name_prefix="simulate") as pool:
        running: deque[Future[tuple[slice, Sequence[Array]]]] = deque()
        for index in range(1, batch_of(experiment.n, experiment.replicates - 1) + 1):
            running.append(pool.submit(contextvars.copy_context().run, run, index))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
