"""Whether a formula is a distribution, judged at values all over its parameters' ranges."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mlegui.core.domains import Domain
from mlegui.core.types import Array, Mask, Values
from mlegui.families.typed.definition import Mistake, Place
from mlegui.families.typed.law import Law
from mlegui.families.typed.reading import Reading
from mlegui.families.typed.shape import Outline, Shape
from mlegui.formula.syntax import functions_in, names_in

_TOLERANCE = 1e-5  # of a total
# On the log or logit scale. None is round, lest it hit a point where the formula is 0/0.
_USUAL = np.array([0.71, -0.43, 1.13, 0.17, -1.07, 1.61, -1.57, 2.33])
_FAR = np.array([-2.41, 3.53, -4.7, 5.9, -8.3, 9.1])
_NEARLY = 10.0 ** -np.arange(8, 20)
_MOST_TOTALS = 40
_FAR_TOTALS = 3.6  # beyond this, rounding in a sound formula can spoil its total


class WrongTotal(Mistake):
    """`totals` holds what was found at each column of `theta`. The message is of `example`."""

    def __init__(self, problem: str, law: Law, example: Array, theta: Array, totals: Array) -> None:
        super().__init__(problem, law.shape.reading.place)
        self.law, self.example, self.theta, self.totals = law, example, theta, totals


@dataclass(frozen=True, eq=False)
class Probes:
    """Values of θ at which the formula is nowhere negative, the most ordinary first."""

    theta: Array
    reach: Array  # how far out each is
    feasible: Callable[..., Values]  # (θ)
    limited: bool  # whether some values in the ranges do not go together


def values_at(domain: Domain, u: Array) -> Array:
    if not domain.integer:
        return np.sinh(u) if domain.unbounded else domain.from_line(u)
    return domain.project(values_at(_near_part(domain), u + 1.5 * (domain.high > 100)))


def _near_part(domain: Domain) -> Domain:
    wide = domain.high - domain.low > 100 and domain.low > -np.inf
    return Domain(domain.low - 0.5, np.inf if wide else domain.high + 0.5)


def _grid(reading: Reading) -> tuple[Array, Array]:
    size, every = len(reading.domains), np.r_[_USUAL, _FAR]
    u = every[None]
    if size > 1:
        generator = np.random.default_rng(0)
        u = np.c_[generator.choice(_USUAL, (size, 60)), generator.choice(every, (size, 240))]
        u += generator.uniform(-0.1, 0.1, u.shape)
    theta = np.array([values_at(d, row) for d, row in zip(reading.domains, u, strict=True)])
    return theta, np.abs(u).max(axis=0)


def _nice(domain: Domain, position: int) -> float:
    if domain.integer:
        step: float = (9, 5, 19, 3, 2)[position]
        return float(domain.project(step + (domain.low if np.isfinite(domain.low) else 0)))
    if domain.unbounded:
        return (1.0, 4.0, 2.0, 3.0, 0.5)[position]
    if np.isinf(domain.high - domain.low):
        step = (2.0, 3.0, 1.5, 1.0, 2.5)[position]
        return float(domain.low + step if domain.high == np.inf else domain.high - step)
    share = (0.3, 0.2, 0.4, 0.15, 0.1)[position] + 0.4 * (domain.low < 0)
    return float(f"{domain.low + share * (domain.high - domain.low):.12g}")


def _describe(reading: Reading, theta: Array) -> str:
    return ", ".join(f"{n} = {value:.4g}" for n, value in zip(reading.names, theta, strict=True))


def nice_values(outline: Outline) -> Array:
    """Round values of θ, the best to open with first."""
    domains = outline.reading.domains
    orders = itertools.islice(itertools.permutations(range(5), len(domains)), 0, 24)
    return np.array([list(map(_nice, domains, order, strict=True)) for order in orders]).T


@np.errstate(all="ignore")
def probe(outline: Outline) -> Probes:
    """Refuses a formula that is negative or undefined.

    Ranges cannot say that a < b, or that p + q < 1. So values that fail only in some company
    are ruled out, and a value that fails in all is a mistake.
    """
    reading, (theta, reach) = outline.reading, _grid(outline.reading)
    sound = _sound(outline, theta)
    if sound.all():
        return Probes(theta, reach, _always, limited=False)
    if not sound.any():
        raise _unsound(outline, theta[:, 0])
    for i, domain in enumerate(reading.domains):
        for value in values_at(domain, np.r_[_USUAL, _FAR[: None if len(theta) == 1 else 2]]):
            tried = theta.copy()
            tried[i] = value
            if not any(_sound(outline, part).any() for part in (tried[:, sound][:, :8], tried)):
                raise _unsound(outline, tried[:, 0])
    low, high = outline.ends(theta)
    signed = (~sound & (low < high)).any()

    def feasible(*values: Values) -> Values:
        whole = np.array(np.broadcast_arrays(*values), dtype=float)
        columns = whole.reshape(len(values), -1)
        with np.errstate(all="ignore"):
            holds = _sound(outline, columns) if signed else _spans(outline, columns)
        return holds.reshape(whole.shape[1:])

    return Probes(theta[:, sound], reach[sound], feasible, limited=True)


def _always(*_: Values) -> bool:
    return True


def _spans(outline: Outline, theta: Array) -> Mask:
    low, high = outline.ends(theta)
    return low <= high if outline.reading.bounds.integer else low < high


def _faults(outline: Outline, theta: Array) -> tuple[Array, Array, Mask]:
    """Points, the density at them, and where that is negative or undefined."""
    cells = len(outline.reading.definition.cells)
    x = np.arange(1.0, cells + 1)[:, None] + 0 * theta[0] if cells else outline.points(theta)
    values = outline.saturated(outline.reading.tree, theta, x)
    return x, values, ~(values >= -1e-13) & np.isfinite(x)


def _sound(outline: Outline, theta: Array) -> Mask:
    parts = np.array_split(theta, 1 + theta.shape[1] // 1024, axis=1)
    faulty = np.concatenate([_faults(outline, part)[2].any(axis=0) for part in parts])
    return _spans(outline, theta) & ~faulty


def _unsound(outline: Outline, theta: Array) -> Mistake:
    reading, where = outline.reading, _describe(outline.reading, theta)
    if not _spans(outline, theta[:, None])[0]:
        return Mistake(f"The support is empty when {where}. Narrow the range.", Place("support"))
    x, values, faulty = (array[:, 0] for array in _faults(outline, theta[:, None]))
    k = np.flatnonzero(faulty)[np.count_nonzero(faulty) // 2]
    how = "undefined" if np.isnan(values[k]) else f"negative ({values[k]:.3g})"
    if reading.definition.cells:
        problem = f"Cell {k + 1} is {how} when {where}. Check it, or narrow the range."
        return Mistake(problem, Place("cells", int(k)))
    problem = f"The formula is {how} at x = {x[k]:.4g} when {where}."
    return Mistake(f"{problem} Check it, or narrow the support or the range.", reading.place)


@np.errstate(all="ignore")
def check_totals(shape: Shape, probes: Probes) -> Probes:
    """Refuses a formula that does not total 1. Gives the probes at which it does."""
    reading, feasible = shape.reading, probes.feasible
    chosen = np.flatnonzero(probes.reach < _FAR_TOTALS)
    chosen = np.r_[chosen[: _MOST_TOTALS - 12], chosen[_MOST_TOTALS - 12 :][-12:]]
    chosen = chosen if len(chosen) else np.arange(min(len(probes.reach), _MOST_TOTALS))
    theta, reach = probes.theta[:, chosen], probes.reach[chosen]
    law = Law(shape, feasible)
    totals = law.totals(theta)
    # Extreme shapes put much of their mass nearer a pole than floating point can follow.
    right = np.abs(totals - 1) < _TOLERANCE * 10 ** np.interp(reach, [1.1, 2.4], [0, 3.5])
    far = reach > 2
    if right[~far].all() and 3 * (~right).sum() <= far.sum():
        return replace(probes, theta=theta[:, right], reach=reach[right])

    def in_order(*values: Values) -> Values:
        """A corner, such as a triangle's peak, must lie in the support."""
        (low, high), holds = shape.ends(np.broadcast_arrays(*values)), feasible(*values)
        for corner in (shape.value(tree, values) for tree in shape.corners):
            holds = holds & (low <= corner) & (corner <= high)
        return holds

    if len(theta) > 1 and right.any():
        for test in (feasible, in_order):
            if (right | (totals == 0) | ~np.asarray(test(*theta))).all():
                return Probes(theta[:, right], reach[right], test, limited=True)
    shown = np.c_[nice_values(shape)[:, :3], theta[:, ~right]]
    found = np.where(feasible(*shown), law.totals(shown), 1)
    k = int((~(np.abs(found - 1) < _TOLERANCE) & ((found > 0) | ~(totals > 0).any())).argmax())
    amount = f"{found[k]:.6g}" if found[k] < 1e10 else "infinity"
    what = "The probabilities total" if reading.bounds.integer else "The density's total area is"
    problem = f"{what} {amount}, not 1, when {_describe(reading, shown[:, k])}."
    raise WrongTotal(f"{problem} It is not normalised.", law, shown[:, k], theta, totals)


@np.errstate(all="ignore")
def is_distribution(law: Law, probes: Probes, theta: Array) -> Mask:
    return (np.abs(law.totals(theta) - 1) < _TOLERANCE) & probes.feasible(*theta)


@np.errstate(all="ignore")
def with_reachable_ends(shape: Shape, law: Law, probes: Probes, usual: Array) -> list[Domain]:
    """An end of a range at which the model still is one: ℓ can peak there, so it is closed."""
    domains = list(shape.reading.domains)
    for i, domain in enumerate(domains):
        ends = np.array([domain.low, domain.high])
        if not domain.integer and np.isfinite(ends).any():
            theta = np.c_[usual, usual]
            theta[i] = np.where(np.isfinite(ends), ends, np.nan)
            closed = is_distribution(law, probes, theta) & _sound(shape, theta) & np.isfinite(ends)
            for side in np.flatnonzero(np.isfinite(ends) & ~closed).tolist():
                if (beside := _limit(law, probes, usual, i, ends[side], 1 - 2 * side)) is not None:
                    shape.density.stand_ins += ((i, ends[side], beside),)
                    closed[side] = True
            closed |= domain.closed
            domains[i] = replace(domain, closed=(bool(closed[0]), bool(closed[1])))
    return domains


def _limit(law: Law, probes: Probes, usual: Array, i: int, end: float, sign: int) -> float | None:
    """A value so near this end that the distribution has stopped changing, if it does stop."""
    theta = np.repeat(usual[:, None], len(_NEARLY), axis=1)
    theta[i] = end + sign * _NEARLY
    x = law.quantile(np.array([[0.001], [0.1], [0.5], [0.9]]), *usual)
    density = np.exp(law.shape.log(x, theta) - law.shape.log(x, usual).max())
    still = np.abs(np.diff(density)).max(axis=0) < 1e-6 * density[:, 1:].max(axis=0)
    if probes.limited or not still.any():
        return None
    last = still.argmax() + 1
    return float(theta[i, last]) if is_distribution(law, probes, theta[:, [last]])[0] else None


@np.errstate(all="ignore")
def jumps(shape: Shape, theta: Array) -> frozenset[str]:
    """The parameters that move a point at which the density jumps."""
    if "if" not in functions_in(shape.reading.tree):
        return frozenset()
    if shape.reading.bounds.integer or len(shape.corners) < len(shape.switches):
        return shape.kinks
    found: set[str] = set()
    for corner in shape.corners:
        x = shape.value(corner, theta)
        sides = x + np.array([[-1e-10], [1e-10]]) * np.abs(x)
        left, right = np.exp(shape.log(sides, theta))
        if (np.abs(left - right) > 1e-4 * np.maximum(left, right) + 1e-6).any():
            found |= names_in(corner)
    return frozenset(found)
