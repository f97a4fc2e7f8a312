"""The window's export commands: what to ask, when the results are final, and what to say."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QMenu, QProgressDialog, QWidget

from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.exporting import figure, formats
from mlegui.gui.exporting.drawing import Drawing
from mlegui.gui.exporting.resolution import ResolutionDialog
from mlegui.gui.files import ask_where_to_save
from mlegui.gui.importing.background import Background
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.table import Table
from mlegui.gui.worker import explain
from mlegui.study.exporting import csv_table, latex_table, numbers
from mlegui.study.exporting.grid import Entry, Grid
from mlegui.study.files import write_atomically
from mlegui.study.scene import Scene

if TYPE_CHECKING:
    from mlegui.gui.window import Window

_CLIPBOARD_SCALE = 2.0
_POLL_MS, _LONG_MS, _MESSAGE_MS = 20, 600, 5000

# Given what is to be exported, now that it is final.
type Act = Callable[[Sequence[QWidget]], object]


class Exporter(QObject):
    """A subject is a panel or a table, or None for the whole view."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._folder = window, Path()
        self.tasks: list[_Task] = []
        window.closed.connect(self._abandon)

    def offer(self, menu: QMenu, subject: QWidget) -> None:
        """Add the commands for a panel or a table."""
        if isinstance(subject, Table):
            menu.addAction("Save as CSV…", partial(self._save_table, subject, ".csv"))
            menu.addAction("Save as LaTeX…", partial(self._save_table, subject, ".tex"))
            menu.addAction("Copy as LaTeX", partial(self._copy_table, subject))
        else:
            menu.addAction("Copy as a picture", partial(self.copy_picture, subject))
            self._offer_figures(menu, "Save", subject)

    def offer_all(self, menu: QMenu) -> None:
        menu.clear()
        self._offer_figures(menu, "View", None)
        menu.addSeparator()
        for part in figure.on_show(self._window.workspace):
            if isinstance(part, Table):
                submenu = menu.addMenu(f"Table “{part.accessibleName()}”".replace("&", "&&"))
                self.offer(submenu, part)
        menu.addSeparator()
        menu.addAction("Data as CSV…", partial(self._save_numbers, "data", numbers.data))
        menu.addAction(
            "Simulated estimates as CSV…",
            partial(self._save_numbers, "estimates", numbers.estimates),
        )

    def copy_picture(self, subject: QWidget | None = None) -> None:
        def copy(parts: Sequence[QWidget]) -> None:
            picture = formats.image(self._drawing(parts, subject), _CLIPBOARD_SCALE)
            QApplication.clipboard().setImage(picture)
            self._tell("Copied as a picture.")

        self._when_final(subject, copy)

    def _offer_figures(self, menu: QMenu, verb: str, subject: QWidget | None) -> None:
        menu.addAction(f"{verb} as PNG…", partial(self._choose_resolution, subject))
        for suffix in (".svg", ".pdf"):
            save = partial(self._save_figure, subject, suffix, 1.0)
            menu.addAction(f"{verb} as {suffix[1:].upper()}…", save)

    def _choose_resolution(self, subject: QWidget | None) -> None:
        def ask(parts: Sequence[QWidget]) -> None:
            dialog = ResolutionDialog(self._window, figure.bounds(parts).size())
            dialog.chosen.connect(partial(self._save_figure, subject, ".png"))
            dialog.open()

        self._when_final(subject, ask)

    def _save_figure(self, subject: QWidget | None, suffix: str, scale: float) -> None:
        def save(path: Path, parts: Sequence[QWidget]) -> None:
            self._write(path, partial(formats.save, self._drawing(parts, subject), path, scale))

        self._ask(
            self._name(subject), suffix, lambda to: self._when_final(subject, partial(save, to))
        )

    def _save_table(self, table: Table, suffix: str) -> None:
        def save(path: Path, _: object) -> None:
            text = csv_table.text if suffix == ".csv" else latex_table.text
            grid = _grid(table)
            self._write(path, lambda: write_atomically(path, text(grid)))

        self._ask(self._name(table), suffix, lambda to: self._when_final(table, partial(save, to)))

    def _copy_table(self, table: Table) -> None:
        def copy(_: object) -> None:
            QApplication.clipboard().setText(latex_table.text(_grid(table)))
            self._tell("Copied as LaTeX.")

        self._when_final(table, copy)

    def _save_numbers(self, name: str, rows: Callable[[Scene], Iterator[numbers.Part]]) -> None:
        def save(path: Path) -> None:
            scene = self._window.store.scene

            def texts() -> Iterator[str]:
                for text, task.share in rows(scene):
                    yield text

            task = self._start(f"Writing {name}…")
            self._write(path, lambda: write_atomically(path, texts()), task)

        self._ask(name, ".csv", save)

    def _name(self, subject: QWidget | None) -> str:
        if subject is None:
            return self._window.store.scene.view
        return subject.title if isinstance(subject, Panel) else subject.accessibleName()

    def _drawing(self, parts: Sequence[QWidget], subject: QWidget | None) -> Drawing:
        return figure.drawing(parts, self._name(subject))

    def _ask(self, name: str, suffix: str, then: Callable[[Path], None]) -> None:
        stem = "-".join(re.findall("[a-z0-9]+", name.lower())) or "figure"
        kind = "LaTeX" if suffix == ".tex" else suffix[1:].upper()
        ask_where_to_save(self._window, self._folder / (stem + suffix), {suffix: kind}, then)

    def _when_final(self, subject: QWidget | None, act: Act) -> None:
        window, scene = self._window, self._window.store.scene
        task = self._start("Waiting for the final results…")

        def check() -> None:
            try:
                shown = figure.on_show(window.workspace)
                parts = [each for each in shown if subject is None or each is subject]
                if window.store.scene is not scene or (subject is not None and not parts):
                    raise Refusal(
                        "Nothing was exported: the scene changed before its results were final."
                    )
                if figure.are_final(parts, window.presenter):
                    task.end()
                    act(parts)
                elif window.worker.progress()[1] and window.presenter.settled:
                    raise Refusal(
                        "Nothing was exported: the simulation is stopped part of the way. "
                        "Press Continue, or ask for fewer samples."
                    )
            except Exception as error:
                task.end()
                window.say(explain(error).text)

        task.clock.timeout.connect(check)

    def _write(self, path: Path, job: Callable[[], None], task: _Task | None = None) -> None:
        task = task or self._start("Saving…")

        def done(_: Any) -> None:
            self._folder = path.parent
            self._tell(f"Saved “{path.name}”.")

        task.background.run(job, done, self._window.say)

    def _start(self, doing: str) -> _Task:
        task = _Task(self._window, doing, self.tasks.remove)
        self.tasks.append(task)
        return task

    def _tell(self, text: str) -> None:
        self._window.status.showMessage(text, _MESSAGE_MS)

    def _abandon(self) -> None:
        for task in [*self.tasks]:
            task.end()


class _Task(QProgressDialog):
    """Something under way. If it takes long, it comes into view and can be cancelled."""

    def __init__(self, window: QWidget, doing: str, ended: Callable[[_Task], None]) -> None:
        super().__init__(doing, "Cancel", 0, 0, window)
        self.setWindowTitle("Export")
        self.setAutoReset(False)
        self.setMinimumDuration(_LONG_MS)
        self.setValue(0)  # starts the wait for that duration
        self.share = 0.0  # set by the job, on its own thread
        self._ended = ended
        self.background, self.clock = Background(self), QTimer(self, interval=_POLL_MS)
        self.background.busy.connect(lambda busy: None if busy else self.end())
        self.canceled.connect(self.end)
        self.clock.timeout.connect(self._follow)
        self.clock.start()

    def end(self) -> None:
        if self.clock.isActive():
            self.clock.stop()
            self.background.close()
            self._ended(self)
            self.cancel()
            self.deleteLater()

    def _follow(self) -> None:
        if self.share:
            self.setMaximum(1000)
            self.setValue(round(1000 * self.share))


def _grid(table: Table) -> Grid:
    """Where a cell is muted or a warning, its tooltip says why."""
    headings, *rows = (
        [Entry(c.text, c.span, c.tip * (c.colour in (theme.MUTED, theme.WARNING))) for c in cells]
        for cells in table.cells()
    )
    return Grid.of([heading.text for heading in headings], rows)
