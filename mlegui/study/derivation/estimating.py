"""The steps from the density to the maximum likelihood estimate."""

import math
from collections.abc import Iterator

import numpy as np

from mlegui.core.derivation.estimates import Solution, Way, between
from mlegui.core.derivation.formulas import Check, Formula
from mlegui.core.mixtures import KnownMixture
from mlegui.core.targets import Target
from mlegui.core.types import Reason
from mlegui.formula.latex import latex
from mlegui.formula.syntax import Tree
from mlegui.study import wording
from mlegui.study.derivation.case import TOLERANCE, Case, as_latex, equation, number
from mlegui.study.derivation.sheet import Line, Link, Maths, Row, Words
from mlegui.study.fitting import estimate_of

_HOW = {
    Way.SCORE: "Solve the score equation for {}:",
    Way.EDGE: (
        "L is 0 unless the support holds every observation, which sets a limit on {}. L is "
        "highest at that limit, where an end of the support just reaches the data:"
    ),
    Way.MEDIAN: (
        "Each observation pulls {} towards itself with the same force, so the slope changes sign "
        "where as many lie above as below, at the median:"
    ),
}


def model(case: Case) -> Iterator[Row]:
    family, n, cells = case.family, case.n, case.working.cells
    known = [i for i in range(len(family.names)) if i not in case.model.free]
    held = f", with {case.listed(known)} known" if known else ""
    yield Words(
        f"We estimate {case.listed(case.model.free)}{held}, from {n} independent observations. "
        f"Each has {'these probabilities' if family.discrete else 'this density'}:"
    )
    given = [(n, n, len(case.x)), *((case.letter(i), case.symbol(i), case.theta[i]) for i in known)]
    numbers = _list([f"{name} = {number(value, 8)}" for name, _, value in given])
    plain = ",  ".join(f"{name} = {wording.number(value, 8)}" for _, name, value in given)
    general = (f"f(x) = {_density(case)},", rf"\quad {_support(case)}")
    about = "The sample size, and the known values."
    yield Line((_support(case),) if cells else general, (numbers,), plain, about)
    for k, probability in cells.items():
        count = int((case.x == k).sum())
        yield Line(
            equation(f"f({k})", probability),
            ((f"{n}_{{{k}}} = {number(count)}",),),
            f"{count:,}",
            f"How many observations equal {k}.",
        )
    if isinstance(density := family.log_density, KnownMixture):
        yield Words(f"The components f₁, f₂, … are {', '.join(map(str, density.components))}.")
    elif family.latent and not case.working.notation.tree:
        yield Words("Below, f₁ and f₂ are the two components' densities, without their weights.")
    if not case.possible:
        yield Words(case.no_fit)


def likelihood(case: Case) -> Iterator[Row]:
    what = "probabilities" if case.family.discrete else "densities"
    text = (
        f"The observations are independent, so their {what} multiply. The data are now fixed, "
        f"and the product is read as a function of {case.listed(case.model.free)}."
    )
    formula = case.working.likelihood if case.confirmed(case.working.loglik, ()) else None
    yield Words(text + _counts(case, formula))
    name, product = f"L({case.arguments()})", rf"\prod_{{i=1}}^{{{case.n}}} f(x_i)"
    numbers, plain = _function(case, name, formula), ""
    if case.fit:
        peak = wording.likelihood(case.fit.loglik)
        numbers += (equation(f"L({case.arguments('^')})", as_latex(peak)),)
        plain = f"L({case.plain_arguments('^')}) = {peak}"
    formula = None if formula and formula.terms == (r"\prod f(x_i)",) else formula
    yield Line(equation(name, product, formula), numbers, plain, "L, and its value at the peak.")
    if moving := _moving(case):
        yield Words(
            f"That holds only while every observation lies in the support, which moves with "
            f"{case.listed(moving)}. Otherwise one factor is 0, and so is L."
        )


def log_likelihood(case: Case) -> Iterator[Row]:
    yield Words(
        "Taking logs turns the product into a sum, which is easier to differentiate, and peaks "
        "in the same place."
    )
    name, formula = rf"\ell({case.arguments()})", case.confirmed(case.working.loglik, ())
    numbers, plain = _function(case, name, formula), ""
    if case.fit:
        numbers += (equation(rf"\ell({case.arguments('^')})", number(case.fit.loglik, 6)),)
        plain = f"ℓ({case.plain_arguments('^')}) = {wording.number(case.fit.loglik, 6)}"
    general = equation(name, formula or r"\sum \log f(x_i)")
    yield Line(general, numbers, plain, "ℓ, and its value at the peak.")
    if not case.working.loglik:
        yield Words("The algebra is too long to write out, so the steps below give only numbers.")


def score(case: Case) -> Iterator[Row]:
    model = case.model
    if case.family.simplex:
        yield Words(
            "The weights must total 1, so one can rise only if another falls. At a peak their "
            "slopes are therefore equal, not zero (Lagrange's condition), and a weight that rests "
            "at 0 may have a smaller one."
            + f" The common slope is {case.n}."
            * (not model.known_values)
        )
    elif model.smooth:
        each = "each free parameter" if len(model.smooth) > 2 else case.listed(model.smooth)
        yield Words(
            "The score is the slope of ℓ. At a peak inside the range it is zero, so differentiate "
            f"with respect to {each} and set {'each' if len(model.smooth) > 1 else 'the'} result "
            "to zero:"
        )
    for i in model.smooth:
        yield _slope(case, i, "" if case.family.simplex else "0")
    if any(r"\psi" in "".join(each.terms) for each in case.working.scores.values()):
        yield Words("ψ is the digamma function, the derivative of log Γ.")
    for i in (i for i in model.free if i not in model.smooth):
        symbol = case.symbol(i)
        if i in model.integers:
            yield Words(f"There is no score equation for {symbol}: a whole number has no slope.")
            continue
        yield Words(
            f"The support moves with {symbol}, so ℓ ends in a cliff, and its peak need not have "
            "a slope of zero. Up to the cliff, the slope is:"
            if i in _moving(case)
            else f"ℓ has a corner in {symbol} at each observation, where its slope jumps. So look "
            "for where the slope changes sign. Between the corners it is:"
        )
        yield _slope(case, i, "")


def sufficient(case: Case) -> Iterator[Row]:
    found, free = case.working.sufficiency, case.listed(case.model.free)
    if found and found.obstacle:
        symbols = case.working.notation.theta
        inside = case.listed(i for i in case.model.free if found.obstacle.expr.has(symbols[i]))
        yield Words(
            f"The factorisation theorem gives no short summary here, because {inside} cannot be "
            "brought outside this sum. The whole sample, in any order, is sufficient."
        )
        yield Line(found.obstacle.terms)
    elif not (found and case.confirmed(case.working.loglik, ())):
        yield Words("No short summary was found. The whole sample is always sufficient.")
    elif not found.statistics:
        yield Words(f"The data and {free} never meet in ℓ, so the sample says nothing about it.")
    else:
        opened, plain = found.loglik, case.working.loglik
        if opened and plain and opened.terms != plain.terms and not case.cancels:
            yield Words(f"Bring {free} outside the sums:")
            yield Line(equation(rf"\ell({case.arguments()})", opened))
        several = len(found.statistics) > 1
        which, verb = ("these numbers", "they are") if several else ("this one number", "it is")
        yield Words(
            f"Where it involves {free}, L depends on the data only through {which}"
            f"{', and so does the region where L is 0' * bool(_moving(case))}. By the "
            f"factorisation theorem {verb} sufficient: the rest of the sample has nothing to add."
        )
        for k, statistic in enumerate(found.statistics):
            name = f"T_{k + 1}" if several else "T"
            value = statistic.value(case.x, case.theta) if case.possible else math.nan
            if not math.isfinite(value):
                yield Line(equation(name, statistic))
                continue
            numbers = (equation(name, case.at(statistic, case.theta), number(value, 6)),)
            plain_text, about = wording.number(value, 6), "Its value in this sample."
            yield Line(equation(name, statistic), numbers, plain_text, about)


def estimate(case: Case) -> Iterator[Row]:
    found, fit = case.working.estimates, case.fit
    solved = {i: s for i, s in found.solved.items() if _holds(case, i, s) or (fit and fit.boundary)}
    case.doubted |= len(solved) < len(found.solved)
    flat = {
        i: ends
        for i, ends in found.plateaus.items()
        if not fit or between(*ends, case.x, fit.theta, i)
    }
    for i, (low, high) in flat.items():
        yield Words(
            f"L is the same for every {case.symbol(i)} whose support holds all the observations, "
            "so the estimate is not unique:"
        )
        middle = rf"\le {case.letter(i, '^')} \le"
        ends = [end.value(case.x, fit.theta) for end in (low, high)] if fit else []
        numbers = ((middle.join(f" {number(end, 6)} " for end in ends),),) if ends else ()
        plain = " to ".join(wording.number(end, 6) for end in ends)
        yield Line((*low.terms, middle, *high.terms), numbers, plain, "The equally likely values.")
    for i, solution in solved.items():
        yield Words(_HOW[solution.way].format(case.symbol(i)))
        general = equation(case.letter(i, "^"), solution.formula, solution.by_mean)
        yield _estimate(case, i, general, solution.formula if _holds(case, i, solution) else None)
    yield from _unsolved(case, [i for i in case.model.free if i not in solved and i not in flat])
    if not fit:
        yield Words(case.no_fit)
        return
    if not all(_holds(case, i, solution) for i, solution in solved.items()):
        yield Words(
            "Those formulas are for a peak inside the range. This sample's peak is on an edge, "
            "where the slope need not be zero."
        )
    if fit.remarks and (fit.boundary or not _moving(case)):
        yield Words(" ".join(fit.remarks))


def _unsolved(case: Case, left: list[int]) -> Iterator[Row]:
    for i in (i for i in left if i in case.working.estimates.equations):
        formula = case.working.estimates.equations[i]
        if not case.fit or case.fit.boundary or formula.crosses_zero(case.x, case.fit.theta, i):
            yield Words(f"Put that into the score equation for {case.symbol(i)}:")
            filled = case.as_function(formula)
            numbers = (equation(filled, "0"),) if filled else ()
            yield Line(equation(formula, "0"), numbers, "", "The equation that is left to solve.")
    whole = [i for i in left if i in case.model.integers]
    if whole:
        yield Words(
            f"No closed form was found for {case.listed(whole)}. The estimate comes from "
            "comparing ℓ across whole numbers."
        )
    if others := [i for i in left if i not in whole]:
        which = "it" if len(others) == 1 else "any of them"
        why = (
            f"no elementary step gets {which} alone on one side"
            if all(i in case.working.scores and i in case.model.smooth for i in others)
            else "the peak cannot be read off from the algebra"
        )
        yield Words(
            f"No closed form was found for {case.listed(others)}: {why}. An optimiser finds the "
            "peak instead, by climbing ℓ from a first guess."
        )
    for i in left if case.fit else ():
        yield _estimate(case, i, (), None)
    if others:
        yield Link("Watch the climb in the Optimisers view", "Optimisers")


def _holds(case: Case, i: int, solution: Solution) -> bool:
    """Whether the formula gives the core's estimate, or another value that is just as likely."""
    if not (fit := case.fit):
        return True
    if solution.formula.error(Check(case.x, fit.theta, fit.theta[i])) < TOLERANCE:
        return True
    theta = fit.theta.copy()
    theta[i] = solution.formula.value(case.x, theta)
    return bool(fit.likelihood(theta[:, None])[0] > fit.loglik - 1e-8)


def _estimate(case: Case, i: int, general: Maths, formula: Formula | None) -> Line:
    if not (fit := case.fit):
        return Line(general)
    found = estimate_of(fit, Target.parameter(case.family, i))
    value, error = found.value, None if isinstance(found.error, Reason) else found.error
    if formula and formula.error(Check(case.x, fit.theta, value)) > TOLERANCE:
        value = formula.value(case.x, fit.theta)  # another point of a flat top
    text = wording.number(value, 4, error) if error else wording.number(value, 6)
    filled = case.at(formula, fit.theta)
    numbers = equation(case.letter(i, "^"), filled, as_latex(text))
    about = f"The maximum likelihood estimate of {case.symbol(i)}."
    return Line(general, (numbers,), f"{case.plain(i, '^')} = {text}", about)


def _slope(case: Case, i: int, equal_to: str) -> Line:
    formula = case.confirmed(case.working.scores.get(i), (i,))
    general = (*equation(case.slope((i,)), formula), *[f"= {equal_to}"] * bool(equal_to))
    filled = case.as_function(formula)
    numbers = [equation(filled, equal_to) if equal_to else equation(case.slope((i,)), filled)]
    numbers, plain = numbers if filled else [], ""
    if case.fit and np.isfinite(value := case.derivative((i,))):
        if i in case.model.smooth and abs(value) < 1e-3 * math.sqrt(abs(case.derivative((i, i)))):
            value = 0.0  # to within the fit's own rounding
        plain = f"slope at the peak: {wording.number(value)}"
        if not filled or value or not equal_to:
            numbers.append((r"\text{at the peak:}", rf"\; {case.slope((i,))} = {number(value)}"))
    return Line(general, tuple(numbers), plain, f"The slope of ℓ in {case.symbol(i)}.")


def _function(case: Case, name: str, formula: Formula | None) -> tuple[Maths, ...]:
    return (equation(name, filled),) if (filled := case.as_function(formula)) else ()


def _moving(case: Case) -> list[int]:
    return [i for i in case.model.free if case.family.names[i] in case.family.bounds.parameters]


def _counts(case: Case, formula: Formula | None) -> str:
    counted = formula and f"{case.n}_{{" in "".join(formula.terms)
    return f" Write {case.n}ₖ for the number of observations that equal k." if counted else ""


def _density(case: Case) -> str:
    tree = case.working.notation.tree
    return _written(case, tree) if tree else case.family.log_density.latex


def _support(case: Case) -> str:
    return case.family.bounds.latex({p.name: p.symbol for p in case.family.parameters})


def _written(case: Case, tree: Tree) -> str:
    return latex(tree, {p.name: p.symbol for p in case.family.parameters})


def _list(items: list[str]) -> Maths:
    return (*(rf"{item},\;" for item in items[:-1]), items[-1])
