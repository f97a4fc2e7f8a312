"""A slider over real numbers."""

import math

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from mlegui.core.histograms import Range
from mlegui.gui import theme
from mlegui.gui.store import Store

_STEPS = 1000


class Slider(QAbstractSlider):
    """Logarithmic over a wide positive range. It stretches to hold a value from beyond it."""

    moved = Signal(float)

    def __init__(self, store: Store, name: str, span: Range, whole: bool = False) -> None:
        super().__init__(orientation=Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.colour, self._radius = theme.ACCENT, 0.41 * theme.LINE
        self._whole, self._usual, self._span, self._number = whole, span, span, span[0]
        self.setRange(0, _STEPS)
        self.setSingleStep(_STEPS // 100)
        self.setPageStep(_STEPS // 10)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumSize(40, theme.LINE + 5)
        self.actionTriggered.connect(self._announce)
        self.sliderPressed.connect(lambda: store.set_dragging(True))
        self.sliderReleased.connect(lambda: store.set_dragging(False))

    @property
    def span(self) -> Range:
        return self._span

    def show_value(
        self, value: float, span: Range | None = None, colour: str | None = None
    ) -> None:
        if colour and colour != self.colour:
            self.colour = colour
            self.update()
        if self.isSliderDown():
            return
        if span and span != self._usual:
            self._usual = self._span = span
        low, high = self._usual
        if low < value < high:
            self._span = self._usual
        elif math.isfinite(value):
            self._span = min(self._span[0], value), max(self._span[1], value)
        self._number = value
        self.setValue(round(_STEPS * min(max(self._share(value), 0), 1)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            if abs(event.position().x() - self._centre().x()) > self._radius:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - self._radius - 2) / (
                self.width() - 2 * self._radius - 4
            )
            self.setSliderPosition(round(_STEPS * share))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self.setSliderDown(False)  # a key can change the model in mid-drag, and no release comes

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the sidebar must not change what it passes over

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, centre = QPainter(self), self._centre()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        colour = self.colour if self.isEnabled() else theme.FAINT.colour
        for shade, end in ((theme.RULE, self.width() - self._radius), (colour, centre.x())):
            painter.setPen(QPen(theme.colour(shade), 4, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QPointF(self._radius, centre.y()), QPointF(end, centre.y()))
        painter.setPen(QPen(theme.colour(colour), 2))
        painter.setBrush(theme.colour(colour if self.hasFocus() else theme.PAPER))
        painter.drawEllipse(centre, self._radius, self._radius)

    def _centre(self) -> QPointF:
        along = (self.width() - 2 * self._radius - 4) * self.sliderPosition() / _STEPS
        return QPointF(self._radius + 2 + along, self.height() / 2)

    @property
    def _logarithmic(self) -> bool:
        return self._span[1] >= 25 * self._span[0] > 1e-300  # an open end at 0 is 5e-324

    def _share(self, value: float) -> float:
        low, high = self._span
        if self._logarithmic:
            return math.log(max(value, low) / low) / math.log(high / low)
        return (value - low) / (high - low or 1)

    def _announce(self, action: int) -> None:
        (low, high), share = self._span, self.sliderPosition() / _STEPS
        value = low * (high / low) ** share if self._logarithmic else low + (high - low) * share
        # A round number, about as fine as a pixel.
        places = 2 - math.floor(
            math.log10(value if self._logarithmic else (high - low or 1) / 1.01)
        )
        value = round(value, min(places, 0) if self._whole else places) if 0 < share < 1 else value
        if self._whole and round(value) == self._number and not self.isSliderDown():
            value += 1 if self.sliderPosition() > self.value() else -1  # a key always moves it
        self._number = min(max(round(value) if self._whole else value, low), high)
        self.moved.emit(self._number)
