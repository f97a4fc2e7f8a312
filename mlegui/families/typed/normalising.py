"""A formula for what a density totals, recognised from its values.

Integrating symbolically need never end. This tries products of the usual factors, and stops.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from mlegui.core.types import Array
from mlegui.families.typed.checks import WrongTotal
from mlegui.families.typed.definition import Definition, symbol_for
from mlegui.families.typed.reading import read
from mlegui.formula.arrays import evaluate
from mlegui.formula.syntax import Call, parse

_OF_ONE = (
    *("#", "(# + 1)", "(# - 1)", "(1 - #)", "(# + 2)", "(# - 2)", "(# + 3)", "(2*# + 1)"),
    *("exp(#)", "(exp(#) - 1)", "(1 - exp(-#))", "(-log(1 - #))", "log(1 + #)", "exp(#^2)"),
    *("gamma(#)", "gamma(#/2)", "gamma((# + 1)/2)", "gamma(1/#)", "(2^#)"),
)
_OF_TWO = ("(# - @)", "(# + @)", "(#^@)", "beta(#, @)", "exp(#/@)", "exp(#*@)")
_MOST_TRIPLES = 70  # factors, beyond which only pairs of them are tried
_CONSTANTS = {"": 1.0, "pi": math.pi, "sqrt(2*pi)": math.tau**0.5, "sqrt(pi)": math.pi**0.5}


@np.errstate(all="ignore")
def normalised(definition: Definition, wrong: WrongTotal) -> Definition | None:
    """The definition divided by its total, if a formula for that is found."""
    if not ((wrong.totals > 0) & (wrong.totals < 1e100)).all():
        return None
    names = read(definition).names
    parts = _recognised(names, wrong.theta, wrong.totals)
    if definition.cells:
        parts = parts or ([], [f"({' + '.join(definition.cells)})"])
        return replace(definition, cells=tuple(_scaled(c, names, *parts) for c in definition.cells))
    return parts and replace(definition, density=_scaled(definition.density, names, *parts))


def _scaled(formula: str, names: tuple[str, ...], above: list[str], below: list[str]) -> str:
    tree, text = parse(formula, _spellings(names)), formula.strip()
    if isinstance(tree, Call) and tree.function in ("+", "-", "neg"):
        text = f"({text})"
    text = " * ".join([*above, *([] if text == "1" and above else [text])])
    if not below:
        return text
    return f"{text} / " + (below[0] if len(below) == 1 else f"({' * '.join(below)})")


def _spellings(names: tuple[str, ...]) -> dict[str, str]:
    return {spelling: name for name in (*names, "x") for spelling in (name, symbol_for(name))}


def _recognised(
    names: tuple[str, ...], theta: Array, totals: Array
) -> tuple[list[str], list[str]] | None:
    """The factors to multiply by, and to divide by."""
    texts = [form.replace("#", name) for form in _OF_ONE for name in names]
    pairs = list(itertools.permutations(names, 2))
    texts += [form.replace("#", a).replace("@", b) for form in _OF_TWO for a, b in pairs]
    values, known = dict(zip(names, theta, strict=True)), {name: name for name in names}
    signed = np.array([evaluate(parse(text, known), values) for text in texts])
    logs, wanted = np.log(np.abs(signed)), np.log(totals)
    usable = np.isfinite(logs).all(axis=1) & (signed > 0).any(axis=1)
    texts, signed, logs = np.array(texts)[usable], signed[usable], logs[usable]
    for chosen, powers in _fits(logs - logs.mean(axis=1, keepdims=True), wanted - wanted.mean()):
        constants = totals / np.prod(signed[chosen] ** powers[:, None], axis=0)
        constant = float(np.median(constants))
        if constant > 0 and (np.abs(constants / constant - 1) < 1e-6).mean() > 0.8:
            above, below = _constant(constant)
            for text, power in zip(texts[chosen], powers, strict=True):
                forms = {1: f"{text}", 0.5: f"sqrt({text})"}
                (below if power > 0 else above).append(
                    forms.get(abs(power), f"{text}^{abs(power):g}")
                )
            return above, below
    return None


def _fits(logs: Array, wanted: Array) -> Iterator[tuple[Array, Array]]:
    """The fewest factors first, with powers that are multiples of a half."""
    yield np.zeros(0, np.intp), np.zeros(0)
    products, aims = logs @ logs.T, logs @ wanted
    for size in range(1, 3 + (len(logs) <= _MOST_TRIPLES)):
        sets = np.array(list(itertools.combinations(range(len(logs)), size))).reshape(-1, size)
        systems = products[sets[:, :, None], sets[:, None]]
        systems = systems * (1 + 1e-12 * np.eye(size)) + 1e-20 * np.eye(size)
        powers = np.linalg.solve(systems, aims[sets, None])[..., 0]
        halves = np.round(2 * powers) / 2
        tidy = np.flatnonzero(((np.abs(powers - halves) < 2e-3) & (halves != 0)).all(axis=1))
        for k in tidy[np.argsort(np.abs(halves[tidy]).sum(axis=1), kind="stable")][:200]:
            yield sets[k], halves[k]


def _constant(value: float) -> tuple[list[str], list[str]]:
    for (text, size), power in itertools.product(_CONSTANTS.items(), (1, -1)):
        ratio = Fraction(value / size**power).limit_denominator(1000)
        if abs(ratio * size**power / value - 1) < 1e-9 and ratio.numerator < 1000:
            above, below = ([str(n)] * (n != 1) for n in (ratio.denominator, ratio.numerator))
            (below if power > 0 else above).extend(filter(None, [text]))
            return above, below
    return [], [f"{value:.12g}"]
