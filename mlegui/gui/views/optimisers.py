"""How a maximum is computed, a topic at a time."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from mlegui.core.family import Family
from mlegui.families import family_named
from mlegui.gui import theme
from mlegui.gui.controls.buttons import button
from mlegui.gui.controls.control import Hint, set_shown
from mlegui.gui.controls.convexity import NaturalSwitch, SubjectPicker
from mlegui.gui.controls.optimising import (
    Openings,
    OptimiserChoice,
    Playback,
    Racers,
    StartBoxes,
    StepLimit,
    StepSize,
    VanishingWeight,
)
from mlegui.gui.controls.section_picker import SectionPicker
from mlegui.gui.panels.optimising import basins, convexity, em, race, step, weights
from mlegui.gui.panels.optimising.exponential import FormCard
from mlegui.gui.presenter import Display
from mlegui.gui.store import Store
from mlegui.gui.text import label
from mlegui.gui.views.topics import TopicView
from mlegui.gui.views.view import View
from mlegui.study import edits
from mlegui.study.optimising.convexity import natural_subject_of
from mlegui.study.optimising.options import Heat, HeatOf, Optimising, em_heat, heat_of, lone_heat
from mlegui.study.scene import Scene


def _live_race(store: Store) -> tuple[HeatOf, Playback]:
    """A race of many optimisers is cut short during any drag, except one through its steps."""

    def heat(scene: Scene) -> Heat:
        hurried = store.dragging and not playback.slider.isSliderDown()
        return heat_of(scene)._replace(hurried=hurried)

    playback = Playback(store, heat, "shown")
    return heat, playback


class RacePage(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        heat, self.playback = _live_race(store)
        self.racers, self.size_of_step = Racers(store), StepSize(store, heat)
        self.start = StartBoxes(store, heat)
        self.limit, self.axes = StepLimit(store), SectionPicker(store, sections=False)
        self.race, self.convergence = (
            race.RacePanel(store, heat),
            race.ConvergencePanel(store, heat),
        )
        self.add_row(self.racers, self.axes, self.size_of_step)
        self.add_row(self.playback, self.limit, self.start)
        self.add_panels(self.race, self.convergence, share=62)


class StepPage(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.optimiser, self.size_of_step = (
            OptimiserChoice(store, lone_heat),
            StepSize(store, lone_heat),
        )
        self.playback = Playback(store, lone_heat, "step", strides=True)
        self.start, self.axes = StartBoxes(store, lone_heat), SectionPicker(store, sections=False)
        self.step, self.along = step.StepPanel(store), step.AlongPanel(store)
        self.table = step.IterationTable(store)
        self.copy = button(
            "Copy table", "Copy the iterations, to paste into a spreadsheet.", self.table.copy_all
        )
        self.add_row(self.optimiser, self.axes, self.size_of_step, self.copy)
        self.add_row(self.playback, self.start)
        self.add_panels(self.step, self.along, stretch=5)
        self.add_row(self.table, stretch=2)


class BasinsPage(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.optimiser, self.size_of_step = (
            OptimiserChoice(store, lone_heat),
            StepSize(store, lone_heat),
        )
        self.limit, self.start = StepLimit(store), StartBoxes(store, lone_heat)
        self.axes, self.basins = SectionPicker(store, sections=False), basins.BasinPanel(store)
        self.convergence = race.ConvergencePanel(store, lone_heat, played=False)
        self.add_row(self.optimiser, self.axes, self.size_of_step)
        self.add_row(
            Hint(store, "Drag the start from one colour to another."), self.limit, self.start
        )
        self.add_panels(self.basins, self.convergence, share=68)


class _MixturePage(View):
    """For some families only. With any other, it offers to switch to one of them."""

    def __init__(self, store: Store, suits: Callable[[Family], bool], why: str, usual: str) -> None:
        super().__init__(store)
        self._suits, family = suits, family_named(usual)
        self.body, self.notice = View(store), View(store)
        self.switch = button(
            f"Switch to “{family.title}”", "", lambda: store.edit(edits.set_family, family)
        )
        self.notice.rows.addStretch()
        for widget in (label(why, theme.MUTED), self.switch):
            self.notice.rows.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        self.notice.rows.addStretch()
        self.body.rows.setContentsMargins(0, 0, 0, 0)
        self.add_row(self.body, self.notice, stretch=1)

    def displays(self) -> list[Display]:
        suits = self._suits(self.store.scene.family)
        set_shown(self.body, suits)
        set_shown(self.notice, not suits)
        return self.body.displays() if suits else []


class WeightsPage(_MixturePage):
    def __init__(self, store: Store) -> None:
        why = "This topic needs a mixture of known components, where only the weights are fitted."
        super().__init__(store, lambda family: family.simplex, why, "mixture-weights")
        heat, self.playback = _live_race(store)
        self.optimiser = OptimiserChoice(store, weights.weights_heat)
        self.size_of_step, self.vanishing = StepSize(store, heat), VanishingWeight(store)
        self.start = StartBoxes(store, heat)
        self.simplex, self.limit = weights.SimplexPanel(store, heat), StepLimit(store)
        self.weights, self.lagrange = weights.WeightsPanel(store), weights.LagrangePanel(store)
        self.body.add_row(self.optimiser, self.size_of_step, self.vanishing)
        self.body.add_row(self.playback, self.limit, self.start)
        self.body.add_panels(self.simplex, self.weights, self.lagrange, share=54)


class EMPage(_MixturePage):
    def __init__(self, store: Store) -> None:
        why = "This topic needs a mixture, as EM shares the values among its components."
        super().__init__(store, lambda family: family.latent is not None, why, "normal-mixture")
        self.openings, self.start = Openings(store), StartBoxes(store, em_heat)
        self.playback = Playback(store, em_heat, "step")
        self.sharing, self.climb = em.SharingPanel(store), em.ClimbPanel(store)
        self.bound = step.AlongPanel(store, em_heat, remark=False)
        self.body.add_row(self.openings)
        self.body.add_row(self.playback, self.start)
        self.body.add_panels(self.sharing, self.climb, self.bound, share=60)


class ConvexityPage(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.subject, self.axes = SubjectPicker(store), SectionPicker(store, sections=False)
        self.surface, self.chord = convexity.SurfacePanel(store), convexity.ChordPanel(store)
        self.curvature = convexity.CurvaturePanel(store)
        self.add_row(self.subject, self.axes)
        self.add_panels(self.surface, self.chord, self.curvature)


class ExponentialPage(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.natural, self.card = NaturalSwitch(store), FormCard()
        self.surface = convexity.SurfacePanel(store, natural_subject_of)
        self.add_row(
            Hint(store, "Tick or untick “known” to see how the form changes."), self.natural
        )
        self.add_panels(self.card, self.surface, share=44)


class OptimisersView(TopicView):
    def __init__(self, store: Store) -> None:
        topics = {
            "race": ("Race", RacePage),
            "step": ("One step", StepPage),
            "basins": ("Basins", BasinsPage),
            "weights": ("Mixture weights", WeightsPage),
            "em": ("EM for mixtures", EMPage),
            "convexity": ("Convexity", ConvexityPage),
            "exponential": ("Exponential family", ExponentialPage),
        }
        super().__init__(store, Optimising, topics)
