"""Many samples' log-likelihoods: closing in on their limit, and growing sharp."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mlegui.core.asymptotics.slices import Slice
from mlegui.gui import theme
from mlegui.gui.panels.estimates import truth_entry, truth_ink
from mlegui.gui.panels.large_n import common
from mlegui.gui.plotting.marks import Line, Mark, Points, Rule
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.plotting.sheaf import Sheaf
from mlegui.gui.store import Store
from mlegui.study.large_n import options
from mlegui.study.large_n.likelihoods import (
    SHARP_FALL,
    Averaged,
    Curve,
    Sharpness,
    averaged,
    sharpness,
)
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_AVERAGED = (
    "Each thin curve is one sample's log-likelihood divided by n: an average of log p(x; θ). As n "
    "grows, all of them close in on its expectation."
)
_ALIGNED = (
    "The same curves, each moved up or down to pass through 0 at the truth. Their limit is minus "
    "the Kullback–Leibler divergence from the truth, which is never above 0."
)
_SHARPNESS = (
    "Each curve is one sample's log-likelihood, less its maximum. A sharp peak pins the parameter "
    "down, and a flat one leaves it open. Information measures that sharpness."
)
_THIS = theme.Ink(theme.ESTIMATE.colour, 1.6)
_PEAK = theme.Ink(theme.ESTIMATE.colour, shape=theme.Shape.CROSS)


def _request(function: Callable[..., Any], scene: Scene) -> Request:
    source, index = options.source(scene), options.parameter(scene)
    return ask(function, source, index, options.size(scene), scene.seed, scene.draw)


def _axis(along: Slice, curve: Curve) -> Axis:
    label = along.symbol if along.inverted else along.parameter.label
    return Axis(label, (curve.values[0], curve.values[-1]), (0.02, 0.02), along.domain.integer)


class AveragedPanel(common.GrowingPanel):
    def __init__(self, store: Store, aligned: bool) -> None:
        title = "Lined up at the truth" if aligned else "Average log-likelihoods"
        super().__init__(store, title, _ALIGNED if aligned else _AVERAGED)
        self._aligned = aligned

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (_request(averaged, scene),)

    def draw(self, scene: Scene, found: Averaged) -> Picture:
        along = found.slice

        def placed(curve: Curve) -> Curve:
            level = curve.loglik[np.abs(curve.values - along.origin).argmin()]
            return Curve(curve.values, curve.loglik - level) if self._aligned else curve

        expected, curves = placed(found.expected), [placed(curve) for curve in found.curves]
        peaks = np.array([np.array(curve)[:, curve.loglik.argmax()] for curve in curves])
        marks: list[Mark] = [
            Sheaf(curves, theme.Ink(_THIS.colour, strength=0.4)),
            Rule(truth_ink(scene), x=along.origin),
            Line(*expected, theme.CURVE),
            Points(peaks[:, 0], peaks[:, 1], _PEAK, 2.8),
        ]
        if along.domain.integer:
            marks.append(Points(expected.values, expected.loglik, theme.CURVE, 2.6))
        limit = "−KL(θ* ‖ θ)" if self._aligned else "E log p(X; θ)"
        key = [
            Entry(limit, theme.CURVE, "The limit, worked out from the model.", line=True),
            truth_entry(scene, along.origin),
            Entry("peaks", _PEAK, "The highest point of each curve, within the plot."),
        ]
        if not scene.own_data:
            marks.insert(1, Line(*curves[0], _THIS))
            key.append(Entry("this sample", _THIS, "The sample in the other views.", line=True))
        heights = expected.loglik[np.isfinite(expected.loglik)]
        top, fall = heights.max(), min(np.ptp(heights), 1.0) or 1.0
        label = "(ℓ(θ) − ℓ(θ*))/n" if self._aligned else "ℓ(θ)/n"
        y = Axis(label, (top - 1.2 * fall, top + (0.45 if self._aligned else 0.9) * fall), (0, 0))
        title = "" if self._aligned else f"Average log-likelihoods at n = {found.n:,}"
        return Picture(_axis(along, expected), y, marks, key, title)


class SharpnessPanel(common.GrowingPanel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Sharp against flat", _SHARPNESS)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (_request(sharpness, scene),)

    def draw(self, scene: Scene, found: Sharpness) -> Picture:
        marks: list[Mark] = [Rule(truth_ink(scene), x=found.slice.origin)]
        key = []
        for (n, curves), ink in zip(found.bundles.items(), (theme.FAINT, _THIS), strict=True):
            marks.append(Sheaf(curves, ink))
            key.append(Entry(f"n = {n:,}", ink, f"Samples of {n:,}.", line=True))
        key.append(truth_entry(scene, found.slice.origin))
        x = _axis(found.slice, next(iter(found.bundles.values()))[0])
        return Picture(x, Axis("ℓ less its maximum", (-SHARP_FALL, 0), (0, 0.04)), marks, key)
