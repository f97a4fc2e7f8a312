"""The command line, from launch to exit, beside the least that a script of scipy's would take.

That is the time to start Python, import scipy.stats and read the file, and then to make the same
fits with the faster peer. mlegui's `fit` also gives standard errors and profile intervals.
"""

import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from driving import scene_of
from peers import peers_for
from rows import Row

from mlegui.core.simulate import displayed_sample
from mlegui.families import typed

_SCRIPT = "import sys, numpy, scipy.stats; numpy.loadtxt(sys.argv[1], skiprows=1)"


def seconds(run, *arguments, **named):
    began = time.perf_counter()
    run(*arguments, **named)
    return time.perf_counter() - began


def launch(*arguments):
    """A refusal is an answer too: a small sample may have no estimate."""
    command = [sys.executable, *map(str, arguments)]
    began, done = time.perf_counter(), subprocess.run(command, capture_output=True, text=True)
    assert not done.returncode or done.stderr.startswith("mlegui: "), done.stderr
    return time.perf_counter() - began


def rows(models, sizes, seed):
    with tempfile.TemporaryDirectory() as folder:
        data, formula = Path(folder, "sample.csv"), Path(folder, "model.toml")
        floors = {}
        for name in models:
            for n in sizes:
                scene, replicates = scene_of(name, n, seed), min(10_000, 2_000_000 // n)
                x = displayed_sample(scene.model, scene.values, n, seed, 0)
                np.savetxt(data, x, "%.17g", header="x", comments="")
                if definition := typed.definition_of(scene.family):
                    formula.write_text(typed.model_text(definition), "utf-8")
                model, truth = ["--model", formula if definition else name], ["--n", n]
                for key, value in scene.family.named(scene.values).items():
                    known = key in scene.known
                    (model if known else truth).append(
                        f"--{'known' if known else 'true'}={key}={value}"
                    )
                with warnings.catch_warnings(action="ignore"):
                    peers = peers_for(name, scene.model, scene.values).values()
                    one_fit = min(seconds(fit, x) for fit in peers for _ in range(2))
                if n not in floors:
                    floors[n] = min(launch("-c", _SCRIPT, data) for _ in range(3))
                for command, arguments, fits in (
                    ("fit", [data], 1),
                    ("simulate", [*truth, "--replicates", replicates], replicates),
                ):
                    ours, theirs = (
                        launch("-m", "mlegui", command, *model, *arguments),
                        floors[n] + fits * one_fit,
                    )
                    detail = f"{ours:.2f} s against {theirs:.2f} s"
                    yield Row(
                        f"mlegui {command}", f"{name}, n = {n:,}", theirs / ours, 1, detail=detail
                    )
