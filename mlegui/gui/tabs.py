"""The views, as tabs. Each is built when it is first opened, which keeps the start quick."""

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from mlegui.gui import theme
from mlegui.gui.store import Store
from mlegui.gui.views.compare import CompareView
from mlegui.gui.views.intervals import IntervalsView
from mlegui.gui.views.overview import Overview
from mlegui.gui.views.view import View

VIEWS: tuple[type[View], ...] = (
    Overview,
    IntervalsView,
    CompareView,
)


class Tabs(QTabWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(documentMode=True)
        self._store = store
        self._built: dict[int, View] = {}
        self.tabBar().setDrawBase(False)
        self.tabBar().setExpanding(False)
        self.tabBar().setStyleSheet(theme.TAB_STYLE)
        self._pages = [QWidget() for _ in VIEWS]
        for page, kind in zip(self._pages, VIEWS, strict=True):
            self.addTab(page, kind.title)
        self.currentChanged.connect(self._build)
        self._build(0)

    @property
    def view(self) -> View:
        return self._built[self.currentIndex()]

    def _build(self, index: int) -> None:
        if index not in self._built:
            self._built[index] = VIEWS[index](self._store)
            page = QVBoxLayout(self._pages[index])
            page.setContentsMargins(0, 0, 0, 0)
            page.addWidget(self._built[index])
