"""The paths of gradient ascent and Newton's method, from a start that can be dragged."""

from collections.abc import Hashable, Sequence

import numpy as np

from mlegui.gui import theme
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.terrain import Terrain
from mlegui.gui.plotting.marks import Spot, Trail
from mlegui.gui.plotting.picture import Entry, Picture
from mlegui.gui.store import Store
from mlegui.study import edits, wording
from mlegui.study.landscape import Landscape, Place, Race, guess, landscape, race
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_START = theme.Ink(theme.TEXT, shape=theme.Shape.TRIANGLE)
_NAMES = {"gradient": "Gradient", "newton": "Newton"}
_ABOUT = (
    "Two textbook ways to climb ℓ, with no safeguards. Drag the start and watch them succeed or "
    "fail. The estimate itself comes from a safeguarded search."
)


class OptimisersPanel(Panel):
    default_grip = "start"

    def __init__(self, store: Store) -> None:
        super().__init__(store, "Optimiser trajectories", _ABOUT)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (
            ask(landscape, scene.problem, scene.axes, False),
            ask(race, scene.problem, scene.axes, scene.start),
            ask(guess, scene.problem, scene.axes, scene.guess),
        )

    def draw(self, scene: Scene, land: Landscape, run: Race, place: Place) -> Picture:
        terrain, axes = Terrain(land, log=True, backdrop=True), land.section.axes
        x, y = terrain.axes(run.start, place.theta)
        marks, key = terrain.ground(x.range), []
        tips = {
            "gradient": f"θ ← θ + step · ∇ℓ, with a step of {wording.number(run.step_size)}.",
            "newton": "θ ← θ − H⁻¹∇ℓ: a jump to the top of the parabola that matches ℓ here.",
        }
        for name, path in run.paths.items():
            ink = theme.OPTIMISERS[name]
            up = path.theta[axes[1]] if terrain.flat else terrain.level(path.height)
            if not terrain.flat:  # where L = 0, end at the foot of the plot
                up = np.where(path.height == -np.inf, y.range[0], up)
            marks.append(Trail(path.theta[axes[0]], up, ink, radius=3))
            key.append(Entry(f"{_NAMES[name]}: {path.verdict}", ink, tips[name]))
        marks += terrain.landmarks() + terrain.marker("guess", place.theta)
        tip = f"{terrain.named(run.start)}\nWhere the optimisers start. Drag it."
        marks.append(Spot(*terrain.position(run.start), _START, "start", "start", tip))
        return Picture(x, y, marks, key)

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        edit = edits.set_start if grip == "start" else edits.set_guess
        self.store.edit(edit, dict(zip(self.store.scene.axes, (x, y), strict=False)))
