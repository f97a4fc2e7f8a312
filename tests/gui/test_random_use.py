"""Seeded random use of the real window. For a long run, set MLEGUI_ACTIONS and MLEGUI_SEED."""

import gc
import os
import random
import re
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QLabel, QMessageBox
from shiboken6 import isValid

from mlegui.families import CATALOGUE
from mlegui.families.typed import family_for
from mlegui.families.typed.templates import TEMPLATES
from mlegui.gui.controls.number_box import NumberBox
from mlegui.gui.controls.player import Player
from mlegui.gui.controls.slider import Slider
from mlegui.gui.look import SCHEMES
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.table import Table
from mlegui.gui.store import History
from mlegui.gui.window import Window
from mlegui.study import edits, own_models, staging
from mlegui.study.examples import examples
from mlegui.study.lessons.course import course
from mlegui.study.saving import document
from mlegui.study.views import VIEWS

ACTIONS, SEED = int(os.environ.get("MLEGUI_ACTIONS", 150)), int(os.environ.get("MLEGUI_SEED", 1))


class Monkey:
    def __init__(self, user, settings, folder):
        self.user, self.settings, self.file = user, settings, folder / "scene.mlegui"
        self.random = random.Random(SEED)
        self.quick = [self.click] * 8 + [self.slide, self.drag, self.view, self.family] * 3
        self.quick += [self.choose, self.type, self.undo, self.stage, self.data, self.reopen]
        self.quick += [self.know, self.size]
        self.moves = [*self.quick, self.hurry, self.now_and_then]
        self.upsets = [self.view, self.family, self.stage, self.data, self.undo, self.know]

    @property
    def window(self):
        return self.user.window

    @property
    def store(self):
        return self.window.store

    def live(self, kind):
        found = self.window.workspace.findChildren(kind)
        return [each for each in found if each.isVisible() and each.isEnabled()]

    def some(self, kind):
        found = self.live(kind)
        return self.random.sample(found, min(len(found), 1))

    def sweep(self, widget, start, end):
        self.user.qtbot.mousePress(widget, self.user.LEFT, pos=start)
        self.user.qtbot.mouseMove(widget, (start + end) / 2)
        if self.random.random() < 0.1:  # as keys can, with the button still down
            self.random.choice(self.upsets)()
        for event in (partial(QTest.mouseMove, pos=end), partial(self.release, pos=end)):
            self.user.next_frame()
            event(widget if isValid(widget) and widget.isVisible() else self.window)
        assert not self.store.dragging

    def release(self, widget, pos):
        QTest.mouseRelease(widget, self.user.LEFT, pos=pos)

    def click(self):
        for button in self.some(QAbstractButton):
            if button.text() != "+ 100,000":
                self.user.qtbot.mouseClick(
                    button, self.user.LEFT, pos=QPoint(8, button.height() // 2)
                )

    def slide(self):
        for slider in self.some(Slider):
            if slider is not self.window.sidebar.estimators.replicates.slider:
                end = self.random.choice(
                    [-5, slider.width() + 5, self.random.randrange(slider.width())]
                )
                self.sweep(slider, slider.rect().center(), QPoint(end, 10))

    def drag(self):
        for panel in self.some(Panel):
            start, end = (
                QPoint(
                    self.random.randrange(panel.width()),
                    self.random.randrange(30, panel.height() + 31),
                )
                for _ in range(2)
            )
            for _, x, y in (
                self.random.sample(panel.canvas.grips, 1)
                if panel.canvas and panel.canvas.grips
                else ()
            ):
                start = QPoint(round(x[0]), round(y[0])) if len(x) and x[0] < np.inf else start
            self.sweep(panel.viewport(), start, end)

    def choose(self):
        for combo in self.some(QComboBox):
            self.user.qtbot.keyClick(combo, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))

    def type(self):
        for box in self.some(NumberBox):
            box.setFocus()
            box.selectAll()
            self.user.qtbot.keyClicks(
                box, self.random.choice(["0", "1", "2", "-3", "0.001", "250", "inf", "x"])
            )
            if self.random.random() < 0.2:  # as keys can, with the number half typed
                self.random.choice(self.upsets)()
            else:
                self.user.qtbot.keyClick(box, Qt.Key.Key_Return)

    def hurry(self):
        """Change everything, and carry on before any result is in."""
        with self.window.worker.giving_way(painting=True):
            for moves in (self.upsets, [self.type, self.drag, self.slide], self.quick):
                self.random.choice(moves)()
                self.tidy_up()

    def view(self):
        self.store.edit(staging.set_view, self.random.choice(VIEWS))

    def family(self):
        self.store.edit(edits.set_family, self.random.choice(list(CATALOGUE.values())))

    def know(self):
        for box in self.random.sample(self.window.sidebar.parameters.known, 1):
            box.click()

    def size(self):
        self.store.set(own_data=False, n=self.random.choice([1, 1, 2, 10, 50, 300]))

    def now_and_then(self):
        self.random.choice([self.typed_model, self.save, self.restart, self.lesson])()

    def typed_model(self):
        self.store.edit(own_models.use, family_for(self.random.choice(TEMPLATES)))

    def save(self):
        text = document.scene_text(self.store.scene)
        self.file.write_text(text, "utf-8")
        self.window.keeper.adopt(edits.opening_scene(), None)
        self.window.open_file(self.file)
        self.user.qtbot.waitUntil(lambda: self.window.keeper.path == self.file, timeout=60_000)
        assert document.scene_text(self.store.scene) == text

    def restart(self):
        """Close in the middle of a run, and come back to the same scene."""
        self.store.set(replicates=10**6, n=min(self.store.scene.n, 1000))
        QApplication.processEvents()
        old, text = self.window, document.scene_text(self.store.scene)
        assert old.close()
        old.deleteLater()
        self.user.window = Window(edits.opening_scene(), self.settings)
        self.window.restore()
        assert document.scene_text(self.store.scene) == text
        self.window.resize(*self.random.choice([(1280, 720), (1600, 900), (800, 600)]))
        self.window.show()
        self.store.switch(History(replace(self.store.scene, replicates=100)))

    def lesson(self):
        teacher = self.window.teacher
        teacher.play_named(self.random.choice(course()).name)
        self.user.qtbot.waitUntil(lambda: teacher.reading is not None, timeout=60_000)
        for _ in range(self.random.randrange(4)):
            teacher.turn(1)
            self.tidy_up()
            self.random.choice([self.slide, self.drag])()
        teacher.close()
        for box in self.window.findChildren(QMessageBox):  # if the lesson's data were edited
            box.button(QMessageBox.StandardButton.Discard).click()
        assert not self.window.keeper.set_aside

    def undo(self):
        self.random.choice([self.store.undo, self.store.redo])()

    def stage(self):
        titles = [panel.title for panel in self.live(Panel)] or [None]
        self.random.choice(
            [
                lambda: self.window.look.choose(scheme=self.random.choice(list(SCHEMES))),
                lambda: self.store.edit(staging.toggle_enlarged, self.random.choice(titles)),
                lambda: self.store.edit(staging.freeze),
                lambda: self.store.set(
                    ghost=None, enlarged=None, hide_truth=self.random.random() < 0.3
                ),
            ]
        )()

    def data(self):
        example = self.random.choice(examples())
        self.store.edit(lambda scene: replace(edits.load_example(scene, example), resamples=100))

    def reopen(self):
        text = document.scene_text(self.store.scene)
        scene = document.scene_in(document.Reader(text))
        assert document.scene_text(scene) == text
        self.store.edit(lambda _: scene)

    def tidy_up(self):
        self.user.next_frame()
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()
        for player in self.window.findChildren(Player):
            player.pause()
        while popup := QApplication.activePopupWidget():
            popup.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def look_closely(self):
        self.user.settle()
        panels, tables = self.live(Panel), self.live(Table)
        assert not any(each.stale for each in (*panels, *tables))
        scene = self.store.scene
        for each in self.window.presenter.followers:
            assert each.scene is scene and each.requests == each.display.requests(scene)
        texts = [each.text() for each in self.live(QLabel)]
        texts += [cell for table in tables for row in table.texts() for cell in row]
        texts += [panel.accessibleDescription() for panel in panels]
        assert not [text for text in texts if re.search(r"\bnan\b|through a fault", text)]
        gc.collect(1)

    def footprint(self):
        """How many widgets and Python objects there are, on the opening scene."""
        self.window.keeper.adopt(
            replace(edits.opening_scene(), replicates=100, resamples=100), None
        )
        self.window.look.changed.emit()  # which rebuilds the widgets
        self.user.settle()
        self.tidy_up()
        gc.collect()
        return np.array([len(QApplication.allWidgets()), len(gc.get_objects())])


def test_random_use_breaks_nothing(user, settings, tmp_path, caplog):
    QApplication.clipboard().setText("4 8 15 16 23 42")
    user.edit(replace, replicates=100, resamples=100)
    monkey = Monkey(user, settings, tmp_path)
    footprints = []
    for count in range(1, ACTIONS + 1):
        try:
            with user.qtbot.captureExceptions() as raised_in_slots:
                monkey.random.choice(monkey.moves)()
                monkey.tidy_up()
                if count % 25 == 0:
                    monkey.look_closely()
            assert not (raised_in_slots or caplog.records)
        except BaseException as error:
            error.add_note(f"At action {count}:\n{document.scene_text(user.scene)}")
            raise
        if count % 1000 == 0:
            footprints.append(monkey.footprint())
            print(count, footprints[-1], flush=True)
    # Caches fill up and modules are imported in the first half. After it, nothing may grow.
    half = len(footprints) // 2
    assert half < 5 or all(np.median(footprints[-3:], 0) < 1.05 * np.max(footprints[:half], 0))
