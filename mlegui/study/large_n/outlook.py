"""What theory expects of each estimator as n grows."""

import math
from dataclasses import dataclass

import numpy as np

from mlegui.core.asymptotics.limits import Limit, limit_of
from mlegui.core.asymptotics.pieces import typical
from mlegui.core.estimators import Estimator
from mlegui.core.information import cramer_rao_bound
from mlegui.core.types import Array, Indices, Reason
from mlegui.errors import Refusal
from mlegui.study.large_n.options import truth_of
from mlegui.study.requests import shared
from mlegui.study.sampling import entrants
from mlegui.study.scene import Contest, Problem

_AMPLE_N = 1000  # any estimator that needs more observations than this is of no use


@dataclass(frozen=True, eq=False)
class Outlook:
    truth: float
    bound: float | Reason  # 1/I for the target: the variance in the theorem
    limits: tuple[Limit | Reason, ...]  # by estimator


@shared
def outlook(problem: Problem, contest: Contest) -> Outlook:
    model, theta = problem.model, truth_of(problem)
    field = entrants(model, contest, _AMPLE_N)
    truth = float(field.target(theta))
    if not math.isfinite(truth):
        whose = "true" if problem.truth else "fitted"
        raise Refusal(
            f"Large-sample theory needs a finite target, but here its {whose} value is "
            f"{'undefined' if math.isnan(truth) else 'infinite'}, so no estimate can come close. "
            "Choose another quantity to estimate."
        )
    limits = tuple(
        limit_of(model, theta, each, field.target) if isinstance(each, Estimator) else each
        for each in field.estimators
    )
    return Outlook(truth, cramer_rao_bound(model, theta, field.target, 1), limits)


def expected_errors(limit: Limit, sizes: Indices) -> Array:
    """The typical error at each n, if the limit held there already; nan if there is none."""

    if limit.rate and limit.law is not None and limit.centre == limit.truth:
        return typical(limit.law) / limit.rate.scale(sizes)

    def at(n: float) -> float:
        errors = limit.errors(n)
        return math.nan if errors is None else typical(errors[4::8] + limit.centre - limit.truth)

    return np.array([at(n) for n in sizes])
