"""The steps from the curvature of ℓ to the Cramér–Rao bound."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from mlegui.core.derivation.formulas import Check, letter
from mlegui.core.derivation.working import Bound
from mlegui.core.information import cramer_rao_bound, expected_information, observed_covariance
from mlegui.core.targets import Target
from mlegui.core.types import Array, Reason
from mlegui.study import wording
from mlegui.study.derivation.case import Case, equation, matrix, number, without_noise
from mlegui.study.derivation.sheet import Line, Maths, Row, Words

_ENTRY_BY_ENTRY = 3  # with more free parameters, a matrix of numbers is easier to read
_ONE, _WHOLE = "one observation", "whole sample"
_NO_POINT = Reason("with no truth and no estimate, there is no value to work it out at")


def curvature(case: Case) -> Iterator[Row]:
    model, fit, smooth = case.model, case.fit, case.model.smooth
    for i in (i for i in model.free if i not in smooth):
        why = model.irregularity(i) or Reason("ℓ has a corner there")
        yield Words(f"No second derivative describes the peak in {case.symbol(i)}: {why.text}.")
    if not smooth:
        return
    several, many = len(smooth) > 1, len(smooth) > _ENTRY_BY_ENTRY
    yield Words(
        "A slope of zero could also be a trough or a saddle, so differentiate again."
        + " The second derivatives make up the Hessian matrix H." * several
        + " These are its diagonal entries." * many
    )
    pairs = itertools.combinations_with_replacement(smooth, 2)
    shown, values = [(i, j) for i, j in pairs if i == j or not many], None
    if fit:
        values = without_noise(
            np.array([[case.derivative((i, j)) for j in smooth] for i in smooth])
        )
    for i, j in shown:
        formula = case.confirmed(case.working.hessian.get((i, j)), (i, j))
        general = equation(case.slope((i, j)), formula)
        value = math.nan if values is None else values[smooth.index(i), smooth.index(j)]
        if fit and math.isfinite(value):
            filled = case.at(formula, fit.theta) if value and not many else ()
            numbers = _after("at the peak", equation(filled, number(value)))
            about = "This second derivative of ℓ, at the estimate."
            yield Line(general, (numbers,), f"at the peak: {wording.number(value)}", about)
        else:
            yield Line(general)
    if any(pair not in case.working.hessian for pair in shown):
        yield Words("Where no formula is given, it is too long to be worth reading.")
    if not fit or values is None:
        return
    if fit.boundary:
        yield Words(
            "This sample's peak is on an edge, so curvature does not decide that it is one."
        )
    elif isinstance(observed_covariance(fit), Reason):
        yield Words("ℓ does not curve down in every direction here, so this test settles nothing.")
    else:
        verdict = (
            "H is negative definite at the estimate: ℓ curves down whichever way the parameters "
            "can move, so this is a peak. −H"
            if several
            else "This is negative at the estimate, so it is a peak. With its sign changed, it"
        )
        yield Words(f"{verdict} is the observed information J in the whole sample.")
        general = equation("J", "-H" if several else "-" + case.slope((*smooth, *smooth)))
        yield _matrix_line(general, "J", -values, "observed", _WHOLE)


def information(case: Case) -> Iterator[Row]:
    model, free, n, found = case.model, case.model.free, case.n, case.working.information
    if reason := _irregularity(case):
        yield Words(
            f"There is no Fisher information here, because {reason.text}. The theory needs a "
            "slope in every free parameter, and a support that stays put."
        )
        return
    several, cornered = len(free) > 1, model.smooth != free
    yield Words(
        "The Fisher information in one observation is the variance of its score. At a corner "
        "the curvature says nothing, so only that form will do."
        if cornered
        else "The Fisher information is the downward curvature of ℓ, averaged over all the "
        f"samples that the model could give. Dividing by {n} gives the information in one "
        "observation."
    )
    if found.means and not cornered:
        source = "each count is binomial" if case.working.cells else "the score has mean 0"
        yield Words(f"The averages needed follow from the fact that {source}:")
        for statistic, mean in found.means:
            yield Line(equation(rf"\mathrm{{E}}\left[{statistic.terms[0]}\right]", mean))
    theta, mark = _point(case)
    values = _NO_POINT if theta is None else expected_information(model, theta)
    values = values if isinstance(values, Reason) else without_noise(values)
    pairs = list(itertools.combinations_with_replacement(range(len(free)), 2))
    for a, b in pairs if len(free) <= _ENTRY_BY_ENTRY else ():
        i, j = free[a], free[b]
        name = f"I_{{{case.letter(i)} {case.letter(j)}}}" if several else f"I({case.letter(i)})"
        formula, definition = found.entries.get((i, j)), _definition(case, i, j, cornered)
        if theta is None or isinstance(values, Reason):
            yield Line(equation(name, definition, formula))
            continue
        scale = math.sqrt(abs(values[a, a] * values[b, b]))
        formula = case.agreeing(formula, Check(case.x, theta, values[a, b], scale))
        there = name if several else f"I({case.letter(i, mark)})"
        yield Line(
            equation(name, definition, formula),
            (_after(_ONE, equation(there, case.at(formula, theta), number(values[a, b]))),),
            f"{_ONE}: {wording.number(values[a, b])}",
            "The expected information in one observation.",
        )
    if len(free) > _ENTRY_BY_ENTRY:
        general = equation("I", rf"-\frac{{1}}{{{n}}}\,\mathrm{{E}}[H]") if not cornered else ("I",)
        missing = isinstance(values, Reason)
        yield (
            Line(general)
            if missing
            else _matrix_line(general, "I", np.array(values), "expected", _ONE)
        )
    if len(found.entries) < len(pairs):
        yield Words(
            "Where no formula is given, none was found, and the average is taken numerically."
        )
    if found.recognised:
        yield Words(
            "The averages that need an integral were taken numerically, and follow these formulas "
            "at every value tried."
            + " γ is Euler's constant, 0.5772…"
            * any(r"\gamma" in "".join(entry.terms) for entry in found.entries.values())
        )
    yield Words(f"Information adds up, so the whole sample holds {n} times as much.{_where(case)}")
    general = equation(f"I_{n}", rf"{n}\,I")
    if isinstance(values, Reason):
        yield Line(general)
        yield Words(f"It has no value here: {_reworded(case, values)}.")
    else:
        yield _matrix_line(general, f"I_{n}", len(case.x) * values, "expected", _WHOLE)


def bound(case: Case, target: Target, label: str, found: Bound) -> Iterator[Row]:
    if reason := _irregularity(case):
        yield Words(
            f"There is no Cramér–Rao bound here, because {reason.text}. The bound rests on the "
            "information, and without it an unbiased estimator's variance can fall faster than "
            f"1/{case.n}."
        )
        return
    free, (theta, mark) = case.model.free, _point(case)
    value = _NO_POINT if theta is None else cramer_rao_bound(case.model, theta, target, len(case.x))
    theta = None if isinstance(value, Reason) else theta
    tau = "τ" if all(p.symbol != "τ" for p in case.family.parameters) else "g"
    estimator = letter(tau if target.index is None else case.symbol(target.index), "tilde")
    if target.index is None:
        yield from _target(case, target, label, found, tau, theta)
    else:
        tau, label = case.letter(target.index), case.symbol(target.index)
    text = tau if target.index is None else label
    yield Words(
        f"No unbiased estimator of {text} has a smaller variance than this."
        + " The whole matrix is inverted, since the other free parameters are unknown too."
        * (len(free) > 1 and not case.family.simplex)
        + " The inverse is taken over the moves that keep the weights' total at 1."
        * case.family.simplex
    )
    name = rf"\mathrm{{Var}}({estimator})"
    rule, formula = _rule(case, target, tau), found.variance
    if theta is None or isinstance(value, Reason):
        yield Line(equation(name, rule, formula, first=r"\ge"))
        assert isinstance(value, Reason)
        yield Words(f"It has no value here: {_reworded(case, value)}.")
        return
    formula = case.agreeing(formula, Check(case.x, theta, value))
    yield Line(
        equation(name, rule, formula, first=r"\ge"),
        (
            equation(name, case.at(formula, theta), number(value), first=r"\ge"),
            (rf"\mathrm{{sd}} \ge {number(math.sqrt(value))}",),
        ),
        f"variance ≥ {wording.number(value)}",
        f"The Cramér–Rao bound from the whole sample, at the {'truth' if mark == '*' else 'fit'}.",
    )


def _target(
    case: Case, target: Target, label: str, found: Bound, tau: str, theta: Array | None
) -> Iterator[Row]:
    yield Words(
        f"The target {tau} is the {label}. By invariance, its maximum likelihood estimate is its "
        "value at the fit. The bound needs its slope too."
        + " It has no formula here, so that is found numerically."
        * (not found.target)
    )
    formula, fit, free = found.target, case.fit, case.model.free
    for point in (each for each in (theta, case.estimate) if each is not None):
        formula = case.agreeing(formula, Check(case.x, point, float(target(point))))
    general = equation(tau, formula) if formula else ()
    if fit:
        value = float(target(fit.theta))
        numbers = equation(rf"\hat{{{tau}}}", case.at(formula, fit.theta), number(value))
        plain = f"{tau}\u0302 = {wording.number(value)}"
        yield Line(general, (numbers,), plain, "The maximum likelihood estimate of the target.")
    elif general:
        yield Line(general)
    slopes = None if theta is None else target.local(theta[:, None], free).gradient[:, 0]
    for k, i in enumerate(free):
        name, slope = case.slope((i,), tau), found.slopes.get(i)
        if theta is not None and slopes is not None:
            slope = case.agreeing(slope, Check(case.x, theta, slopes[k]))
            place = "at the fit" if case.truth is None else "at the truth"
            numbers = _after(place, equation(case.at(slope, theta), number(slopes[k])))
            about = f"The target's slope in {case.symbol(i)}, where the bound is worked out."
            yield Line(equation(name, slope), (numbers,), wording.number(slopes[k]), about)
        elif slope:
            yield Line(equation(name, slope))


def _rule(case: Case, target: Target, tau: str) -> str:
    whole, free = f"I_{case.n}", case.model.free
    if len(free) == 1:
        above = "1" if target.index is not None else f"(d{tau}/d{case.letter(*free)})^2"
        return rf"\frac{{{above}}}{{{whole}}}"
    if target.index is not None:
        return rf"\left({whole}^{{-1}}\right)_{{{tau} {tau}}}"
    return rf"\nabla {tau}^{{\top}} {whole}^{{-1}} \nabla {tau}"


def _definition(case: Case, i: int, j: int, cornered: bool) -> str:
    if not cornered:
        return rf"-\frac{{1}}{{{case.n}}}\,\mathrm{{E}}\left[{case.slope((i, j))}\right]"
    first, second = case.slope((i,)), case.slope((j,))
    spread = rf"Var}}\left[{first}" if i == j else rf"Cov}}\left[{first}, {second}"
    return rf"\frac{{1}}{{{case.n}}}\,\mathrm{{{spread}\right]"


def _matrix_line(general: Maths, name: str, values: Array, kind: str, extent: str) -> Line:
    one = float(values[0, 0])
    latex, plain = matrix(values) if values.size > 1 else (number(one), wording.number(one))
    plain = f"{extent}:" + ("\n" if values.size > 1 else " ") + plain
    about = f"The {kind} information: {extent}."
    return Line(general, (_after(extent, equation(name, latex)),), plain, about)


def _after(words: str, maths: Maths) -> Maths:
    return rf"\text{{{words}:}}\;\;", *maths


def _irregularity(case: Case) -> Reason | None:
    return next(filter(None, map(case.model.irregularity, case.model.free)), None)


def _point(case: Case) -> tuple[Array | None, str]:
    """Where the information is worked out, and the mark that says so."""
    return (case.estimate, "^") if case.truth is None else (case.truth, "*")


def _where(case: Case) -> str:
    if case.truth is not None:
        return " The numbers here and in the bound are at the truth."
    return " There is no truth to go by, so the fit stands in for it here and in the bound."


def _reworded(case: Case, reason: Reason) -> str:
    return reason.text.replace("the true ", "the fitted ") if case.truth is None else reason.text
