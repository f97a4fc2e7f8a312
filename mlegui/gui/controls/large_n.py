"""The Large n view's options: the sample size with its play button, and what is looked at."""

import time
from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox

from mlegui.core.simulate import MAX_N
from mlegui.gui import theme
from mlegui.gui.controls.control import Choice, Row, set_shown
from mlegui.gui.controls.dial import Dial
from mlegui.gui.controls.number_box import NumberBox
from mlegui.gui.controls.player import Player
from mlegui.gui.panels.large_n.common import paths_request
from mlegui.gui.panels.large_n.consistency import tolerance
from mlegui.gui.store import Store
from mlegui.gui.text import described, label
from mlegui.gui.worker import Answer
from mlegui.study import edits
from mlegui.study.large_n import options
from mlegui.study.large_n.options import LargeN
from mlegui.study.large_n.paths import Paths
from mlegui.study.requests import Request
from mlegui.study.scene import Scene

_FRAME_MS = 350
_PATIENCE = 1.0  # seconds that a frame of the animation waits for its samples
_ROOT_N = "Keep the theorem's own scaling even where it is wrong, and watch it fail as n grows."


class SizeControl(Row):
    """The animation moves on only when `ready()`."""

    def __init__(self, store: Store, ready: Callable[[], bool]) -> None:
        super().__init__(store)
        self._stepped = 0.0
        self.player = Player(
            store, "Let n grow", self._step, lambda s: options.set_size(s, 1), _FRAME_MS, ready
        )
        self.dial = Dial(store, "n", "The sample size", (1, 1000), (1, MAX_N))
        self.horizon = described(Choice(""), "Largest n", "How far the paths and Play go.")
        self.lay_out(self.player, self.dial, label("up to"), self.horizon)
        self.row.setStretchFactor(self.dial, 1)
        self.dial.changed.connect(lambda n: store.edit(options.set_size, n))
        self.horizon.activated.connect(lambda: store.edit(options.set_horizon, self.horizon.value))

    def patient(self) -> bool:
        """Whether the frame being played is still worth waiting for."""
        return self.player.playing and time.monotonic() - self._stepped < _PATIENCE

    def follow(self, scene: Scene) -> None:
        top = options.horizon(scene)
        self.dial.show_value(options.size(scene), (1, top))
        self.horizon.offer(((f"{n:,}", n) for n in sorted({*options.HORIZONS, top})), top)

    def _step(self, scene: Scene) -> Scene | None:
        self._stepped = time.monotonic()
        return options.grown(scene)


class EstimatorControl(Row):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.choice = described(
            Choice(""), "Estimator", "Which of the ticked estimators to look at."
        )
        self.choice.setMaximumWidth(13 * theme.LINE)
        self.lay_out(self.choice)
        self.choice.activated.connect(
            lambda: store.edit(edits.set_options, LargeN, estimator=self.choice.value)
        )

    def follow(self, scene: Scene) -> None:
        set_shown(self, bool(scene.offers))
        if scene.offers:
            chosen = scene.offers[options.focus(scene)].formula
            self.choice.offer(((offer.label, offer.formula) for offer in scene.offers), chosen)


class ParameterControl(Row):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.choice = described(Choice(""), "Parameter", "The parameter that ℓ is drawn along.")
        self.lay_out(label("along"), self.choice)
        self.choice.activated.connect(
            lambda: store.edit(edits.set_options, LargeN, parameter=self.choice.value)
        )

    def follow(self, scene: Scene) -> None:
        set_shown(self, len(scene.model.free) > 1)
        named = ((scene.family.parameters[i].label, i) for i in scene.model.free)
        self.choice.offer(named, options.parameter(scene))


class ToleranceControl(Row):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.box = described(NumberBox(""), "The tolerance ε", "The half-width of the band.")
        self.lay_out(label("ε"), self.box)
        self.box.entered.connect(lambda value: store.edit(options.set_epsilon, value))
        self.box.refused.connect(store.refused)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (paths_request(scene),)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        if (answer := answers[0]) and isinstance(answer.value, Paths):
            self.box.show_value(tolerance(scene, answer.value))


class ScalingControl(Row):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.box = described(QCheckBox("always √n"), "Always scale by √n", _ROOT_N)
        self.lay_out(self.box)
        self.box.clicked.connect(lambda on: store.edit(edits.set_options, LargeN, root_n=on))

    def follow(self, scene: Scene) -> None:
        self.box.setChecked(scene.option(LargeN).root_n)
