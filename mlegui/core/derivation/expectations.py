"""The expected information in closed form, without symbolic integration.

The score has mean 0, which often gives the mean of each sum in the second derivatives. Failing
that, the core's integrals may be seen to follow a simple law in each parameter.
"""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
import sympy

from mlegui.core.derivation import sums
from mlegui.core.derivation.algebra import attempt, limited, tidy
from mlegui.core.derivation.formulas import Check, Formula, checked
from mlegui.core.derivation.notation import Mixed, Notation
from mlegui.core.derivation.sums import N, X
from mlegui.core.information import expected_information
from mlegui.core.quadrature import nodes
from mlegui.core.types import Reason
from mlegui.formula.symbolic import Expr

type Pair = tuple[int, int]

_GAP = 1 - sympy.EulerGamma
# The constants in the information of the usual location and scale families.
_CONSTANTS = (sympy.S.One, sympy.pi**2 + 3, _GAP, _GAP**2 + sympy.pi**2 / 6, sympy.pi, 1 / sympy.pi)
_STRETCH = 1.25
_POWERS = np.array(list(itertools.product(range(-6, 7), *[(-1, 0, 1)] * 3)))


@dataclass
class Information:
    """In one observation."""

    entries: dict[Pair, Formula] = field(default_factory=dict)
    means: list[tuple[Formula, Formula]] = field(default_factory=list)  # a sum, and its mean
    recognised: bool = False  # some entry was matched to numerical integrals


def information(notation: Notation, loglik: Expr, hessian: Mapping[Pair, Expr]) -> Information:
    found, model = Information(), notation.model
    if any(isinstance(trial.information, Reason) for trial in notation.trials) or loglik.has(Mixed):
        return found
    means = attempt(_means)(notation, loglik) or {}
    used: set[Expr] = set()
    for pair in ((i, j) for i in model.free for j in model.free if i <= j):
        checks = list(_checks(notation, pair))
        exact = _expected(hessian[pair], means) if pair in hessian else None
        if formula := checked(notation, exact, checks):
            used |= hessian[pair].atoms(sums.Total)
        elif formula := checked(notation, _recognised_law(notation, pair, checks[0]), checks):
            found.recognised = True
        if formula:
            found.entries[pair] = formula
    for each in sympy.ordered(used & set(means)):
        if mean := checked(notation, means[each], _integrals(notation, each)):
            found.means.append((Formula(notation, each), mean))
    return found


@attempt
def moment(notation: Notation, loglik: Expr, which: str) -> Expr | None:
    """The "mean" or "variance" of one observation, where the cells or the score give it."""
    means = _means(notation, loglik)
    for power in (1, 2) if notation.cells else ():
        means[sums.Total(X**power)] = N * sum(k**power * p for k, p in notation.cells.items())
    mean, square = sums.Total(X) / N, sums.Total(X**2) / N
    found = tidy((mean if which == "mean" else square - mean**2).xreplace(means))
    return None if found.has(X) else found


def _checks(notation: Notation, pair: Pair) -> Iterator[Check]:
    a, b = map(notation.model.free.index, pair)
    for trial in notation.trials:
        matrix = trial.information
        assert not isinstance(matrix, Reason)
        yield Check(trial.x, trial.theta, matrix[a, b], math.sqrt(abs(matrix[a, a] * matrix[b, b])))


def _integrals(notation: Notation, total: Expr) -> Iterator[Check]:
    evaluate = notation.evaluator(total.args)
    for trial in notation.trials:
        x, weights = nodes(notation.family, trial.theta)
        terms = len(trial.x) * weights * evaluate(x, trial.theta)[0]
        yield Check(trial.x, trial.theta, terms.sum(), np.abs(terms).sum())


def _means(notation: Notation, loglik: Expr) -> dict[Expr, Expr]:
    """The means of sums. The score in a known parameter has mean 0 too."""
    means = {sums.count(k): tidy(N * p) for k, p in notation.cells.items()}
    for each in sums.totals(loglik) if not means else ():
        if notation.tree and (k := sums.counted(each)) is not None:
            means[each] = N * notation.branch(notation.read(notation.tree).xreplace({X: k}))
    regular = (s for i, s in enumerate(notation.theta) if not notation.model.irregularity(i))
    scores = [] if notation.cells else [limited(loglik.diff(each)) for each in regular]
    for score in sorted(scores, key=lambda score: len(sums.totals(score))):
        equation = limited(score.xreplace(means))
        for pivot in reversed(sums.totals(equation)):
            unknown = sympy.Dummy()
            if (slope := tidy(equation.xreplace({pivot: unknown}).diff(unknown))) != 0:
                mean = tidy(-equation.xreplace({pivot: 0}) / slope)
                means = {each: tidy(old.xreplace({pivot: mean})) for each, old in means.items()}
                means[pivot] = mean
                break
    return {each: mean for each, mean in means.items() if not mean.has(X)}


@attempt
def _expected(curvature: Expr, means: Mapping[Expr, Expr]) -> Expr | None:
    terms = (tidy(-term.xreplace(means) / N) for term in sympy.Add.make_args(curvature))
    entry = tidy(sympy.Add(*terms))
    return None if entry.has(X) else entry


def _recognised_law(notation: Notation, pair: Pair, first: Check) -> Expr | None:
    """A constant times a simple factor in each parameter. Whoever asks must check it."""
    if abs(first.value) < 1e-8 * first.scale:
        return sympy.S.Zero
    law, (a, b) = sympy.S.One, map(notation.model.free.index, pair)
    for i, value in enumerate(first.theta):
        theta = np.array(first.theta)
        theta[i] /= _STRETCH
        if value in (0, np.inf) or not notation.family.admits(theta):
            continue
        moved = expected_information(notation.model, theta)
        if isinstance(moved, Reason):
            return None
        if (factor := _factor(notation.theta[i], value, first.value / moved[a, b])) is None:
            return None
        law *= factor
    constant = float(first.value / notation.evaluator([law])(first.x, first.theta)[0])
    return _recognised(constant) * law if math.isfinite(constant) else None


@np.errstate(all="ignore")
def _factor(letter: Expr, value: float, ratio: float) -> Expr | None:
    """The simplest θᵃ(θ + 1)ᵇ(θ + 2)ᶜ(θ + 3)ᵈ that is `ratio` times as large after a stretch."""
    shifts = np.arange(_POWERS.shape[1])
    ratios = np.prod(((value + shifts) / (value / _STRETCH + shifts)) ** _POWERS, axis=1)
    matches = _POWERS[np.abs(ratios / ratio - 1) < 1e-7]
    if not len(matches):
        return None
    powers = min(matches, key=np.count_nonzero)
    return sympy.Mul(*((letter + shift) ** int(power) for shift, power in enumerate(powers)))


def _recognised(value: float) -> Expr:
    for constant in _CONSTANTS:
        ratio = Fraction(value / float(constant)).limit_denominator(24)
        if abs(ratio) < 100 and math.isclose(ratio * float(constant), value, rel_tol=1e-7):
            return sympy.Mul(sympy.Rational(*ratio.as_integer_ratio()), constant, evaluate=False)
    return sympy.Float(value)
