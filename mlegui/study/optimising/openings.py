"""Instructive starts for EM. Each is the M step from a chosen sharing of the values."""

import numpy as np

from mlegui.core.course import Course
from mlegui.core.fates import Fate
from mlegui.core.fit import Fit
from mlegui.core.model import Model
from mlegui.core.optimisers import run
from mlegui.core.types import Array
from mlegui.study.fitting import fitted
from mlegui.study.requests import shared
from mlegui.study.scene import Problem

OPENINGS = {
    "overlapping": ("Overlapping", "The components start alike, and EM must pull them apart."),
    "switched": (
        "Labels switched",
        "The components start the other way round, and end so. ℓ is just as high: only the "
        "labels differ.",
    ),
    "collapsing": (
        "Collapsing",
        "One component starts narrow, on a lone value. Its spread shrinks to 0 and ℓ grows "
        "without bound, which is no estimate at all.",
    ),
}
_WIDTHS = np.array([0.2, 0.3, 0.4, 0.55, 0.8, 1.2])  # as shares of the gap to the next value
_TRIAL_STEPS = 25


def openings_for(model: Model) -> tuple[str, ...]:
    places = model.family.latent.places if model.family.latent else ()
    movable = bool(places) and all(centre in model.free for centre, _ in places)
    shrinkable = any({centre, spread} <= {*model.free} for centre, spread in places)
    return ("overlapping", *["switched"] * movable, *["collapsing"] * shrinkable)


@shared
@np.errstate(all="ignore")
def opening(problem: Problem, name: str) -> Array:
    fit, latent = fitted(problem), problem.model.family.latent
    assert latent
    name = name if name in openings_for(problem.model) else "overlapping"
    if name == "collapsing":
        return _collapsing(fit)
    count = len(latent.labels)
    ranks, middles = ((np.arange(size) + 0.5) / size for size in (problem.n, count))
    leanings = np.exp(-3 * np.square(ranks - middles[:, None, None]))
    return _refitted(fit, leanings[::-1] if name == "switched" else leanings)[:, 0]


def _refitted(fit: Fit, leanings: Array) -> Array:
    """`leanings` has the shape (component, batch, sorted value)."""
    model, x = fit.model, fit.likelihood.samples.sorted
    assert model.family.latent
    return model.complete(
        model.family.latent.refit(x, leanings / leanings.sum(axis=0), model.known)
    )


def _collapsing(fit: Fit) -> Array:
    """Of narrow starts on the loneliest values, the one that takes longest to collapse."""
    x = fit.likelihood.samples.sorted[0]
    values = np.unique(x)
    spaces = np.diff(values, prepend=-np.inf, append=np.inf)
    gaps = np.minimum(spaces[:-1], spaces[1:])
    loneliest = np.argsort(gaps)[-2:]
    centres = np.repeat(values[loneliest], len(_WIDTHS))[:, None]
    narrow = np.exp(
        -np.square((x - centres) / np.outer(gaps[loneliest], _WIDTHS).reshape(-1, 1)) / 2
    )
    both = np.array([narrow, 1 - narrow])
    starts = _refitted(fit, np.hstack([both, both[::-1]]) if fit.model.known_values else both)
    runs = run(Course(fit, fit.model), "em", starts, 0, _TRIAL_STEPS)
    return starts[:, np.where(runs.fates == Fate.COLLAPSED, runs.steps, -1).argmax()]
