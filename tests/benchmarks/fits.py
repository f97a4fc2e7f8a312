"""Simulated fits a second, drawing included, beside the faster of a scipy and an iminuit loop.

    uv run --group benchmarks python tests/benchmarks/fits.py [MODEL...] [N...]

mlegui runs on its usual threads, and is timed by the clock. The peers draw with numpy too. Each
row also gives the ratio on one thread in processor time, which other programs hardly disturb.
"""

import sys
import time
import warnings

import numpy as np
from peers import peers_for
from rows import MODELS, SIZES, Row, family_named, random_truth

from mlegui.core.estimators import Estimator
from mlegui.core.model import Model
from mlegui.core.simulate import (
    MAX_REPLICATES,
    THREADS,
    Experiment,
    batch_rows,
    replicate,
    simulate,
)
from mlegui.core.targets import Target
from mlegui.families import CATALOGUE

SECONDS = 0.08  # of each timing
ROUNDS = 3  # the contestants take turns, and each one's best round counts
NEAR_DRAWING = 1.5
GOALS = {10: 40, 50: 40, 1000: 4, 100_000: 1}
GOALS_AT_50 = {"weibull": 150, "cauchy": 150, "student-t": 150, "normal-mixture": 20}


def rate(run, count, clock):
    """`run(count)` makes that many fits."""
    start = clock()
    run(count)
    return count / (clock() - start)


def best_rates(contestants):
    """Each contestant has a run, a clock, and a way to round a count up to one that suits it."""
    rates = {}
    for label, (run, clock, rounded) in contestants.items():
        run(rounded(1))
        rates[label] = rate(run, rounded(1), clock)
    for _ in range(ROUNDS):
        for label, (run, clock, rounded) in contestants.items():
            count = rounded(rates[label] * SECONDS)
            if count < rates[label] * 10 * SECONDS:  # a slow one has been timed well enough
                rates[label] = max(rates[label], rate(run, count, clock))
    return rates


def compare(name, n, seed):
    family, truth = family_named(name), random_truth(name, n, seed)
    known = {p.name: value for p, value in zip(family.parameters, truth, strict=True) if p.known}
    model, generator = Model.of(family, known), np.random.default_rng(seed)
    target, mle = Target.parameter(family, 0), Estimator.read(model, "mle")
    draw = CATALOGUE[name.removeprefix("typed-")].draw

    def whole_batches(count):
        batches = THREADS * int(np.ceil(count / len(batch_rows(n, 1)) / THREADS))
        return min(batch_rows(n, batches).stop, MAX_REPLICATES)

    def fitting(threads):
        return lambda count: list(
            simulate(Experiment(model, truth, n, count, seed), target, (mle,), threads)
        )

    def drawing(count):
        list(replicate(Experiment(model, truth, n, count, seed), lambda *_: ()))

    def loop(fit):
        return lambda count: [fit(1.0 * draw(generator, (1, n), *truth)[0]) for _ in range(count)]

    peers = peers_for(name, model, truth)
    contestants = {
        "own": (fitting(THREADS), time.perf_counter, whole_batches),
        "one thread": (fitting(1), time.process_time, whole_batches),
        "drawing": (drawing, time.perf_counter, whole_batches),
    }
    for label, fit in peers.items():
        contestants[label] = (
            loop(fit),
            time.thread_time,
            lambda count: max(int(count), 2_000 // n, 1),
        )
    with warnings.catch_warnings(action="ignore"):
        rates = best_rates(contestants)
    return judged(name, n, truth, rates, max(peers, key=rates.get))


def judged(name, n, truth, rates, peer):
    """By the goal for the ratio, unless that asks for more than coming near to drawing alone."""
    goal = GOALS_AT_50.get(name, GOALS[n]) if n == 50 else GOALS[n]
    ratio, slowdown = rates["own"] / rates[peer], rates["drawing"] / rates["own"]
    case = f"{name}({', '.join(f'{value:.2g}' for value in truth)}), n = {n:,}"
    detail = (
        f"{rates['own']:,.0f}/s: {ratio:,.1f}× {peer}, "
        f"{rates['one thread'] / rates[peer]:,.1f}× on one thread; {slowdown:.1f}× drawing's time"
    )
    by_peer = Row("fits against a peer", case, ratio, goal, detail=detail)
    by_drawing = Row("fits against drawing", case, slowdown, NEAR_DRAWING, "×", True, detail)
    return max(by_peer, by_drawing, key=lambda row: row.merit)


def rows(models=MODELS, sizes=SIZES, seed=1):
    for name in models:
        for n in sizes:
            yield compare(name, n, seed)


if __name__ == "__main__":
    names = [word for word in sys.argv[1:] if not word.isdigit()]
    for row in rows(names or MODELS, [int(w) for w in sys.argv[1:] if w.isdigit()] or SIZES):
        print(row, flush=True)
