"""The boxes in which a model is typed."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QRadioButton,
    QWidget,
)

from mlegui.families.typed import Definition, Mistake
from mlegui.families.typed.definition import (
    MAX_NAME,
    MAX_PARAMETERS,
    cells_in,
    parameters_in,
    symbol_for,
    usual_range,
)
from mlegui.formula.syntax import MAX_LENGTH, FormulaError
from mlegui.gui.controls.control import set_shown
from mlegui.gui.controls.formula_box import FormulaBox
from mlegui.gui.text import described, label

_SETS = ("(0, inf)", "(-inf, inf)", "(0, 1)", "[0, inf)", "(-1, 1)", "0..inf", "1..inf")
_ABOUT_SETS = "An interval such as (0, 1) or [0, inf), or whole numbers such as 1..inf."
_ABOUT_FORMULA = (
    "In x and the parameters, with + - * / ^, pi, e, exp, log, log10, sqrt, abs, sin, cos, "
    "gamma, lgamma, beta, factorial, choose and if(x < 1, a, b). Any other word is a parameter."
)


class SetBox(QComboBox):
    """A support or a range: typed, or taken from the usual ones."""

    def __init__(self, name: str, tip: str = _ABOUT_SETS) -> None:
        super().__init__()
        self.box = FormulaBox(name)
        self.setLineEdit(self.box)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.addItems(_SETS)
        described(self, name, tip)


class ModelForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name = FormulaBox("Name")
        self.name.setMaxLength(MAX_NAME)
        self.by_formula = QRadioButton("A density or mass function")
        self.by_cells = QRadioButton("A list of probabilities")
        self.density = FormulaBox("Density", "theta * x^(theta - 1)")
        self.density.setMaxLength(MAX_LENGTH + 1)
        described(self.density, "Density", _ABOUT_FORMULA)
        self.cells = FormulaBox("Cells", "(1 - p)^2, 2*p*(1 - p), p^2")
        described(self.cells, "Cells", "The probabilities of 1, 2, 3, …, with commas between.")
        self.support = SetBox("Support", f"{_ABOUT_SETS} An end can use a parameter: [theta, inf).")
        self.ranges = [SetBox("Range") for _ in range(MAX_PARAMETERS)]
        self._labels = [label() for _ in self.ranges]
        self._names: list[str] = []
        self._declared: list[str] = []
        self._typed_ranges: dict[str, str] = {}  # kept while a name is briefly mistyped

        kinds, grid = QHBoxLayout(), QGridLayout()
        kinds.addWidget(self.by_formula)
        kinds.addWidget(self.by_cells, 1)
        for k, (name, box) in enumerate(zip(self._labels, self.ranges, strict=True)):
            grid.addWidget(name, k // 2, k % 2 * 2, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(box, k // 2, k % 2 * 2 + 1)
            grid.setColumnStretch(k % 2 * 2 + 1, 1)
        self._rows = rows = QFormLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.addRow("Name", self.name)
        rows.addRow("", kinds)
        rows.addRow("f(x) =", self.density)
        rows.addRow("for x in", self.support)
        rows.addRow("p(1), p(2), …", self.cells)
        rows.addRow("Parameters", grid)

        for typed in (self.name, self.density, self.cells):
            typed.textEdited.connect(self._edit)
        for box in (self.support, *self.ranges):
            box.box.textEdited.connect(self._edit)
            box.activated.connect(self._edit)
        for button in (self.by_formula, self.by_cells):
            button.clicked.connect(self._edit)

    @property
    def definition(self) -> Definition:
        ranges = tuple((name, self._typed_ranges.get(name, "")) for name in self._names)
        name = self.name.text().strip()
        if self.by_cells.isChecked():
            cells = tuple(text for text, _ in cells_in(self.cells.text()))
            return Definition(name=name, cells=cells, parameters=ranges)
        density, support = self.density.text(), self.support.currentText()
        return Definition(name=name, density=density, support=support, parameters=ranges)

    def fill(self, definition: Definition) -> None:
        self.name.setText(definition.name)
        (self.by_cells if definition.cells else self.by_formula).setChecked(True)
        self.density.setText(definition.density)
        self.cells.setText(", ".join(definition.cells))
        self.support.setEditText(definition.support or _SETS[0])
        self._typed_ranges = dict(definition.parameters)
        self._declared = list(self._typed_ranges)
        self._list(self._declared)

    def mark(self, mistake: Mistake | None) -> None:
        """Underline it, in its box."""
        for box in self.findChildren(FormulaBox):
            box.show_mistake(None)
        if mistake is None:
            return
        place = mistake.place
        ranged = self.ranges[min(place.index or 0, MAX_PARAMETERS - 1)].box
        boxes = {"support": self.support.box, "parameters": ranged}
        box = boxes.get(place.part) or getattr(self, place.part)
        text, start = box.text(), 0
        if place.part == "cells" and place.index is not None:
            cells = cells_in(text)
            text, start = cells[min(place.index, len(cells) - 1)]
        if place.at is not None:
            box.show_mistake(FormulaError("", box.text(), start + place.at))
        elif place.index is not None or place.part == "support":
            box.marked = start, start + len(text)

    def _edit(self) -> None:
        for name, box in zip(self._names, self.ranges, strict=False):
            self._typed_ranges[name] = box.currentText()
        draft = self.definition
        names = parameters_in(draft.cells or (draft.density, draft.support), self._declared)
        for name in names:
            self._typed_ranges.setdefault(name, usual_range(name, bool(draft.cells)))
        self._list(names)
        self.edited.emit()

    def _list(self, names: list[str]) -> None:
        self._names, cells = names, self.by_cells.isChecked()
        for widget, shown in (
            (self.density, not cells),
            (self.support, not cells),
            (self.cells, cells),
        ):
            self._rows.setRowVisible(widget, shown)
        for k, (title, box) in enumerate(zip(self._labels, self.ranges, strict=True)):
            for part in (title, box):
                set_shown(part, k < len(names))
            if k < len(names):
                title.setText(f"{symbol_for(names[k])[:20]} in")
                box.setAccessibleName(f"Range of {names[k]}")
                if box.currentText() != self._typed_ranges[names[k]]:
                    box.setEditText(self._typed_ranges[names[k]])
