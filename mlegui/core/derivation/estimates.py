"""Closed forms for the estimate. Algebra proposes, and the core's fit decides."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

import sympy

from mlegui.core.derivation import sums
from mlegui.core.derivation.algebra import attempt, roots, substituted, tidy
from mlegui.core.derivation.formulas import Check, Formula, checked
from mlegui.core.derivation.notation import Larger, Notation, Smaller
from mlegui.core.derivation.sums import N, X
from mlegui.core.fit import Fit
from mlegui.core.types import Array
from mlegui.formula.symbolic import Expr, Magnitude


class Way(Enum):
    SCORE = auto()  # a root of the score equation
    EDGE = auto()  # an end of the support meets the data
    MEDIAN = auto()


@dataclass(frozen=True)
class Solution:
    """It may involve the other estimates."""

    way: Way
    formula: Formula
    by_mean: Formula | None = None  # the same, in terms of x̄


@dataclass
class Estimates:
    """Each by parameter."""

    solved: dict[int, Solution] = field(default_factory=dict)  # in the order to work them out
    equations: dict[int, Formula] = field(default_factory=dict)  # left to solve; 0 at the fit
    plateaus: dict[int, tuple[Formula, Formula]] = field(default_factory=dict)  # where ℓ is flat


def estimates(notation: Notation, loglik: Expr, scores: Mapping[int, Expr]) -> Estimates:
    model, found = notation.model, Estimates()
    for i in model.free:
        if model.family.names[i] in model.family.bounds.parameters:
            attempt(_at_an_edge)(notation, loglik, i, found)
        elif model.family.names[i] in model.family.log_density.kinks:
            _keep(notation, i, Way.MEDIAN, _medians(loglik, notation.theta[i]), found)
    if not model.family.simplex:
        _eliminate(notation, {i: scores[i] for i in model.smooth if i in scores}, found)
    return found


def _fits(notation: Notation) -> Iterator[tuple[Array, Fit]]:
    return ((trial.x, trial.fit) for trial in notation.trials if trial.fit)


def _estimate(notation: Notation, i: int, expr: Expr) -> Formula | None:
    truth = notation.trials[0].theta[i]
    checks = (Check(x, fit.theta, fit.theta[i], truth) for x, fit in _fits(notation))
    return checked(notation, expr, checks, hats=True)


@attempt
def _first_right(notation: Notation, i: int, candidates: Iterable[Expr]) -> Formula | None:
    return next(
        filter(None, (_estimate(notation, i, notation.shortest(e)) for e in candidates)), None
    )


def _keep(
    notation: Notation, i: int, way: Way, candidates: Iterable[Expr], found: Estimates
) -> None:
    if formula := _first_right(notation, i, candidates):
        means = attempt(tidy)(formula.expr.xreplace({sums.Total(X): N * sums.Average(X)}))
        shorter = means is not None and means.has(sums.Average) and not means.has(N)
        found.solved[i] = Solution(way, formula, _estimate(notation, i, means) if shorter else None)


def _at_an_edge(notation: Notation, loglik: Expr, i: int, found: Estimates) -> None:
    bounds, unknown = notation.family.bounds, notation.theta[i]
    ends = ((bounds.low, sums.Least(X)), (bounds.high, sums.Greatest(X)))
    limits = [root for end, data in ends for root in roots(notation.read(end) - data, unknown)]
    limits.sort(key=lambda limit: len(limit.free_symbols & {*notation.free}))
    if len(limits) == 2 and not loglik.has(unknown):
        if sign := notation.sign(limits[1] - limits[0]):
            low, high = (Formula(notation, each, hats=True) for each in limits[::sign])
            if all(between(low, high, x, fit.theta, i) for x, fit in _fits(notation)):
                found.plateaus[i] = low, high
        return
    both = [Larger(*limits), Smaller(*limits)] if len(limits) == 2 else []
    # Where either limit can be the one that binds, a few trials might all favour the same one.
    room = {notation.sign(unknown - limit) for limit in limits}
    _keep(notation, i, Way.EDGE, both if both and len(room) == 1 else limits, found)


def between(low: Formula, high: Formula, x: Array, theta: Array, i: int) -> bool:
    least, most = low.value(x, theta), high.value(x, theta)
    slack = 1e-6 * (abs(least) + abs(most))
    return bool(least - slack <= theta[i] <= most + slack)


def _medians(loglik: Expr, unknown: Expr) -> Iterator[Expr]:
    for corner in sympy.ordered(loglik.atoms(Magnitude)):
        for root in roots(corner.args[0], unknown):
            yield sums.Median(root)


def _eliminate(notation: Notation, scores: Mapping[int, Expr], found: Estimates) -> None:
    """Solve for one parameter at a time, and put each solution into the equations that remain."""
    left, waiting = dict(scores), Estimates()
    while left:
        options = Estimates()
        for i, equation in left.items():
            _keep(notation, i, Way.SCORE, _roots(equation, notation.theta[i]), options)
        if not options.solved:
            break
        unknowns = {notation.theta[i] for i in left}
        needs = {i: s.formula.expr.free_symbols & unknowns for i, s in options.solved.items()}
        i = min(needs, key=lambda i: len(needs[i]))
        del left[i]
        (waiting if needs[i] else found).solved[i] = solution = options.solved[i]
        if needs[i]:
            put = {j: _put(e, notation.theta[i], solution.formula.expr) for j, e in left.items()}
            left = {j: equation for j, equation in put.items() if equation is not None}
    for i in reversed(waiting.solved):
        _keep(notation, i, Way.SCORE, _worked_back(notation, waiting.solved[i], found), found)
    for i, equation in left.items():
        formula = attempt(Formula)(notation, equation, hats=True) if equation != scores[i] else None
        checks = [formula.crosses_zero(x, fit.theta, i) for x, fit in _fits(notation) if formula]
        if formula and checks and all(checks):
            found.equations[i] = formula


def _roots(equation: Expr, unknown: Expr) -> Iterator[Expr]:
    opened = sums.separated(equation, [unknown])
    if not sums.tangled(opened, [unknown]):
        yield from roots(opened, unknown)


@attempt
def _put(equation: Expr, unknown: Expr, value: Expr) -> Expr | None:
    opened = sums.separated(equation, [unknown])
    return None if sums.tangled(opened, [unknown]) else substituted(opened, unknown, value)


def _worked_back(notation: Notation, solution: Solution, found: Estimates) -> Iterator[Expr]:
    """With the later solutions put in, if that is no longer; and then as it is."""
    whole = first = solution.formula.expr
    for j, later in found.solved.items():
        if whole is not None and whole.has(notation.theta[j]):
            whole = _put(whole, notation.theta[j], later.formula.expr)
    if whole is not None and sympy.count_ops(notation.shortest(whole)) <= sympy.count_ops(first):
        yield whole
    yield first
