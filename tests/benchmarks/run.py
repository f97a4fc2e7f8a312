"""Every benchmark, as ratios to peers measured in the same run, worst first.

    uv run --group benchmarks python tests/benchmarks/run.py

It needs a display; on a server, put xvfb-run -s "-screen 0 1920x1200x24" in front.
"""

import argparse
import multiprocessing
import pkgutil
import statistics
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

from rows import MODELS, SIZES

PARTS = {
    "fits": "fits:rows",
    "frames": "frames:rows",
    "histograms": "frames:histograms",
    "million": "million:rows",
    "commands": "commands:rows",
    "start": "start:rows",
    "idle": "idle:rows",
    "corners": "corners:rows",
}


def measured(part, *arguments):
    return list(pkgutil.resolve_name(PARTS[part])(*arguments))


def summary(rows):
    """A line for each measure."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.measure].append(row)
    yield f"\n{'':30}{'meet the goal':>14}{'worst':>10}{'median':>10}{'best':>10}"
    for measure, group in groups.items():
        values = sorted((row.value for row in group), reverse=group[0].at_most)
        met = f"{sum(row.merit >= 1 for row in group)} of {len(group)}"
        figures = (values[0], statistics.median(values), values[-1])
        yield f"{measure:30}{met:>14}{''.join(f'{v:10,.1f}' for v in figures)} {group[0].unit}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=MODELS, metavar="MODEL")
    parser.add_argument("--sizes", nargs="+", type=int, choices=SIZES, default=SIZES)
    parser.add_argument("--seed", type=int, default=1, help="picks the true values")
    chosen, rows = parser.parse_args(), []
    for part in chosen.parts:
        print(f"Measuring {part}…", file=sys.stderr)
        # A process for each, so that none inherits another's memory or warm caches.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            job = process.submit(measured, part, chosen.models, chosen.sizes, chosen.seed)
            rows += job.result()
    print(*sorted(rows, key=lambda row: row.merit), *summary(rows), sep="\n")


if __name__ == "__main__":
    main()
