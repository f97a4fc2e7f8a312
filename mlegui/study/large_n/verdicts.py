"""In words: whether a theorem applies, which assumption fails, and what happens in its place."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mlegui.core.asymptotics.limits import Limit
from mlegui.core.asymptotics.pieces import LINEAR, LOCKS, NEVER, ROOT_N, Assumption, Breach, Rate
from mlegui.core.asymptotics.slices import Slice, Slopes
from mlegui.core.types import Array, Reason
from mlegui.study.wording import number, sentence

_UNKNOWN = "No limit is worked out for this case: the simulation shows what happens."
_CLIFF = "In its place, precision comes from a cliff in ℓ at the most extreme observation."
_FOR_INFORMATION = {
    Assumption.FIXED_SUPPORT: _CLIFF,
    Assumption.CONTINUOUS: "The score shown is the step in ℓ to the next whole number.",
    Assumption.INTERIOR: "The score is the slope on the one side that exists.",
    Assumption.SMOOTH: "All the bending is at the kinks: only the score's variance gives I.",
}
_FOR_THE_PEAK = {
    Assumption.FIXED_SUPPORT: "To one side the limit is −∞, so its peak is the top of a cliff.",
    Assumption.CONTINUOUS: "The peak is found by comparing neighbours, not by a zero slope.",
    Assumption.INTERIOR: "The limit has only one side, and the curves' peaks pile up on the edge.",
    Assumption.SMOOTH: "The kinks even out as n grows, and the limit is smooth.",
}


class Verdict(NamedTuple):
    headline: str
    text: str
    holds: bool = True


def factor(rate: Rate) -> str:
    """What the error is multiplied by."""
    if rate in (NEVER, LOCKS):
        return ""
    if rate.logged:
        return "√(n/log n)"
    return {ROOT_N: "√n", LINEAR: "n"}.get(rate) or f"n^{_power(rate.power)}"


def _power(power: float) -> str:
    simple = Fraction(power).limit_denominator(6)
    return (f"({simple})" if abs(simple - power) < 1e-9 else f"{power:.2g}").replace("-", "−")


def scaled_error(rate: Rate, centre: float | None = None) -> str:
    """Such as √n(θ̂ − θ*). `centre` takes the place of the truth."""
    about = "θ*" if centre is None else number(centre)
    error = f"θ̂ − {about}".replace("− −", "+ ")
    return f"{factor(rate)}{' ' * ('^' in factor(rate))}({error})" if factor(rate) else error


def destination(limit: Limit) -> str:
    if limit.rate is None:
        return "not known"
    if limit.rate.power <= 0:
        return "never settles"
    return "the truth" if limit.consistent else number(limit.centre, 4, limit.centre - limit.truth)


def pace(limit: Limit) -> str:
    if limit.rate is None:
        return "not known"
    if limit.rate == LOCKS:
        return "1/n, then exponential" if limit.chance and limit.chance < 0.5 else "locks on"
    if limit.rate.power <= 0:
        return "grows" if limit.rate.power else "does not shrink"
    return f"1/{factor(limit.rate)}"


def variance_text(variance: float) -> str:
    """Two routes to 0.2275 must not round to different sides."""
    return number(float(f"{variance:.8g}"), 3)


def law(limit: Limit) -> str:
    if limit.variance is not None:
        return f"N(0, {variance_text(limit.variance)})"
    return limit.shape or "not known"


def efficient(variance: float | None, bound: float | Reason) -> bool:
    return not isinstance(bound, Reason) and math.isclose(variance or -1, bound, rel_tol=2e-3)


def needs(breaches: Sequence[Breach], subject: str = "The theorem") -> str:
    """Such as: The theorem needs a fixed support, but the support moves with θ."""
    wants = " and ".join(dict.fromkeys(breach.assumption.value for breach in breaches))
    return f"{subject} needs {wants}, but {', and '.join(breach.how for breach in breaches)}."


def _instead(limit: Limit) -> str:
    """What the estimator does, whatever the theorem says."""
    rate, wrong = limit.rate, limit.centre != limit.truth
    if rate is None:
        return _UNKNOWN
    where = f"{destination(limit)}, not {number(limit.truth)}" if wrong else "the truth"
    if rate == LOCKS:
        if limit.chance and limit.chance < 0.5:
            turn, chance = number(1 / limit.chance, 3), number(limit.chance, 3)
            return (
                f"The estimate closes in on {where}: as 1/n while n is well below {turn}, then "
                f"exponentially, as (1 − {chance})ⁿ."
            )
        return f"In the end the estimate locks on {where}, with no spread left to scale up."
    error = scaled_error(rate, limit.centre if wrong else None)
    if rate.power <= 0:
        trend = "grows with n" if rate.power else "does not shrink"
        return f"The error {trend}: the limit law of {error} is {law(limit)}."
    closing = f"The estimate closes in on {where}, as {pace(limit)}"
    return f"{closing}: the limit law of {error} is {law(limit)}."


def consistency(name: str, limit: Limit) -> Verdict:
    if limit.consistent is None:
        why = needs(limit.breaches) + " " if limit.breaches else ""
        return Verdict(f"{name}: no limit is known here", why + _UNKNOWN, False)
    if not limit.consistent:
        why = needs(limit.breaches, "Consistency") + " " if limit.breaches else ""
        return Verdict(f"{name}: not consistent", why + _instead(limit), False)
    if limit.rate == ROOT_N or not limit.breaches:
        text = "However narrow the band, the share of estimates outside it falls to 0 as n grows."
        return Verdict(f"{name}: consistent", text)
    text = f"{needs(limit.breaches, 'The usual rate, 1/√n,')} {_instead(limit)}"
    return Verdict(f"{name}: consistent, but not at the usual rate", text, False)


def normality(name: str, limit: Limit, bound: float | Reason) -> Verdict:
    why = needs(limit.breaches) + " " if limit.breaches else ""
    if limit.rate is None:
        return Verdict(f"{name}: no limit is known here", why + _UNKNOWN, False)
    if not (limit.consistent and limit.rate == ROOT_N and limit.variance):
        return Verdict(f"{name}: the theorem does not apply", why + _instead(limit), False)
    headline = f"{name}: {scaled_error(ROOT_N)} tends to {law(limit)}"
    if isinstance(bound, Reason):
        against = f"there is no 1/I to set it against, as {bound.text}."
        against = "it is normal in the limit, at the usual rate." if why else against
        if any(breach.assumption is Assumption.CONTINUOUS for breach in limit.breaches):
            against = "it is normal once n is large enough to pin that whole number down."
    elif efficient(limit.variance, bound):
        against = "its variance is 1/I, with I the information in one observation: it is efficient."
    else:
        against = (
            f"with I the information in one observation, 1/I is only {number(bound, 3)}: in large "
            f"samples its efficiency is {number(100 * bound / limit.variance, 3)}%."
        )
    return Verdict(headline, f"{why}Even so, {against}" if why else sentence(against))


def _others(along: Slice) -> str:
    if along.model.dimension < 2:
        return ""
    if along.model.family.simplex:
        return " The other free weights make room in proportion."
    return " The other parameters are held at the truth."


def peak(along: Slice, expected: Array) -> Verdict:
    """`expected` is the expected log-likelihood, over a range of the parameter."""
    top = float(expected.max())
    if np.ptp(expected) < 1e-9:
        breach = Breach(Assumption.IDENTIFIABLE, f"here every {along.symbol} gives the same model")
        text = needs([breach], "A single peak") + " No amount of data can find it."
        return Verdict("ℓ/n tends to a flat line", text, False)
    headline = f"ℓ/n tends to E log p(X; θ), which peaks at the truth, at a height of {number(top)}"
    if not along.breaches:
        text = (
            "ℓ/n is an average, so it closes in on its expectation, and its peak θ̂ closes in on "
            "θ*. That is why maximum likelihood is consistent."
        )
        return Verdict(headline, text + _others(along))
    after = " ".join(_FOR_THE_PEAK[breach.assumption] for breach in along.breaches)
    return Verdict(headline, f"{needs(along.breaches, 'A zero slope at θ̂')} {after}", False)


def information(along: Slice, exact: Slopes, n: int) -> Verdict:
    each = exact.score_variance
    headline = (
        f"Information about {along.symbol}: I = {number(each)} in one observation, "
        f"nI = {number(n * each)} in the whole sample"
    )
    if not along.breaches:
        text = (
            "The score has mean 0. Its variance and the mean curvature of ℓ are the same number, "
            "and each observation adds as much again."
        )
        text = text if each else f"Here ℓ does not depend on {along.symbol} at all."
        return Verdict(headline, text + _others(along), bool(each))
    if exact.mean_score or along.model.irregularity(along.index):
        headline = f"No Fisher information about {along.symbol}: the usual identities fail"
    after = " ".join(_FOR_INFORMATION[breach.assumption] for breach in along.breaches)
    return Verdict(headline, f"{needs(along.breaches, 'The theory')} {after}", False)
