"""The whole story on one screen: data, likelihood, optimisers and sampling distributions."""

from mlegui.gui.controls.section_picker import SectionPicker
from mlegui.gui.panels.data import DataPanel
from mlegui.gui.panels.estimators import EstimatorTable
from mlegui.gui.panels.fit_line import FitLine
from mlegui.gui.panels.likelihood import LikelihoodPanel
from mlegui.gui.panels.optimisers import OptimisersPanel
from mlegui.gui.panels.sampling import SamplingPanel
from mlegui.gui.store import Store
from mlegui.gui.views.view import View

_HINT = "Drag the orange guess θ in any plot, or move a slider."


class Overview(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.fit, self.picker = FitLine(_HINT), SectionPicker(store)
        self.data = DataPanel(store)
        self.likelihood = LikelihoodPanel(store, log=False)
        self.log_likelihood = LikelihoodPanel(store, log=True)
        self.optimisers, self.sampling = OptimisersPanel(store), SamplingPanel(store)
        self.table = EstimatorTable()
        self.add_row(self.fit, self.picker)
        self.add_row(self.data, self.likelihood, self.log_likelihood, stretch=1)
        self.add_row(self.optimisers, self.sampling, stretch=1)
        self.add_row(self.table)
