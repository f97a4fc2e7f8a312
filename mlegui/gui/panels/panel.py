"""What all panels share: a plot of results, which can be enlarged, locked and given a ghost."""

from collections.abc import Hashable
from typing import Any

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu

from mlegui.gui import theme
from mlegui.gui.files import offer_exports
from mlegui.gui.help import add_terms
from mlegui.gui.panels.axes_dialog import AxesDialog
from mlegui.gui.panels.staging import Ghost, with_ghost, without_truth
from mlegui.gui.plotting.handling import HandledPlot
from mlegui.gui.plotting.lettering import lettering
from mlegui.gui.plotting.picture import Picture
from mlegui.gui.readout import Readout
from mlegui.gui.store import Store
from mlegui.study import staging
from mlegui.study.scene import Lock, Scene

_SHOW_ALL = "Show all the panels"


class Panel(HandledPlot, Readout):
    """A subclass gives `requests` and `draw`, and `drag` if it has grips."""

    suits_any_model = False  # or else it shows no ghost of a different model

    def __init__(self, store: Store, title: str, about: str) -> None:
        super().__init__(title, about)
        self.store = store
        self.ghost = Ghost(self, self.suits_any_model)
        self._gripped: Hashable = None

    def draw(self, scene: Scene, *results: Any, **_: Any) -> Picture:
        """May raise a Refusal, which is then shown in place of the picture."""
        raise NotImplementedError

    def extend_menu(self, menu: QMenu, point: QPointF) -> None:
        """Put this panel's own entries at the top of the menu for a point."""

    def gripped(self, scene: Scene) -> Hashable:
        """What gives the grips their meaning. No drag changes it."""
        return scene.family, scene.known, scene.axes

    def outmoded(self) -> bool:
        return self._gripped != self.gripped(self.store.scene)

    def context(self) -> Hashable:
        return self.store.dragging

    def set_dragging(self, dragging: bool) -> None:
        self.store.set_dragging(dragging)

    def show_results(self, scene: Scene, *results: Any) -> None:
        if self._gripped != (gripped := self.gripped(scene)):
            self._gripped = gripped
            self.let_go()
        ghost = self.ghost.picture(scene, self.draw)  # first: a panel remembers what it drew last
        picture = self.draw(scene, *results)
        if scene.truth_hidden:
            picture, ghost = without_truth(picture), ghost and without_truth(ghost)
        picture = with_ghost(picture, ghost) if ghost else picture
        lock = self._lock_on(scene, picture)
        self.show_picture(
            picture, self.store.dragging, self._grip is not None, lock and lock.ranges
        )

    def show_reason(self, reason: str) -> None:
        self.show_message(reason)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._menu_button.contains(
            event.position()
        ):
            self._open_menu(event.position(), event.globalPosition().toPoint())
        elif event.button() == Qt.MouseButton.LeftButton and self.way_back.contains(
            event.position()
        ):
            self.store.edit(staging.toggle_enlarged, self.title)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.heading.title_box.contains(event.position()):
            self.store.edit(staging.toggle_enlarged, self.title)
        else:
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.store.edit(staging.toggle_enlarged, self.title)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        chosen = event.reason() == event.Reason.Keyboard and self._chosen_grip()
        point = chosen[1] if chosen else QPointF(event.pos())
        self._open_menu(point, self.mapToGlobal(point.toPoint()))

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        super().drawForeground(painter, exposed)
        if not self.exporting:
            box = self._menu_button
            lettering("•••", 0.9).paint(painter, box.left() + 3, box.top() + 4, theme.FAINT.colour)
            if box := self.way_back:
                lettering(_SHOW_ALL, 0.95).paint(painter, box.left(), box.top() + 6, theme.ACCENT)

    @property
    def way_back(self) -> QRectF:
        """Where a click undoes an enlargement. It is empty at the usual size."""
        if self.store.scene.enlarged != self.title:
            return QRectF()
        width = lettering(_SHOW_ALL, 0.95).width + 8
        return QRectF(self._menu_button.left() - width, 0, width, 1.5 * theme.LINE)

    @property
    def _menu_button(self) -> QRectF:
        return QRectF(self.width() - 1.5 * theme.LINE, 0, 1.5 * theme.LINE, 1.5 * theme.LINE)

    def _lock_on(self, scene: Scene, picture: Picture) -> Lock | None:
        """A lock holds only while the axes show what they did when it was made."""
        wanted = (self.title, (picture.x.label, picture.y.label))
        return next((lock for lock in scene.locks if lock[:2] == wanted), None)

    def _open_menu(self, point: QPointF, on_screen: QPoint) -> None:
        menu, store, picture = QMenu(self), self.store, self.picture
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.extend_menu(menu, point)
        menu.addSeparator()
        size = _SHOW_ALL if store.scene.enlarged else "Fill the window"
        menu.addAction(size, lambda: store.edit(staging.toggle_enlarged, self.title))
        if picture:
            lock = Lock(self.title, (picture.x.label, picture.y.label), self.ranges)
            if self._lock_on(store.scene, picture):
                menu.addAction(
                    "Unlock the axes", lambda: store.edit(staging.unlock_axes, self.title)
                )
            else:
                menu.addAction("Lock the axes", lambda: store.edit(staging.lock_axes, lock))
            logs = picture.x.log, picture.y.log
            menu.addAction("Edit the axes…", lambda: AxesDialog(self, store, lock, logs).open())
        menu.addSeparator()
        offer_exports(menu, self)
        add_terms(menu, self, point.toPoint())
        menu.popup(on_screen)
