"""Whether the theorem on show applies: in a few lines, and for every estimator in a table."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mlegui.core.asymptotics.limits import Limit
from mlegui.core.asymptotics.slices import Slice, Slopes
from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.panels.large_n import common
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.readout import Readout
from mlegui.gui.roster import roster
from mlegui.gui.store import Store
from mlegui.gui.text import tooltip
from mlegui.study import edits, wording
from mlegui.study.large_n import options, verdicts
from mlegui.study.large_n.likelihoods import Curve, expected_curve, slopes
from mlegui.study.large_n.outlook import Outlook, outlook
from mlegui.study.large_n.verdicts import Verdict
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_STAND_IN = " The fit stands in for the truth."
_HEADINGS = (
    Cell("Estimator", "Click a row to look at that estimator."),
    Cell("Settles at", "What the estimates close in on as n grows."),
    Cell("Error shrinks as", "The rate. The usual one is 1/√n."),
    Cell("Limit law", "The distribution that the error tends to, once it is scaled up."),
    Cell("What it lacks", "The assumptions of large-sample theory that fail."),
)


class Banner(QWidget, Readout):
    """Of a fixed height, so that new text never moves the plots."""

    tells_truth = True

    def __init__(self) -> None:
        super().__init__()
        self.verdict, self.stale = Verdict("", ""), False
        self.setFixedHeight(3 * theme.LINE + 16)

    def show_verdict(self, scene: Scene, verdict: Verdict) -> None:
        self._show(verdict._replace(text=verdict.text + _STAND_IN * scene.own_data))

    def show_reason(self, reason: str) -> None:
        self._show(Verdict("Nothing to follow as n grows", reason, False))

    def mark_stale(self) -> None:
        self.stale = True
        self.update()

    def _show(self, verdict: Verdict) -> None:
        if verdict != self.verdict or self.stale:
            self.verdict, self.stale = verdict, False
            self.setToolTip(tooltip(f"{verdict.headline}\n{verdict.text}"))
            self.setAccessibleName(f"{verdict.headline}. {verdict.text}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, (headline, text, holds) = QPainter(self), self.verdict
        painter.fillRect(self.rect(), theme.colour(theme.PAPER if holds else theme.WARNING_PAPER))
        box = QRectF(self.rect()).adjusted(10, 3, -10, 0)
        colour = theme.ACCENT if holds else theme.WARNING
        painter.setFont(theme.font(1.08, bold=True))
        painter.setPen(theme.colour(theme.RULE if self.stale else colour))
        elide = Qt.TextElideMode.ElideRight
        painter.drawText(box, 0, theme.metrics(1.08, True).elidedText(headline, elide, box.width()))
        painter.setFont(theme.font(0.97))
        painter.setPen(theme.colour(theme.RULE if self.stale else theme.TEXT))
        text = theme.metrics(0.97).elidedText(text, elide, 1.9 * box.width())
        painter.drawText(box.adjusted(0, theme.LINE + 3, 0, 0), Qt.TextFlag.TextWordWrap, text)


def _outlook_request(scene: Scene) -> Request:
    return ask(outlook, options.source(scene), scene.contest)


class EstimatorBanner(Banner):
    def __init__(self, on_normality: bool) -> None:
        super().__init__()
        self._on_normality = on_normality

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (_outlook_request(scene),)

    def show_results(self, scene: Scene, found: Outlook) -> None:
        name = roster(scene)[options.focus(scene)].label
        limit: Limit = common.in_focus(scene, found.limits)
        if self._on_normality:
            self.show_verdict(scene, verdicts.normality(name, limit, found.bound))
        else:
            self.show_verdict(scene, verdicts.consistency(name, limit))


class PeakBanner(Banner):
    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(expected_curve, options.source(scene), options.parameter(scene)),)

    def show_results(self, scene: Scene, found: tuple[Slice, Curve]) -> None:
        self.show_verdict(scene, verdicts.peak(found[0], found[1].loglik))


class InformationBanner(Banner):
    def requests(self, scene: Scene) -> Sequence[Request]:
        return (ask(slopes, options.source(scene), options.parameter(scene)),)

    def show_results(self, scene: Scene, found: tuple[Slice, Slopes]) -> None:
        self.show_verdict(scene, verdicts.information(*found, options.size(scene)))


class LimitTable(Table):
    tells_truth = True

    def __init__(self, store: Store) -> None:
        super().__init__("Each estimator as n grows", most_rows=4)
        self._store = store
        self.cellClicked.connect(self._choose)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return (_outlook_request(scene),)

    def show_results(self, scene: Scene, found: Outlook) -> None:
        rows = []
        for k, (entrant, limit) in enumerate(zip(roster(scene), found.limits, strict=True)):
            bold = k == options.focus(scene)
            row = [Cell(entrant.label, _HEADINGS[0].tip, entrant.ink.colour, bold=True)]
            if isinstance(limit, Reason):
                why = wording.sentence(limit)
                rows.append([*row, Cell(why, why, theme.MUTED, span=4)])
                continue
            tip = verdicts.normality(entrant.label, limit, found.bound).text
            texts = (verdicts.destination(limit), verdicts.pace(limit), verdicts.law(limit))
            row += [Cell(text, tip, bold=bold) for text in texts]
            lacks = ", ".join(dict.fromkeys(breach.assumption.value for breach in limit.breaches))
            rows.append(
                [*row, Cell(lacks or "nothing", tip, theme.WARNING if lacks else theme.MUTED)]
            )
        self.show_rows(_HEADINGS, rows)

    def _choose(self, row: int, column: int) -> None:
        if row < len(offers := self._store.scene.offers):
            self._store.edit(edits.set_options, options.LargeN, estimator=offers[row].formula)
