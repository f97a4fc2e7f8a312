"""Where an estimator settles, how fast, and with what law: the delta method, done by numbers.

Each summary in its formula is replaced by draws from that summary's own limit. The formula is
then evaluated on those draws at two enormous n. How much the error shrank is the rate, and the
scaled error is the limit law, whether or not that is normal.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from mlegui.core.asymptotics.formulas import HUGE, Formula
from mlegui.core.asymptotics.pieces import (
    CUT_OFF,
    LOCKS,
    NEVER,
    ROOT_N,
    Assumption,
    Breach,
    Piece,
    Rate,
    typical,
)
from mlegui.core.asymptotics.population import DRAWS, Population
from mlegui.core.estimators import Estimator
from mlegui.core.model import Model
from mlegui.core.pacing import checkpoint
from mlegui.core.targets import Target
from mlegui.core.types import Array, Theta, Values

_LARGE, _ENDLESS = HUGE / 2**8, HUGE * 2**16
_FEW = slice(None, None, 31)  # enough of the draws to judge a size by
_FLAT = Breach(Assumption.SLOPE, "the target has zero slope at the truth")
_CORNER = Breach(Assumption.SLOPE, "the formula has a corner or a slow drift at the truth")
_AIM = Breach(Assumption.AIM, "it measures something other than the target")


@dataclass(frozen=True, eq=False)
class Limit:
    """rate.scale(n) · (estimate − centre) tends to `law`. Without a rate, no limit was found."""

    truth: float
    centre: float
    breaches: tuple[Breach, ...]
    rate: Rate | None = None
    shape: str = ""
    law: Array | None = None  # sorted draws
    variance: float | None = None  # if the law is a normal about 0
    exactly: Callable[[float], Array] | None = None  # for one that locks: estimates at a given n
    chance: float | None = None  # for one that locks on a rare value: that value's probability

    @property
    def consistent(self) -> bool | None:
        return self.rate and self.rate.power > 0 and self.centre == self.truth

    def errors(self, n: float) -> Array | None:
        """What theory expects of estimate − centre at this n, sorted."""
        if self.exactly:
            return np.sort(self.exactly(n)) - self.centre
        return None if self.law is None or not self.rate else self.law / self.rate.scale(n)


@np.errstate(all="ignore")
def limit_of(model: Model, theta: Theta, estimator: Estimator, target: Target) -> Limit:
    formula = Formula(Population(model, theta), estimator.tree, target)
    truth, pieces = float(target(theta)), formula.pieces
    estimates = formula(formula.drawn(HUGE), HUGE) + np.zeros(DRAWS)
    nothing = Limit(truth, truth, formula.breaches(pieces))
    if not np.isfinite(estimates).all() or any(map(_lost_in_rounding, pieces.values())):
        return nothing
    checkpoint()
    centre = float(formula({name: piece.centre for name, piece in pieces.items()}, _ENDLESS))
    if np.ptp(estimates) == 0:
        return _locked(formula, replace(nothing, centre=centre))
    # An estimator that never settles may have no centre of its own.
    centre = centre if math.isfinite(centre) else truth
    return _spread_out(formula, estimates, truth, centre) or nothing


def _locked(formula: Formula, limit: Limit) -> Limit:
    def exactly(n: float) -> Array:
        return formula(formula.drawn(n, exactly=True), n) + np.zeros(DRAWS)

    pieces = formula.pieces.values()
    limit = replace(
        limit,
        rate=LOCKS,
        shape="a single value",
        exactly=exactly if all(piece.exact for piece in pieces) else None,
        chance=min((piece.chance for piece in pieces if piece.chance), default=None),
    )
    return _aimed(limit, 0)


def _spread_out(formula: Formula, estimates: Array, truth: float, centre: float) -> Limit | None:
    large, huge = (_few(formula.drawn(n)) for n in (_LARGE, HUGE))
    size, earlier = typical(estimates[_FEW] - centre), formula(large, _LARGE)

    def misfit(rate: Rate) -> float:
        about = centre if rate.power > 0 else truth
        shrinkage = np.divide(typical(earlier - about), typical(estimates[_FEW] - about))
        return abs(_apparent(rate) - np.log(shrinkage) / math.log(HUGE / _LARGE))

    # The pieces that lead are those whose errors cannot be left out. Only their faults count.
    leaders = {
        name: piece
        for name, piece in formula.pieces.items()
        if typical(formula({**huge, name: piece.centre}, HUGE) - estimates[_FEW]) > 0.02 * size
    }
    breaches, own = formula.breaches(leaders), [piece.rate for piece in leaders.values()]
    doubled = [Rate(2 * rate.power) for rate in own if rate.power > 0]
    rates = [rate for rate in (*own, *doubled, NEVER) if misfit(rate) < 0.03]
    if not rates:
        return None

    # About a wrong centre, the error seems not to shrink too. The faster rate tells more.
    rate = min([rate for rate in rates if rate.power > 0] or rates, key=misfit)
    centre = centre if rate.power > 0 else truth
    law = (estimates - centre) * rate.scale(HUGE)
    slowest = min(map(_apparent, own), default=0)
    shapes = {piece.shape for piece in leaders.values() if _apparent(piece.rate) == slowest}
    # Sums of normals, and of stable laws, keep their kind. Those of extremes do not.
    blended = len(shapes) != 1 or (slowest == 1 and len(leaders) > 1)
    shape = "a mixed law" if blended else shapes.pop()
    straight = formula.population.gaussian_part(law)
    if rate not in own and rate in doubled:
        breaches += (_FLAT,)
        shape = "a scaled χ²" if shape == "normal" else "a squared law"
    elif typical(law - straight) < 0.02 * typical(law) and rate.power > 0:
        shape, law = "normal", straight
    elif shape == "normal" and rate == ROOT_N:
        on_edge = any(breach.assumption is Assumption.INTERIOR for breach in breaches)
        shape = CUT_OFF if on_edge else "a bent or shifted normal"
        breaches += (_CORNER,) * (not on_edge)
    variance = float(np.mean(law * law)) if shape == "normal" and rate.power > 0 else None
    limit = Limit(truth, centre, breaches, rate, shape, np.sort(law), variance)
    return _aimed(limit, 1e-4 * typical(law))


def _few(drawn: Mapping[str, Values]) -> dict[str, Values]:
    return {name: values[_FEW] if np.ndim(values) else values for name, values in drawn.items()}


def _apparent(rate: Rate) -> float:
    """The power of n that it seems to be, between the two sizes tried."""
    if rate == LOCKS:
        return math.inf
    return math.log(rate.scale(HUGE) / rate.scale(_LARGE), HUGE / _LARGE)


def _lost_in_rounding(piece: Piece) -> bool:
    if piece.rate == LOCKS:
        return False
    errors = np.ravel(piece.at(HUGE) - piece.centre)
    return bool(errors.any() or piece.shape == "normal") and (
        np.abs(errors).max() < 1e-13 * abs(piece.centre)
    )


def _aimed(limit: Limit, tolerance: float) -> Limit:
    """A centre that differs from the truth only by the error of integration is the truth."""
    if abs(limit.centre - limit.truth) <= tolerance + 1e-11 * (abs(limit.truth) or 1):
        return replace(limit, centre=limit.truth)
    return replace(limit, breaches=(_AIM, *limit.breaches))
