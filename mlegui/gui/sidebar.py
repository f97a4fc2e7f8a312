"""The controls that are the same in every view."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from mlegui.gui import theme
from mlegui.gui.controls.estimators import EstimatorsControl
from mlegui.gui.controls.model import ModelControl
from mlegui.gui.controls.parameters import Parameters
from mlegui.gui.controls.sample import SampleControl
from mlegui.gui.store import Store


class Sidebar(QScrollArea):
    def __init__(self, store: Store) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.model, self.parameters = ModelControl(store), Parameters(store)
        self.sample, self.estimators = SampleControl(store), EstimatorsControl(store)
        body = QWidget(autoFillBackground=True)
        body.setBackgroundRole(QPalette.ColorRole.Base)
        layout = QVBoxLayout(body)
        layout.setContentsMargins(12, 10, 10, 8)
        layout.setSpacing(14)
        for control in (self.model, self.parameters, self.sample, self.estimators):
            layout.addWidget(control)
        layout.addStretch()
        self.setWidget(body)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(theme.LINE * 18)
