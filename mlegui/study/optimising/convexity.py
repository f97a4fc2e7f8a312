"""Three tests of convexity: chords, the second derivative, and the Hessian's eigenvalues."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlegui.core.histograms import Range, hull
from mlegui.core.likelihood import Local
from mlegui.core.types import Array, Mask
from mlegui.errors import Refusal
from mlegui.study import edits
from mlegui.study.landscape import Band, guess
from mlegui.study.optimising.contours import Contours
from mlegui.study.optimising.reliefs import Fitted, Relief, Typed, grid_over, relief
from mlegui.study.refining import refined
from mlegui.study.requests import shared
from mlegui.study.scene import Point, Scene

GUISES = {"−ℓ": "−ℓ, the negative log-likelihood", "−L": "−L, the negative likelihood"}
PRESETS = {
    "θ": "θ",
    "θ²": "θ^2",
    "θ⁴": "θ^4",
    "−log θ": "-log(θ)",
    "Two dips": "θ^4/4 - 2θ^2 + θ",
    "A bowl": "θ1^2 + θ1*θ2 + θ2^2",
    "A saddle": "θ1^2 + 3*θ1*θ2 + θ2^2",
}
type Shares = tuple[float, ...]  # a point, as shares of the way across the plot and up it

_CURVE, _COARSE, _FINE, _CUT = 241, 25, 71, 81  # points along an axis, and along the chord
_QUICK = 150_000  # terms of ℓ
_AREAS = (0.005, 0.025, 0.07, 0.15, 0.28, 0.45, 0.65, 0.85)  # of the plot, inside each contour
_NOISE = 1e-8
_CHORD, _SPOT = ((0.2, 0.25), (0.85, 0.8)), (0.68, 0.35)


@dataclass(frozen=True)
class Bending:
    """The convexity tool's settings."""

    guise: str = "−ℓ"  # one of GUISES, or "" for the typed function
    formula: str = PRESETS["θ²"]
    span: Range = (-3.0, 3.0)  # of each variable of a typed function
    natural: bool = False  # for an exponential family
    chord: tuple[Shares | None, Shares | None] = (None, None)
    spot: Shares | None = None  # stands for the guess, on a typed function


def subject_of(scene: Scene) -> Typed | Fitted:
    options = scene.option(Bending)
    if options.guise:
        return Fitted(scene.problem, scene.axes, options.guise)
    return Typed(options.formula, options.span)


def natural_subject_of(scene: Scene) -> Fitted:
    natural = scene.option(Bending).natural
    return Fitted(scene.problem, scene.model.free[:2] if natural else scene.axes, "ℓ", natural)


def set_subject(scene: Scene, **changes: Any) -> Scene:
    return edits.set_options(scene, Bending, chord=(None, None), spot=None, **changes)


def set_span(scene: Scene, end: int, value: float) -> Scene:
    low, high = (value if k == end else old for k, old in enumerate(scene.option(Bending).span))
    if not -np.inf < low < high < np.inf:
        raise Refusal("The range must run from one finite number up to a larger one.")
    return edits.set_options(scene, Bending, span=(low, high))


def set_chord_end(scene: Scene, end: int, shares: Shares) -> Scene:
    ends = (shares if k == end else old for k, old in enumerate(scene.option(Bending).chord))
    return edits.set_options(scene, Bending, chord=tuple(ends))


@dataclass(frozen=True, eq=False)
class Survey:
    """A function all over the plot. It is "wrong" where it bends against `relief.sign`."""

    relief: Relief
    ranges: tuple[Range, ...]
    points: Array  # (variable, point)
    values: Array
    curvature: Array  # the second derivative, for one variable
    wrong: Mask
    kinked: bool  # a chord is on the wrong side, though the curvature is right wherever it exists
    contours: tuple[Band, ...] = ()  # for two variables
    wrong_regions: tuple[Band, ...] = ()

    def shares(self, *point: float) -> Shares:
        pairs = zip(point, self.ranges, strict=False)
        return tuple(float((value - low) / (high - low)) for value, (low, high) in pairs)


@refined(slowly=True)
def survey(subject: Typed | Fitted) -> Iterator[Survey | None]:
    if isinstance(subject, Typed):
        yield None  # its derivatives are yet to be worked out
    found = relief(subject)
    if len(found.ranges) == 2 and found.cost * _FINE**2 > _QUICK:
        if found.cost * _COARSE**2 > 5 * _QUICK:
            yield None
        yield _surveyed(subject, _COARSE)
    yield _surveyed(subject, _FINE)


@shared
@np.errstate(all="ignore")
def _surveyed(subject: Typed | Fitted, side: int) -> Survey:
    found = relief(subject)
    flat = len(found.ranges) == 2
    grid = grid_over(found.ranges, side * (1 + found.warped) if flat else _CURVE)
    points = found.outward(grid.reshape(len(grid), -1))
    if not flat:  # evenly spaced and increasing, whatever the variable
        points = np.linspace(np.nanmin(points), np.nanmax(points), _CURVE)[None]
    local = found.local(points)
    depth, defined = found.sign * local.value, ~np.isnan(local.value)
    if not defined.any():
        raise Refusal(f"{found.name} cannot be worked out in this range.")
    levels = np.unique(np.quantile(depth[defined], _AREAS))
    ranges = _ranges(found, points, depth) if flat or found.warped else found.ranges
    bend = _bend(found, local, ranges)
    kinked = not found.warped and _chords_fail(depth.reshape(grid.shape[1:]))
    made = (found, ranges, points, local.value, local.hessian[0, 0], bend < 0, kinked)
    if not flat:
        return Survey(*made)
    x, y = points.reshape(grid.shape)
    return Survey(*made, Contours(x, y, depth).lines(levels), Contours(x, y, bend).bands(-2, [0]))


def _ranges(found: Relief, points: Array, depth: Array) -> tuple[Range, ...]:
    """A warped grid fans out, so the plot keeps to the part of it that is nearest the peak."""
    if not found.warped:
        return found.ranges
    near = points[:, depth <= np.nanquantile(depth, 0.45 if len(points) == 2 else 1)]
    return tuple(hull([], row.min(), row.max()) for row in near)


def _bend(found: Relief, local: Local, ranges: tuple[Range, ...]) -> Array:
    """The least curvature, from −1 to 1. It is negative only beyond rounding error."""
    widths = np.diff(ranges)
    hessian = found.sign * local.hessian * widths * widths[:, None]
    a, b, d = hessian[0, 0], hessian[0, -1] * (len(ranges) - 1), hessian[-1, -1]
    middle, radius = (a + d) / 2, np.hypot((a - d) / 2, b)
    depth = found.sign * local.value
    size = np.abs(middle) + radius + depth - np.nanmin(depth) + 1e-300
    return np.where(np.isnan(depth), np.nan, (middle - radius) / size + _NOISE)


def _chords_fail(depth: Array) -> bool:
    """Whether any chord between neighbours on the grid passes below the point between them."""
    for z in (depth, depth.T):
        known = np.where(np.isnan(z), np.inf, z)
        excess = known[1:-1] - (known[:-2] + known[2:]) / 2
        if (excess > _NOISE * (np.abs(np.nan_to_num(z[1:-1])) + np.nanmedian(np.abs(z)))).any():
            return True
    return False


@dataclass(frozen=True, eq=False)
class Probe:
    """A function along one chord, and at one point."""

    relief: Relief
    ends: Array  # (variable, end)
    along: Array  # from 0 at one end of the chord to 1 at the other
    values: Array
    chord: Array  # nan if the function has no value at an end
    wrong: Mask  # where the chord is on the wrong side of the graph
    spot: Array
    value: float
    hessian: Array | None  # None where there is none


@refined(slowly=True)
def probe(
    subject: Typed | Fitted, chord: tuple[Shares | None, ...], spot: Shares | None, point: Point
) -> Probe:
    """At the guess `point`, or for a typed function at `spot`."""
    found = relief(subject)
    rough = _surveyed(subject, _COARSE if found.cost * _FINE**2 > _QUICK else _FINE)
    ends = np.array([_placed(rough, *pair) for pair in zip(chord, _CHORD, strict=True)]).T
    if isinstance(subject, Fitted):
        axes = subject.axes
        here = found.outward(guess(subject.problem, axes, point).theta[list(axes), None])[:, 0]
    else:
        here = _placed(rough, spot, _SPOT)
    along = np.linspace(0, 1, _CUT)
    local = found.local(np.c_[ends @ [1 - along, along], here])
    values, hessian = local.value[:-1], local.hessian[..., -1]
    straight = values[0] * (1 - along) + values[-1] * along
    wrong = found.sign * (values - straight) > _NOISE * np.abs(values[[0, -1]]).sum()
    wrong |= np.isnan(values) & ~np.isnan(straight)
    curved = np.isfinite(hessian).all() and not np.isnan(local.value[-1])
    return Probe(
        found,
        ends,
        along,
        values,
        straight,
        wrong,
        here,
        local.value[-1],
        hessian if curved else None,
    )


def _placed(found: Survey, shares: Shares | None, usual: Shares) -> Array:
    """By default, near the usual place but well inside the function's domain."""
    low, high = np.transpose(found.ranges)
    if shares is not None and len(shares) == len(low):
        return low + (high - low) * np.array(shares)
    depth = found.relief.sign * found.values
    tame = found.points[:, depth <= np.nanquantile(depth, 0.85 if len(low) == 1 else 0.6)].T
    return tame[np.square((tame - low) / (high - low) - usual[: len(low)]).sum(axis=1).argmin()]
