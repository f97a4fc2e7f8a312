"""Large-sample theory: what happens as n grows, and what happens instead where it fails."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from mlegui.gui.controls import large_n as controls
from mlegui.gui.panels.large_n.common import GrowingPanel
from mlegui.gui.panels.large_n.consistency import PathsPanel, SharePanel
from mlegui.gui.panels.large_n.information import GrowthPanel, InformationTable, ScorePanel
from mlegui.gui.panels.large_n.likelihoods import AveragedPanel, SharpnessPanel
from mlegui.gui.panels.large_n.normality import QuantilePanel, RatePanel, ScaledPanel
from mlegui.gui.panels.large_n.verdicts import (
    Banner,
    EstimatorBanner,
    InformationBanner,
    LimitTable,
    PeakBanner,
)
from mlegui.gui.store import Store
from mlegui.gui.views.topics import TopicView
from mlegui.gui.views.view import View
from mlegui.study.large_n.options import LargeN


class Page(View):
    """Options, a verdict, and a row of plots that the play button keeps in step."""

    def __init__(
        self,
        store: Store,
        choices: Sequence[QWidget],
        banner: Banner,
        *panels: GrowingPanel,
        shares: Sequence[int] = (),
    ) -> None:
        super().__init__(store)
        self.choices, self.banner, self.panels = choices, banner, panels
        self.size_control = controls.SizeControl(store, lambda: not any(p.waiting for p in panels))
        for panel in panels:
            panel.patient = self.size_control.patient
        self.add_row(self.size_control, *choices)
        self.add_row(banner)
        self.add_row(*panels, stretch=1, shares=shares)


class ConsistencyPage(Page):
    def __init__(self, store: Store) -> None:
        choices = (controls.EstimatorControl(store), controls.ToleranceControl(store))
        banner = EstimatorBanner(on_normality=False)
        super().__init__(
            store, choices, banner, PathsPanel(store), SharePanel(store), shares=(4, 3)
        )
        self.table = LimitTable(store)
        self.add_row(self.table)


class AveragePage(Page):
    def __init__(self, store: Store) -> None:
        panels = (AveragedPanel(store, aligned=False), AveragedPanel(store, aligned=True))
        super().__init__(store, [controls.ParameterControl(store)], PeakBanner(), *panels)


class InformationPage(Page):
    def __init__(self, store: Store) -> None:
        panels = (SharpnessPanel(store), ScorePanel(store), GrowthPanel(store))
        super().__init__(store, [controls.ParameterControl(store)], InformationBanner(), *panels)
        self.table = InformationTable()
        self.add_row(self.table)


class NormalityPage(Page):
    def __init__(self, store: Store) -> None:
        choices = (controls.EstimatorControl(store), controls.ScalingControl(store))
        panels = (ScaledPanel(store), QuantilePanel(store), RatePanel(store))
        super().__init__(
            store, choices, EstimatorBanner(on_normality=True), *panels, shares=(5, 4, 4)
        )
        self.table = LimitTable(store)
        self.add_row(self.table)


class LargeNView(TopicView):
    def __init__(self, store: Store) -> None:
        topics = {
            "consistency": ("Consistency", ConsistencyPage),
            "average": ("The limit of ℓ/n", AveragePage),
            "information": ("Information", InformationPage),
            "normality": ("Asymptotic normality", NormalityPage),
        }
        super().__init__(store, LargeN, topics)
