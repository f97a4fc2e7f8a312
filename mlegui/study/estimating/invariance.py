"""A target's induced likelihood, and how θ is mapped to it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlegui.core.family import Quantity
from mlegui.core.histograms import Range
from mlegui.core.induced import Induced, Net, induced, ladder, ridge
from mlegui.core.sections import FRAMED_FALL, between, surface
from mlegui.core.types import Array
from mlegui.errors import Refusal
from mlegui.study.estimating.curves import Probe, cut_for, probe, section
from mlegui.study.estimating.options import Along, Estimating, Guess, read_tau
from mlegui.study.estimating.planes import Plane
from mlegui.study.fitting import fitted
from mlegui.study.landscape import Place, framed, guess, guessed_theta
from mlegui.study.refining import refined
from mlegui.study.requests import shared
from mlegui.study.scene import Problem, Scene

_COARSE, _FINE = 33, 161
_COSTLY = 300  # terms in each value of ℓ, beyond which the finest net is halved
_KNOTS = 61
_FINER = 4  # steps that τ's graph takes for each of the section's


@dataclass(frozen=True, eq=False)
class Invariance:
    induced: Induced
    estimate: float  # τ(θ̂)
    truth: float | None
    net: Net | None  # τ against its parameter, if it has just one


@dataclass(frozen=True, eq=False)
class Image:
    """Where τ takes the guess."""

    theta: Array
    alpha: float
    height: float  # ℓ at the guess itself, less its maximum


def tau_on_show(scene: Scene) -> str:
    """The user's own; or what is being estimated, unless that is just a parameter."""
    names = scene.family.names
    offered = (each.formula for each in scene.targets)
    curved = (text for text in offered if text not in names and "quantile" not in text)
    usual = next(curved, f"{scene.target}^2") if scene.target in names else scene.target
    return scene.option(Estimating).tau or usual


def tau_axes(scene: Scene) -> tuple[int, ...]:
    """The one or two parameters that τ is drawn over."""
    return _axes(scene.problem, tau_on_show(scene))


@shared
def _axes(problem: Problem, text: str) -> tuple[int, ...]:
    model = problem.model
    try:
        return read_tau(problem, text).depends_on(model)[: min(model.dimension, 2)]
    except Refusal:  # the requests say why
        return model.free[:1] or (0,)


def tau_along(problem: Problem, text: str) -> Along:
    """For a target of one parameter: any others are profiled out."""
    return Along(problem, _axes(problem, text)[0], problem.model.dimension > 1)


def presets(problem: Problem, axis: int) -> tuple[Quantity, ...]:
    """Targets that are not one-to-one, folded at a round number where the likelihood is high."""
    fit, [ruler] = fitted(problem), framed(problem, (axis,)).rulers
    parameter, centre = fit.model.family.parameters[axis], float(ruler.value(0))
    sides = ruler.value(np.array([-1.0, 1.0]))
    possible = np.isfinite(cut_for(Along(problem._replace(rough=True), axis, False)).heights(sides))
    aside = sides[np.argmax(possible & (sides != centre))]
    places = -math.floor(math.log10(abs(aside - centre) / 1.5 or 1))
    fold = f"{round(float(aside), places) + 0.0:.15g}"
    gap = f"{{}} - {fold}".replace("- -", "+ ").removesuffix(" - 0")
    forms = (f"({gap})^2", f"abs({gap})", f"if({{}} > {fold}, 1, 0)")
    return tuple(
        Quantity(form.format(parameter.symbol).replace("-", "−"), form.format(parameter.name))
        for form in forms
    )


@refined(slowly=True, refits=True)
def invariance(problem: Problem, text: str) -> Iterator[Invariance | None]:
    fit, target, axes = fitted(problem), read_tau(problem, text), _axes(problem, text)
    truth = float(target(problem.truth)) if problem.truth else None
    for net in _nets(problem, text):
        if net is None:
            yield None
            continue
        line = net if len(axes) == 1 else None
        yield Invariance(induced(fit, target, net), float(target(fit.theta)), truth, line)


def _nets(problem: Problem, text: str) -> Iterator[Net | None]:
    """Ever finer."""
    fit, target, axes = fitted(problem), read_tau(problem, text), _axes(problem, text)
    model, nuisance = fit.model, fit.model.dimension > len(axes)
    if len(axes) == 1:
        yield _line(problem, text)
        return
    if len(whole := [i for i in axes if i in model.integers]) == 1:
        along, [other] = Along(problem, whole[0], True), set(axes) - set(whole)
        rungs = section(along).section.theta[:, section(along).section.height > -2 * FRAMED_FALL]
        yield ladder(fit, target, rungs, other)
        return
    costly = fit.likelihood.cost > _COSTLY
    if nuisance or costly or model.family.integrated:
        yield None
    if nuisance and len(target.depends_on(model)) > 2:
        if model.smooth != model.free or not np.isfinite(target(fit.theta)):
            raise Refusal(
                "A target of three or more parameters needs a smooth ℓ and a finite estimate."
            )
        yield ridge(fit, target, _KNOTS)
        return
    for side in (_COARSE, _FINE // 2 + 1 if nuisance or costly else _FINE):
        found = surface(fit, axes, framed(problem, axes), side, nuisance)
        held = {i: values.ravel() for i, values in zip(axes, found.grid, strict=True)}
        yield Net.of(target, model.moved(fit.theta, held).reshape(-1, side, side), found.height)


@shared
@np.errstate(all="ignore")
def _line(problem: Problem, text: str) -> Net:
    """τ may turn far more often than ℓ does, so it is followed on a finer grid."""
    along = tau_along(problem, text)
    found = section(along).section
    [grid], height = found.grid, found.height
    if not cut_for(along).parameter.domain.integer:
        finer = np.linspace(grid[:-1], grid[1:], _FINER, endpoint=False).T.ravel()
        finer = np.unique(np.r_[finer, grid[-1]])
        grid, height = finer, between(finer, grid, height)
    theta = problem.model.moved(fitted(problem).theta, {along.axis: grid})
    return Net.of(read_tau(problem, text), theta[:, None], height[None])


@refined()
@shared
def image(problem: Problem, text: str, where: Guess) -> Image:
    fit, axes = fitted(problem), _axes(problem, text)
    if len(axes) == 1:
        at: Probe | Place = probe(tau_along(problem, text), where)
    else:
        at = guess(problem, *where)
    return Image(at.theta, float(read_tau(problem, text)(at.theta)), at.loglik - fit.loglik)


@shared
def _tau_plane(
    problem: Problem, text: str, spans: tuple[Range, ...]
) -> tuple[Plane, Array, list[Array]]:
    fit = fitted(problem)
    plane = Plane.through(fit.model, fit.theta, _axes(problem, text), spans)
    alpha = read_tau(problem, text)(plane.theta)
    finite = alpha[np.isfinite(alpha)]
    levels = np.unique(np.quantile(finite, np.linspace(0.15, 0.85, 9))) if len(finite) else ()
    return plane, alpha, [line for level in levels for line in plane.lines(alpha, level)]


def tau_lines(
    problem: Problem, text: str, where: Guess
) -> Iterator[tuple[list[Array], ...] | None]:
    """Over two parameters: lines of equal τ through the guess, the fit, and other places."""
    if problem.model.family.integrated:
        yield None
    axes, fit = _axes(problem, text), fitted(problem)
    rulers = framed(problem, axes).rulers
    spans = tuple((float(ruler.value(-4.5)), float(ruler.value(4.5))) for ruler in rulers)
    plane, alpha, others = _tau_plane(problem, text, spans)
    here = {i: guessed_theta(problem, *where)[i] for i in axes}
    levels = read_tau(problem, text)(np.c_[fit.model.moved(fit.theta, here), fit.theta])
    yield plane.lines(alpha, levels[0]), plane.lines(alpha, levels[1]), others


@refined(slowly=True, refits=True)
def twins(problem: Problem, text: str, where: Guess) -> tuple[Array, Array]:
    """Along one parameter: its other values with the guess's τ, and ℓ less its maximum there."""
    [axis], at = _axes(problem, text), image(problem, text, where)
    net = _line(problem, text)
    grid, height, gap = net.theta[axis, 0], net.height[0], net.alpha[0] - at.alpha
    if problem.model.family.parameters[axis].domain.integer:
        same = (gap == 0) & (grid != at.theta[axis])
        return grid[same], height[same]
    crossed = net.joined[0] & ((gap[:-1] < 0) != (gap[1:] < 0))
    k = np.flatnonzero(crossed & ((at.theta[axis] < grid[:-1]) | (at.theta[axis] > grid[1:])))
    values = grid[k] + (grid[k + 1] - grid[k]) * gap[k] / (gap[k] - gap[k + 1])
    return values, between(values, grid, height)
