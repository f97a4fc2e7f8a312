"""The ways of estimating from one sample, a topic at a time."""

from mlegui.gui.controls.control import Hint, set_shown
from mlegui.gui.controls.estimating import (
    CutPicker,
    GuessBox,
    ObservationPicker,
    Pins,
    PriorControl,
    TauPicker,
)
from mlegui.gui.controls.level import LevelControl
from mlegui.gui.panels.estimating import closest, curves, hypotheses, invariance, moments, terms
from mlegui.gui.panels.estimating.posterior import PosteriorPanel
from mlegui.gui.panels.estimators import EstimatorTable
from mlegui.gui.panels.sampling import SamplingPanel
from mlegui.gui.presenter import Display
from mlegui.gui.store import Store
from mlegui.gui.views.topics import TopicView
from mlegui.gui.views.view import View
from mlegui.study.estimating.options import Estimating


class CurvesPage(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.picker, self.pins = CutPicker(store), Pins(store)
        self.likelihood, self.log = curves.LikelihoodCurve(store), curves.LogCurve(store)
        self.score, self.table = curves.ScoreCurve(store), curves.PinTable(store)
        self.add_row(
            Hint(store, "Drag θ, and pin guesses to compare them."), self.picker, self.pins
        )
        self.add_row(self.likelihood, self.log, self.score, stretch=1)
        self.add_row(self.table)


class TermsPage(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.picker, self.observation = CutPicker(store), ObservationPicker(store)
        self.stems = terms.StemPanel(store)
        self.sum, self.terms = terms.SumPanel(store), terms.TermsPanel(store)
        hint = Hint(store, "Drag θ to move the density. Click a dot to follow its term.")
        self.add_row(hint, self.picker, self.observation)
        self.add_panels(self.stems, self.sum, self.terms, share=50)


class TestsPage(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.picker, self.null, self.level = (
            CutPicker(store),
            GuessBox(store, "θ₀"),
            LevelControl(store),
        )
        self.curvature, self.tests = hypotheses.CurvaturePanel(store), hypotheses.TestsPanel(store)
        self.table = hypotheses.TestTable()
        self.add_row(
            Hint(store, "Drag θ₀, or the interval's level."), self.picker, self.null, self.level
        )
        self.add_row(self.curvature, self.tests, stretch=1)
        self.add_row(self.table)


class InvariancePage(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.tau, self.table = TauPicker(store), invariance.BiasTable()
        self.source, self.mapping = invariance.SourcePanel(store), invariance.MappingPanel(store)
        self.induced = invariance.InducedPanel(store)
        self.add_row(Hint(store, "Choose or type τ, then drag θ or α."), self.tau)
        self.add_row(self.source, self.mapping, self.induced, stretch=1)
        self.add_row(self.table)


class MomentsPage(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.picker, self.table = CutPicker(store, profiles=False), moments.MomentTable()
        self.crossing, self.meeting = moments.CrossingPanel(store), moments.MeetingPanel(store)
        self.data = moments.MatchedData(store)
        self.add_row(
            Hint(store, "Drag θ until the model's moment equals the sample's."), self.picker
        )
        self.add_row(self.crossing, self.meeting, self.data, stretch=1)
        self.add_row(self.table)

    def displays(self) -> list[Display]:
        set_shown(self.meeting, several := self.store.scene.model.dimension > 1)
        return [each for each in super().displays() if several or each is not self.meeting]


class ClosestPage(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.picker = CutPicker(store)
        self.empirical, self.divergence = (
            closest.EmpiricalPanel(store),
            closest.DivergencePanel(store),
        )
        self.add_row(Hint(store, "Drag θ to bring the model close to the data."), self.picker)
        self.add_row(self.empirical, self.divergence, stretch=1)


class PriorPage(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.prior, self.posterior = PriorControl(store), PosteriorPanel(store)
        self.sampling, self.table = SamplingPanel(store), EstimatorTable()
        self.add_row(self.prior)
        self.add_row(self.posterior, self.sampling, stretch=1, shares=(3, 2))
        self.add_row(self.table)


class LikelihoodView(TopicView):
    def __init__(self, store: Store) -> None:
        topics = {
            "curves": ("L, ℓ and score", CurvesPage),
            "terms": ("Each observation", TermsPage),
            "tests": ("Interval and tests", TestsPage),
            "invariance": ("Invariance", InvariancePage),
            "moments": ("Moments", MomentsPage),
            "closest": ("Closest distribution", ClosestPage),
            "prior": ("Prior and posterior", PriorPage),
        }
        super().__init__(store, Estimating, topics)
