"""A dialog for typing a target or an estimator, checked at each keystroke."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.controls.buttons import without_icons
from mlegui.gui.controls.formula_box import FormulaBox
from mlegui.gui.store import Store
from mlegui.gui.text import label
from mlegui.study import edits, menus
from mlegui.study.scene import Scene

_ESTIMATOR_HELP = (
    "Use the sample x, its size n, x[1] for the first value, and any known parameter.\n"
    "Summaries: mean, median, sum, min, max, var, sd, quantile(x, 0.9), trimmed(x, 0.1).\n"
    "mle and moments are those estimates; noise() is one standard normal draw.\n"
    "Any other single letter becomes a slider, as in c*mean(x)."
)


class OwnFormulaDialog(QDialog):
    def __init__(self, parent: QWidget, store: Store, estimator: bool) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(34 * theme.LINE)
        self._store, scene = store, store.scene
        self._add = edits.add_estimator if estimator else edits.add_target
        title, example, help = _estimator_words(scene) if estimator else _target_words(scene)
        self.setWindowTitle("Your own estimator" if estimator else "Your own target")
        self.box, self.problem = FormulaBox(title, example), label(colour=theme.WARNING, wrap=True)
        self.problem.setMinimumHeight(2 * theme.LINE + 8)
        self.problem.setAlignment(Qt.AlignmentFlag.AlignTop)
        buttons = without_icons(QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel))
        self.add = buttons.addButton("Add", QDialogButtonBox.ButtonRole.AcceptRole)
        layout = QVBoxLayout(self)
        for widget in (
            label(title, wrap=True),
            self.box,
            self.problem,
            label(help, theme.MUTED),
            buttons,
        ):
            layout.addWidget(widget)
        self.add.setDefault(True)
        # Or Enter on a mistake would cancel, and lose what was typed.
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        self.box.textChanged.connect(self._check)
        buttons.accepted.connect(self._apply)
        buttons.rejected.connect(self.reject)
        self._check("")

    def _check(self, text: str) -> None:
        mistake = None
        try:
            self._add(self._store.scene, text)
        except Refusal as refusal:
            mistake = refusal
        self.add.setEnabled(mistake is None)
        self.problem.setText(self.box.show_mistake(mistake if text.strip() else None))

    def _apply(self) -> None:
        self._store.edit(self._add, self.box.text())
        self.accept()


def _estimator_words(scene: Scene) -> tuple[str, str, str]:
    title = f"An estimator of {menus.target_label(scene.model, scene.target)}:"
    return title, "(n + 1)/n * max(x)", _ESTIMATOR_HELP


def _target_words(scene: Scene) -> tuple[str, str, str]:
    names = scene.family.names
    help = f"Use the parameters ({', '.join(names)}), + − * / ^, and exp, log, sqrt and the like."
    if not scene.family.discrete:
        help += "\nquantile(0.9) on its own is the model's 90% quantile."
    return "A quantity to estimate:", f"log({names[-1]})", help
