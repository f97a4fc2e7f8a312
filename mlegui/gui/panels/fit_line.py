"""Two lines of text: the fit, and under it a remark on the fit or a hint."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.readout import Readout
from mlegui.gui.text import tooltip
from mlegui.study import wording
from mlegui.study.fitting import FitSummary, fit_summary
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_ABOUT = "The maximum likelihood estimate of each free parameter, ± its standard error."


class FitLine(QWidget, Readout):
    """Painted, and of a fixed height, so that new text never moves the plots."""

    def __init__(self, hint: str) -> None:
        super().__init__()
        self._hint, self.stale = hint, False
        self.headline = self._brief = self.remark = ""
        self._font = theme.font(1.12, bold=True)
        self.setFixedHeight(2 * theme.LINE + 7)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(fit_summary, scene.problem),)

    def show_results(self, scene: Scene, fit: FitSummary) -> None:
        full, brief = [], []
        for i, estimate in fit.estimates.items():
            parameter = scene.family.parameters[i]
            error = None if isinstance(estimate.error, Reason) else estimate.error
            full.append(f"{parameter.label} = {wording.with_error(estimate.value, error)}")
            brief.append(f"{parameter.symbol} = {wording.number(estimate.value, 4, error)}")
        headline, short = ("Fit θ̂:  " + ",   ".join(parts) for parts in (full, brief))
        self._show(headline, short, " ".join(fit.remarks))

    def show_reason(self, reason: str) -> None:
        self._show("No fit", "No fit", reason)

    def mark_stale(self) -> None:
        self.stale = True
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, top = QPainter(self), 1
        fits = QFontMetrics(self._font).horizontalAdvance(self.headline) < self.width() - 4
        lines = (
            (self.headline if fits else self._brief, self._font, theme.ESTIMATE.colour),
            (
                self.remark or ("" if self.exporting else self._hint),
                theme.font(),
                theme.WARNING if self.remark else theme.MUTED,
            ),
        )
        for text, font, colour in lines:
            metrics = QFontMetrics(font)
            box = QRect(4, top, self.width() - 4, metrics.height())
            painter.setFont(font)
            painter.setPen(theme.colour(theme.RULE if self.stale else colour))
            painter.drawText(
                box, 0, metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            )
            top += theme.LINE + 3

    def _show(self, headline: str, brief: str, remark: str) -> None:
        self.headline, self._brief, self.remark, self.stale = headline, brief, remark, False
        self.setToolTip(tooltip("\n".join(filter(None, (headline, remark or _ABOUT)))))
        self.setAccessibleName(f"{headline} {remark}")
        self.update()
