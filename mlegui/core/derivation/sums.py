"""Σ notation: sums over the sample, with whatever does not involve x taken outside."""

import itertools
import math
from collections.abc import Collection

import sympy

from mlegui.core.derivation.algebra import MAX_DEGREE, MAX_TERMS, TooLong, limited, tidy
from mlegui.formula.printing import Indicator
from mlegui.formula.symbolic import Expr

X, N = sympy.Symbol("x"), sympy.Dummy("n")


class Statistic(sympy.Function):
    """One number from the whole sample. Its argument is a term in one observation, x."""


class Total(Statistic):
    def _eval_derivative(self, by: Expr) -> Expr:
        return total(self.args[0].diff(by))


class Product(Statistic):
    pass


class Average(Statistic):
    pass


class Least(Statistic):
    pass


class Greatest(Statistic):
    pass


class Median(Statistic):
    pass


class Where(Indicator):
    """An indicator that can be differentiated: it is constant on each side of its step."""

    is_commutative = True  # sympy would ask its argument, which is no number

    def _eval_derivative(self, by: Expr) -> Expr:
        return sympy.S.Zero


def count(value: Expr) -> Expr:
    """How many observations equal `value`."""
    return Total(Where(sympy.Eq(X, value)))


def counted(expr: Expr) -> Expr | None:
    """The value whose count this is, if it is one."""
    if isinstance(expr, Total) and isinstance(expr.args[0], Where):
        [test] = expr.args[0].args
        if isinstance(test, sympy.Eq) and test.lhs == X and test.rhs.is_Integer:
            return test.rhs
    return None


def total(expr: Expr) -> Expr:
    """The sum over the sample."""
    factor, rest = limited(expr).as_content_primitive() if expr.is_Add else (1, expr)
    if _is_deviation(rest) or _is_deviation(-rest):
        return factor * _total_of_deviation(rest)
    return sympy.Add(*map(_total_of_term, sympy.Add.make_args(expr)))


def separated(expr: Expr, parameters: Collection[Expr]) -> Expr:
    """With these parameters brought out of the sums, as far as multiplying out can do that."""

    def opened(each: Expr) -> Expr:
        return sympy.Add(*map(_total_of_term, _spread(each.args[0], parameters)))

    return expr.xreplace({each: opened(each) for each in tangled(expr, parameters)})


def tangled(expr: Expr, parameters: Collection[Expr]) -> list[Expr]:
    """The sums that have one of these parameters inside."""
    return [each for each in totals(expr) if each.has(*parameters)]


def totals(expr: Expr) -> list[Expr]:
    return list(sympy.ordered(expr.atoms(Total)))


def with_logs_gathered(expr: Expr) -> Expr:
    """a log p + b log p is (a + b) log p, and n log 2 + n log s is n log 2s."""
    factors: dict[Expr, list[Expr]] = {}
    for term in sympy.Add.make_args(expr):
        logs = [factor for factor in sympy.Mul.make_args(term) if isinstance(factor, sympy.log)]
        log = logs[0] if len(logs) == 1 else term
        factors.setdefault(log, []).append(term / log if term else term)
    terms, inside = [], dict[Expr, Expr]()
    for log in sorted(factors, key=lambda log: (not log.is_number, sympy.default_sort_key(log))):
        factor = tidy(sum(factors[log])) if len(factors[log]) > 1 else factors[log][0]
        simple = isinstance(log, sympy.log) and log.args[0].is_Atom
        if simple and inside.get(factor, sympy.S.One).is_number:
            inside[factor] = inside.get(factor, 1) * log.args[0]
        else:
            terms.append(factor * log)
    return sympy.Add(*terms, *(factor * sympy.log(z) for factor, z in inside.items()))


def with_sums_gathered(expr: Expr) -> Expr:
    """Each sum once, after a tidy coefficient."""
    coefficients: dict[Expr, list[Expr]] = {}
    for term in sympy.Add.make_args(expr):
        factor, data = term.as_independent(X, as_Add=False)
        several = data.is_Add and all(part.has(X) for part in data.args)
        for part in data.args if several and not data.has(Where) else (data,):
            more, each = part.as_independent(X, as_Add=False)
            coefficients.setdefault(each, []).append(factor * more)
    terms = []
    for data, parts in coefficients.items():
        joined = tidy(sympy.Add(*parts))
        merged = len(parts) > 1 and not joined.has(sympy.Add, sympy.Function)
        merged |= data != 1 and sympy.count_ops(joined) <= sympy.count_ops(sympy.Add(*parts))
        terms += [each * data for each in ([joined] if merged else map(tidy, parts))]
    return sympy.Add(*terms)


def _total_of_term(term: Expr) -> Expr:
    if not term.has(X):
        return N * term
    factor, data = term.as_independent(X, as_Add=False)
    if (_is_deviation(data) or _is_deviation(-data)) and not factor.has(sympy.log):
        return factor * _total_of_deviation(data)
    if data.is_Add:
        return factor * sympy.Add(*map(_total_of_term, data.args))
    more, data = _facing_x(sympy.factor_terms(sympy.together(data))).as_independent(X, as_Add=False)
    for where in (each for each in sympy.Mul.make_args(data) if isinstance(each, Where)):
        [test], rest = where.args, data / where
        if rest == 1 and isinstance(test, (sympy.Ge, sympy.Gt)):
            return factor * more * (N - Total(Where(test.negated)))
        if isinstance(test, sympy.Ne) and test.lhs == X:  # all the values, less those left out
            left_out = rest.xreplace({X: test.rhs})
            if rest == 1 or left_out == 0:
                return factor * more * (_total_of_term(rest) - left_out * count(test.rhs))
    return factor * more * Total(data)


def _total_of_deviation(expr: Expr) -> Expr:
    return Total(expr) if _is_deviation(expr) else -Total(-expr)


def _is_deviation(expr: Expr) -> bool:
    """Such as x − μ, which reads best summed whole."""
    if not (expr.is_Add and len(expr.args) == 2):
        return False
    centre, data = expr.as_independent(X, as_Add=True)
    return bool((-centre).is_Symbol and data.free_symbols == {X} and not data.is_Mul)


def _facing_x(expr: Expr) -> Expr:
    """Each factor μ − x is turned round, to x − μ."""
    if isinstance(expr, (sympy.exp, sympy.log)):
        return expr.func(_facing_x(expr.args[0]))
    if expr.is_Add:
        return sympy.Add(*map(_facing_x, expr.args))
    factors = []
    for factor in sympy.Mul.make_args(expr):
        base, power = factor.args if factor.is_Pow else (factor, sympy.S.One)
        if power.is_Integer and power > 0 and _is_deviation(-base):
            factors += [(-1) ** power, (-base) ** power]
        else:
            inner = base.is_Add or isinstance(base, (sympy.exp, sympy.log))
            factors.append(_facing_x(base) ** power if inner else factor)
    return sympy.Mul(*factors)


def _spread(expr: Expr, parameters: Collection[Expr]) -> list[Expr]:
    """The terms of `expr`, multiplied out only where x and the parameters meet."""
    if not (expr.has(X) and expr.has(*parameters)):
        return [expr]
    if expr.is_Add:
        return [term for part in expr.args for term in _spread(part, parameters)]
    if isinstance(expr, sympy.exp):
        return [sympy.Mul(*map(sympy.exp, _spread(expr.args[0], parameters)))]
    if isinstance(expr, sympy.log) and expr.args[0].is_Mul:
        powers = (factor.as_base_exp() for factor in expr.args[0].args)
        return [power * sympy.log(base) for base, power in powers]
    if expr.is_Pow and expr.base.is_Mul:
        powers = (factor.as_base_exp() for factor in expr.base.args)
        return [sympy.Mul(*(base ** (power * expr.exp) for base, power in powers))]
    whole_power = expr.is_Pow and expr.exp.is_Integer and 0 < expr.exp <= MAX_DEGREE
    if not (expr.is_Mul or whole_power):
        return [expr]
    factors = [expr.base] * int(expr.exp) if whole_power else expr.args
    lists = [_spread(factor, parameters) for factor in factors]
    if math.prod(map(len, lists)) > MAX_TERMS:
        raise TooLong
    products = (sympy.Mul(*chosen) for chosen in itertools.product(*lists))
    return list(sympy.Add.make_args(limited(sympy.Add(*products))))
