"""The Large n view's own settings, and what they come to in a scene."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mlegui.core.simulate import MAX_N, Experiment
from mlegui.core.types import Indices
from mlegui.errors import Refusal
from mlegui.study import edits
from mlegui.study.fitting import experiment_for, observations
from mlegui.study.scene import Problem, Repeats, Scene, Simulated

HORIZONS = (100, 1000, 10_000, 100_000)
QUICK_N = 5000  # up to here, a first batch is quick enough to wait for
_ROUND_SIZES = (1, 1.5, 2, 3, 4, 5, 7)  # in each power of ten


@dataclass(frozen=True)
class LargeN:
    topic: str = "consistency"
    estimator: str = ""  # the one looked at, as the menu writes it; by default the first
    parameter: int | None = None  # the one that ℓ is drawn along
    n: int | None = None  # for own data, whose own size cannot move
    horizon: int = 1000  # the n that paths and the play button go up to
    epsilon: float | None = None
    epsilon_target: str = ""  # ε is in this target's units, and means nothing for another
    root_n: bool = False  # scale errors by √n even where that is the wrong rate


def size(scene: Scene) -> int:
    return (scene.own_data and scene.option(LargeN).n) or scene.problem.n


def set_size(scene: Scene, n: float) -> Scene:
    whole = min(max(round(n), 1), MAX_N)
    return edits.set_options(scene, LargeN, n=whole) if scene.own_data else replace(scene, n=whole)


def horizon(scene: Scene) -> int:
    return max(scene.option(LargeN).horizon, 10 ** math.ceil(math.log10(size(scene))))


def set_horizon(scene: Scene, top: int) -> Scene:
    scene = edits.set_options(scene, LargeN, horizon=top)
    return set_size(scene, top) if size(scene) > top else scene


def ladder(top: int) -> Indices:
    """Round sample sizes from 1 to `top`, about evenly spaced on a log scale."""
    sizes = np.outer(10 ** np.arange(7), _ROUND_SIZES).astype(np.intp)
    return np.union1d(sizes[sizes < top], [top])


def grown(scene: Scene) -> Scene | None:
    """With the next larger n, or None at the horizon."""
    larger = [n for n in ladder(horizon(scene)).tolist() if n > size(scene)]
    return set_size(scene, larger[0]) if larger else None


def epsilon(scene: Scene) -> float | None:
    options = scene.option(LargeN)
    return options.epsilon if options.epsilon_target == scene.target else None


def set_epsilon(scene: Scene, value: float) -> Scene:
    if not 0 < value < math.inf:
        raise Refusal(f"The tolerance ε must be greater than 0, not {value:.6g}.")
    return edits.set_options(scene, LargeN, epsilon=value, epsilon_target=scene.target)


def focus(scene: Scene) -> int:
    """Which of the chosen estimators is looked at."""
    chosen = scene.option(LargeN).estimator
    return next((k for k, offer in enumerate(scene.offers) if offer.formula == chosen), 0)


def parameter(scene: Scene) -> int:
    """The one chosen, or else the target, or else the first that is free."""
    names, free = scene.family.names, scene.model.free
    target = names.index(scene.target) if scene.target in names else None
    wanted = (scene.option(LargeN).parameter, target, *free)
    return next((i for i in wanted if i is not None and i in free), 0)


def source(scene: Scene) -> Problem:
    """The problem with n and the draw left out, so that results outlast a change in those."""
    model, data, _ = scene.problem
    return Problem(model, data._replace(n=1, draw=0) if isinstance(data, Simulated) else data)


def truth_of(problem: Problem) -> tuple[float, ...]:
    """With own data, the fit stands in."""
    problem.model.check_free()
    observations(problem)  # refuses a truth that cannot be drawn from
    return experiment_for(problem, Repeats(2, 0)).truth


def experiment(problem: Problem, n: int, repeats: Repeats, values: float, least: int) -> Experiment:
    """With fewer samples as n grows: about `values` in all, but no fewer than `least` samples."""
    afforded = int(float(f"{max(values / n, least):.1g}"))
    replicates = min(repeats.replicates, afforded)
    return Experiment(problem.model, truth_of(problem), n, replicates, repeats.seed)
