"""Renew the generated pictures: packaging/run python packaging/pictures.py"""

import os
import shutil
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from mlegui.families import CATALOGUE
from mlegui.gui.controls.formula import ready_made_name, typeset_afresh
from mlegui.gui.controls.model import density_latex
from mlegui.gui.panels.panel import Panel
from mlegui.gui.window import Window
from mlegui.study import edits
from mlegui.study.examples import examples

ROOT = Path(__file__).parent.parent


def typeset_densities() -> None:
    folder = ROOT / "resources" / "typeset"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for latex in map(density_latex, CATALOGUE.values()):
        (folder / ready_made_name(latex)).write_bytes(typeset_afresh(latex))


def take_screenshot(app: QApplication) -> None:
    example = next(each for each in examples() if each.name == "aircondit")
    scene = edits.set_family(edits.load_example(edits.opening_scene(), example), CATALOGUE["gamma"])
    with tempfile.TemporaryDirectory() as folder:
        window = Window(scene, QSettings(f"{folder}/mlegui.ini", QSettings.Format.IniFormat))
        window.resize(1440, 860)
        window.show()
        while not window.presenter.settled or any(p.easing for p in window.findChildren(Panel)):
            time.sleep(0.01)
            app.processEvents()
        window.grab().save(str(ROOT / "docs" / "overview.png"))
        window.close()


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    typeset_densities()
    take_screenshot(QApplication([]))
