"""A row of buttons that switches a view between its topics."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QToolButton

from mlegui.gui import theme
from mlegui.gui.controls.control import Control
from mlegui.gui.store import Store
from mlegui.gui.text import described
from mlegui.study import edits
from mlegui.study.scene import Scene


class Topics(Control):
    """`kind` is the view's options, which have a field `topic`. `labels` is keyed by its values."""

    def __init__(self, store: Store, kind: type, labels: Mapping[str, str]) -> None:
        super().__init__(store)
        self._kind = kind
        self.buttons: dict[str, QToolButton] = {}
        self.setStyleSheet(theme.styled(theme.TOPIC_STYLE))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 4, 0, 0)
        row.setSpacing(4)
        for topic, text in labels.items():
            self.buttons[topic] = button = described(QToolButton(), text)
            button.setText(text)
            button.setCheckable(True)
            button.setAutoExclusive(True)
            button.clicked.connect(partial(self._choose, topic))
            row.addWidget(button)
        row.addStretch()

    def topic(self, scene: Scene) -> str:
        options: Any = scene.option(self._kind)
        return options.topic if options.topic in self.buttons else next(iter(self.buttons))

    def follow(self, scene: Scene) -> None:
        self.buttons[self.topic(scene)].setChecked(True)

    def _choose(self, topic: str, *_: bool) -> None:
        self.store.edit(edits.set_options, self._kind, topic=topic)
