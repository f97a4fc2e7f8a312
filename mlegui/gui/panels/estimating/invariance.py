"""From the likelihood of θ, through τ, to the likelihood of τ(θ)."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from mlegui.core.histograms import Range, hull
from mlegui.core.induced import Net
from mlegui.core.performance import Figure
from mlegui.core.types import Array, Reason
from mlegui.gui import theme
from mlegui.gui.panels.estimating.along import marker, written
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.panels.terrain import Terrain, graph
from mlegui.gui.plotting.marks import Line, Mark, Points, Rule, Spot, Stems, Trail
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.readout import WITHHELD
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink, Shape
from mlegui.study import edits, menus, wording
from mlegui.study.estimating.curves import section
from mlegui.study.estimating.invariance import (
    Image,
    Invariance,
    image,
    invariance,
    tau_along,
    tau_axes,
    tau_lines,
    tau_on_show,
    twins,
)
from mlegui.study.estimating.options import Guess
from mlegui.study.landscape import Landscape, landscape
from mlegui.study.requests import Request, ask
from mlegui.study.sampling import Distribution, Sampling, estimates_here, sampling
from mlegui.study.scene import Contest, Scene

_TWIN = Ink(theme.GUESS.colour, shape=Shape.DOT)
_TWINS = "Other values of θ with the same τ as your guess. The likeliest of them sets L*(α)."
_INDUCED = (
    "At each α, the highest likelihood over all θ with τ(θ) = α. It peaks at τ(θ̂), which is why "
    "that is the maximum likelihood estimate of τ. Drag α to move the guess to the best such θ."
)


def _name(scene: Scene) -> str:
    return menus.target_label(scene.model, tau_on_show(scene))


def _span(found: Invariance, at: Image) -> Range:
    """The guess and the truth are taken in, unless they would squash the rest."""
    low, high = found.induced.span
    points = np.array([at.alpha, np.nan if found.truth is None else found.truth])
    return hull([(low, high)], *points[np.abs(points - (low + high) / 2) < 3 * (high - low)])


class _TauPanel(Panel):
    """Its first two results are the induced likelihood, and where τ takes the guess."""

    default_grip = "guess"

    def requests(self, scene: Scene) -> Sequence[Request]:
        problem, text = scene.problem, tau_on_show(scene)
        where = Guess(tau_axes(scene), scene.guess)
        return ask(invariance, problem, text), ask(image, problem, text, where)

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        axes = tau_axes(self.store.scene)
        self.store.edit(edits.set_guess, dict(zip(axes, (x, y), strict=False)))


class _OverTheta(_TauPanel):
    """Then come the likelihood of θ, and the other θ that share the guess's τ."""

    def requests(self, scene: Scene) -> Sequence[Request]:
        problem, text, axes = scene.problem, tau_on_show(scene), tau_axes(scene)
        return (
            *super().requests(scene),
            ask(section, tau_along(problem, text))
            if len(axes) == 1
            else ask(landscape, problem, axes, False),
            ask(twins if len(axes) == 1 else tau_lines, problem, text, Guess(axes, scene.guess)),
        )


class SourcePanel(_OverTheta):
    def __init__(self, store: Store) -> None:
        about = "The likelihood of the parameters that τ involves, as a share of its peak."
        super().__init__(store, "Likelihood L(θ)", about)

    def draw(
        self, scene: Scene, found: Invariance, at: Image, land: Landscape, same: Sequence[Array]
    ) -> Picture:
        terrain = Terrain(land, log=False)
        x, y = terrain.axes(at.theta)
        marks = terrain.ground(x.range)
        key = [Entry(f"θ = {terrain.values(at.theta)}", theme.GUESS, "Your guess.")]
        if terrain.flat:
            marks += [Trail(line[:, 0], line[:, 1], theme.GUESS) for line in same[0]]
            key.append(Entry("same τ", theme.GUESS, _TWINS, line=True))
        elif len(same[0]):
            marks.append(Points(same[0], np.exp(same[1]), _TWIN, 4.0))
            key.append(Entry("same τ", _TWIN, _TWINS))
        marks += [*terrain.landmarks(), *terrain.marker("guess", at.theta, at.height)]
        how = ", slice" if terrain.flat else ", profile"
        title = self.title + how * (scene.model.dimension > len(land.section.axes))
        return Picture(x, y, marks, key, title)


class MappingPanel(_OverTheta):
    def __init__(self, store: Store) -> None:
        about = "The target against θ. Over two parameters, each line joins θ with the same τ."
        super().__init__(store, "Target τ(θ)", about)

    def draw(
        self, scene: Scene, found: Invariance, at: Image, land: Landscape, same: Sequence[Array]
    ) -> Picture:
        terrain, span = Terrain(land, log=False), _span(found, at)
        x, y = terrain.axes(at.theta)
        key = [Entry(f"α = τ(θ) = {written(at.alpha, span)}", theme.GUESS, "τ at your guess.")]
        if found.net is None:
            inks = (theme.GUESS, theme.ESTIMATE, theme.FAINT)
            layers = zip(inks[::-1], same[::-1], strict=True)
            marks: list[Mark] = [
                Trail(line[:, 0], line[:, 1], ink) for ink, lines in layers for line in lines
            ]
            marks += [*terrain.landmarks(), *terrain.marker("guess", at.theta)]
            key.append(Entry("lines of equal τ", theme.DATA, self.about, line=True))
            return Picture(x, y, marks, key)
        [axis], net = land.section.axes, found.net
        grid, alpha = net.theta[axis, 0], net.alpha[0]
        marks = [Rule(replace(theme.GUESS, width=1.4), y=at.alpha)]
        if x.integer:
            drawn = graph((grid, alpha), theme.CURVE, x)
            marks.append(Points(grid, alpha, theme.CURVE) if isinstance(drawn, Stems) else drawn)
        else:
            breaks = np.flatnonzero(~net.joined[0]) + 1
            pieces = np.insert(grid, breaks, grid[breaks]), np.insert(alpha, breaks, np.nan)
            marks.append(Line(*pieces, theme.CURVE))
        marks.append(Points(same[0], at.alpha, _TWIN, 4.0))
        marks += marker("estimate", land.estimate[axis], found.estimate)
        marks += marker("guess", at.theta[axis], at.alpha)
        return Picture(x, Axis(_name(scene), span, (0.08, 0.12)), marks, key)


class InducedPanel(_TauPanel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Induced likelihood L*(α)", _INDUCED)
        self._found: Invariance | None = None

    def draw(self, scene: Scene, found: Invariance, at: Image) -> Picture:
        self._found, best, span = found, found.induced, _span(found, at)
        marks: list[Mark] = []
        if best.isolated and ((best.alpha >= span[0]) & (best.alpha <= span[1])).sum() <= 120:
            marks.append(Stems(best.alpha, np.exp(best.height), replace(theme.CURVE, width=1.5)))
        else:
            fill = theme.tint(theme.ACCENT, 0.1)
            marks.append(Line(best.alpha, np.exp(best.height), theme.CURVE, fill))
        text = f"τ(θ̂) = {written(found.estimate, span)}"
        key = [Entry(text, theme.ESTIMATE, "The maximum likelihood estimate of the target.")]
        if np.isnan(found.estimate):
            key = [Entry("τ has no value at θ̂")]
        if found.net and not best.isolated and (branches := _lower_branches(found.net)):
            marks += [*branches, Line(best.alpha, np.exp(best.height), theme.CURVE)]
            key.append(Entry("other θ", theme.DATA, "Less likely θ with the same τ.", line=True))
        if found.truth is not None:
            marks.append(Rule(replace(theme.TRUTH, width=1.4), x=found.truth, label="τ(θ*)"))
        marks += marker("estimate", found.estimate, 1.0, "τ(θ̂)")
        tip = "Your guess: its τ, and its own likelihood, which can be less than L*."
        marks.append(Rule(replace(theme.GUESS, width=1.4), x=at.alpha))
        marks.append(Spot(at.alpha, np.exp(at.height), theme.GUESS, "α", "guess", tip))
        return Picture(
            Axis(f"α = {_name(scene)}", span), Axis("L*(α) / L(θ̂)", (0, 1), (0, 0.12)), marks, key
        )

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        if self._found is None or self.stale:
            return
        best, scene = self._found.induced, self.store.scene
        nearest = np.where(best.height > -np.inf, np.abs(best.alpha - x), np.inf).argmin()
        self.store.edit(edits.set_guess, {i: best.theta[i, nearest] for i in scene.model.free})


def _lower_branches(net: Net) -> list[Mark]:
    """Where τ turns back, the likelihood is folded over itself."""
    alpha, height, way = net.alpha[0], net.height[0], np.sign(np.diff(net.alpha[0]))
    live = net.joined[0] & (np.minimum(height[1:], height[:-1]) > -8)
    if not ((way[live] > 0).any() and (way[live] < 0).any()):
        return []
    runs = np.flatnonzero(np.diff(np.r_[False, live, False])).reshape(-1, 2)
    return [Trail(alpha[a : b + 1], np.exp(height[a : b + 1]), theme.DATA) for a, b in runs[:40]]


class BiasTable(Table):
    """Maximum likelihood survives a transformation. Unbiasedness does not."""

    optional = 2

    def __init__(self) -> None:
        super().__init__("The parameter and the target", most_rows=2)

    @staticmethod
    def _targets(scene: Scene) -> tuple[str, str]:
        return scene.family.names[tau_axes(scene)[0]], tau_on_show(scene)

    def requests(self, scene: Scene) -> Sequence[Request]:
        contests = [Contest(text, ("mle",)) for text in self._targets(scene)]
        here = (ask(estimates_here, scene.problem, each, scene.seed) for each in contests)
        return *here, *(ask(sampling, scene.problem, each, scene.repeats) for each in contests)

    def show_results(self, scene: Scene, *results: Sequence[float | Reason]) -> None:
        stand_in = "The fit stands in for the truth, in a parametric bootstrap. " * scene.own_data
        headings = (
            Cell("Quantity"),
            Cell("Maximum likelihood estimate", "That of τ(θ) is τ(θ̂): this is invariance."),
            Cell(
                "Its bias, by bootstrap" if scene.own_data else "Its bias, by simulation",
                f"{stand_in}Bias does not carry over from θ to τ(θ). After the ± is its Monte "
                "Carlo standard error.",
            ),
        )
        rows = []
        for text, [here], found in zip(self._targets(scene), results[:2], results[2:], strict=True):
            name = Cell(menus.target_label(scene.model, text), text, bold=True)
            value = "none" if isinstance(here, Reason) else wording.number(here, 6)
            withheld = Cell("hidden with the truth", WITHHELD, theme.MUTED)
            bias = withheld if scene.truth_hidden else _bias(found, headings[2].tip)
            rows.append([name, Cell(value, headings[1].tip), bias])
        self.show_rows(headings, rows)


def _bias(found: object, tip: str) -> Cell:
    found = found.distributions[0] if isinstance(found, Sampling) else found
    found = found.performance.bias if isinstance(found, Distribution) else found
    if isinstance(found, Reason):
        return Cell(f"none: {found.text}", wording.sentence(found), theme.MUTED)
    return Cell(wording.simulated(found), tip) if isinstance(found, Figure) else Cell("…")
