"""A million values, opened from a file: the guess's frames, stalls in every view, and memory."""

import resource
import tempfile
from pathlib import Path

import numpy as np
from driving import drag, grip, opened, pages, scene_of, turn_to, veiled, wait
from rows import Row

from mlegui.core.simulate import displayed_sample
from mlegui.study.dataset import MAX_VALUES

# With and without sufficient statistics, for counts, with kinks, the costliest, and typed.
MODELS = ("gamma", "cauchy", "negative-binomial", "laplace", "normal-mixture", "typed-weibull")


def rows(models, sizes, seed):
    with opened() as window, tempfile.TemporaryDirectory() as folder:
        views = pages(window)
        for name in [name for name in MODELS if name in models] or models:
            scene, path = scene_of(name, 50, seed), Path(folder, f"{name}.csv")
            window.store.edit(lambda _, scene=scene: scene)
            usual = _guess_frame(window)
            np.savetxt(
                path, displayed_sample(scene.model, scene.values, MAX_VALUES, seed, 0), "%.9g"
            )
            window.open_file(path)
            waits = {"opening": _shown(window, lambda: window.store.scene.own_data)}
            ratio = (slow := _guess_frame(window)) / usual
            detail = f"{1000 * slow:.1f} ms against {1000 * usual:.1f} ms at n = 50"
            yield Row("A million: guess's frame", name, ratio, 2, at_most=True, detail=detail)
            for page in views:
                turn_to(window, page)
                waits[page] = _shown(window)
            for page, (seconds, stall) in waits.items():
                detail = f"drawn in {seconds:.1f} s"
                yield Row(
                    "A million: stall", f"{page}, {name}", 1000 * stall, 100, " ms", True, detail
                )
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
            yield Row("A million: peak memory", f"up to {name}", peak, 1000, " MB", at_most=True)


def _shown(window, ready=lambda: True):
    """Until every panel has a first picture, or for 5 s."""
    return wait(5, lambda: ready() and not window.presenter.outdated and not veiled(window))


def _guess_frame(window):
    wait(2)  # by when the data have been saved with the session
    wait(30, lambda: not veiled(window))
    return np.median(drag(window, *grip(window, [window.tabs.view.log_likelihood]), 30).times)
