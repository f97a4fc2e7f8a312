"""A model in symbols, and the trial samples on which everything derived from it is checked."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy
from scipy import special

from mlegui.core.density import FormulaDensity
from mlegui.core.derivation import sums
from mlegui.core.derivation.algebra import Root, TooLong, limited, size, tidy
from mlegui.core.derivation.exact import Choose, If, Literal, LogChoose, exact
from mlegui.core.derivation.sums import N, Where, X
from mlegui.core.family import Family
from mlegui.core.fit import Fit, fit_sample
from mlegui.core.information import expected_information
from mlegui.core.likelihood import Likelihood, Local
from mlegui.core.mixtures import KnownMixture, PairMixture
from mlegui.core.model import Model
from mlegui.core.parameter import spellings
from mlegui.core.samples import Samples
from mlegui.core.types import Array, Reason, Theta, Values
from mlegui.errors import Refusal
from mlegui.formula.program import Program
from mlegui.formula.special import polygamma
from mlegui.formula.symbolic import Expr, Magnitude
from mlegui.formula.syntax import Tree, parse

_TRIAL_SIZES = (41, 61, 25, 101, 35)  # odd, so that a median is unique
_MAX_CELLS = 30


class Component(sympy.Function):
    """Arguments (k, log): the density of a mixture's component k, given its log."""

    def fdiff(self, argindex: int = 2) -> Expr:
        return self


class KnownLog(sympy.Function):
    """Arguments (k, x): the log-density of a component that has no parameters."""


class Mixed(sympy.Function):
    """A mixture's density, kept in one piece so that it can be written f(x)."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return sympy.S.One


def written_size(expr: Expr) -> int:
    """A count, or a mixture's density, is written as one letter."""
    if isinstance(expr, (Mixed, Component)) or sums.counted(expr) is not None:
        return 1
    return 1 + sum(map(written_size, expr.args))


class Larger(sympy.Function):
    pass


class Smaller(sympy.Function):
    pass


def _total(terms: Array) -> np.float64:
    """0 where the terms cancel, but for rounding."""
    total = np.sum(terms)
    return np.float64(0) if abs(total) < 1e-13 * np.sum(np.abs(terms)) else total


_FUNCTIONS: Mapping[Any, Any] = {
    sums.Total: _total,
    sums.Product: lambda terms: np.prod(terms) or np.nan,  # 0 only by underflow
    sums.Average: np.mean,
    sums.Least: np.min,
    sums.Greatest: np.max,
    sums.Median: np.median,
    Where: lambda test: test * 1.0,
    If: np.where,
    Root: lambda z, order: np.power(z, 1 / order),
    Larger: np.maximum,
    Smaller: np.minimum,
    Component: lambda _, log: np.exp(log),
    Mixed: np.asarray,
    Choose: special.binom,
    LogChoose: lambda n, k: -np.log1p(n) - special.betaln(k + 1, n - k + 1),
    sympy.gamma: special.gamma,
    sympy.loggamma: special.gammaln,
    sympy.polygamma: polygamma,
}


@dataclass(frozen=True, eq=False)
class Trial:
    """A sample drawn at θ, with what the numeric core makes of it."""

    model: Model
    theta: Array
    x: Array

    @functools.cached_property
    def local(self) -> Local:
        likelihood = Likelihood(self.model.family, Samples(self.x))
        return likelihood.local(self.theta[:, None], sloped(self.model))

    @functools.cached_property
    def information(self) -> Array | Reason:
        return expected_information(self.model, self.theta)

    @functools.cached_property
    def fit(self) -> Fit | None:
        """Only if it lies inside the parameters' ranges."""
        try:
            fit = fit_sample(self.model, self.x)
        except Refusal:
            return None
        return None if fit.boundary else fit


def sloped(model: Model) -> tuple[int, ...]:
    """The free parameters that ℓ can be differentiated by."""
    return tuple(i for i in model.free if i not in model.integers)


class Notation:
    """`infinite` names a parameter that is known to be ∞, where the density has a limit."""

    def __init__(self, family: Family, free: tuple[int, ...], infinite: str | None) -> None:
        self.family, self._infinite = family, infinite
        self.theta = [sympy.Symbol(name) for name in family.names]
        self.free = [self.theta[i] for i in free]
        self.trials = list(self._trials(free))
        self.model = self.trials[0].model
        self._functions = {**_FUNCTIONS, KnownLog: self._known_log}

    @property
    def tree(self) -> Tree | None:
        """The density, if it is one formula."""
        if self._infinite and self.family.limit:
            names = {"x": "x", **spellings(self.family.parameters)}
            return parse(self.family.limit[self._infinite], names)
        density = self.family.log_density
        return density.written if isinstance(density, FormulaDensity) else None

    def read(self, tree: Tree) -> Expr:
        return exact(tree, {"x": X, **self.family.named(self.theta)})

    def evaluator(self, outputs: Sequence[Expr]) -> Evaluator:
        return Evaluator(outputs, self.theta, self._functions)

    def sign(self, expr: Expr) -> int:
        """1 or −1 if it has that sign throughout the trials, and otherwise 0."""
        evaluate = self.evaluator([expr])
        values = np.hstack([evaluate(trial.x, trial.theta)[0] for trial in self.trials])
        return int((values >= 0).all()) - int((values <= 0).all())

    @functools.cached_property
    def cells(self) -> dict[Expr, Expr]:
        """Each value with its probability, where the density lists a few of them by cases."""
        if not (self.tree and self.family.discrete) or self.family.bounds.parameters:
            return {}
        support, density = self.family.bounds.at({}), self.read(self.tree)
        if support.high - support.low >= _MAX_CELLS or not density.has(If):
            return {}
        values = map(sympy.Integer, range(int(support.low), int(support.high) + 1))
        return {k: self.branch(density.xreplace({X: k})) for k in values}

    @functools.cached_property
    def log_density(self) -> Expr:
        density = self.family.log_density
        if self.cells:
            logs = ((Where(sympy.Eq(X, k)), self._log(p)) for k, p in self.cells.items() if p != 0)
            return sympy.Add(*(where * t for where, log in logs for t in sympy.Add.make_args(log)))
        if self.tree:
            return self._log(self.read(self.tree))
        if isinstance(density, KnownMixture):
            parts = [(w, KnownLog(k, X)) for k, w in enumerate(self.theta)]
        elif isinstance(density, PairMixture):
            part, (weight, *rest) = density.family, self.theta
            tree = parse(str(part.density), {"x": "x", **spellings(part.parameters)})
            halves = rest[: len(rest) // 2], rest[len(rest) // 2 :]
            logs_ = [self._log(exact(tree, {"x": X, **part.named(own)})) for own in halves]
            parts = list(zip((weight, 1 - weight), logs_, strict=True))
        else:
            raise TooLong
        return sympy.log(Mixed(sum(w * Component(k + 1, log) for k, (w, log) in enumerate(parts))))

    def shortest(self, expr: Expr) -> Expr:
        """Where there are cells, their counts total n, which may shorten it."""
        if not self.cells or not expr.has(X):
            return expr
        counts = list(map(sums.count, self.cells))
        forms = [tidy(expr.xreplace({each: N - sum(counts) + each})) for each in counts]
        return min([expr, *forms], key=size)

    def branch(self, expr: Expr) -> Expr:
        """With each if that does not involve x replaced by the case that holds in a trial."""

        def chosen(test: Expr, yes: Expr, no: Expr) -> Expr:
            if test.has(X):
                return If(test, yes, no)
            if test in (sympy.true, sympy.false):
                return yes if test else no
            return yes if self.sign(Where(test) - sympy.S.Half) > 0 else no

        return expr.replace(If, chosen, simultaneous=False)

    def _log(self, expr: Expr) -> Expr:
        """The log of |expr|, as a sum."""
        expr = sympy.factor_terms(limited(expr)) if expr.is_Add else expr
        if expr.is_Mul:
            return sympy.Add(*map(self._log, expr.args))
        if expr.is_Pow or isinstance(expr, sympy.exp):
            base, power = expr.as_base_exp()
            return _times(power, self._log(base))
        if expr.is_Rational:
            return sympy.log(abs(expr.p)) - sympy.log(expr.q) if expr else -Literal("inf")
        if isinstance(expr, If):
            return self._log_of_cases(*expr.args)
        if isinstance(expr, sympy.gamma | Choose):
            return (LogChoose if isinstance(expr, Choose) else sympy.loggamma)(*expr.args)
        sign = self.sign(expr)
        return sympy.log(sign * expr if sign else Magnitude(expr))

    def _log_of_cases(self, test: Expr, yes: Expr, no: Expr) -> Expr:
        if isinstance(test, sympy.Eq) and test.lhs == X:
            yes = yes.xreplace({X: test.rhs})
        cases = ((test, yes), (test.negated, no))
        # A case with a density of 0 holds no observation.
        return sympy.Add(*(_times(Where(when), self._log(f)) for when, f in cases if f != 0))

    def _known_log(self, k: float, x: Array) -> Array:
        density = self.family.log_density
        assert isinstance(density, KnownMixture)
        component = density.components[int(k)]
        return component.family.log_pdf(x, component.theta)

    def _trials(self, free: tuple[int, ...]) -> Iterator[Trial]:
        """At the default θ, then at others near it."""
        family, generator = self.family, np.random.default_rng(0)
        for k, n in enumerate(_TRIAL_SIZES):
            theta = np.array([float(parameter.default) for parameter in family.parameters])
            for i, parameter in enumerate(family.parameters):
                domain = parameter.domain
                step = k * (1 if domain.integer else generator.uniform(0.04, 0.1) * (-1) ** k)
                theta[i] = domain.project(domain.from_line(domain.to_line(theta[i]) + step))
                theta[i] = np.inf if parameter.name == self._infinite else theta[i]
            theta /= theta.sum() if family.simplex else 1
            if k == 0 or family.admits(theta):
                known = (None if i in free else value for i, value in enumerate(theta.tolist()))
                x = family.sample(generator, (1, n), theta)[0]
                yield Trial(Model(family, tuple(known)), theta, x)


class Evaluator:
    """The values of some expressions, given a sample and θ."""

    def __init__(
        self, outputs: Sequence[Expr], theta: Sequence[Expr], functions: Mapping[Any, Any]
    ) -> None:
        literals = list(sympy.Tuple(*outputs).atoms(Literal))
        self._literals = [np.float64(each.name) for each in literals]
        try:
            self._program = Program(outputs, [X, N, *literals, *theta], functions)
        except KeyError, TypeError:  # sympy has rewritten it with a function not known here
            raise TooLong from None

    @np.errstate(all="ignore")
    def __call__(self, x: Array, theta: Theta) -> list[Values]:
        return self._program(x, np.float64(len(x)), *self._literals, *np.asarray(theta, float))


def _times(factor: Expr, terms: Expr) -> Expr:
    return sympy.Add(*(factor * term for term in sympy.Add.make_args(terms)))
