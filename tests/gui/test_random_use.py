"""Seeded random use of the real window. For a long run, set MLEGUI_ACTIONS and MLEGUI_SEED."""

import gc
import os
import random
import re
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QLabel

from mlegui.families import CATALOGUE
from mlegui.gui.controls.number_box import NumberBox
from mlegui.gui.controls.player import Player
from mlegui.gui.controls.slider import Slider
from mlegui.gui.look import SCHEMES
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.table import Table
from mlegui.study import edits, staging
from mlegui.study.examples import examples
from mlegui.study.saving import document
from mlegui.study.views import VIEWS

ACTIONS, SEED = int(os.environ.get("MLEGUI_ACTIONS", 150)), int(os.environ.get("MLEGUI_SEED", 1))


class Monkey:
    def __init__(self, user):
        self.user, self.window, self.store = user, user.window, user.window.store
        self.random = random.Random(SEED)
        self.moves = [self.click] * 8 + [self.slide, self.drag, self.view, self.family] * 3
        self.moves += [self.choose, self.type, self.undo, self.stage, self.data, self.reopen]

    def live(self, kind):
        found = self.window.workspace.findChildren(kind)
        return [each for each in found if each.isVisible() and each.isEnabled()]

    def some(self, kind):
        found = self.live(kind)
        return self.random.sample(found, min(len(found), 1))

    def sweep(self, widget, start, end):
        self.user.qtbot.mousePress(widget, self.user.LEFT, pos=start)
        self.user.qtbot.mouseMove(widget, end)
        QApplication.processEvents()
        self.user.qtbot.mouseRelease(widget, self.user.LEFT, pos=end)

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
            box.selectAll()
            self.user.qtbot.keyClicks(
                box, self.random.choice(["0", "1", "2", "-3", "0.001", "250", "inf", "x"])
            )
            self.user.qtbot.keyClick(box, Qt.Key.Key_Return)

    def view(self):
        self.store.edit(staging.set_view, self.random.choice(VIEWS))

    def family(self):
        self.store.edit(edits.set_family, self.random.choice(list(CATALOGUE.values())))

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
        QApplication.processEvents()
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
        texts = [each.text() for each in self.live(QLabel)]
        texts += [cell for table in tables for row in table.texts() for cell in row]
        texts += [panel.accessibleDescription() for panel in panels]
        assert not [text for text in texts if re.search(r"\bnan\b|through a fault", text)]
        gc.collect(1)


def test_random_use_breaks_nothing(user, caplog):
    QApplication.clipboard().setText("4 8 15 16 23 42")
    user.edit(replace, replicates=100, resamples=100)
    monkey = Monkey(user)
    for count in range(1, ACTIONS + 1):
        monkey.random.choice(monkey.moves)()
        monkey.tidy_up()
        if count % 25 == 0:
            monkey.look_closely()
        assert not caplog.records, document.scene_text(user.scene)
