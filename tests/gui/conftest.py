import gc
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QPoint, QSettings, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu

from mlegui.gui.panels.panel import Panel
from mlegui.gui.window import Window
from mlegui.study.edits import opening_scene

LEFT = Qt.MouseButton.LeftButton


class User:
    """Works the real window with the mouse and keyboard, and waits for it to settle."""

    LEFT = LEFT

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def scene(self):
        return self.window.store.scene

    def settle(self):
        def still():
            easing = any(panel.easing for panel in self.window.findChildren(Panel))
            return self.window.presenter.settled and not easing

        while True:
            self.qtbot.waitUntil(still, timeout=60_000)
            for _ in range(6):  # each pass lays out one more level of nested widgets
                QApplication.processEvents()
            if still():
                return

    def next_frame(self):
        QApplication.processEvents()
        while self.window.presenter.outdated:
            QApplication.processEvents()

    def edit(self, change, *arguments, **named):
        """Set a scene up directly, where how it is reached is not what is tested."""
        self.window.store.edit(change, *arguments, **named)
        self.settle()

    def open_view(self, title):
        tabs = self.window.tabs
        index = [tabs.tabText(k) for k in range(tabs.count())].index(title)
        self.qtbot.mouseClick(tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(index).center())
        self.settle()
        return tabs.view

    def open_topic(self, name):
        """Of the view on show. Gives its page."""
        view = self.window.tabs.view
        self.click(view.topics.buttons[name])
        return view.page

    def click(self, button):
        self.qtbot.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.settle()

    def type(self, box, text):
        box.selectAll()
        self.qtbot.keyClicks(box, text)
        self.qtbot.keyClick(box, Qt.Key.Key_Return)
        self.settle()

    def choose(self, combo, text):
        self.qtbot.mouseClick(combo, LEFT)
        listed = combo.view()
        listed.setCurrentIndex(combo.model().index(combo.findText(text), 0))
        self.qtbot.keyClick(listed, Qt.Key.Key_Return)
        assert combo.currentText() == text
        self.settle()

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        with self.qtbot.waitActive(self.window):
            self.window.activateWindow()
        self.qtbot.keyClick(self.window, key, modifier)
        self.settle()

    def menu(self, *path):
        holder = self.window.menuBar()
        for text in path:
            if isinstance(holder, QMenu):
                holder.aboutToShow.emit()
            action = next(a for a in holder.actions() if a.text().replace("&", "") == text)
            holder = next((m for m in holder.findChildren(QMenu) if m.menuAction() is action), None)
        action.trigger()
        self.settle()

    def save_as(self, path):
        """Answer the file dialog that is open."""
        dialog = next(each for each in self.window.findChildren(QFileDialog) if each.isVisible())
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()

    def choose_model(self, typed):
        self.qtbot.mouseClick(self.window.sidebar.model.picker, LEFT)
        search = QApplication.activePopupWidget().search
        self.qtbot.keyClicks(search, typed)
        self.qtbot.keyClick(search, Qt.Key.Key_Return)
        self.settle()

    @staticmethod
    def pixel(panel, x, y):
        return QPoint(round(panel.canvas.px(x)), round(panel.canvas.py(y)))

    def drag_pixels(self, widget, start, end):
        self.qtbot.mousePress(widget, LEFT, pos=start)
        for point in ((start + end) / 2, end):
            self.qtbot.mouseMove(widget, point)
            QApplication.processEvents()
        self.qtbot.mouseRelease(widget, LEFT, pos=end)
        self.settle()

    def drag(self, panel, start, end):
        """From one point of a plot to another, in the plot's own coordinates."""
        self.drag_pixels(panel.viewport(), self.pixel(panel, *start), self.pixel(panel, *end))


@pytest.fixture
def settings(tmp_path):
    return QSettings(str(tmp_path / "settings" / "mlegui.ini"), QSettings.Format.IniFormat)


@pytest.fixture
def user(qtbot, settings, monkeypatch, caplog):
    monkeypatch.setattr("mlegui.gui.plotting.plot._EASING_MS", 1)
    gc.disable()  # as in the app: collecting on a worker's thread could destroy Qt objects
    window = Window(replace(opening_scene(), replicates=1000), settings)
    window.resize(1280, 720)
    with qtbot.waitExposed(window):
        window.show()
    user = User(qtbot, window)
    user.settle()
    yield user
    user.window.close()
    user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    logged = [*caplog.get_records("setup"), *caplog.get_records("call")]
    assert not logged, "a computation failed unexpectedly"
