"""The rows of options above the Sampling view's plots."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QPushButton

from mlegui.core.simulate import MAX_REPLICATES
from mlegui.families import CATALOGUE
from mlegui.gui import theme
from mlegui.gui.controls.control import Choice, Hint, set_shown
from mlegui.gui.controls.dial import Dial
from mlegui.gui.controls.number_box import NumberBox
from mlegui.gui.store import Store
from mlegui.gui.text import described, label
from mlegui.gui.worker import Answer
from mlegui.study import edits
from mlegui.study.laboratory import sweeps, wrong_models
from mlegui.study.laboratory.coverage import coverage_lever
from mlegui.study.laboratory.options import (
    Laboratory,
    chosen_epsilon,
    draw_more,
    open_sample,
    set_epsilon,
)
from mlegui.study.requests import Request, ask
from mlegui.study.sampling import Theory, theory
from mlegui.study.scene import Scene

_DIAL = 15  # lines of text wide


def _slim(dial: Dial) -> Dial:
    dial.setFixedWidth(_DIAL * theme.LINE)
    dial.setContentsMargins(8, 0, 0, 0)
    return dial


class DrawRow(Hint):
    def __init__(self, store: Store) -> None:
        self.add = {
            count: described(QPushButton(f"+ {count:,}"), f"Draw {count:,} more samples")
            for count in (1, 10, 1000, 100_000)
        }
        self.add[1].setText("Draw one sample")
        self.again = described(QPushButton("Start again"), "Start again from one sample")
        self.opened = NumberBox("The sample on show", (1, MAX_REPLICATES))
        hint = "Click an estimate to open its sample."
        super().__init__(
            store, hint, *self.add.values(), self.again, label("  sample"), self.opened
        )
        self.opened.entered.connect(self._open)
        self.opened.refused.connect(store.refused)
        for count, button in self.add.items():
            button.clicked.connect(lambda *_, count=count: store.edit(draw_more, count))
        self.again.clicked.connect(
            lambda: store.edit(edits.set_options, Laboratory, drawn=1, opened=None)
        )

    def follow(self, scene: Scene) -> None:
        self.opened.show_value(scene.option(Laboratory).on_show + 1)

    def _open(self, number: int) -> None:
        drawn = self.store.scene.option(Laboratory).drawn
        self.store.edit(open_sample, number - 1, max(drawn, number))


class BandRow(Hint):
    def __init__(self, store: Store) -> None:
        self.arrangement = Choice("Stacked or overlaid")
        self.epsilon = Dial(store, "ε", "The band's half-width ε", (0, 1))
        hint = "Drag the band's edge, or click an estimate to open its sample."
        super().__init__(store, hint, self.arrangement, _slim(self.epsilon))
        self.arrangement.activated.connect(
            lambda: store.edit(edits.set_options, Laboratory, overlaid=self.arrangement.value)
        )
        self.epsilon.changed.connect(partial(store.edit, set_epsilon))

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(theory, scene.problem, scene.contest),)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        ways = ("Stacked", False), ("Overlaid", True)
        self.arrangement.offer(ways, scene.option(Laboratory).overlaid)
        if answers[0] and isinstance(known := answers[0].value, Theory):
            self.epsilon.show_value(chosen_epsilon(scene, known.epsilon), (0, 5 * known.epsilon))


class SweepRow(Hint):
    def __init__(self, store: Store) -> None:
        self.against = Choice("What to vary")
        hint = "Dots are simulated; thick lines are exact. Drag along a plot to move there."
        super().__init__(store, hint, label("against"), self.against)
        self.against.activated.connect(lambda: store.edit(sweeps.choose_lever, self.against.value))

    def follow(self, scene: Scene) -> None:
        offered = ((lever.label, lever) for lever in sweeps.levers(scene))
        self.against.offer(offered, sweeps.chosen_lever(scene))


class CoverageRow(Hint):
    def __init__(self, store: Store) -> None:
        self.against = Choice("What coverage is drawn against")
        hint = "Each sample gives an interval. How many hold the truth?"
        super().__init__(store, hint, label("against"), self.against)
        self.against.activated.connect(
            lambda: store.edit(edits.set_options, Laboratory, coverage_against=self.against.value)
        )

    def follow(self, scene: Scene) -> None:
        offered, chosen = sweeps.true_levers(scene), coverage_lever(scene)
        self.against.offer(((lever.label, lever.key) for lever in offered), chosen and chosen.key)


class SourceRow(Hint):
    def __init__(self, store: Store) -> None:
        self.source = Choice("The family that the data come from")
        self.share = Dial(store, "outliers %", "The share of outliers, in percent", (0, 40))
        self.distance = Dial(
            store,
            "distance",
            "The outliers' distance",
            (-20, 20),
            tip="How far the outliers lie from the median, in interquartile ranges.",
        )
        super().__init__(
            store, "", label("data from"), self.source, _slim(self.share), _slim(self.distance)
        )
        self.source.activated.connect(
            lambda: store.edit(wrong_models.set_source, self.source.value)
        )
        self.share.changed.connect(partial(store.edit, wrong_models.set_outliers))
        self.distance.changed.connect(partial(store.edit, wrong_models.set_distance))

    def follow(self, scene: Scene) -> None:
        options, others = scene.option(Laboratory), wrong_models.other_families(scene.model)
        names = dict.fromkeys(
            [*(family.name for family in others), *filter(None, [options.source])]
        )
        offered = [("the model itself", ""), *((CATALOGUE[name].title, name) for name in names)]
        self.source.offer(offered, options.source)
        self.share.show_value(round(100 * options.outliers, 9))
        self.distance.show_value(options.distance)


class SourceValues(Hint):
    """The other family's parameters."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.dials: list[Dial] = []
        self._source = ""
        self.hide()

    def follow(self, scene: Scene) -> None:
        options = scene.option(Laboratory)
        if options.source != self._source:
            self._source = options.source
            for dial in self.dials:
                dial.hide()
                dial.deleteLater()
            self.dials = []
            for k, each in enumerate(CATALOGUE[self._source].parameters if self._source else ()):
                whole = (
                    (int(each.domain.low), int(each.domain.high)) if each.domain.integer else None
                )
                dial = Dial(self.store, each.symbol, f"The data's {each.name}", each.slider, whole)
                dial.changed.connect(partial(self.store.edit, wrong_models.set_source_value, k))
                dial.setMaximumWidth(_DIAL * theme.LINE)
                self.row.insertWidget(k, dial, 100)
                self.dials.append(dial)
        set_shown(self, bool(self.dials))
        for dial, value in zip(self.dials, options.source_values, strict=True):
            dial.show_value(value)
