"""The views, as tabs. Each is built when it is first opened, which keeps the start quick."""

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from mlegui.gui import theme
from mlegui.gui.store import Store
from mlegui.gui.views.compare import CompareView
from mlegui.gui.views.derivation import DerivationView
from mlegui.gui.views.intervals import IntervalsView
from mlegui.gui.views.large_n import LargeNView
from mlegui.gui.views.likelihood import LikelihoodView
from mlegui.gui.views.optimisers import OptimisersView
from mlegui.gui.views.overview import Overview
from mlegui.gui.views.sampling import SamplingView
from mlegui.gui.views.view import View
from mlegui.study import staging
from mlegui.study.scene import Scene

VIEWS: tuple[type[View], ...] = (
    Overview,
    LikelihoodView,
    IntervalsView,
    CompareView,
    OptimisersView,
    SamplingView,
    LargeNView,
    DerivationView,
)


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
        for page, kind in zip(self._pages, VIEWS, strict=True):
            self.addTab(page, kind.title)
        self.follow(store.scene)
        self.currentChanged.connect(lambda index: store.edit(staging.set_view, self.tabText(index)))

    @property
    def view(self) -> View:
        self.follow(self._store.scene)
        return self._built[self.currentIndex()]

    def follow(self, scene: Scene) -> None:
        index = [kind.title for kind in VIEWS].index(scene.view)
        self.setCurrentIndex(index)
        if index not in self._built:
            self._built[index] = VIEWS[index](self._store)
            page = QVBoxLayout(self._pages[index])
            page.setContentsMargins(0, 0, 0, 0)
            page.addWidget(self._built[index])
