"""An exponential family's parts, found by splitting its log-density into terms.

Each term must be (function of θ) × (function of x). The algebra is bounded, and raises
`TooLong` beyond its limits.
"""

import functools
import itertools
import operator
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
import sympy

from mlegui.core.derivation import algebra
from mlegui.core.derivation.algebra import TooLong, attempt, factored, limited
from mlegui.core.derivation.separating import Tangled, products
from mlegui.core.family import Family
from mlegui.core.types import Array, Theta
from mlegui.errors import Refusal
from mlegui.formula import symbolic
from mlegui.formula.allowance import allowance
from mlegui.formula.derivatives import MAX_CALLS
from mlegui.formula.latex import symbol_latex
from mlegui.formula.printing import Indicator, exponential, expression_latex, with_plain_logs
from mlegui.formula.program import Functions, Program
from mlegui.formula.symbolic import Expr, tamed, with_values
from mlegui.formula.syntax import Call, Name, Tree

_FUNCTIONS = {Indicator: lambda test: test * 1.0}
_PLAIN: Functions = {
    sympy.Abs: symbolic.Magnitude,
    symbolic.Magnitude: lambda z: z if z.is_positive else symbolic.Magnitude(z),
    symbolic.Log1p: lambda z: sympy.log(1 + z),
    symbolic.Softplus: lambda z: sympy.log(1 + sympy.exp(z)),
    symbolic.PolygammaGap: lambda order, a, b: (
        symbolic.Polygamma(order, a + b) - symbolic.Polygamma(order, a)
    ),
}


@contextmanager
def bounded() -> Iterator[None]:
    """Small expressions can be slow too, as sympy reasons about each one that it builds."""
    try:
        with allowance(MAX_CALLS, ""):
            yield
    except Refusal, RecursionError:
        raise TooLong from None


class Form:
    """Its methods take θ whole, with a column for each member of a batch."""

    def __init__(self, terms: Terms) -> None:
        self._terms, self._free = terms, terms.free
        self._natural, self._statistics = map(sympy.Matrix, zip(*terms.pairs, strict=True))
        self._jacobian = self._natural.jacobian(self._free)
        second = [entry.diff(by) for entry in self._jacobian for by in self._free]
        outputs = {"natural": list(self._natural), "derivatives": [*self._jacobian, *second]}
        self._programs = {name: Program(each, terms.theta) for name, each in outputs.items()}
        parts = {
            "h": [exponential(terms.log_base)],
            "η": self._natural,
            "T": self._statistics,
            "A": [terms.normaliser],
        }
        self.latex = {name: tuple(map(terms.latex, each)) for name, each in parts.items()}

    @functools.cached_property
    @attempt
    @bounded()
    def normaliser_latex(self) -> str | None:
        """A as a function of η, where η can be solved for θ."""
        if self._inverse is None:
            return None
        expr = with_values(
            self._terms.normaliser, dict(zip(self._free, self._inverse, strict=True))
        )
        return self._terms.latex(with_plain_logs(limited(expr)))

    def totals(self, x: Array, theta: Theta) -> Array:
        """The sufficient statistic: T summed over a sample."""
        program = Program(list(self._statistics), [self._terms.x, *self._terms.theta], _FUNCTIONS)
        return np.array([np.sum(each) for each in program(x, *theta)])

    def natural(self, theta: Array) -> Array:
        return _stacked(self._programs["natural"](*theta), theta)

    def derivatives(self, theta: Array) -> tuple[Array, Array]:
        """Of η by the free parameters. Shapes: (η, free, batch) and (η, free, free, batch)."""
        size, rows = len(self._free), _stacked(self._programs["derivatives"](*theta), theta)
        first, second = np.split(rows, [size * size])
        return first.reshape(size, size, -1), second.reshape(size, size, size, -1)

    def information(self, theta: Array) -> Array | None:
        """In one observation, exactly, if the algebra is short. Shape: (free, free, batch)."""
        if self._information is None:
            return None
        size = len(self._free)
        return _stacked(self._information(*theta), theta).reshape(size, size, -1)

    @property
    def invertible(self) -> bool:
        return self._inverse is not None

    def usual(self, eta: Array, theta: Array) -> Array:
        """The free parameters that give η. The known ones are read from θ."""
        return _stacked(self._inverse_program(*eta, *theta), eta)

    @functools.cached_property
    @attempt
    @bounded()
    def _information(self) -> Program:
        """The Hessian is linear in T, and the score's mean of 0 gives the mean of T."""
        normaliser, rows = self._terms.normaliser, self._jacobian.tolist()
        slopes, whole = [normaliser.diff(by) for by in self._free], algebra.determinant(rows)
        information = sympy.hessian(normaliser, self._free)
        for k, natural in enumerate(self._natural):
            mean = algebra.determinant([*rows[:k], slopes, *rows[k + 1 :]]) / whole
            information -= mean * sympy.hessian(natural, self._free)
        # Factoring cancels terms such as μ²/σ⁴ here, and not in floating point.
        return Program(list(map(factored, information)), self._terms.theta)

    @functools.cached_property
    def _eta(self) -> tuple[Expr, ...]:
        size = len(self._free)
        return tuple(
            sympy.Symbol(r"\eta" + f"_{k + 1}" * (size > 1), real=True) for k in range(size)
        )

    @functools.cached_property
    def _inverse_program(self) -> Program:
        assert self._inverse is not None
        return Program(self._inverse, [*self._eta, *self._terms.theta], _FUNCTIONS)

    @functools.cached_property
    @attempt
    @bounded()
    @np.errstate(all="ignore")
    def _inverse(self) -> list[Expr] | None:
        """Solve for one parameter at a time, keeping the root that gives θ back."""
        theta = np.array([[*self._terms.example.values()]], dtype=float).T
        inputs, example = [*self._eta, *self._terms.theta], [*self.natural(theta), *theta]
        left, solved = list(self._natural - sympy.Matrix(self._eta)), dict[Expr, Expr]()
        while left:
            left.sort(key=lambda equation: len(equation.free_symbols & {*self._free}))
            equation = left.pop(0)
            for unknown, root in _roots(equation, self._free):
                [miss] = Program([root - unknown], inputs, _FUNCTIONS)(*example)
                if abs(miss) < 1e-8:
                    break
            else:
                return None
            found = {unknown: root}
            solved = {s: limited(with_values(e, found)) for s, e in solved.items()} | found
            left = [limited(with_values(other, found)) for other in left]
        return [solved[s] for s in self._free]


class Terms:
    """A log-density's terms, sorted by whether they hold x, free parameters, or both."""

    def __init__(self, family: Family, free: tuple[int, ...], density: Tree) -> None:
        self.family = family
        self.x = sympy.Symbol("x", real=True)
        self.theta = [
            sympy.Symbol(p.name, **{"positive" if p.domain.low >= 0 else "real": True})
            for p in family.parameters
        ]
        self.example = {s: p.default for s, p in zip(self.theta, family.parameters, strict=True)}
        self.free = [self.theta[i] for i in free]
        renamed = {symbolic.symbol(s.name): s for s in (self.x, *self.theta)}
        log = symbolic.logarithm(_with_named_pi(density), "x")
        log = with_values(limited(log), {**renamed, symbolic.symbol("π"): sympy.pi})
        # Given a whole power, sympy may look for the polynomial's roots, or not, at random.
        powers = {power.exp for power in log.atoms(sympy.Pow) if not power.has(self.x)}
        whole = filter(_is_small_and_whole, log.atoms(sympy.Float) - powers)
        log = log.xreplace({number: sympy.Integer(number) for number in whole})
        for function, plain in _PLAIN.items():
            log = log.replace(function, plain)
        log = log.replace(sympy.Piecewise, self._with_indicator)

        self.log_base = self.normaliser = sympy.S.Zero
        self.tangled: list[Expr] = []
        coefficients: dict[Expr, Expr] = {}  # by function of x
        for term in self._separated(log):
            coefficient, data = term.as_independent(self.x, as_Add=False)
            if not term.has(*self.free):
                self.log_base += term
            elif not term.has(self.x):
                self.normaliser -= term
            else:
                coefficients[data] = coefficients.get(data, 0) + coefficient
        self.pairs = [] if self.tangled else self._paired(coefficients)

    def _paired(self, coefficients: dict[Expr, Expr]) -> list[tuple[Expr, Expr]]:
        """Each η with its T. A coefficient that is made up of earlier ones adds no new pair."""
        naturals: list[Expr] = []
        statistics: list[Expr] = []
        for data in sorted(coefficients, key=lambda t: (sympy.count_ops(t), str(t))):
            coefficient = coefficients[data]
            if (shares := self._shares(coefficient, naturals)) is None:
                naturals.append(coefficient)
                statistics.append(data)
                continue
            statistics = [t + share * data for t, share in zip(statistics, shares, strict=True)]
            constant = coefficient - sum(map(operator.mul, shares, naturals, strict=True))
            constant = with_values(constant, {s: _ratio(self.example[s]) for s in self.free})
            self.log_base += tamed(sympy.logcombine(constant, force=True)) * data
        pairs = zip(naturals, statistics, strict=True)
        return sorted(pairs, key=lambda pair: [not pair[0].has(each) for each in self.free])

    @np.errstate(all="ignore")
    def _shares(self, coefficient: Expr, naturals: list[Expr]) -> list[Expr] | None:
        """The multiples of `naturals` that total `coefficient`, but for a constant, if any do."""
        for k, natural in enumerate(naturals):
            ratio = attempt(factored)(coefficient / natural)
            if ratio is not None and not ratio.has(*self.free):
                return [ratio if j == k else sympy.S.Zero for j in range(len(naturals))]
        if not naturals:
            return None
        shrinking = np.random.default_rng(0).uniform(0.5, 1, (len(self.theta), 12 + len(naturals)))
        theta = np.array(list(self.example.values()))[:, None] * shrinking
        slopes = [each.diff(by) for each in (*naturals, coefficient) for by in self.free]
        table = _stacked(Program(slopes, self.theta)(*theta), theta).reshape(len(naturals) + 1, -1)
        table = table[:, np.isfinite(table).all(axis=0)]
        shares = np.linalg.lstsq(table[:-1].T, table[-1])[0]
        if not np.abs(shares @ table[:-1] - table[-1]).sum() < 1e-12 * np.abs(table[-1]).sum():
            return None
        return list(map(_ratio, shares))

    def latex(self, expr: Expr) -> str:
        pairs = zip(self.theta, self.family.parameters, strict=True)
        return expression_latex(expr, {s: symbol_latex(p.symbol) for s, p in pairs})

    def _separated(self, expr: Expr) -> Iterator[Expr]:
        """Terms are multiplied out only as far as need be, so (x − μ)² stays if μ is known."""
        for term in sympy.Add.make_args(expr):
            coefficient, data = term.as_independent(self.x, as_Add=False)
            if not data.has(*self.free):
                parts = sympy.Add.make_args(data) if coefficient.has(*self.free) else (data,)
                yield from (coefficient * part for part in parts)
                continue
            try:
                yield from products(term, self.x, self.free)
            except Tangled:
                self.tangled.append(data)

    def _with_indicator(self, *pieces: Expr) -> Expr:
        (yes, test), *rest = pieces
        if not rest:
            return yes
        if any(each.has(*self.free) for _, each in pieces):
            return sympy.Piecewise(*pieces)
        no = self._with_indicator(*rest)
        gap = yes - no
        if isinstance(test, sympy.Eq) and test.lhs == self.x:
            gap = with_values(gap, {self.x: test.rhs}).xreplace({symbolic.Polygamma(-1, 1): 0})
        return no + Indicator(test) * gap


def _roots(equation: Expr, free: list[Expr]) -> Iterator[tuple[Expr, Expr]]:
    """Candidates, each with the parameter that it is for."""
    unlogged = tamed(sympy.exp(equation)) - 1  # a sum of logs becomes a product
    for unknown, form in itertools.product(filter(equation.has, free), (equation, unlogged)):
        for root in algebra.roots(form, unknown):
            yield unknown, root.replace(algebra.Root, lambda z, order: z ** (1 / order))


def _is_small_and_whole(number: Expr) -> bool:
    return abs(number) <= 1000 and float(number).is_integer()


def _ratio(value: float) -> Expr:
    return tamed(sympy.Rational(value).limit_denominator(10**9))


def _with_named_pi(tree: Tree) -> Tree:
    """As a name, π is not folded into a decimal."""
    if not isinstance(tree, Call):
        return tree
    if tree.function == "pi":
        return Name("π")
    return Call(tree.function, tuple(map(_with_named_pi, tree.arguments)))


def _stacked(values: Iterable[Array], like: Array) -> Array:
    return np.array(np.broadcast_arrays(*values, like[0])[:-1])
