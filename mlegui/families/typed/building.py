"""From a definition to an ordinary family."""

import functools
import importlib
import threading
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from mlegui.core.domains import Domain
from mlegui.core.family import Family
from mlegui.core.model import Model
from mlegui.core.parameter import Parameter
from mlegui.core.targets import MOMENTS
from mlegui.core.types import Array, Reason
from mlegui.errors import Refusal
from mlegui.families.typed import checks
from mlegui.families.typed.definition import GROUP, Definition, Mistake
from mlegui.families.typed.fitting import Fitter
from mlegui.families.typed.identifying import relabelling
from mlegui.families.typed.law import Law
from mlegui.families.typed.matching import Matcher
from mlegui.families.typed.reading import Reading, read
from mlegui.families.typed.shape import Outline, Shape, TypedDensity
from mlegui.formula.allowance import allowance
from mlegui.formula.syntax import Tree, names_in

MAX_CALLS = 5_000_000  # in sympy: a few seconds

FAMILIES: WeakValueDictionary[Definition, Family] = WeakValueDictionary()
_lock = threading.Lock()


class Built(NamedTuple):
    family: Family
    law: Law
    notes: tuple[str, ...]  # what its author should know


@functools.lru_cache(maxsize=8)
@np.errstate(all="ignore")
def build(definition: Definition) -> Built:
    reading = read(definition)
    outline = Outline(reading)
    probes = checks.probe(outline)
    shape = Shape(reading, _density(outline, outline.with_positive_factors(probes.theta)))
    probes = checks.check_totals(shape, probes)
    law = Law(shape, probes.feasible)
    choices = np.c_[checks.nice_values(outline)[:, :8], probes.theta[:, :2]]
    usual = choices[:, checks.is_distribution(law, probes, choices).argmax()]
    domains = checks.with_reachable_ends(shape, law, probes, usual)
    plain = Family(
        name=f"typed {definition.name}",  # never a built-in's, of which more is known
        title=definition.name,
        group=GROUP,
        definition=definition,
        parameters=tuple(
            map(_parameter, reading.symbols.items(), domains, usual.tolist(), strict=True)
        ),
        density=shape.density,
        support=_closed_where_it_moves(reading),
        feasible=probes.feasible,
        jumps=checks.jumps(shape, probes.theta[:, :4]),
        draw=law.draw,
        quantile=law.quantile,
        cdf=law.cdf,
        rule=law.rule,
        moments=Reason("this model has no mean"),
        integrated=law.moments,
        tails=law.tails,
    )
    plain = replace(plain, relabel=relabelling(plain, shape, probes.theta[:, :3]))
    fitter = Fitter(plain, shape, probes)
    family = replace(
        _with_moments(plain, Matcher(plain, law, fitter), probes.theta[:, :8]),
        solve=fitter.solve,
        starts=fitter.starts,
        more_starts=fitter.more_starts,
        obstacles=fitter.obstacles,
        remark=fitter.remark,
    )
    notes = _notes(family, fitter)
    with _lock:
        return Built(FAMILIES.setdefault(definition, family), law, notes)


def _density(outline: Outline, tree: Tree) -> TypedDensity:
    reading = outline.reading
    parameters = [
        *map(_parameter, reading.symbols.items(), reading.domains, [1.0] * 5, strict=False)
    ]
    density = TypedDensity(tree, parameters, written=reading.tree)
    density.kinks = outline.kinks
    try:
        importlib.import_module("mlegui.core.averages")  # loading sympy is not to be counted
        with allowance(MAX_CALLS, "This formula is too intricate to differentiate. Simplify it."):
            density.prepare()
    except Refusal as refusal:
        raise Mistake(str(refusal), reading.place) from None
    except ArithmeticError, KeyError, TypeError, ValueError, RecursionError:
        problem = "This formula cannot be differentiated. Is a part of it undefined, as 1/0 is?"
        raise Mistake(problem, reading.place) from None
    return density


def _parameter(spelt: tuple[str, str], domain: Domain, default: float) -> Parameter:
    low, high = domain.low, domain.high
    reach = 100 if domain.integer else 10
    if domain.unbounded:
        low, high = -reach / 2, reach / 2
    elif high - low > (1000 if domain.integer else 1e300):
        low, high = (low, low + reach) if low > -np.inf else (high - reach, high)
    margin = 0 if domain.integer else (high - low) / 100
    low, high = low + margin * (low == domain.low), high - margin * (high == domain.high)
    return Parameter(*spelt, domain, default, (min(low, default), max(high, default)), worded=False)


def _closed_where_it_moves(reading: Reading) -> str:
    """On (0, θ) the likelihood never reaches its top. Everyone means it to, as on (0, θ]."""
    text, bounds = reading.support.strip(), reading.bounds
    if bounds.integer:
        return text
    first = "[" if names_in(bounds.low) else text[0]
    return first + text[1:-1] + ("]" if names_in(bounds.high) else text[-1])


def _with_moments(family: Family, matcher: Matcher, theta: Array) -> Family:
    has_mean, has_variance = (np.isfinite(row).any() for row in matcher.law.moments(2, *theta))
    mean, variance = MOMENTS
    return replace(
        family,
        mean=mean if has_mean else None,
        variance=variance if has_variance else None,
        moments=matcher if has_mean else family.moments,
    )


def _notes(family: Family, fitter: Fitter) -> tuple[str, ...]:
    model, notes = Model.of(family, {}), []
    if confusion := fitter.confusion(model.free):
        notes.append(f"Beware: {confusion}.")
    for i in model.free:
        if reason := model.irregularity(i):
            symbol = family.parameters[i].symbol
            notes.append(f"There is no Cramér–Rao bound unless {symbol} is known: {reason.text}.")
    if fitter.probes.limited:
        notes.append("Some values in these ranges give no distribution together, and are left out.")
    if family.relabel:
        notes.append(
            "Two values of the parameters give each distribution. The fit picks one order."
        )
    if not family.mean:
        notes.append("The tails are so heavy that there is no mean, and no method of moments.")
    if "n" in family.names:
        notes.append("In an estimator's formula, n is still the sample size.")
    return tuple(notes)
