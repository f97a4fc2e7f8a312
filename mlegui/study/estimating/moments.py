"""The method of moments, as curves that cross."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlegui.core.estimators import match_moments
from mlegui.core.histograms import Range, hull
from mlegui.core.moments import Equation, equations
from mlegui.core.types import Array, Reason
from mlegui.errors import Refusal
from mlegui.study import wording
from mlegui.study.densities import Curve, data_picture, density_curve
from mlegui.study.estimating.curves import guessed_value
from mlegui.study.estimating.options import Along, Guess
from mlegui.study.estimating.planes import SIDE, Plane
from mlegui.study.fitting import fitted
from mlegui.study.landscape import framed
from mlegui.study.requests import shared
from mlegui.study.scene import Problem


@dataclass(frozen=True, eq=False)
class Matching:
    equations: list[Equation]
    solution: Array | None  # None if no possible θ solves them
    mle: Array
    truth: tuple[float, ...] | None
    remark: str

    @property
    def base(self) -> Array:
        """Where parameters are held while another moves."""
        return self.mle if self.solution is None else self.solution


@dataclass(frozen=True, eq=False)
class Crossing:
    """One equation, against the parameter that it goes with."""

    equation: Equation
    span: Range
    curve: Curve
    guess: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Meeting:
    """Over two parameters, the θ that solve each equation."""

    spans: list[Range]
    lines: list[list[Array]]


@shared
def matching(problem: Problem) -> Matching:
    model = problem.model
    if isinstance(model.family.moments, Reason):
        raise Refusal(f"There is no method of moments here: {model.family.moments.text}.")
    fit = fitted(problem)
    samples, theta = (
        fit.likelihood.samples,
        match_moments(model, fit.likelihood.samples).theta[:, 0],
    )
    if not (chosen := equations(model, samples, theta)):
        raise Refusal("With these known values, the model has no moments to match.")
    if np.isnan(theta).any():
        remark = "No possible θ gives the model these moments, so the method has no answer."
        return Matching(chosen, None, fit.theta, problem.truth, remark)
    remark, support = "", model.family.support_at(theta)
    ends = (float(samples.min[0]), float(samples.max[0]))
    if ruled_out := [end for end in ends if not support.spans(end, end)]:
        remark = (
            f"The moments' answer rules out {wording.number(ruled_out[-1])}, which was observed."
        )
    elif any(theta[i] in model.family.parameters[i].domain.edges for i in model.free) and not all(
        each.holds(theta) for each in chosen
    ):
        remark = "The moments never meet, so the answer stops at the edge of its range."
    return Matching(chosen, theta, fit.theta, problem.truth, remark)


def _span(problem: Problem, axis: int) -> Range:
    found, [ruler] = matching(problem), framed(problem, (axis,)).rulers
    points = [theta[axis] for theta in (found.base, found.truth) if theta is not None]
    return hull([(float(ruler.value(-3.0)), float(ruler.value(3.0)))], *points)


def crossing(problem: Problem, axis: int, where: Guess) -> Crossing:
    found, model = matching(problem), problem.model
    equation = found.equations[min(model.free.index(axis), len(found.equations) - 1)]
    here, domain = (
        guessed_value(Along(problem, axis, False), where),
        model.family.parameters[axis].domain,
    )
    low, high = span = hull([_span(problem, axis)], here)
    x = np.r_[np.linspace(2 * low - high, 2 * high - low, 301), domain.low, domain.high]
    x = np.r_[np.unique(x[np.isfinite(x) & domain.spans(x, x)]), here]
    y = equation.model(model.moved(found.base, {axis: x})) + np.zeros(len(x))
    return Crossing(equation, span, (x[:-1], y[:-1]), (here, float(y[-1])))


def meeting(problem: Problem, axes: tuple[int, ...]) -> Iterator[Meeting]:
    found, spans = matching(problem), [_span(problem, i) for i in axes]
    # A typed model's moments are integrals.
    for count in (11, SIDE) if problem.model.family.integrated else (SIDE,):
        plane = Plane.through(problem.model, found.base, axes, spans, count)
        yield Meeting(spans, [plane.lines(e.model(plane.theta), e.sample) for e in found.equations])


def matched_density(problem: Problem) -> Curve | None:
    found, data = matching(problem), data_picture(problem)
    if found.solution is None:
        return None
    return density_curve(problem.model.family, found.solution, data.span, data.by_integer)
