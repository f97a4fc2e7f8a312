"""The sampling laboratory: what estimators and intervals do over many samples."""

from mlegui.gui.controls import laboratory as rows
from mlegui.gui.controls.control import Hint
from mlegui.gui.controls.level import LevelControl
from mlegui.gui.controls.section_picker import SectionPicker
from mlegui.gui.panels.laboratory.clouds import CloudPanel
from mlegui.gui.panels.laboratory.coverage import CoveragePanel, LadderPanel
from mlegui.gui.panels.laboratory.distributions import DistributionsPanel, SpreadTable
from mlegui.gui.panels.laboratory.drawing import BehindPanel, PilePanel, PopulationPanel
from mlegui.gui.panels.laboratory.errors import ErrorPanel, ErrorTable
from mlegui.gui.panels.laboratory.sweeps import CurvesPanel
from mlegui.gui.panels.laboratory.wrong_models import DriftPanel, LimitTable, SourcePanel
from mlegui.gui.store import Store
from mlegui.gui.views.topics import TopicView
from mlegui.gui.views.view import View
from mlegui.study.laboratory.options import Laboratory


class Drawing(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.options, self.pile = rows.DrawRow(store), PilePanel(store)
        self.population, self.likelihood = PopulationPanel(store), BehindPanel(store)
        self.add_row(self.options)
        self.add_row(self.population, self.likelihood, stretch=4)
        self.add_row(self.pile, stretch=5)


class Distributions(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.options, self.plot = rows.BandRow(store), DistributionsPanel(store)
        self.table = SpreadTable()
        self.add_row(self.options)
        self.add_row(self.plot, stretch=1)
        self.add_row(self.table)


class Errors(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.plot, self.table = ErrorPanel(store), ErrorTable()
        self.add_row(self.plot, stretch=1)
        self.add_row(self.table)


class TwoParameters(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.level, self.picker = LevelControl(store), SectionPicker(store, sections=False)
        self.mle, self.moments = CloudPanel(store, "mle"), CloudPanel(store, "moments")
        hint = Hint(store, "Click an estimate to open its sample.")
        self.add_row(hint, self.picker, self.level)
        self.add_row(self.mle, self.moments, stretch=1)


class Sweeps(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.options, self.mse = rows.SweepRow(store), CurvesPanel(store, "mse")
        self.bias, self.variance = CurvesPanel(store, "bias"), CurvesPanel(store, "variance")
        self.add_row(self.options)
        self.add_panels(self.mse, self.bias, self.variance, share=60)


class Coverage(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.options, self.level = rows.CoverageRow(store), LevelControl(store)
        self.wald, self.profile = LadderPanel(store, 0), LadderPanel(store, 1)
        self.curve = CoveragePanel(store)
        self.add_row(self.options, self.level)
        self.add_row(self.wald, self.profile, self.curve, stretch=1, shares=(3, 3, 5))


class WrongModel(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.options, self.values = rows.SourceRow(store), rows.SourceValues(store)
        self.source, self.drift, self.table = SourcePanel(store), DriftPanel(store), LimitTable()
        self.add_row(self.options)
        self.add_row(self.values)
        self.add_row(self.source, self.drift, stretch=1, shares=(2, 3))
        self.add_row(self.table)


class SamplingView(TopicView):
    def __init__(self, store: Store) -> None:
        topics = {
            "draw": ("Draw samples", Drawing),
            "distributions": ("Distributions", Distributions),
            "errors": ("Bias and MSE", Errors),
            "cloud": ("Two parameters", TwoParameters),
            "sweeps": ("Sweeps", Sweeps),
            "coverage": ("Coverage", Coverage),
            "wrong": ("Wrong model", WrongModel),
        }
        super().__init__(store, Laboratory, topics)
