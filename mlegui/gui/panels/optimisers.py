"""The paths of gradient ascent and Newton's method, from a start that can be dragged."""

from collections.abc import Hashable, Sequence

from mlegui.gui.panels.optimising.grounds import Country, start_spot, trails, verdicts
from mlegui.gui.panels.panel import Panel
from mlegui.gui.plotting.picture import Picture
from mlegui.gui.store import Store
from mlegui.study import edits
from mlegui.study.landscape import Landscape, Place, guess, landscape
from mlegui.study.optimising.race import Race, preview
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_ABOUT = (
    "Two textbook ways to climb ℓ, with no safeguards, each until ℓ is within 0.001 of its peak. "
    "Drag the start and watch them succeed or fail. The Optimisers view has more. The estimate "
    "itself comes from a safeguarded search."
)


class OptimisersPanel(Panel):
    default_grip = "start"

    def __init__(self, store: Store) -> None:
        super().__init__(store, "Optimiser trajectories", _ABOUT)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (
            ask(landscape, scene.problem, scene.axes, False),
            ask(preview, scene.problem, scene.axes, scene.start),
            ask(guess, scene.problem, scene.axes, scene.guess),
        )

    def draw(self, scene: Scene, land: Landscape, run: Race, place: Place) -> Picture:
        ground = Country(land, run.course)
        x, y = ground.axes(run.start, place.theta)
        marks = [*ground.terrain.ground(x.range), *trails(ground, run.paths), *ground.landmarks()]
        marks += [*ground.terrain.marker("guess", place.theta), start_spot(ground, run)]
        return Picture(x, y, marks, verdicts(run))

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        edit = edits.set_start if grip == "start" else edits.set_guess
        self.store.edit(edit, dict(zip(self.store.scene.axes, (x, y), strict=False)))
