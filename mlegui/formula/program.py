"""Sympy expressions as one list of numpy calls, each shared part worked out once."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import sympy
from scipy.special import expit

from mlegui.formula import special, symbolic
from mlegui.formula.symbolic import Expr

type Functions = Mapping[Any, Callable[..., Any]]

_FUNCTIONS: Functions = {
    sympy.exp: np.exp,
    sympy.log: np.log,
    sympy.sin: np.sin,
    sympy.cos: np.cos,
    sympy.Lt: operator.lt,
    sympy.Le: operator.le,
    sympy.Gt: operator.gt,
    sympy.Ge: operator.ge,
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
    sympy.And: lambda *tests: np.all(np.broadcast_arrays(*tests), axis=0),
    sympy.Or: lambda *tests: np.any(np.broadcast_arrays(*tests), axis=0),
    symbolic.Log1p: special.log1p,
    symbolic.Softplus: special.softplus,
    symbolic.Expit: expit,
    symbolic.Magnitude: np.abs,
    symbolic.Sign: np.sign,
    symbolic.Polygamma: special.polygamma,
    symbolic.PolygammaGap: special.polygamma_gap,
}


class Program:
    """Called with a value for each of `inputs`, gives a value for each of `outputs`.

    Inputs are numpy scalars or arrays. Any expression can be an input: it is then not worked out.
    """

    def __init__(
        self, outputs: Sequence[Expr], inputs: Sequence[Expr], functions: Functions | None = None
    ) -> None:
        self._functions = {**_FUNCTIONS, **(functions or {})}
        self._slots: dict[Any, int] = {expr: slot for slot, expr in enumerate(inputs)}
        self._memory: list[Any] = [None] * len(inputs)
        self._calls: list[tuple[Callable[..., Any], tuple[int, ...], int]] = []
        self._logged = {log.args[0] for log in sympy.Tuple(*outputs).atoms(sympy.log)}
        self._outputs = [self._compile(sympy.S(expr)) for expr in outputs]
        # Freeing each array after its last use keeps the work inside the processor's cache.
        last_use = {slot: i for i, (_, slots, _) in enumerate(self._calls) for slot in slots}
        self._steps = [
            (*call, [s for s in set(call[1]) if last_use[s] == i and s not in self._outputs])
            for i, call in enumerate(self._calls)
        ]

    def __call__(self, *values: Any) -> list[Any]:
        memory = [*values, *self._memory[len(values) :]]
        for function, arguments, result, spent in self._steps:
            if len(arguments) == 2:  # most are, and on scalars the unpacking is the main cost
                memory[result] = function(memory[arguments[0]], memory[arguments[1]])
            else:
                memory[result] = function(*[memory[slot] for slot in arguments])
            for slot in spent:
                memory[slot] = None
        return [memory[slot] for slot in self._outputs]

    def _compile(self, expr: Expr) -> int:
        if expr not in self._slots:
            self._slots[expr] = self._build(expr)
        return self._slots[expr]

    def _build(self, expr: Expr) -> int:
        if expr is sympy.true or expr is sympy.false:
            self._memory.append(np.bool_(expr))
            return len(self._memory) - 1
        if expr.is_number and not expr.atoms(sympy.Function):
            value = complex(expr)
            self._memory.append(np.float64(np.nan if value.imag else value.real))
            return len(self._memory) - 1
        if expr.is_Add or expr.is_Mul:
            return self._chain(expr)
        if expr.is_Pow:
            return self._power(*expr.args)
        if isinstance(expr, sympy.Piecewise):
            (value, test), *rest = expr.args
            otherwise = sympy.Piecewise(*rest) if rest else sympy.nan
            return self._call(np.where, *map(self._compile, (test, value, otherwise)))
        return self._call(self._functions[type(expr)], *map(self._compile, expr.args))

    def _chain(self, expr: Expr) -> int:
        # Parts with fewer symbols first: they tend to be the smaller arrays.
        first, *rest = sorted(expr.args, key=lambda part: len(part.free_symbols))
        combine = operator.add if expr.is_Add else operator.mul
        slot = self._compile(first)
        for part in rest:
            slot = self._call(combine, slot, self._compile(part))
        return slot

    def _power(self, base: Expr, exponent: Expr) -> int:
        """Small whole powers by multiplying, which is many times faster than `pow`."""
        slot = self._compile(base)
        if exponent == sympy.S.Half:
            return self._call(np.sqrt, slot)
        if base in self._logged and not exponent.is_number:  # its log is there already
            log = self._call(np.log, slot)
            return self._call(np.exp, self._call(operator.mul, self._compile(exponent), log))
        if not (exponent.is_Integer and abs(exponent) <= 8):
            return self._call(np.power, slot, self._compile(exponent))
        if exponent < 0:
            slot = self._call(operator.truediv, self._compile(sympy.S.One), slot)
        power = slot
        for _ in range(abs(int(exponent)) - 1):
            power = self._call(operator.mul, power, slot)
        return power

    def _call(self, function: Callable[..., Any], *arguments: int) -> int:
        if (function, arguments) not in self._slots:
            self._slots[function, arguments] = len(self._memory)
            self._calls.append((function, arguments, len(self._memory)))
            self._memory.append(None)
        return self._slots[function, arguments]
