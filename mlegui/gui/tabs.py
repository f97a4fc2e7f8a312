"""The views, as tabs. Each is imported and built when first opened, which keeps the start quick."""

import pkgutil

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from mlegui.gui import theme
from mlegui.gui.store import Store
from mlegui.gui.views.view import View
from mlegui.study import staging
from mlegui.study.scene import Scene
from mlegui.study.views import VIEWS

_CLASSES = {
    "Overview": "overview:Overview",
    "Likelihood": "likelihood:LikelihoodView",
    "Intervals": "intervals:IntervalsView",
    "Compare models": "compare:CompareView",
    "Optimisers": "optimisers:OptimisersView",
    "Sampling": "sampling:SamplingView",
    "Large n": "large_n:LargeNView",
    "Derivation": "derivation:DerivationView",
}


class Tabs(QTabWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(documentMode=True)
        self._store = store
        self._built: dict[int, View] = {}
        self.tabBar().setAccessibleName("Views")
        self.tabBar().setDrawBase(False)
        self.tabBar().setExpanding(False)
        self.tabBar().setStyleSheet(theme.styled(theme.TAB_STYLE))
        self._pages = [QWidget() for _ in VIEWS]
        for page, title in zip(self._pages, VIEWS, strict=True):
            self.addTab(page, title)
        self.follow(store.scene)
        self.currentChanged.connect(lambda index: store.edit(staging.set_view, self.tabText(index)))

    @property
    def view(self) -> View:
        self.follow(self._store.scene)
        return self._built[self.currentIndex()]

    def follow(self, scene: Scene) -> None:
        index = VIEWS.index(scene.view)
        self.setCurrentIndex(index)
        if index not in self._built:
            kind = pkgutil.resolve_name(f"mlegui.gui.views.{_CLASSES[scene.view]}")
            self._built[index] = kind(self._store)
            page = QVBoxLayout(self._pages[index])
            page.setContentsMargins(0, 0, 0, 0)
            page.addWidget(self._built[index])
