"""The dialog that shows how a table was read, and lets the user correct it."""

from dataclasses import replace

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QHBoxLayout,
    QLabel,
    QVBoxLayout,
    QWidget,
)

from mlegui.gui.importing.background import Background
from mlegui.gui.importing.parts import Grid, Message, dialog_buttons
from mlegui.gui.importing.reading_model import ReadingModel
from mlegui.study.dataset import Dataset
from mlegui.study.tables import Choices, Reading, preview
from mlegui.study.tables.choices import ALL_COLUMNS, DECIMAL_MARKS, SEPARATORS
from mlegui.study.tables.wording import counted

type Options = list[tuple[str, str | int | None]]  # a label, and the choice it stands for

_LABELS = {  # by field of Choices
    "sheet": "&Sheet",
    "column": "&Values",
    "counts": "C&ounts",
    "header": "Column &names",
    "separator": "Se&parator",
    "decimal": "&Decimal mark",
}
_HEADER_ROWS, _WIDEST_COLUMN = 30, 260


class Preview(QDialog):
    def __init__(self, parent: QWidget, background: Background, reading: Reading) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import: {reading.source.name}")
        self.resize(820, 560)
        self.reading = reading
        self._choices = reading.choices  # ahead of the reading while a new one is being made
        self._background = background
        self._model = ReadingModel(self, reading)
        self.grid = Grid(self._model)
        self.grid.setAccessibleName("The table, as it is read")
        self.grid.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.grid.setTabKeyNavigation(False)
        self.grid.horizontalHeader().setResizeContentsPrecision(30)
        self.grid.horizontalHeader().setMinimumSectionSize(90)
        self.grid.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN)
        self.grid.horizontalHeader().sectionClicked.connect(self._choose_column)
        self.message = Message()
        buttons, self.import_button = dialog_buttons(self, "Import")

        self.boxes: dict[str, QComboBox] = {}
        controls = QHBoxLayout()
        unneeded = "separator" if reading.source.sheets else "sheet"
        for field in _LABELS:
            if field != unneeded:
                controls.addLayout(self._control(field), stretch=1)
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.addLayout(controls)
        layout.addWidget(self.grid, stretch=1)
        layout.addWidget(self.message)
        layout.addWidget(buttons)
        self._show(reading)
        self.boxes["column"].setFocus()

    def _control(self, field: str) -> QVBoxLayout:
        box = self.boxes[field] = QComboBox()
        box.setObjectName(field)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(8)
        box.activated.connect(self._choose_from_box)
        label = QLabel(_LABELS[field])
        label.setBuddy(box)
        control = QVBoxLayout()
        control.setSpacing(2)
        control.addWidget(label)
        control.addWidget(box)
        return control

    def _choose_from_box(self) -> None:
        box = self.sender()
        assert isinstance(box, QComboBox)
        choices, field = self._choices, box.objectName()
        if field in ("sheet", "separator", "header"):  # the columns are about to be other ones
            choices = replace(choices, column=None, counts=None)
        if field == "sheet":
            choices = replace(choices, header=None)
        if field == "counts" and box.currentData() == choices.column:
            choices = replace(choices, column=None)
        self._read(replace(choices, **{field: box.currentData()}))

    def _choose_column(self, place: int) -> None:
        if self.reading.table is not None:
            self._read(replace(self._choices, column=self.reading.table.names[place]))

    def _read(self, choices: Choices) -> None:
        if choices.column == choices.counts:
            choices = replace(choices, counts=None)
        self._choices, source = choices, self.reading.source
        self.import_button.setEnabled(False)
        self.message.tell("Reading…")
        self._background.run(lambda: preview(source, choices), self._show, self.message.warn)

    def _show(self, reading: Reading) -> None:
        self.reading, self._choices = reading, reading.choices
        self._model.show(reading)
        for column in range(min(self._model.columnCount(), 20)):
            self.grid.resizeColumnToContents(column)
        for field, box in self.boxes.items():
            options = _options(field, reading)
            chosen = getattr(reading.choices, field)
            box.clear()
            for label, choice in options:
                box.addItem(label, choice)
            box.setCurrentIndex(next((i for i, o in enumerate(options) if o[1] == chosen), 0))
        self.import_button.setEnabled(reading.dataset is not None)
        if reading.dataset is None:
            self.message.warn(reading.problem)
        else:
            self.message.tell(_summary(reading.dataset))
        target = min(reading.faults, default=(0, reading.column or 0))
        self.grid.scrollTo(self._model.index(*target), Grid.ScrollHint.PositionAtCenter)


def _options(field: str, reading: Reading) -> Options:
    """What a box offers. The first entry leaves the choice open, and says how it fell."""
    table = reading.table
    columns: Options = [(name, name) for name in table.names] if table else []
    found: str | None = None
    others: Options
    match field:
        case "counts":
            return [("None", None), *columns]
        case "sheet":
            found = table.sheet.name if table else None
            others = [(sheet.name, sheet.name) for sheet in reading.source.sheets]
        case "column":
            if reading.column is None and not reading.pooled:
                return [("Choose…", None), *columns, ("All columns", ALL_COLUMNS)]
            found = "All columns" if reading.column is None else columns[reading.column][0]
            others = [*columns, ("All columns", ALL_COLUMNS)]
        case "header":
            rows = min(len(table.sheet.rows), _HEADER_ROWS) if table else 0
            others = [(f"Row {row}" if row else "None", row) for row in range(rows + 1)]
            if table:
                found = "None" if table.header is None else f"Row {table.header + 1}"
        case _:
            by_name = SEPARATORS if field == "separator" else DECIMAL_MARKS
            used = (table and table.sheet.separator) if field == "separator" else reading.decimal
            others = [(name.capitalize(), name) for name in by_name]
            found = next((name.capitalize() for name in by_name if by_name[name] == used), None)
    is_open = getattr(reading.choices, field) is None
    return [(f"{found} (auto)" if found and is_open else "Automatic", None), *others]


def _summary(dataset: Dataset) -> str:
    values = dataset.values
    headline = f"{counted(len(values), 'value')}, from {values.min():.7g} to {values.max():.7g}."
    return f"{headline}\n{' '.join(dataset.notes)}".strip()
