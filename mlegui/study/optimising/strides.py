"""One step of an optimiser, with the picture of ℓ that it acts on."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from mlegui.core.course import Course
from mlegui.core.optimisers import ARMIJO, FIRST_TRIAL, OPTIMISERS
from mlegui.core.types import Array
from mlegui.errors import Refusal
from mlegui.study import wording
from mlegui.study.optimising.options import Heat
from mlegui.study.optimising.race import Race, deferral, raced

SPAN = (-0.7, 2.2)  # of the line of a step that is looked at, in lengths of that step
_NEAR = np.unique(np.r_[np.linspace(*SPAN, 59), 0, 1])
_FAR = np.geomspace(1.1, 1e4, 60)
_ANGLES = np.linspace(0, 2 * np.pi, 61)


@dataclass(frozen=True, eq=False)
class Stride:
    name: str
    number: int  # of the iterate that it starts from
    here: Array
    there: Array
    aim: Array  # where it heads: `there`, unless that is a projection
    shares: Array  # places on its line, which is 0 at `here` and 1 at `aim`
    line: Array  # θ at each
    loglik: Array
    guides: dict[str, Array]  # what stands in for ℓ along the line, by name
    remark: str
    asides: dict[str, Array] = field(default_factory=dict)  # other points of note, by name
    ellipse: Array | None = None  # θ along the contour through `here` of Newton's parabola

    def at(self, share: float, values: Array) -> float:
        return float(values[np.searchsorted(self.shares, share)])


def stride(heat: Heat, number: int) -> Iterator[Stride | None]:
    """Of the race's one optimiser: the step from this iterate, or else its last."""
    yield from deferral(heat)
    yield _stride(raced(heat), heat.axes, number)


def _stride(found: Race, axes: tuple[int, ...], number: int) -> Stride:
    course, (name, path) = found.course, found.lone
    if not path.steps:
        raise Refusal(f"There is no step to show. {OPTIMISERS[name].title}: {path.verdict}.")
    number = min(number, path.steps - 1)
    here, there = path.theta[:, number], path.theta[:, number + 1]
    point = here[course.free, None]
    [value], slope = course.slope(point)
    move = found.step_size * slope if name == "projected" else there[course.free, None] - point
    shares = _NEAR if len(axes) > 1 else np.r_[SPAN[0] * _FAR[::-1], _NEAR, SPAN[1] * _FAR]
    line, aim = (course.whole(point + move * each) for each in (shares, np.ones(1)))
    loglik, rise = course.fit.likelihood(line), float(np.sum(slope * move))

    guides, ellipse = {"tangent": value + rise * shares}, None
    asides: dict[str, Array] = {}
    remark = f"The step is {wording.number(found.step_size)} times the slope."
    if name == "backtracking":
        guides["least rise accepted"] = value + ARMIJO * rise * shares
        size = np.abs(move).max() / np.abs(slope).max()
        if size > 0:
            halvings = round(np.log2(FIRST_TRIAL * found.step_size / size))
            remark = f"t = {wording.number(size)}, after {wording.count(halvings, 'halving')}."
        else:
            remark = "No step, however short, rises enough."
    elif name == "projected":
        asides, remark = _projection(course, point + move, there)
    elif name in ("newton", "scoring"):
        guides = {"parabola": value + rise * shares * (1 - shares / 2)}
        curvature = -course.local(point).hessian if name == "newton" else course.information(point)
        [reduced] = course.reduced(curvature)
        remark = "It jumps to the top of the parabola."
        if np.linalg.eigvalsh(reduced)[0] <= 0:
            remark = "ℓ is not concave here: the parabola has no top."
        elif len(axes) > 1:
            ellipse = _ellipse(course, axes, reduced, there, rise)
    elif latent := course.model.family.latent if name == "em" else None:
        bound = latent.lower_bound(course.fit.likelihood.samples.values, here, line)
        guides = {"lower bound": np.where(loglik > -np.inf, bound, -np.inf)}
        remark = "It jumps to the top of the bound, so ℓ cannot fall."
    return Stride(
        name, number, here, there, aim[:, 0], shares, line, loglik, guides, remark, asides, ellipse
    )


def _projection(course: Course, aim: Array, there: Array) -> tuple[dict[str, Array], str]:
    if course.allows(aim)[0]:
        return {}, "The step stays inside, so projecting changes nothing."
    asides = {"unprojected": course.whole(aim)[:, 0]}
    if course.model.family.simplex:
        clipped = np.maximum(aim, 0)
        rescaled = course.whole(clipped * course.total / clipped.sum())[:, 0]
        if np.abs(rescaled - there).max() > 1e-3:
            asides["clipped and rescaled"] = rescaled
    return asides, "It lands outside, and is projected back."


def _ellipse(
    course: Course, axes: tuple[int, ...], curvature: Array, top: Array, rise: float
) -> Array | None:
    """With more than two parameters, the outline of the ellipsoid as seen on the axes."""
    spread = course.ways @ np.linalg.solve(curvature, course.ways.T)
    shown = [course.free.index(i) for i in axes]
    try:
        root = np.linalg.cholesky(spread[np.ix_(shown, shown)])
    except np.linalg.LinAlgError:
        return None
    circle = np.sqrt(abs(rise)) * np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
    return course.whole(top[course.free, None] + spread[:, shown] @ np.linalg.solve(root.T, circle))
