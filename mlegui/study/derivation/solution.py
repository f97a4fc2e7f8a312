"""The request for a worked solution. The algebra is kept, so a new sample redoes only numbers."""

import functools
import math
from collections import OrderedDict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mlegui.core.family import Family
from mlegui.core.model import Model
from mlegui.core.targets import Target
from mlegui.study import menus
from mlegui.study.derivation.sheet import Sheet, Step, Words
from mlegui.study.requests import shared
from mlegui.study.scene import Problem

if TYPE_CHECKING:
    from mlegui.core.derivation.working import Bound, Working

_KEPT = 32
_QUICK = 5000  # observations: with more, the numbers are too slow for the window to wait for
_WITHHELD = Words(
    "A formula is left out here: on this sample it could not be confirmed against the numerical "
    "result."
)


class Subject(NamedTuple):
    """All that the algebra depends on."""

    family: Family
    free: tuple[int, ...]
    infinite: str | None  # a parameter that is known to be ∞
    target: str

    @classmethod
    def of(cls, model: Model, target: str) -> Subject:
        infinite = (name for name, value in model.known_values.items() if value == math.inf)
        return cls(model.family, model.free, next(infinite, None), target)


_ready: OrderedDict[Subject, tuple[Working, Bound]] = OrderedDict()


def algebra(subject: Subject) -> Iterator[None]:
    """Asked for beside `solution`, so that a drag does not cancel the algebra half done."""
    yield None
    if subject.free:
        _worked(subject)


def solution(problem: Problem, target: str) -> Iterator[Sheet | None]:
    problem.model.check_free()
    if Subject.of(problem.model, target) not in _ready or problem.n > _QUICK:
        yield None
    yield sheet(problem, target)


@shared
def sheet(problem: Problem, target: str) -> Sheet:
    from mlegui.study.derivation import estimating, precision  # sympy is slow to import
    from mlegui.study.derivation.case import Case

    model = problem.model
    model.check_free()
    working, bound = _worked(Subject.of(model, target))
    case, label = Case(problem, working), menus.target_label(model, target)
    parts = {
        "The model": estimating.model(case),
        "The likelihood": estimating.likelihood(case),
        "The log-likelihood": estimating.log_likelihood(case),
        "The score equation": estimating.score(case),
        "Sufficient statistics": estimating.sufficient(case),
        "The estimate": estimating.estimate(case),
        "The second derivative": precision.curvature(case),
        "The information": precision.information(case),
        "The Cramér–Rao bound": precision.bound(
            case, Target.read(model.family, target), label, bound
        ),
    }
    steps = []
    for title, part in parts.items():
        case.doubted = False
        rows = tuple(part)
        steps.append(Step(title, (*rows, *[_WITHHELD] * case.doubted)))
    return Sheet(f"{model.family.title}: maximum likelihood, step by step", tuple(steps))


def _worked(subject: Subject) -> tuple[Working, Bound]:
    if (found := _ready.get(subject)) is None:
        working = _working(*subject[:3])
        found = _ready[subject] = (
            working,
            working.bound(Target.read(subject.family, subject.target)),
        )
        if len(_ready) > _KEPT:
            _ready.popitem(last=False)
    return found


@functools.lru_cache(maxsize=_KEPT)
def _working(family: Family, free: tuple[int, ...], infinite: str | None) -> Working:
    from mlegui.core.derivation.notation import Notation
    from mlegui.core.derivation.working import Working

    return Working(Notation(family, free, infinite))
