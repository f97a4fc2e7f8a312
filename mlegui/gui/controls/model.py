"""The choice of family, with its density."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPushButton, QVBoxLayout

from mlegui.core.mixtures import KnownMixture
from mlegui.families import family_named
from mlegui.gui.controls.components import ComponentsDialog
from mlegui.gui.controls.control import Control, heading, set_shown
from mlegui.gui.controls.formula import Formula, typeset
from mlegui.gui.controls.model_picker import ModelPicker
from mlegui.gui.store import Store
from mlegui.gui.text import tooltip
from mlegui.gui.worker import Answer
from mlegui.study import edits
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene


class ModelControl(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.picker, self.formula = ModelPicker(), Formula()
        self.components = QPushButton("Edit the components…")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        for widget in (heading("Model"), self.picker, self.formula, self.components):
            layout.addWidget(widget)
        self.picker.picked.connect(self._pick)
        self.components.clicked.connect(lambda: ComponentsDialog(self, store).open())
        self.components.hide()
        self.follow(store.scene)

    def requests(self, scene: Scene) -> Sequence[Request]:
        family = scene.family
        return (ask(typeset, f"{'p' if family.discrete else 'f'}(x) = {family.log_density.latex}"),)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        self.follow(scene)
        svg = answers[0] and answers[0].value
        self.formula.show_svg(svg if isinstance(svg, bytes) else b"")

    def follow(self, scene: Scene) -> None:
        family, density = scene.family, scene.family.log_density
        self.picker.show_family(family)
        set_shown(self.components, isinstance(density, KnownMixture))
        what = "probability" if family.discrete else "density"
        tip = f"The {what} of one observation x, which lies in {family.support}."
        if isinstance(density, KnownMixture):
            tip += "\nComponents: " + ", ".join(map(str, density.components))
        self.formula.setToolTip(tooltip(tip))

    def _pick(self, name: str) -> None:
        if name != self.store.scene.family.name:
            self.store.edit(edits.set_family, family_named(name))
