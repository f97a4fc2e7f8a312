"""All the algebra for one model. It depends on which parameters are free, and on no values."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import sympy

from mlegui.core.derivation import sums
from mlegui.core.derivation.algebra import attempt, limited, tidy
from mlegui.core.derivation.estimates import Estimates, estimates
from mlegui.core.derivation.exact import Choose, LogChoose
from mlegui.core.derivation.expectations import Information, Pair, information, moment
from mlegui.core.derivation.formulas import Check, Formula, checked
from mlegui.core.derivation.notation import Notation, sloped
from mlegui.core.derivation.sums import N
from mlegui.core.information import cramer_rao_bound
from mlegui.core.likelihood import Local
from mlegui.core.targets import Target
from mlegui.core.types import Array, Reason
from mlegui.formula.symbolic import Expr
from mlegui.formula.syntax import names_in

_UNDONE = {sympy.loggamma: sympy.gamma, LogChoose: Choose, sympy.log: lambda z: z}


@dataclass(frozen=True)
class Sufficiency:
    statistics: tuple[Formula, ...] = ()
    loglik: Formula | None = None  # in terms of them
    obstacle: Formula | None = None  # a sum that the parameters cannot be brought out of


@dataclass(frozen=True)
class Bound:
    """For one target. A formula is None where none was found."""

    target: Formula | None
    slopes: dict[int, Formula]
    variance: Formula | None


class Working:
    """Only what has passed its checks is kept: any formula may be missing."""

    def __init__(self, notation: Notation) -> None:
        self.notation, self.model = notation, notation.model
        self.likelihood: Formula | None = None
        self.cells: dict[int, Formula] = {}
        self.scores: dict[int, Formula] = {}
        self.hessian: dict[Pair, Formula] = {}
        self.sufficiency: Sufficiency | None = None
        self.estimates, self.information = Estimates(), Information()
        self.loglik = self._checked((), self._loglik())
        if self.loglik:
            self._derive(self.loglik.expr)

    def check(self, key: tuple[int, ...], x: Array, theta: Array, local: Local) -> Check:
        """ℓ, or its derivative by the parameters in `key`. `local` is over the sloped ones."""
        at = tuple(map(sloped(self.model).index, key))
        scale = math.prod(math.sqrt(abs(local.hessian[k, k, 0])) for k in at)
        return Check(x, theta, float(local[len(key)][(*at, 0)]), scale)

    def bound(self, target: Target) -> Bound:
        notation, free = self.notation, self.model.free
        tau = attempt(notation.read)(target.tree)
        if target.moment and self.loglik:
            tau = moment(notation, self.loglik.expr, target.moment)
        if tau is None or (tau := attempt(notation.branch)(tau)) is None:
            return Bound(None, {}, None)
        trials = notation.trials
        value = checked(
            notation, tau, (Check(t.x, t.theta, float(target(t.theta))) for t in trials)
        )
        slopes = {}
        for k, i in enumerate(free if value else ()):
            checks = (
                Check(t.x, t.theta, target.local(t.theta[:, None], free).gradient[k, 0])
                for t in trials
            )
            if slope := checked(notation, attempt(tidy)(tau.diff(notation.theta[i])), checks):
                slopes[i] = slope
        bounds = ((t, cramer_rao_bound(t.model, t.theta, target, len(t.x))) for t in trials)
        checks = (Check(t.x, t.theta, b) for t, b in bounds if not isinstance(b, Reason))
        return Bound(value, slopes, checked(notation, self._variance(slopes), checks))

    def _derive(self, loglik: Expr) -> None:
        notation, trials = self.notation, self.notation.trials
        few = [(t.x[:3], t.theta) for t in trials]  # a product of many would overflow
        products = (Check(*at, np.exp(notation.family.log_pdf(*at).sum())) for at in few)
        self.likelihood = checked(notation, _exponential(loglik), products)
        for k, p in notation.cells.items():
            masses = (notation.family.log_pdf(np.array(float(k)), t.theta) for t in trials)
            checks = (Check(t.x, t.theta, math.exp(m)) for t, m in zip(trials, masses, strict=True))
            if cell := checked(notation, p, checks):
                self.cells[int(k)] = cell
        for i in sloped(self.model):
            if score := self._checked((i,), self._slope(loglik, i)):
                self.scores[i] = score
        smooth = [i for i in self.model.smooth if i in self.scores]
        for i, j in itertools.combinations_with_replacement(smooth, 2):
            if entry := self._checked((i, j), self._slope(self.scores[i].expr, j)):
                self.hessian[i, j] = entry
        self.sufficiency = self._sufficiency(loglik)
        self.estimates = estimates(notation, loglik, {i: s.expr for i, s in self.scores.items()})
        hessian = {pair: entry.expr for pair, entry in self.hessian.items()}
        self.information = attempt(information)(notation, loglik, hessian) or Information()

    def _checked(self, key: tuple[int, ...], expr: Expr | None) -> Formula | None:
        checks = (self.check(key, t.x, t.theta, t.local) for t in self.notation.trials)
        return checked(self.notation, expr, checks)

    @attempt
    def _loglik(self) -> Expr:
        gathered = sums.with_logs_gathered(sums.total(self.notation.log_density))
        return sympy.Add(*map(self.notation.shortest, sympy.Add.make_args(gathered)))

    @attempt
    def _slope(self, expr: Expr, i: int) -> Expr:
        return sums.with_sums_gathered(limited(expr.diff(self.notation.theta[i])))

    @attempt
    def _sufficiency(self, loglik: Expr) -> Sufficiency | None:
        """By the factorisation theorem: the sums that multiply free parameters in ℓ."""
        notation, bounds = self.notation, self.notation.family.bounds
        opened = sums.separated(loglik, notation.free)
        if sums.tangled(opened, notation.free):
            obstacles = sums.tangled(loglik, notation.free)
            stuck = (
                t
                for t in obstacles
                if sums.tangled(sums.separated(t, notation.free), notation.free)
            )
            return Sufficiency(obstacle=Formula(notation, next(stuck)))
        if (formula := self._checked((), opened)) is None:
            return None
        if notation.cells:  # the last count is n less the others
            *others, last = map(sums.count, notation.cells)
            opened = opened.xreplace({last: N - sum(others)})
        statistics = list(_statistics(opened, notation.free))
        ends = ((bounds.low, sums.Least(sums.X)), (bounds.high, sums.Greatest(sums.X)))
        statistics += [data for end, data in ends if names_in(end) & self.model.free_names]
        return Sufficiency(tuple(Formula(notation, each) for each in statistics), formula)

    @attempt
    def _variance(self, slopes: dict[int, Formula]) -> Expr | None:
        """∇τᵀ(nI)⁻¹∇τ, by eliminating one parameter at a time."""
        free, entries = self.model.free, self.information.entries
        if len(slopes) < len(free) or 2 * len(entries) < len(free) * (len(free) + 1):
            return None
        matrix = {pair: entry.expr for pair, entry in entries.items()}
        gradient, variance = {i: slope.expr for i, slope in slopes.items()}, sympy.S.Zero
        for k, i in enumerate(free):
            if (pivot := matrix[i, i]) == 0:
                return None
            variance += tidy(gradient[i] ** 2 / (N * pivot))
            for a, b in itertools.combinations_with_replacement(free[k + 1 :], 2):
                matrix[a, b] = tidy(matrix[a, b] - matrix[i, a] * matrix[i, b] / pivot)
            for a in free[k + 1 :]:
                gradient[a] = tidy(gradient[a] - matrix[i, a] * gradient[i] / pivot)
        return tidy(variance)


def _statistics(loglik: Expr, free: list[Expr]) -> Iterator[Expr]:
    """Sums whose coefficients are in proportion make one statistic."""
    unknown, groups = sympy.Dummy(), list[tuple[Expr, Expr]]()
    for each in sums.totals(loglik):
        slope = loglik.xreplace({each: unknown}).diff(unknown)
        if (coefficient := slope.as_independent(*free, as_Add=True)[1]) == 0:
            continue
        for k, (first, statistic) in enumerate(groups):
            if not (ratio := tidy(coefficient / first)).has(*free):
                above, below = sympy.fraction(ratio)
                groups[k] = first / below, below * statistic + above * each
                break
        else:
            groups.append((coefficient, each))
    return (statistic for _, statistic in groups)


def _exponential(loglik: Expr) -> Expr:
    """exp ℓ, with each term c log b as the power bᶜ, and each Σ log as a product."""
    factors, exponent = [], sympy.S.Zero
    for term in sympy.Add.make_args(loglik):
        for part in sympy.Mul.make_args(term):
            log = part.args[0] if isinstance(part, sums.Total) else part
            if type(log) in _UNDONE:
                base = _UNDONE[type(log)](*log.args)
                base, power = base if log is part else sums.Product(base), term / part
                factors.append(base if power == 1 else sympy.Pow(base, power, evaluate=False))
                break
        else:
            exponent += term
    return sympy.Mul(*factors, *[sympy.exp(exponent)] * (exponent != 0), evaluate=False)
