"""The targets and estimators on offer for a model."""

import functools

import numpy as np

from mlegui.core.estimators import METHODS, Estimator
from mlegui.core.family import Family, Quantity, Rival
from mlegui.core.model import Model
from mlegui.core.targets import Target
from mlegui.errors import Refusal
from mlegui.families.shared import FIRST, MEAN, MEDIAN, TRIMMED
from mlegui.study import knobs
from mlegui.study.knobs import Offer
from mlegui.study.priors import conjugate

_MEDIAN, _UPPER = "quantile(0.5)", "quantile(0.95)"
_DIVISORS = (
    Rival("Variance with divisor n − 1", "var(x)"),
    Rival("Variance with divisor n + 1", "sum((x - mean(x))^2)/(n + 1)"),
)


def targets(model: Model) -> tuple[Quantity, ...]:
    """The free parameters, then the usual functions of them."""
    return _targets(model.pattern)


def estimators(model: Model, target: str) -> tuple[Offer, ...]:
    """The general methods, the usual rivals for this target, and last those with knobs."""
    return _estimators(model.pattern, target)


def target_label(model: Model, target: str) -> str:
    return next((q.label for q in targets(model) if q.formula == target), target)


@functools.lru_cache(maxsize=64)
def _targets(model: Model) -> tuple[Quantity, ...]:
    family = model.family
    offered = [Quantity(p.label, p.name) for p in family.parameters] + list(family.quantities)
    offered += [Quantity(name, f) for name in ("mean", "variance") if (f := getattr(family, name))]
    if not family.discrete:
        if MEDIAN not in _own(family, family.names[0]):  # or a parameter is the median already
            offered.append(Quantity("median", _MEDIAN))
        offered.append(Quantity("95% quantile", _UPPER))
    first = {quantity.formula: quantity for quantity in reversed(offered)}
    return tuple(
        quantity
        for quantity in offered
        if first[quantity.formula] is quantity
        and _varies(model, Target.read(family, quantity.formula))
    )


def _varies(model: Model, target: Target) -> bool:
    """A target may name a free parameter and yet be fixed, as white noise's median is."""
    used, usual = target.depends_on(model), np.array([p.default for p in model.family.parameters])
    if target.index is not None or not used:
        return bool(used)
    domains = {i: model.family.parameters[i].domain for i in used}
    nudged = (model.moved(usual, {i: d.project(0.9 * usual[i] + 0.07)}) for i, d in domains.items())
    return any(d.integer for d in domains.values()) or any(
        target(theta[:, 0]) != target(usual) for theta in nudged
    )


def _own(family: Family, target: str) -> tuple[Rival, ...]:
    return family.rivals.get(target, ())


@functools.lru_cache(maxsize=64)
def _estimators(model: Model, target: str) -> tuple[Offer, ...]:
    family = model.family
    rivals = [Rival(label, name) for name, label in METHODS.items()] + list(_own(family, target))
    general = (
        (family.mean, (MEAN, FIRST)),
        (family.variance, _DIVISORS),
        (_MEDIAN, (MEDIAN,)),
        (_UPPER, (Rival("Sample quantile", "quantile(x, 0.95)"),)),
    )
    rivals += [rival for formula, usual in general if formula == target for rival in usual]
    offers = [Offer(rival.label, rival.formula) for rival in dict.fromkeys(rivals)]
    if (pair := conjugate(model)) and pair.parameter == target:
        offers += pair.offers
    offers += knobs.FOR_A_MEAN * (MEAN in rivals) + knobs.FOR_A_CENTRE * (TRIMMED in rivals)
    offers += knobs.FOR_A_VARIANCE * (target == family.variance)
    return tuple(offer for offer in offers if _usable(model, offer))


def _usable(model: Model, offer: Offer) -> bool:
    try:
        Estimator.read(model, offer.tuned({}))
    except Refusal:  # it needs a parameter that is now free
        return False
    return True
