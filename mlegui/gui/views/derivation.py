"""The estimate, the information and the bound, worked out as on a blackboard."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from mlegui.gui import theme
from mlegui.gui.controls.control import Hint, set_shown
from mlegui.gui.controls.formula import for_screen, typeset
from mlegui.gui.panels.worksheet import CopyButton, LineWidget, StepWidget, Typeset
from mlegui.gui.readout import Readout
from mlegui.gui.store import Store
from mlegui.gui.text import label
from mlegui.gui.views.view import GAP, View
from mlegui.study import staging
from mlegui.study.derivation.sheet import Sheet
from mlegui.study.derivation.solution import Subject, algebra, sheet, solution
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Problem, Scene

_HINT = "In symbols on the left; with this sample's numbers on the right."
_WIDEST = 70  # line heights: longer lines are hard to read


def typeset_sheet(problem: Problem, target: str) -> Iterator[Typeset | None]:
    """Step by step from the top. A step's numbers take longer than a frame, so no drag asks."""
    yield None
    done: dict[str, bytes] = {}
    for step in sheet(problem, target).steps:
        for piece in step.pieces:
            done[piece] = typeset(for_screen(piece))
            yield None
        yield dict(done)


class Worksheet(QScrollArea, Readout):
    optional = 2

    def __init__(self, view: DerivationView) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._view = view
        self.sheet: Sheet | None = None
        self.steps: list[StepWidget] = []
        self._typeset: Typeset = {}
        self.reason = label("Working it out…", theme.MUTED, wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.page, paper = QWidget(), QWidget()
        self.page.setMaximumWidth(_WIDEST * theme.LINE)
        self._column, row = QVBoxLayout(self.page), QHBoxLayout(paper)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addStretch(1)
        row.setContentsMargins(theme.LINE, 0, theme.LINE, theme.LINE)
        row.addWidget(self.page)
        row.addWidget(self.reason)
        self.page.hide()
        paper.setBackgroundRole(QPalette.ColorRole.Base)
        self.setWidget(paper)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Worked solution")
        self.setFocusPolicy(
            Qt.FocusPolicy.ClickFocus
        )  # Tab and the page keys work from its buttons

    def requests(self, scene: Scene) -> Sequence[Request]:
        kept_alive = ask(algebra, Subject.of(scene.model, scene.target))
        pieces = ask(typeset_sheet, scene.problem, scene.target)
        numbers = ask(solution, scene.problem, scene.target)
        return numbers, kept_alive, kept_alive if self._view.store.dragging else pieces

    def show_results(self, scene: Scene, found: Sheet, _: None, pieces: object) -> None:
        # Keep what is typeset and still needed: the general formulas outlast any sample.
        known = {**self._typeset, **(pieces if isinstance(pieces, dict) else {})}
        self._typeset = {p: known[p] for step in found.steps for p in step.pieces if p in known}
        self.sheet = found
        for k, step in enumerate(found.steps):
            if k == len(self.steps):
                self.steps.append(StepWidget(k + 1, step))
                self.steps[k].followed.connect(self._view.open_view)
                self._column.insertWidget(k, self.steps[k])
            self.steps[k].show_step(step, self._typeset)
        self._show_page(True)

    def show_reason(self, reason: str) -> None:
        self.sheet = None
        self.reason.setText(reason)
        self._show_page(False)

    def mark_stale(self) -> None:
        for line in self.findChildren(LineWidget):
            line.set_stale(True)

    def _show_page(self, shown: bool) -> None:
        set_shown(self.page, shown)
        set_shown(self.reason, not shown)
        self._view.copy.setEnabled(shown)


class DerivationView(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.copy = CopyButton("Copy all as LaTeX", "Copy the whole solution as LaTeX")
        self.worksheet = Worksheet(self)
        self.copy.latex = lambda: found.latex if (found := self.worksheet.sheet) else ""
        self.add_row(Hint(store, _HINT), self.copy)
        self.rows.setContentsMargins(GAP, GAP, GAP, 0)
        self.add_row(self.worksheet, stretch=1)

    def open_view(self, title: str) -> None:
        self.store.edit(staging.set_view, title)
