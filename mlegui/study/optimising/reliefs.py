"""The functions whose convexity can be looked into: a likelihood in some guise, or a typed one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlegui.core.course import Course
from mlegui.core.density import derivative_keys
from mlegui.core.exponential import Obstacle, exponential_form
from mlegui.core.histograms import Range, hull
from mlegui.core.likelihood import Local, hessian_rows
from mlegui.core.types import Array
from mlegui.errors import Refusal
from mlegui.formula.syntax import Tree, names_in, parse
from mlegui.study.fitting import fitted
from mlegui.study.optimising.surroundings import wide_ranges
from mlegui.study.requests import shared
from mlegui.study.scene import Problem

_VARIABLES = {
    **{name: name for name in ("θ", "θ₁", "θ₂", "x", "y")},
    **{"theta": "θ", "theta1": "θ₁", "theta2": "θ₂", "θ1": "θ₁", "θ2": "θ₂"},
}


class Typed(NamedTuple):
    formula: str
    span: Range


class Fitted(NamedTuple):
    """Over the axes, with any other parameters held at the fit."""

    problem: Problem
    axes: tuple[int, ...]
    guise: str  # "−ℓ", "−L" or "ℓ"
    natural: bool = False


def _same(points: Array) -> Array:
    return points


@dataclass(frozen=True, eq=False, kw_only=True)
class Relief:
    """A function of one or two variables. Points have the shape (variable, batch)."""

    name: str
    variables: tuple[str, ...]
    local: Callable[[Array], Local]  # its value is nan outside its domain
    ranges: tuple[Range, ...]  # before `outward`
    sign: int = 1  # convexity is asked of it; with −1, concavity
    cost: int = 1
    best: Array | None = None  # the estimate
    outward: Callable[[Array], Array] = _same  # from the parameters to the variables
    inward: Callable[[Array], Array] = _same

    @property
    def warped(self) -> bool:
        return self.outward is not _same


def grid_over(ranges: tuple[Range, ...], side: int) -> Array:
    return np.array(np.meshgrid(*(np.linspace(*span, side) for span in ranges)))


@shared
@np.errstate(all="ignore")
def relief(subject: Typed | Fitted) -> Relief:
    if isinstance(subject, Typed):
        return _typed(*subject)
    found = _loglik(subject.problem, subject.axes)
    if subject.natural:
        found = _natural(found, subject.problem)
    if subject.guise == "ℓ":
        return found
    top = fitted(subject.problem).loglik

    def local(points: Array) -> Local:
        value, gradient, hessian = found.local(points)
        if subject.guise == "−ℓ":
            return Local(-value, -gradient, -hessian)
        share = np.exp(value - top)
        return Local(-share, -share * gradient, -share * (hessian + gradient * gradient[:, None]))

    if subject.guise == "−ℓ":
        return replace(found, name="−ℓ", local=local, sign=1)
    ranges = wide_ranges(subject.problem, subject.axes, near=True)  # farther out, L is flat at 0
    return replace(found, name="−L / L(θ̂)", local=local, sign=1, ranges=ranges)


def read_function(formula: str) -> tuple[Tree, tuple[str, ...]]:
    """A typed function and its variables."""
    tree = parse(formula, _VARIABLES)
    names = tuple(sorted(names_in(tree)))
    if not 1 <= len(names) <= 2:
        raise Refusal(
            f"Type a function of one or two variables, not {len(names)}: θ (or theta), θ1 and θ2, "
            "or x and y."
        )
    return tree, names


def _typed(formula: str, span: Range) -> Relief:
    from mlegui.formula.derivatives import differentiated  # sympy is slow to import

    tree, names = read_function(formula)
    program = differentiated(tree, names, derivative_keys(tuple(range(len(names))), 2))

    def local(points: Array) -> Local:
        rows = np.array(np.broadcast_arrays(*program(*points), points[0])[:-1], dtype=float)
        value = np.where(np.abs(rows[0]) < 1e150, rows[0], np.nan)
        return Local(value, rows[1 : 1 + len(names)], rows[hessian_rows(len(names))])

    points = grid_over((span,) * len(names), 121).reshape(len(names), -1)
    defined = points[:, ~np.isnan(local(points).value)]
    if defined.shape[1] < 3:
        raise Refusal(f"This function has no value from {span[0]:g} to {span[1]:g}.")
    ranges = tuple(hull([], row.min(), row.max()) for row in defined)
    return Relief(name="f", variables=names, local=local, ranges=ranges)


def _loglik(problem: Problem, axes: tuple[int, ...]) -> Relief:
    fit, model = fitted(problem), problem.model
    for parameter in (model.family.parameters[i] for i in axes):
        if parameter.domain.integer:
            raise Refusal(f"As {parameter.symbol} is a whole number, ℓ has no curvature.")
    moving, ways = axes, np.eye(len(axes))
    if model.family.simplex:  # the other weights make room, in proportion
        others = [i for i in model.free if i not in axes]
        shares = model.moved(fit.theta, dict.fromkeys(axes, 0.0))[others]
        moving = (*axes, *others)
        ways = np.vstack([ways, -shares / shares.sum() * np.ones(len(axes))])
    order = np.argsort(moving)
    moving, ways = tuple(sorted(moving)), ways[order]

    def local(points: Array) -> Local:
        theta = model.moved(fit.theta, dict(zip(axes, points, strict=True)))
        value, gradient, hessian = fit.likelihood.local(theta, moving)
        hessian = np.einsum("ia,ijb,jc->acb", ways, hessian, ways)
        return Local(np.where(value > -1e150, value, np.nan), ways.T @ gradient, hessian)

    return Relief(
        name="ℓ",
        variables=tuple(model.family.parameters[i].label for i in axes),
        local=local,
        ranges=wide_ranges(problem, axes),
        sign=-1,
        cost=fit.likelihood.cost,
        best=fit.theta[list(axes), None],
    )


def _natural(usual: Relief, problem: Problem) -> Relief:
    """The same ℓ by the chain rule, so that its concavity is found and not assumed."""
    fit, model = fitted(problem), problem.model
    form = exponential_form(model)
    if isinstance(form, Obstacle):
        verdict = (
            "No natural parameters were found"
            if form.undecided
            else "There are no natural parameters"
        )
        raise Refusal(f"{verdict}: {form.text}.")
    if len(model.free) > 2 or not form.invertible:
        raise Refusal("These natural parameters cannot be drawn.")
    whole = Course(fit, model).whole

    def inward(eta: Array) -> Array:
        return form.usual(eta, fit.theta)

    def outward(points: Array) -> Array:
        return form.natural(whole(points))

    def local(eta: Array) -> Local:
        points = inward(eta)
        value, gradient, hessian = usual.local(points)
        first, second = form.derivatives(whole(points))
        if len(first) == 1:
            back = 1 / first
        else:
            (a, b), (c, d) = first
            back = np.array([[d, -b], [-c, a]]) / (a * d - b * c)
        slope = np.einsum("ikb,ib->kb", back, gradient)
        hessian = hessian - np.einsum("kb,kijb->ijb", slope, second)
        return Local(value, slope, np.einsum("ikb,ijb,jlb->klb", back, hessian, back))

    assert usual.best is not None
    variables = ("η",) if len(model.free) == 1 else ("η₁", "η₂")
    best = outward(usual.best)
    return replace(
        usual, variables=variables, local=local, best=best, outward=outward, inward=inward
    )
