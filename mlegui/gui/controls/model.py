"""The choice of family, with its density."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout

from mlegui.core.family import Family
from mlegui.core.mixtures import KnownMixture
from mlegui.families import family_named
from mlegui.families.typed import Definition, definition_of
from mlegui.gui import theme
from mlegui.gui.controls.components import ComponentsDialog
from mlegui.gui.controls.control import Control, heading, set_shown
from mlegui.gui.controls.formula import Formula, for_screen, typeset
from mlegui.gui.controls.model_picker import NEW, ModelPicker
from mlegui.gui.store import Store
from mlegui.gui.text import described, tooltip
from mlegui.gui.worker import Answer
from mlegui.study import edits
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene


def density_latex(family: Family) -> str:
    """With the support, where that moves with what is estimated: 1/θ alone would mislead."""
    moves = any(p.name in family.bounds.parameters and not p.known for p in family.parameters)
    support = family.bounds.latex({p.name: p.symbol for p in family.parameters})
    return for_screen(f"f(x) = {family.log_density.latex}" + rf",\quad {support}" * moves)


class ModelControl(Control):
    new_wanted, edit_wanted = Signal(), Signal()
    own_picked = Signal(object)  # a Definition, which may yet have to be checked

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.picker, self.formula = ModelPicker(), Formula(most_lines=8)
        self.components = QPushButton("Edit the components…")
        self.edit = described(QPushButton("Edit"), "Edit the model", "Change or save this model.")
        self.edit.setFixedWidth(3 * theme.LINE)
        layout, row = QVBoxLayout(self), QHBoxLayout()
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        row.addWidget(self.picker, 1)
        row.addWidget(self.edit)
        for widget in (heading("Model"), self.formula, self.components):
            layout.addWidget(widget)
        layout.insertLayout(1, row)
        self.edit.clicked.connect(self.edit_wanted)
        self.edit.hide()
        self.picker.picked.connect(self._pick)
        self.components.clicked.connect(lambda: ComponentsDialog(self, store).open())
        self.components.hide()
        self.follow(store.scene)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(typeset, density_latex(scene.family)),)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        self.follow(scene)
        svg = answers[0] and answers[0].value
        self.formula.show_svg(svg if isinstance(svg, bytes) else b"")

    def follow(self, scene: Scene) -> None:
        family, density = scene.family, scene.family.log_density
        self.picker.show_family(family, scene.models)
        set_shown(self.edit, definition_of(family) is not None)
        set_shown(self.components, isinstance(density, KnownMixture))
        what = "probability" if family.discrete else "density"
        tip = f"The {what} of one observation x, which lies in {family.support}."
        if isinstance(density, KnownMixture):
            tip += "\nComponents: " + ", ".join(map(str, density.components))
        self.formula.setToolTip(tooltip(tip))

    def _pick(self, choice: str | Definition) -> None:
        self.follow(self.store.scene)
        if isinstance(choice, Definition):
            self.own_picked.emit(choice)
        elif choice == NEW:
            self.new_wanted.emit()
        elif choice != self.store.scene.family.name:
            self.store.edit(edits.set_family, family_named(choice))
