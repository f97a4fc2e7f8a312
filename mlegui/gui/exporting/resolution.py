"""A dialog for the size of a PNG."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QSpinBox, QWidget

from mlegui.gui import theme
from mlegui.gui.controls.buttons import without_icons
from mlegui.gui.exporting.formats import largest_scale
from mlegui.gui.text import described, label

_USUAL_SCALE, _NARROWEST = 3, 100
_PRINT = 300 / 2.54  # pixels a centimetre


class ResolutionDialog(QDialog):
    chosen = Signal(float)  # the scale

    def __init__(self, parent: QWidget, on_screen: QSize) -> None:
        super().__init__(parent)
        self.setWindowTitle("Resolution")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._on_screen, usual = on_screen, on_screen.width()
        self.pixels = described(QSpinBox(suffix=" pixels", singleStep=usual), "Width")
        self.pixels.setRange(_NARROWEST, int(largest_scale(on_screen) * usual))
        self.outcome = label(colour=theme.MUTED)
        standard = QDialogButtonBox.StandardButton
        buttons = without_icons(QDialogButtonBox(standard.Ok | standard.Cancel))
        form = QFormLayout(self)
        form.addRow("Width", self.pixels)
        form.addRow(self.outcome)
        form.addRow(buttons)
        self.pixels.valueChanged.connect(self._describe)
        self.pixels.setValue(_USUAL_SCALE * usual)
        self.pixels.selectAll()
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: self.chosen.emit(self.pixels.value() / usual))

    def _describe(self, width: int) -> None:
        scale = width / self._on_screen.width()
        self.outcome.setText(
            f"{width:,} × {(self._on_screen * scale).height():,} pixels: {scale:.3g} times its "
            f"size on screen,\nand {width / _PRINT:.1f} cm wide in print at 300 dpi."
        )
