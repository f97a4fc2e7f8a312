"""The prior and the posterior, over the likelihood."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlegui.gui import theme
from mlegui.gui.panels.estimating.along import marker, truth_rule, written
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.marks import Line, Mark, Spot, Stems
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink, Shape
from mlegui.study import menus, priors, wording
from mlegui.study.estimating.posterior import Updating, prior_knobs, updating
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_PRIOR = Ink(theme.MUTED, 2.0, (4.0, 2.0))
_POSTERIOR = Ink(theme.VIOLET, 2.4)


class PosteriorPanel(Panel):
    def __init__(self, store: Store) -> None:
        about = "The posterior is in proportion to the prior times the likelihood."
        super().__init__(store, "Prior × likelihood → posterior", about)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(updating, scene.problem, tuple(map(scene.knob, prior_knobs(scene)))),)

    def draw(self, scene: Scene, found: Updating) -> Picture:
        [axis], grid, (prior, likelihood, posterior) = scene.model.free, found.grid, found.curves
        low, high = found.span
        top = likelihood.max()
        away = (grid > low + (high - low) / 50) & (grid < high - (high - low) / 50)  # from poles
        top = max(top, posterior[away].max(initial=0), min(prior[away].max(initial=0), 2 * top))
        marks: list[Mark] = [
            Line(grid, likelihood, theme.CURVE, theme.tint(theme.ACCENT, 0.1)),
            Line(grid, prior, _PRIOR),
            Line(grid, posterior, _POSTERIOR),
            *truth_rule(scene.problem.truth, axis),
            *marker("estimate", found.mle, likelihood.max()),
        ]
        key = [
            Entry(f"prior {_named(found.family, found.prior)}", _PRIOR, "Before the data.", True),
            Entry("likelihood", theme.CURVE, "Scaled here to an area of 1.", True),
            Entry(
                f"posterior {_named(found.family, found.posterior)}", _POSTERIOR, self.about, True
            ),
        ]
        pair = priors.conjugate(scene.model)
        assert pair is not None
        menu = menus.estimators(scene.model, pair.parameter)
        summaries = zip(
            pair.offers, (found.mean, found.mode), (Shape.DOT, Shape.TRIANGLE), strict=False
        )
        for offer, value, shape in summaries:
            ink = replace(theme.estimator_ink(menu.index(offer)), shape=shape)
            height, name = np.interp(value, grid, posterior), offer.label.removeprefix("Posterior ")
            marks.append(Stems(np.array([value]), np.array([height]), ink, radius=0))
            marks.append(Spot(value, height, ink, tip=offer.label))
            key.append(Entry(f"{name} {written(value, found.span)}", ink, offer.label))
        parameter = scene.family.parameters[axis]
        x = Axis(parameter.label, found.span, (0.03, 0.03), least_tick=parameter.domain.low)
        return Picture(x, Axis("density", (0, top), (0, 0.12)), marks, key)


def _named(family: str, values: Sequence[float]) -> str:
    return f"{family}({', '.join(wording.number(value).replace(',', '') for value in values)})"
