"""A play button, which steps the scene on a timer."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QPushButton

from mlegui.gui import theme
from mlegui.gui.store import Store
from mlegui.gui.text import described
from mlegui.study.scene import Scene

_ICON = 64  # drawn large, and scaled down to suit any screen


class Player(QPushButton):
    """A whole run is one step to undo. It pauses at the end, on undo, and when it is hidden.

    `step` gives the next scene, or None at the end. Playing from the end starts with `rewind`.
    Ticks are skipped until `ready()`, so that a slow frame is seen before the next replaces it.
    """

    def __init__(
        self,
        store: Store,
        name: str,
        step: Callable[[Scene], Scene | None],
        rewind: Callable[[Scene], Scene] = lambda scene: scene,
        interval_ms: int = 100,
        ready: Callable[[], bool] = lambda: True,
    ) -> None:
        super().__init__()
        described(self, name, name)
        self._store, self._step, self._rewind, self._ready = store, step, rewind, ready
        self._before: Scene | None = None  # the scene that undoing the run comes back to
        self._latest: Scene | None = None
        self._icons = {playing: _icon(playing) for playing in (False, True)}
        self.timer = QTimer(self, interval=interval_ms)
        self.timer.timeout.connect(self._tick)
        self.clicked.connect(self._toggle)
        store.changed.connect(self._notice_undo)
        self._set_playing(True)
        self.setFixedWidth(self.sizeHint().width())  # of the longer word
        self.pause()

    @property
    def playing(self) -> bool:
        return self.timer.isActive()

    def play(self) -> None:
        self._set_playing(True)
        scene = self._store.scene
        self._show(self._step(scene) or self._rewind(scene))

    def pause(self) -> None:
        self._before = self._latest = None
        self._set_playing(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def _toggle(self) -> None:
        (self.pause if self.playing else self.play)()

    def _set_playing(self, playing: bool) -> None:
        self.timer.start() if playing else self.timer.stop()
        self.setText("Pause" if playing else "Play")
        self.setIcon(self._icons[playing])

    def _tick(self) -> None:
        if self._ready() and not self._store.dragging:
            following = self._step(self._store.scene)
            self._show(following) if following else self.pause()

    def _show(self, scene: Scene) -> None:
        store = self._store
        if store.scene is self._latest:
            store.amend(scene)
        elif scene != store.scene:  # the first frame, or the first after an edit by the user
            before = store.scene
            store.edit(lambda _: scene)
            self._before = before
        else:
            return
        self._latest = scene

    def _notice_undo(self) -> None:
        if self._store.scene is self._before:
            self.pause()


def _icon(playing: bool) -> QIcon:
    pixmap = QPixmap(_ICON, _ICON)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(theme.ACCENT))
        if playing:
            painter.drawRects([QRectF(left, 10, 15, 44) for left in (11, 36)])
        else:
            painter.drawPolygon([QPointF(12, 8), QPointF(54, 32), QPointF(12, 56)])
    return QIcon(pixmap)
