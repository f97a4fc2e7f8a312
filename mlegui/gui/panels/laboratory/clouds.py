"""The cloud of estimates of two parameters, with the information ellipse."""

from collections.abc import Sequence

import numpy as np

from mlegui.core.estimators import METHODS
from mlegui.core.types import Reason
from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.panels.estimates import counted, titled, truth_ink
from mlegui.gui.panels.laboratory.clicks import HINT, OpeningPanel
from mlegui.gui.plotting.batches import Dust
from mlegui.gui.plotting.marks import Mark, Points, Spot, Trail
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.gui.theme import Ink
from mlegui.study import wording
from mlegui.study.laboratory.clouds import MOST_POINTS, Clouds, clouds
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_ABOUT = (
    f"Each speck is one sample's estimate of both parameters; the first {MOST_POINTS:,} are drawn."
)
_ELLIPSE = (
    "Large-sample theory expects this share of the maximum likelihood estimates inside the "
    "ellipse, whose shape is the inverse of the whole sample's information."
)
_OUTLINE = Ink(theme.TEXT, 1.5)


class CloudPanel(OpeningPanel):
    tells_truth = True

    def __init__(self, store: Store, method: str) -> None:
        super().__init__(store, METHODS[method], _ABOUT + HINT)
        self._method = method
        self._speck = Ink(theme.estimator_ink([*METHODS].index(method)).colour, strength=0.6)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(clouds, scene.problem, scene.axes, scene.repeats),)

    def draw(self, scene: Scene, found: Clouds) -> Picture:
        if isinstance(cloud := found.by_method[self._method], Reason):
            raise Refusal(f"{self.title} gives no estimates here: {cloud.text}.")
        if not cloud.count:
            raise Refusal("None of these samples has an estimate. Try a larger n.")
        self.among, self._points, spans = found.done, cloud.points, np.array(found.spans)
        marks: list[Mark] = [Dust(cloud.points[0], cloud.points[1], self._speck)]
        if isinstance(found.covariance, Reason):
            key = [Entry(f"No information ellipse: {found.covariance.text}.")]
        else:
            ring, inside = found.ellipse(scene.level), wording.share(cloud.inside(scene.level))
            marks.append(Trail(ring[0], ring[1], _OUTLINE))
            spans = np.c_[np.c_[spans, ring].min(axis=1), np.c_[spans, ring].max(axis=1)]
            text = f"{100 * scene.level:.4g}% information ellipse: holds {inside}"
            key = [Entry(text, _OUTLINE, _ELLIPSE, line=True)]
        marks.append(Points(found.truth[0], found.truth[1], Ink(theme.PAPER), 9))
        marks.append(Spot(found.truth[0], found.truth[1], truth_ink(scene)))
        key.insert(0, Entry("fit θ̂" if scene.own_data else "truth θ*", truth_ink(scene)))
        off = int(((cloud.points < spans[:, :1]) | (cloud.points > spans[:, 1:])).any(axis=0).sum())
        notes = counted({"on a boundary": cloud.boundary, "failed": cloud.failed})
        notes += f"; {MOST_POINTS:,} drawn" * (found.done > MOST_POINTS)
        key.append(
            Entry(wording.count(found.done, "sample") + notes + counted({"off the plot": off}))
        )
        x, y = (
            Axis(f"estimates of {scene.family.parameters[i].label}", (low, high), (0.02, 0.02))
            for i, (low, high) in zip(scene.axes, spans.tolist(), strict=True)
        )
        return Picture(x, y, marks, key, titled(scene, self.title))

    def replicate_at(self, x: float, y: float) -> int | None:
        return self.nearest(self._points[0], self._points[1], x, y)
