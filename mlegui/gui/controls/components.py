"""A dialog for the known components of a mixture."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from mlegui.core.mixtures import Component, KnownMixture
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.families.mixture_weights import MOST_COMPONENTS, weights_of
from mlegui.gui import theme
from mlegui.gui.controls.buttons import without_icons
from mlegui.gui.controls.control import Choice
from mlegui.gui.store import Store
from mlegui.gui.text import described, label
from mlegui.study import edits, settings


class ComponentRow(QWidget):
    def __init__(self, component: Component) -> None:
        super().__init__()
        self.family, self.remove = Choice("Family"), QPushButton("Remove", autoDefault=False)
        self.boxes: list[QLineEdit] = []
        self._values = QWidget()
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.addWidget(self.family)
        self._row.addWidget(self._values, 1)
        self._row.addWidget(self.remove)
        self.family.offer(
            ((f.title, f) for f in CATALOGUE.values() if not f.landmarks), component.family
        )
        self.family.activated.connect(
            lambda: self._show([p.default for p in self.family.value.parameters])
        )
        self._show(component.theta)

    def component(self) -> Component:
        return Component(
            self.family.value, tuple(settings.number(box.text()) for box in self.boxes)
        )

    def _show(self, theta: Sequence[float]) -> None:
        values, self.boxes = QWidget(), []
        row = QHBoxLayout(values)
        row.setContentsMargins(0, 0, 0, 0)
        for parameter, value in zip(self.family.value.parameters, theta, strict=True):
            self.boxes.append(described(QLineEdit(f"{value:.12g}"), parameter.name))
            self.boxes[-1].setMaximumWidth(5 * theme.LINE)
            row.addWidget(label(parameter.name))
            row.addWidget(self.boxes[-1])
        row.addStretch()
        self._row.replaceWidget(self._values, values)
        self._values.deleteLater()
        self._values = values


class ComponentsDialog(QDialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self.setWindowTitle("Components")
        self.setMinimumWidth(38 * theme.LINE)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._store, self._list = store, QVBoxLayout()
        self.rows: list[ComponentRow] = []
        self.problem = label(colour=theme.WARNING, wrap=True)
        standard = QDialogButtonBox.StandardButton
        self.buttons = without_icons(QDialogButtonBox(standard.Ok | standard.Cancel))
        self.add = self.buttons.addButton("Add a component", QDialogButtonBox.ButtonRole.ResetRole)
        layout = QVBoxLayout(self)
        layout.addWidget(label("These components are known. Only their weights are estimated."))
        layout.addLayout(self._list)
        layout.addWidget(self.problem, 1)
        layout.addWidget(self.buttons)
        self.buttons.accepted.connect(self._apply)
        self.buttons.rejected.connect(self.reject)
        self.add.clicked.connect(self._add_another)
        density = store.scene.family.log_density
        assert isinstance(density, KnownMixture)
        for component in density.components:
            self._add(component)

    def _add_another(self) -> None:
        family = self.rows[-1].family.value
        theta = [parameter.default for parameter in family.parameters]
        if family.parameters[0].domain.high > 1:  # so that it differs from those before it
            theta[0] = 2 * len(self.rows) - 2
        self._add(Component(family, tuple(theta)))

    def _add(self, component: Component) -> None:
        row = ComponentRow(component)
        row.remove.clicked.connect(lambda: self._remove(row))
        self.rows.append(row)
        self._list.addWidget(row)
        self._count_changed()

    def _remove(self, row: ComponentRow) -> None:
        self.rows.remove(row)
        row.deleteLater()
        self._count_changed()

    def _count_changed(self) -> None:
        self.add.setEnabled(len(self.rows) < MOST_COMPONENTS)
        for row in self.rows:
            row.remove.setEnabled(len(self.rows) > 2)

    def _apply(self) -> None:
        try:
            family = weights_of(tuple(row.component() for row in self.rows))
        except Refusal as refusal:
            self.problem.setText(str(refusal))
        else:
            self._store.edit(edits.set_family, family)
            self.accept()
