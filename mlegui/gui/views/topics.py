"""A view with several topics, each a page of its own."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QStackedWidget

from mlegui.gui.controls.topics import Topics
from mlegui.gui.presenter import Display
from mlegui.gui.store import Store
from mlegui.gui.views.view import View


class TopicView(View):
    """`topics` gives each one's label, and the View that is its page, built when first shown."""

    def __init__(
        self, store: Store, options: type, topics: Mapping[str, tuple[str, Callable[[Store], View]]]
    ) -> None:
        super().__init__(store)
        self.topics = Topics(store, options, {name: label for name, (label, _) in topics.items()})
        self._makers = {name: make for name, (_, make) in topics.items()}
        self._pages: dict[str, View] = {}
        self._stack = QStackedWidget()
        self.add_row(self.topics)
        self.add_row(self._stack, stretch=1)

    @property
    def page(self) -> View:
        topic = self.topics.topic(self.store.scene)
        if topic not in self._pages:
            self._pages[topic] = page = self._makers[topic](self.store)
            page.rows.setContentsMargins(0, 0, 0, 0)
            self._stack.addWidget(page)
        return self._pages[topic]

    def displays(self) -> list[Display]:
        self._stack.setCurrentWidget(self.page)
        return [*super().displays(), *self.page.displays()]
