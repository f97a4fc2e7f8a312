"""The strips above and below the views: a notice about bad input, and a simulation's progress."""

from PySide6.QtCore import QElapsedTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QHBoxLayout,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QStatusBar,
    QWidget,
)

from mlegui.gui import theme
from mlegui.gui.controls.control import set_shown
from mlegui.gui.text import described, label
from mlegui.gui.worker import Worker
from mlegui.study.requests import Progress

_LONG_RUN_MS = 400  # a shorter run shows no bar, which would only flicker


class Notice(QWidget):
    def __init__(self) -> None:
        super().__init__(autoFillBackground=True)
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.Window, theme.colour(theme.WARNING_PAPER))
        self.setPalette(palette)
        self.text, self.dismiss = label(colour=theme.WARNING, wrap=True), QPushButton("Dismiss")
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 4, 8, 4)
        row.addWidget(self.text, 1)
        row.addWidget(self.dismiss)
        self.dismiss.clicked.connect(self.hide)
        self.hide()

    def say(self, text: str) -> None:
        self.text.setText(text)
        self.show()


class StatusBar(QStatusBar):
    def __init__(self, worker: Worker) -> None:
        super().__init__(sizeGripEnabled=False)
        self._worker, self._running, self._done = worker, QElapsedTimer(), 0
        self.text = label(colour=theme.MUTED)
        self.bar = described(QProgressBar(textVisible=False, maximum=1000), "Progress")
        self.stop = QPushButton("Stop")
        line = theme.LINE
        self.text.setFixedSize(line * 22, line + 2)
        self.text.setIndent(8)
        self.bar.setFixedSize(line * 14, 8)
        self.stop.setFixedHeight(line + 5)
        self.setFixedHeight(line + 10)
        for widget in (self.text, self.bar, self.stop):
            self.addWidget(widget)
        self.bar.hide()
        self.stop.hide()
        self.stop.clicked.connect(lambda: worker.set_stopped(not worker.progress()[1]))

    def follow(self, finished: Progress | None) -> None:
        """`finished` is what the results on show rest on, for when nothing is running."""
        running, stopped = self._worker.progress()
        if running is None or running.done < self._done or not self._running.isValid():
            self._running.start()
        self._done = running.done if running else 0
        long = running is not None and (stopped or self._running.elapsed() > _LONG_RUN_MS)
        set_shown(self.bar, long)
        set_shown(self.stop, long)
        self.stop.setText("Continue" if stopped else "Stop")
        if progress := running or finished:
            self.bar.setValue(1000 * progress.done // progress.total)
            samples = f"{progress.done:,} of {progress.total:,} simulated samples"
            self.text.setText(f"Stopped at {samples}" if stopped else samples)
        else:
            self.text.clear()
