"""The likelihood L and the log-likelihood ℓ, with the guess to drag."""

from collections.abc import Hashable, Sequence

from mlegui.gui import theme
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.terrain import Terrain
from mlegui.gui.plotting.picture import Entry, Picture
from mlegui.gui.store import Store
from mlegui.study import edits, wording
from mlegui.study.landscape import Landscape, Place, guess, landscape
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_ABOUT = {
    False: "How probable the data are under each θ. L is far too small to plot as it stands, so "
    "it is drawn as a share of its peak. On a map, the contours are at 1, 10, 25, 50 and 80%.",
    True: "The log of the likelihood, which peaks at the same θ. On a map, the contours lie "
    "0.5, 2, 4.5, 8 and 18 below the peak: about 1, 2, 3, 4 and 6 standard errors out.",
}


class LikelihoodPanel(Panel):
    suits_any_model = True
    default_grip = "guess"

    def __init__(self, store: Store, log: bool) -> None:
        super().__init__(store, "Log-likelihood ℓ(θ)" if log else "Likelihood L(θ)", _ABOUT[log])
        self._log = log

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (
            ask(landscape, scene.problem, scene.axes, scene.profiled),
            ask(guess, scene.problem, scene.axes, scene.guess),
        )

    def draw(self, scene: Scene, land: Landscape, place: Place) -> Picture:
        terrain = Terrain(land, self._log)
        x, y = terrain.axes(place.theta)
        marks = [*terrain.ground(x.range), *terrain.landmarks()]
        marks += terrain.marker("guess", place.theta, place.loglik - land.loglik)
        key = self._log_key(land, place) if self._log else self._key(land, place)
        how = ", profile" if scene.profiled else ", slice"
        return Picture(x, y, marks, key, self.title + how * (land.model.dimension > 2))

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        self.store.edit(edits.set_guess, dict(zip(self.store.scene.axes, (x, y), strict=False)))

    @staticmethod
    def _key(land: Landscape, place: Place) -> list[Entry]:
        peak, here = wording.likelihood(land.loglik), wording.likelihood(place.loglik)
        return [
            Entry(f"L(θ̂) = {peak}", theme.ESTIMATE, "The likelihood at its peak."),
            Entry(f"L(θ) = {here}", theme.GUESS, "The likelihood at your guess."),
        ]

    @staticmethod
    def _log_key(land: Landscape, place: Place) -> list[Entry]:
        peak, here = (wording.number(value, resolving=0.5) for value in (land.loglik, place.loglik))
        return [
            Entry(f"ℓ(θ̂) = {peak}", theme.ESTIMATE, "The log-likelihood at its peak."),
            Entry(f"ℓ(θ) = {here}", theme.GUESS, "The log-likelihood at your guess."),
        ]
