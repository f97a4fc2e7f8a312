"""The options of the Likelihood view."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton

from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.controls.control import Choice, Row, set_shown
from mlegui.gui.controls.dial import Dial
from mlegui.gui.controls.knobs import Knobs
from mlegui.gui.controls.number_box import NumberBox
from mlegui.gui.controls.section_picker import KINDS
from mlegui.gui.store import Store
from mlegui.gui.text import described, label, tooltip
from mlegui.gui.worker import Answer
from mlegui.study import edits, priors
from mlegui.study.dataset import MAX_VALUES
from mlegui.study.estimating import options, posterior
from mlegui.study.estimating.curves import guessed_value
from mlegui.study.estimating.invariance import presets, tau_axes, tau_on_show
from mlegui.study.estimating.options import Estimating, along, guessed
from mlegui.study.landscape import guess_ranges
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_HIDE = "Cover the curves and the estimate. Sliding the guess uncovers what it passes over."
_TAU = "Any formula in the parameters, such as exp(mean) or (p - 0.5)^2. Press Enter."


def _values(answers: Sequence[Answer | None]) -> list[object] | None:
    """All of them, or None while any is awaited or refused."""
    values = [answer.value for answer in answers if answer and not isinstance(answer.value, Reason)]
    return values if len(values) == len(answers) else None


class CutPicker(Row):
    """With several free parameters: which to draw against, and what the others do meanwhile."""

    def __init__(self, store: Store, profiles: bool = True) -> None:
        super().__init__(store)
        self.parameter, self.kind = Choice("Parameter across"), Choice("Slice or profile")
        self.kind.setToolTip(tooltip(KINDS))
        self.lay_out(self.kind, label("along"), self.parameter)
        self.kind.setVisible(profiles)
        self.parameter.activated.connect(
            lambda: store.edit(edits.set_axis, 0, self.parameter.value)
        )
        self.kind.activated.connect(
            lambda: store.edit(edits.set_options, Estimating, profiled=self.kind.value)
        )
        self.hide()

    def follow(self, scene: Scene) -> None:
        set_shown(self, scene.model.dimension > 1)
        names = ((scene.family.parameters[i].label, i) for i in scene.model.free)
        self.parameter.offer(names, along(scene).axis)
        self.kind.offer((("Profile", True), ("Slice", False)), along(scene).profiled)


class GuessBox(Row):
    def __init__(self, store: Store, symbol: str = "θ") -> None:
        super().__init__(store)
        self.box = described(NumberBox("", characters=8), f"Your guess {symbol}", "Type a value.")
        self.value: float | None = None
        self.reach = 0.0  # the width of the values that are worth guessing
        self.lay_out(label(f"{symbol} =", theme.GUESS.colour), self.box)
        self.box.entered.connect(lambda value: store.edit(options.type_guess, value))
        self.box.refused.connect(store.refused)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return ask(guessed_value, along(scene), guessed(scene)), ask(guess_ranges, scene.problem)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        self.box.setEnabled(not any(a and isinstance(a.value, Reason) for a in answers))
        match _values(answers):
            case [float(value), dict(ranges)]:
                low, high = ranges[along(scene).axis]
                self.value, self.reach = value, high - low
                self.box.show_value(value, self.reach / 5)
            case _:
                self.value = None


class Pins(GuessBox):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.pin = described(QPushButton("Pin"), tip="Keep this guess, to compare with others.")
        self.clear = described(QPushButton("Clear pins"))
        self.hidden = described(QCheckBox("Hide the curve"), tip=_HIDE)
        for widget in (self.pin, self.clear, self.hidden):
            self.row.addWidget(widget)
        self.pin.clicked.connect(self._pin)
        self.clear.clicked.connect(lambda: store.edit(edits.set_options, Estimating, pins=()))
        self.hidden.clicked.connect(lambda hidden: store.edit(options.hide, hidden))
        self._slid_to: float | None = None
        store.changed.connect(self._uncover)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        super().present(scene, answers)
        self.pin.setEnabled(self.box.isEnabled())
        self.clear.setEnabled(bool(options.pins(scene)))
        self.hidden.setChecked(scene.option(Estimating).hidden)

    def _pin(self) -> None:
        typed = self.store.scene.guess[along(self.store.scene).axis]  # it may not be on show yet
        if (value := self.value if typed is None else typed) is not None:
            self.store.edit(options.pin, value)

    def _uncover(self) -> None:
        """What the guess passes over in a drag, of a plot or a slider. A jump uncovers nothing."""
        scene = self.store.scene
        sliding = self.store.dragging and self.isVisible() and scene.option(Estimating).hidden
        now = scene.guess[along(scene).axis] if sliding else None
        last, self._slid_to = self._slid_to, now
        if now is None:
            return
        if last is None and self.value is not None and abs(now - self.value) < self.reach / 12:
            last = self.value  # the drag's first step, which is too short to be a jump
        if last not in (None, now):
            self.store.edit(options.uncover, last, now)


class ObservationPicker(Row):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        tip = "The observation whose term is picked out."
        self.dial = Dial(store, "observation", "The observation", (1, 2), (1, MAX_VALUES), tip)
        self.dial.changed.connect(self._pick)
        self.lay_out(self.dial)
        self.setFixedWidth(theme.LINE * 15)

    def follow(self, scene: Scene) -> None:
        n = scene.problem.n
        self.dial.show_value(min(scene.option(Estimating).observation + 1, n), (1, n))

    def _pick(self, number: int) -> None:
        observation = min(number, self.store.scene.problem.n) - 1
        self.store.edit(edits.set_options, Estimating, observation=observation)


class TauPicker(Row):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.menu = Choice("Usual targets")
        self.box = described(QLineEdit(), "The target τ, as a formula", _TAU)
        self.box.setFixedWidth(theme.LINE * 13)
        self._shown = ""
        self.lay_out(self.menu, label("τ(θ) ="), self.box)
        self.menu.activated.connect(lambda: store.edit(options.set_tau, self.menu.value))
        self.box.editingFinished.connect(self._read)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(presets, scene.problem, tau_axes(scene)[0]),)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        text = tau_on_show(scene)
        if text != self._shown:
            self._shown = text
            self.box.setText(text)
            self.box.setCursorPosition(0)
        if self.store.dragging:  # the presets follow the data, and would jog the row
            return
        items = [(quantity.label, quantity.formula) for quantity in scene.targets]
        match _values(answers):
            case [tuple(folded)]:
                items += [(f"not one-to-one: {each.label}", each.formula) for each in folded]
        items += [("formula", text)] * (text not in (formula for _, formula in items))
        self.menu.offer(items, text)

    def _read(self) -> None:
        """A formula that is refused stays in the box, to be mended."""
        if self.box.isModified():
            self.box.setModified(False)
            self._shown = self._shown if self.box.text().strip() else ""
            self.store.edit(options.set_tau, self.box.text())


class PriorControl(Row):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.knobs = Knobs(store, posterior.prior_knobs, in_a_row=True)
        self.compete = described(
            QCheckBox("Posterior mean and mode as estimators"),
            tip="Tick them in the list of estimators, to see their bias and variance.",
        )
        self.hold = QPushButton()
        self._estimates: dict[int, float] = {}
        self.lay_out(self.knobs, self.compete, self.hold)
        self.row.setSpacing(16)
        self.row.setStretch(0, 1000)
        self.row.addStretch(1)
        self.compete.clicked.connect(lambda on: store.edit(posterior.enter_posterior, on))
        self.hold.clicked.connect(lambda: store.edit(posterior.hold, self._estimates))

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(posterior.estimates_to_hold, scene.problem),)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        self.knobs.follow(scene)
        pair, held = priors.conjugate(scene.model), posterior.to_hold(scene.model)
        set_shown(self.compete, pair is not None)
        self.compete.setChecked(pair is not None and set(pair.offers) <= set(scene.offers))
        match _values(answers):
            case [dict(estimates)]:
                self._estimates = estimates
            case _:
                self._estimates = {}
        set_shown(self.hold, bool(held))
        names = " and ".join(scene.family.parameters[i].symbol for i in held)
        self.hold.setText(
            f"Take {names} as known"
            + ", at its estimate" * bool(scene.own_data and self._estimates)
        )
