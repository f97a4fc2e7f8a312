"""A syntax tree's value, on numbers or arrays."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy import special

from mlegui.formula.syntax import Call, Name, Number, Tree

type Operations = Mapping[str, Callable[..., Any]]

OPERATIONS: Operations = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": np.divide,
    "^": np.float_power,
    "neg": operator.neg,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "if": np.where,
    "pi": lambda: np.pi,
    "e": lambda: np.e,
    "inf": lambda: np.inf,
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "gamma": special.gamma,
    "lgamma": special.gammaln,
    "factorial": lambda k: special.gamma(k + 1),
    "beta": special.beta,
    "choose": special.binom,
}


@np.errstate(all="ignore")
def evaluate(tree: Tree, values: Mapping[str, Any], operations: Operations = OPERATIONS) -> Any:
    """Floating-point throughout, so 9^9^9^9 overflows at once."""
    match tree:
        case Number(number):
            return number
        case Name(text):
            return values[text]
        case Call(function, arguments):
            return operations[function](*(evaluate(each, values, operations) for each in arguments))
