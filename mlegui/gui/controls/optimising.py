"""The controls of a race: who runs, from where, with what step size, and how far."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QToolButton, QWidget

from mlegui.core.optimisers import OPTIMISERS
from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.controls.buttons import button
from mlegui.gui.controls.control import Choice, Row, set_shown
from mlegui.gui.controls.dial import Dial
from mlegui.gui.controls.number_box import NumberBox
from mlegui.gui.controls.player import Player
from mlegui.gui.controls.slider import Slider
from mlegui.gui.store import Store
from mlegui.gui.text import Aside, described, label, tooltip
from mlegui.gui.worker import Answer
from mlegui.study import edits, wording
from mlegui.study.optimising import mixing, race
from mlegui.study.optimising.openings import OPENINGS, openings_for
from mlegui.study.optimising.options import (
    HeatOf,
    Optimising,
    entrants,
    heat_of,
    reset_start,
    set_opening,
    set_step_size,
    type_start,
)
from mlegui.study.optimising.race import Race
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene, Simulated

_LIMITS = (30, 100, 300, 1000)
_STEP_SIZE = (
    "The gradient methods move this many times the slope. Too small a step crawls, and too large "
    "a one oscillates or diverges. The default suits these data."
)


def _set_tip(widget: QWidget, tip: str) -> None:
    if widget.toolTip() != (rich := tooltip(tip)):
        widget.setToolTip(rich)


class Racers(Row):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.boxes = {
            name: described(QCheckBox(o.title), o.title) for name, o in OPTIMISERS.items()
        }
        for name, box in self.boxes.items():
            box.clicked.connect(partial(self._toggle, name))
        self.lay_out(*self.boxes.values())
        self.row.addStretch()

    def follow(self, scene: Scene) -> None:
        running = heat_of(scene).names
        for name, box in self.boxes.items():
            reason = OPTIMISERS[name].obstacle(scene.model)
            box.setEnabled(reason is None)
            box.setChecked(name in running)
            _set_tip(box, wording.sentence(reason) if reason else OPTIMISERS[name].rule)

    def _toggle(self, name: str, *_: bool) -> None:
        benched = self.store.scene.option(Optimising).benched ^ {name}
        self.store.edit(edits.set_options, Optimising, benched=benched)


class OptimiserChoice(Row):
    """The one optimiser to look at, beside its rule."""

    def __init__(self, store: Store, heat: HeatOf) -> None:
        super().__init__(store)
        self._heat, self.choice, self.rule = heat, Choice("Optimiser"), Aside()
        self.choice.activated.connect(
            lambda: store.edit(edits.set_options, Optimising, chosen=self.choice.value, step=0)
        )
        self.lay_out(self.choice, self.rule)
        self.row.setStretch(1, 1)

    def follow(self, scene: Scene) -> None:
        [name] = self._heat(scene).names
        self.choice.offer(((OPTIMISERS[n].title, n) for n in entrants(scene.model)), name)
        self.rule.setText(OPTIMISERS[name].formula)
        _set_tip(self, OPTIMISERS[name].rule)


class _RaceRow(Row):
    """Follows a race as it is run, and is disabled while there is none."""

    def __init__(self, store: Store, heat: HeatOf) -> None:
        super().__init__(store)
        self.heat, self.current = heat, False

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(race.race, self.heat(scene)),)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        [answer] = answers
        self.current = answer is not None
        if answer:
            self.setEnabled(isinstance(answer.value, Race))
            if isinstance(answer.value, Race):
                self.show_race(scene, answer.value)

    def show_race(self, scene: Scene, found: Race) -> None:
        raise NotImplementedError


class StepSize(_RaceRow):
    def __init__(self, store: Store, heat: HeatOf) -> None:
        super().__init__(store, heat)
        self.dial = Dial(store, "step size", "The step size", (0.01, 1), tip=_STEP_SIZE)
        self.dial.changed.connect(partial(store.edit, set_step_size))
        self.lay_out(self.dial)
        self.setFixedWidth(14 * theme.LINE)

    def show_race(self, scene: Scene, found: Race) -> None:
        self.dial.setEnabled(any(OPTIMISERS[name].sized for name in found.paths))
        usual = found.usual_step_size
        self.dial.show_value(found.step_size, (usual / 30, usual * 30))


class StartBoxes(_RaceRow):
    def __init__(self, store: Store, heat: HeatOf) -> None:
        super().__init__(store, heat)
        self._start: tuple[float, ...] = ()
        self.boxes: dict[int, NumberBox] = {}
        self._shown: tuple[object, ...] = ()
        self._parts: list[QWidget] = []
        tip = "Go back to the default start and step size."
        self.reset = button("Reset", tip, lambda: store.edit(reset_start))
        self.reset.setFixedWidth(3 * theme.LINE + 4)
        self.lay_out(label("start", theme.MUTED), self.reset)
        self.row.setSpacing(3)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        if self._shown != (shown := (scene.family, scene.model.free)):
            self._shown = shown
            self._rebuild(scene)
            self.setEnabled(False)  # until this model's race says where it starts
        super().present(scene, answers)

    def show_race(self, scene: Scene, found: Race) -> None:
        self._start = tuple(found.start.tolist())
        for (i, box), unit in zip(self.boxes.items(), found.course.units[:, 0], strict=True):
            box.show_value(self._start[i], unit)

    def _rebuild(self, scene: Scene) -> None:
        for part in self._parts:
            part.hide()
            part.deleteLater()
        self.boxes, self._parts = {}, []
        for i in scene.model.free:
            parameter, room = scene.family.parameters[i], 5 if len(scene.model.free) > 3 else 7
            self.boxes[i] = box = NumberBox(f"Start of {parameter.name}", characters=room)
            box.setToolTip(tooltip(f"Where {parameter.name} starts."))
            box.entered.connect(partial(self._enter, i))
            box.refused.connect(self.store.refused)
            self._parts += [label(f" {parameter.symbol}"), box]
        for k, part in enumerate(self._parts):
            self.row.insertWidget(1 + k, part)

    def _enter(self, index: int, value: float) -> None:
        self.store.edit(type_start, self._start, index, value)


class StepLimit(Row):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.choice = described(Choice(""), "Most steps", "How many steps an optimiser may take.")
        self.choice.activated.connect(
            lambda: store.edit(edits.set_options, Optimising, most_steps=self.choice.value)
        )
        self.lay_out(self.choice)

    def follow(self, scene: Scene) -> None:
        limits = ((f"≤ {limit} steps", limit) for limit in _LIMITS)
        self.choice.offer(limits, scene.option(Optimising).most_steps)


class Playback(_RaceRow):
    """Steps through a race. `field` is the option that holds the place, where None is the end.

    With `strides`, the places are the steps themselves, so the last iterate is not one.
    """

    def __init__(self, store: Store, heat: HeatOf, field: str, strides: bool = False) -> None:
        super().__init__(store, heat)
        self._field, self._strides, self._last = field, strides, 0
        self.player = Player(
            store,
            "Play the steps",
            self._following,
            partial(self._at, place=0),
            350,
            lambda: self.current,
        )
        self.back, self.forward = (
            described(QToolButton(), name, name) for name in ("Step back", "Step forward")
        )
        for each, arrow, side in (
            (self.back, Qt.ArrowType.LeftArrow, -1),
            (self.forward, Qt.ArrowType.RightArrow, 1),
        ):
            each.setArrowType(arrow)
            each.setAutoRepeat(True)
            each.clicked.connect(partial(self._nudge, side))
        self.slider, self.count = Slider(store, "Step", (0, 1), whole=True), label()
        self.slider.moved.connect(lambda place: self._go(int(place)))
        self.count.setFixedWidth(round(theme.metrics().horizontalAdvance("step 1000")) + 4)
        self.lay_out(self.player, self.back, self.forward, self.slider, self.count)
        self.row.setSpacing(3)

    def show_race(self, scene: Scene, found: Race) -> None:
        self._last = max(found.steps - self._strides, 0)
        # A long run is played faster, so that it takes no more than about ten seconds.
        if (
            interval := max(min(500, 10_000 // (self._last + 1)), 30)
        ) != self.player.timer.interval():
            self.player.timer.setInterval(interval)
        place = self._place(scene)
        self.slider.show_value(place, (0, max(self._last, 1)))
        self.count.setText(f"step {place + self._strides}")

    def _place(self, scene: Scene) -> int:
        place = getattr(scene.option(Optimising), self._field)
        return self._last if place is None else min(place, self._last)

    def _at(self, scene: Scene, place: int) -> Scene:
        # Left at its end, a race stays whole however long it then becomes.
        whole = place >= self._last and getattr(Optimising, self._field) is None
        chosen = None if whole else min(max(place, 0), self._last)
        return edits.set_options(scene, Optimising, **{self._field: chosen})

    def _following(self, scene: Scene) -> Scene | None:
        return self._at(scene, place + 1) if (place := self._place(scene)) < self._last else None

    def _go(self, place: int) -> None:
        self.player.pause()
        self.store.edit(self._at, place)

    def _nudge(self, side: int, *_: bool) -> None:
        self._go(self._place(self.store.scene) + side)


class Openings(Row):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.buttons = {
            name: button(text, tip, partial(store.edit, set_opening, name))
            for name, (text, tip) in OPENINGS.items()
        }
        self.lay_out(label(" Start EM from:", theme.MUTED), *self.buttons.values())
        self.row.addStretch()

    def follow(self, scene: Scene) -> None:
        offered = openings_for(scene.model)
        for name, each in self.buttons.items():
            set_shown(each, name in offered)


class VanishingWeight(Row):
    _TIP = "Set the last true weight to 0, and draw a sample whose fit has that weight at 0 too."

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._source: Simulated | Reason | None = None
        self.button = button("A weight that ends at 0", self._TIP, self._simulate)
        self.lay_out(self.button)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(mixing.vanishing_weight, scene.problem),)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        self._source = source = answers[0].value if answers[0] else None
        self.button.setEnabled(not isinstance(source, Reason))
        _set_tip(self.button, source.text if isinstance(source, Reason) else self._TIP)

    def _simulate(self) -> None:
        if isinstance(self._source, Simulated):
            self.store.edit(mixing.simulate, self._source)
