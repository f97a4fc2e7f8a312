"""What theory says of an estimator: its exact distribution, or at least its mean and variance.

An estimator is first rewritten in terms of statistics: sums, order statistics and single values.
A function of one statistic with a known distribution has a known distribution too. A linear
function of the values, or of their sum of squares, has known moments under any family.
"""

import functools
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, betaincinv, expit, ndtri

from mlegui.core.estimators import METHODS, SUMMARIES, Estimator, trimmed_count
from mlegui.core.family import Family
from mlegui.core.laws import Law
from mlegui.core.model import Model
from mlegui.core.quadrature import LEVELS, SHARES, nodes
from mlegui.core.tails import tail_index
from mlegui.core.targets import Target
from mlegui.core.types import Array, Theta, Values
from mlegui.formula.arrays import OPERATIONS, evaluate
from mlegui.formula.syntax import Call, Name, Number, Tree, walk

_X, _N = Name("x"), Name("n")
_SUM, _NOISE = Call("sum", (_X,)), Call("noise")
_DEVIATION = Call("-", (_X, Call("/", (_SUM, _N))))
_SQUARES = Call("sum", (Call("^", (_DEVIATION, Number(2.0))),))
# The levels at which a law is tabulated, with the quartiles among them.
_TABLE = expit(np.sinh(np.arange(-202, 203) / 60 * np.arcsinh(np.log(3))))
_MOST_ATOMS = 2**16
_NEGLIGIBLE = 1e-14


@dataclass(frozen=True)
class Facts:
    """What is known in closed form of a family, written as estimators are.

    `mle` and `moments` give a parameter's estimate, in which another free parameter stands for
    its own estimate. `sums` gives a sum's family and that family's parameters.
    """

    mle: Mapping[str, str] = field(default_factory=dict)
    moments: Mapping[str, str] = field(default_factory=dict)
    sums: Mapping[str, tuple[Family, str, str]] = field(default_factory=dict)
    gaussian: bool = False  # so that every linear function of the values is normal


class Exact(NamedTuple):
    """None stands for what is not known, or does not exist."""

    law: Law | None = None
    bias: float | None = None
    variance: float | None = None

    @property
    def mse(self) -> float | None:
        if self.bias is None or self.variance is None:
            return None
        return self.variance + self.bias * self.bias


type Atoms = tuple[Array, Array]  # values and their probabilities
type Quantile = Callable[[Array], Array]


class _Unknown(Exception):
    """Theory, as far as it is declared, does not reach this."""


@np.errstate(all="ignore")
def exact(
    facts: Facts, model: Model, theta: Theta, n: int, estimator: Estimator, target: Target
) -> Exact:
    if sum(node == _NOISE for node, _ in walk(estimator.tree)) > 1:
        return Exact()
    theory = _Theory(facts, model, theta, n, target)
    try:
        law, mean, variance = theory.of(theory.rewritten(estimator.tree))
    except _Unknown:
        return Exact()
    order, truth = tail_index(model, theta, n, estimator, target), float(target(theta))
    bias = mean - truth
    if abs(bias) <= 1e-11 * (abs(truth) + np.nan_to_num(np.sqrt(variance), posinf=0)):
        bias = 0.0
    if order <= 1 or not math.isfinite(bias):
        return Exact(law)
    return Exact(law, bias, variance if order > 2 and math.isfinite(variance) else None)


def law_of_total(facts: Facts, model: Model, theta: Theta, n: int) -> Atoms | None:
    """The distribution of the sum of counts, where the likelihood depends on nothing else."""
    family = model.family
    if not family.discrete or len(model.free) != 1:
        return None
    theory = _Theory(facts, model, theta, n, Target.parameter(family, model.free[0]))
    try:
        if _statistics(theory.rewritten(Name("mle"))) <= {_SUM, _observation(1)}:
            return _convolved(*theory.counts(), n)
    except _Unknown:
        pass
    return None


class _Theory:
    def __init__(self, facts: Facts, model: Model, theta: Theta, n: int, target: Target) -> None:
        self.facts, self.model, self.family = facts, model, model.family
        self.theta, self.n, self.target = theta, n, target
        self.values = {**self.family.named(theta), "n": float(n)}

    def rewritten(self, tree: Tree, method: str | None = None) -> Tree:
        """In statistics. With a `method`, free parameters stand for its estimates."""
        match tree:
            case Name(text) if text in METHODS and self.target.moment:
                raise _Unknown
            case Name(text) if text in METHODS:
                return self.rewritten(self.target.tree, text)
            case Name(text) if method and text in self.model.free_names:
                if (formula := getattr(self.facts, method).get(text)) is None:
                    raise _Unknown
                return self.rewritten(_parsed(self.family, formula), method)
            case Call("quantile", (level,)):
                fit = (self.rewritten(Name(name), method) for name in self.family.names)
                return Call("fitted quantile", (level, *fit))
            case Call(function, arguments):
                return self.simplified(function, *(self.rewritten(a, method) for a in arguments))
        return tree

    def simplified(self, function: str, *arguments: Tree) -> Tree:
        n = self.n
        match function, arguments:
            case "mean", (terms,):
                return Call("/", (self.simplified("sum", terms), _N))
            case "var", (terms,):
                centred = Call("^", (Call("-", (terms, self.simplified("mean", terms))), Number(2)))
                return Call("/", (Call("sum", (centred,)), Number(n - 1)))
            case "sd", _:
                return Call("sqrt", (self.simplified("var", *arguments),))
            case "trimmed", (terms, share):
                if (cut := trimmed_count(n, self.number(share))) in (0, (n - 1) // 2):
                    return self.simplified("median" if cut else "mean", terms)
            case "min" | "median" | "max", (terms,):
                level = {"min": 0, "median": 0.5, "max": 1}[function]
                return self.simplified("quantile", terms, Number(level))
            case "quantile", (Name("x"), level):
                if (rank := self.number(level) * (n - 1) + 1) % 1 == 0:
                    return Call("rank", (_X, Number(rank))) if n > 1 else _observation(1)
            case "[]", (Name("x"), index):
                return _observation(self.number(index))
        return Call(function, arguments)

    def number(self, tree: Tree, statistic: Values = None) -> Values:
        """The value of a formula in at most one statistic."""
        if _statistics(tree) and statistic is None:
            raise _Unknown

        def fitted_quantile(level: float, *theta: Values) -> Array:
            return self.family.value_at(level, theta)

        operations = {**OPERATIONS, "fitted quantile": fitted_quantile}
        return 1.0 * evaluate(_abstracted(tree), {**self.values, "T": statistic}, operations)

    def of(self, tree: Tree) -> tuple[Law | None, float, float]:
        """The law, mean and variance; nan for a moment that is not known."""
        law, moments = None, (math.nan, math.nan)
        with suppress(_Unknown):
            law, moments = self.of_one_statistic(tree)
        try:
            terms = self.linear(tree)
            moments = self.linear_moments(terms)
        except _Unknown:
            return law, *moments
        if law is None and self.facts.gaussian and _SQUARES not in terms:
            law = _tabulated(moments[0] + math.sqrt(moments[1]) * ndtri(_TABLE))
        return law, *moments

    def of_one_statistic(self, tree: Tree) -> tuple[Law | None, tuple[float, float]]:
        if len(found := _statistics(tree)) != 1:
            raise _Unknown
        known = self.distribution(*found)
        if callable(known):
            values, weights = self.number(tree, known(LEVELS)), SHARES / SHARES.sum()
            law = _tabulated(self.number(tree, known(_TABLE)))
            return law, _moments(values, weights, settled=True)
        values, weights = self.number(tree, known[0]), known[1]
        if np.isnan(values).any():
            raise _Unknown
        return Law.of_atoms(values, weights), _moments(values, weights)

    def distribution(self, statistic: Call) -> Atoms | Quantile:
        family, theta, n = self.family, self.theta, self.n
        match statistic:
            case Call("[]" | "rank", (Name("x"), Number(rank))):
                k, rest = (rank, n + 1 - rank) if statistic.function == "rank" else (1, 1)
                if not family.discrete:
                    return lambda p: family.value_at(betaincinv(k, rest, p), theta)
                x, weights = self.counts()
                up_to = betainc(k, rest, np.minimum(np.cumsum(weights), 1))
                return x, np.diff(up_to, prepend=0)
            case Call("sum", (terms,)) if family.discrete and not _statistics(terms):
                x, weights = self.counts()
                return _convolved(1.0 * evaluate(terms, {**self.values, "x": x}), weights, n)
            case Call("sum", (Name("x"),)) if n == 1:
                return self.distribution(_observation(1))
        for text, (law, *formulas) in self.facts.sums.items():
            if self.rewritten(_parsed(family, text)) == statistic:
                at = [self.number(_parsed(family, formula)) for formula in formulas]
                if law.admits(at):
                    return functools.partial(law.value_at, theta=at)
        raise _Unknown

    def counts(self) -> Atoms:
        x, weights = nodes(self.family, self.theta)
        if (np.diff(x) != 1).any():  # there are too many to list
            raise _Unknown
        return x, weights

    def linear(self, tree: Tree) -> dict[Tree | None, float]:
        """Each statistic's coefficient, and under None the constant."""
        if not (found := _statistics(tree)):
            return {None: float(self.number(tree))}
        if tree in found:
            return {tree: 1.0}

        def scaled(part: Tree, factor: float) -> dict[Tree | None, float]:
            return {key: factor * value for key, value in self.linear(part).items()}

        match tree:
            case Call("+" | "-" as sign, (a, b)):
                one, other = self.linear(a), scaled(b, 1 if sign == "+" else -1)
                return {key: one.get(key, 0) + other.get(key, 0) for key in one | other}
            case Call("neg", (a,)):
                return scaled(a, -1)
            case Call("*", (a, b)):
                return scaled(a, self.number(b)) if _statistics(a) else scaled(b, self.number(a))
            case Call("/", (a, b)):
                return scaled(a, np.divide(1, self.number(b)))
        raise _Unknown

    def linear_moments(self, terms: Mapping[Tree | None, float]) -> tuple[float, float]:
        n, constant = self.n, terms.get(None, 0.0)
        mean, variance = (float(self.family.moment(m, self.theta)) for m in ("mean", "variance"))
        if terms.keys() - {None} == {_SQUARES}:
            x, weights = nodes(self.family, self.theta)
            fourth = _moments((x - mean) ** 4, weights, not self.family.discrete)[0]
            spread = (n - 1) / n * ((n - 1) * fourth - (n - 3) * variance * variance)
            return constant + terms[_SQUARES] * (n - 1) * variance, terms[_SQUARES] ** 2 * spread
        single = [c for key, c in terms.items() if isinstance(key, Call) and key.function == "[]"]
        if len(single) < len(terms.keys() - {None, _SUM, _NOISE}):
            raise _Unknown
        each = terms.get(_SUM, 0.0)
        squares = (n - len(single)) * each * each + sum((each + c) ** 2 for c in single)
        noise = terms.get(_NOISE, 0.0)
        return constant + (n * each + sum(single)) * mean, squares * variance + noise * noise


@functools.lru_cache(maxsize=256)
def _parsed(family: Family, text: str) -> Tree:
    return Estimator.parse(family, text)


def _observation(index: float) -> Call:
    return Call("[]", (_X, Number(index)))


def _is_statistic(tree: Call) -> bool:
    return tree.function in (*SUMMARIES, "rank", "noise")


def _statistics(tree: Tree) -> set[Call]:
    if not isinstance(tree, Call):
        return set()
    return {tree} if _is_statistic(tree) else set().union(*map(_statistics, tree.arguments))


def _abstracted(tree: Tree) -> Tree:
    """With T in place of each statistic."""
    if not isinstance(tree, Call):
        return tree
    if _is_statistic(tree):
        return Name("T")
    return Call(tree.function, tuple(map(_abstracted, tree.arguments)))


def _tabulated(values: Array) -> Law | None:
    """From a function's values at the quantiles of its argument, if it is monotone."""
    if values[0] == values[-1] and (values == values[0]).all():
        return Law.of_atoms(values[:1], np.ones(1))
    rising = values if values[0] < values[-1] else values[::-1]
    steps = np.diff(rising)
    return Law(rising, _TABLE, _TABLE) if np.isfinite(steps).all() and steps.min() > 0 else None


def _moments(values: Array, weights: Array, settled: bool = False) -> tuple[float, float]:
    """With `settled`, quadrature must have converged, in the tails and on half of its nodes."""

    def average(terms: Array) -> float:
        whole = float(terms @ weights)
        if not settled:
            return whole
        parts, half = np.abs(terms - whole) * weights, np.average(terms[::2], weights=weights[::2])
        doubt = max(parts[0], parts[-1], abs(half - whole))
        return whole if doubt <= 1e-6 * parts.sum() + 1e-14 * abs(whole) else math.nan

    mean = average(values)
    return mean, average(np.square(values - mean))


def _convolved(values: Values, weights: Array, n: int) -> Atoms:
    """The sum of n whole numbers, by Fourier transform round a circle wide enough to hold it."""
    if np.shape(values) != weights.shape or (values != np.round(values)).any():
        raise _Unknown
    if n == 1:
        return values, weights
    mean, variance = _moments(values, weights)
    reach = 9 * math.sqrt(n * variance) + 2 * np.ptp(values) + 12
    if not 2 * reach < _MOST_ATOMS:
        raise _Unknown
    size = 2 ** math.ceil(math.log2(2 * reach))
    one = np.bincount((values % size).astype(np.intp), weights, size)
    totals = round(n * mean) - size // 2 + np.arange(size)
    shares = np.fft.irfft(np.fft.rfft(one) ** n)[totals % size]
    kept = shares > _NEGLIGIBLE + 4 * -shares.min()  # what is below 0 shows the rounding error
    return totals[kept].astype(float), shares[kept] / shares[kept].sum()
