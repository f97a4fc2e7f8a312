"""From a scene to a figure's file, with no display and none of the user's settings."""

import gc
import itertools
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QWidget

from mlegui.errors import Refusal
from mlegui.gui import look
from mlegui.gui.exporting import figure, formats
from mlegui.gui.exporting.drawing import Drawing
from mlegui.gui.panels.panel import Panel
from mlegui.gui.presenter import Presenter
from mlegui.gui.store import Store
from mlegui.gui.worker import Worker
from mlegui.gui.workspace import Workspace
from mlegui.study.scene import Scene

_VIEW, _PANEL = (1280, 720), (720, 480)
_SMALLEST, _LARGEST = (320, 240), 8000
_SCALES = (0.1, 20)


def render(
    scene: Scene,
    path: Path,
    size: tuple[int, int] | None = None,
    scale: float | None = None,
    scheme: str = "light",
    panel: str | None = None,
) -> None:
    """The scene's view, or the panel with that title, once its results are final.

    It sets the look of the whole process, so it is not for use beside a window.
    """
    formats.encoder(path)  # refuse now what would be refused after the work
    if not path.parent.is_dir():
        raise Refusal(f"“{path.name}” cannot be saved: there is no folder “{path.parent}”.")
    if scale is None:
        scale = 2 if path.suffix.lower() == ".png" else 1
    if not _SCALES[0] <= scale <= _SCALES[1]:
        raise Refusal("The scale must be from {} to {}.".format(*_SCALES))
    if size and not all(low <= side <= _LARGEST for low, side in zip(_SMALLEST, size, strict=True)):
        raise Refusal(
            "The size must be from {}x{} to {side}x{side}.".format(*_SMALLEST, side=_LARGEST)
        )
    _start_qt()
    look.apply(look.Choices(scheme))
    with _studio(replace(scene, enlarged=None) if panel else scene) as studio:
        if panel:
            studio.enlarge(panel)
        drawing = studio.drawing(size)
    formats.save(drawing, path, scale)


def _start_qt() -> None:
    if QApplication.instance() is None:
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)  # GTK's would open the display
        qInstallMessageHandler(_report)
        # Windows is never without a desktop, and has no fonts on the offscreen platform.
        QApplication(["mlegui", "-platform", "windows" if sys.platform == "win32" else "offscreen"])


def _report(kind: object, context: object, message: str) -> None:
    if not message.startswith("This plugin does not support"):  # what only a real window needs
        print(message, file=sys.stderr)


class _Studio:
    """The window's workspace, which nobody sees."""

    def __init__(self, scene: Scene) -> None:
        self._store = Store(scene)
        self.workspace = workspace = Workspace(self._store)
        self.presenter = Presenter(workspace, self._store, Worker(workspace), workspace.displays)
        workspace.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        workspace.sidebar.hide()
        workspace.setFixedSize(*_VIEW)
        workspace.show()

    def enlarge(self, wanted: str) -> None:
        """By its title, or the start of that, in any case."""
        self.presenter.refresh()
        QApplication.processEvents()
        panels = [each for each in figure.on_show(self.workspace) if isinstance(each, Panel)]
        found = _named(panels, wanted)
        if not found:  # the title on show can depend on the results
            found = _named([p for p in self._final_parts() if isinstance(p, Panel)], wanted)
        if len(found) != 1:
            listed = ", ".join(f"“{_titles(each)[-1]}”" for each in found or panels) or "none"
            problem = "names several panels" if found else "is not a panel here. This view has"
            raise Refusal(f"“{wanted}” {problem}: {listed}.")
        self._store.set(enlarged=found[0].title)

    def drawing(self, size: tuple[int, int] | None) -> Drawing:
        parts = self._final_parts()
        alone = parts[0] if len(parts) == 1 and isinstance(parts[0], Panel) else None
        wanted = QSize(*(size or (_PANEL if alone else _VIEW)))
        for _ in range(3):  # the figure is what the rows of controls leave
            room = self.workspace.size() + wanted - figure.bounds(parts).size()
            if figure.long_page(parts):
                room.setHeight(wanted.height())
            self.workspace.setFixedSize(room.expandedTo(QSize(1, 1)))
            parts = self._final_parts()
        if size and not figure.long_page(parts) and _crowded(parts, wanted):
            raise Refusal("This view does not fit in {}x{}. Give a larger size.".format(*size))
        for each in parts:  # or the axes would depend on which early results were drawn
            if isinstance(each, Panel):
                each.show_message("")
                each.forget()
        return figure.drawing(self._final_parts(), alone.title if alone else self._store.scene.view)

    def _final_parts(self) -> list[QWidget]:
        self.presenter.refresh()
        QApplication.processEvents()
        while not figure.are_final(figure.on_show(self.workspace), self.presenter):
            time.sleep(0.01)
            QApplication.processEvents()
        for _ in range(5):  # a change of size climbs the layouts a step at a time
            QApplication.processEvents()
        return figure.on_show(self.workspace)


@contextmanager
def _studio(scene: Scene) -> Iterator[_Studio]:
    studio, collecting = _Studio(scene), gc.isenabled()
    gc.disable()  # collecting on a worker's thread could destroy Qt objects
    try:
        yield studio
    finally:
        studio.presenter.close()
        studio.workspace.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if collecting:
            gc.enable()


def _crowded(parts: list[QWidget], size: QSize) -> bool:
    pairs = itertools.combinations((figure.bounds([part]) for part in parts), 2)
    return figure.bounds(parts).size() != size or any(a.intersects(b) for a, b in pairs)


def _titles(panel: Panel) -> list[str]:
    return [panel.title, (panel.picture.title if panel.picture else "") or panel.title]


def _named(panels: list[Panel], wanted: str) -> list[Panel]:
    titles = {panel: [title.casefold() for title in _titles(panel)] for panel in panels}
    wanted = wanted.casefold()
    exact = [panel for panel in panels if wanted in titles[panel]]
    return exact or [p for p in panels if any(title.startswith(wanted) for title in titles[p])]
