"""Renew the generated pictures: packaging/run python packaging/pictures.py

They are the typeset densities in resources/typeset, and the manual's screenshots in docs/pictures.
"""

import gc
import os
import shutil
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from mlegui.families import CATALOGUE
from mlegui.gui.controls.formula import ready_made_name, typeset_afresh
from mlegui.gui.controls.model import density_latex
from mlegui.gui.panels.panel import Panel
from mlegui.gui.window import Window
from mlegui.study.edits import opening_scene
from mlegui.study.lessons.course import lesson_named
from mlegui.study.saving import document

ROOT = Path(__file__).parent.parent
PICTURES = ROOT / "docs" / "pictures"
QUALITY = 75

# Each as the settings of a scene file.
SCENES = {
    "overview": 'model = "gamma"\ndata = "aircondit"',
    "window": 'model = "normal"\nknown = ["sd"]\nestimators = ["mle", "median(x)", "x[1]"]',
    "compare": 'model = "normal-mixture"\ndata = "faithful"\nview = "Compare models"',
    "likelihood": 'model = "poisson"\nn = 8\nview = "Likelihood"\n'
    'options.likelihood.topic = "tests"',
    "optimisers": 'model = "mixture-weights"\nview = "Optimisers"\n'
    'options.optimisers.topic = "weights"',
    "sampling": 'model = "uniform"\nview = "Sampling"\noptions.sampling.topic = "distributions"',
    "large-n": 'model = "bernoulli"\nview = "Large n"',
    "derivation": 'model = "poisson"\ndata = "horsekicks"\nview = "Derivation"',
}


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def typeset_densities() -> None:
    folder = emptied(ROOT / "resources" / "typeset")
    for latex in map(density_latex, CATALOGUE.values()):
        (folder / ready_made_name(latex)).write_bytes(typeset_afresh(latex))


def shoot(name: str, window: Window, part: QWidget | None = None) -> None:
    """Once the window has been at rest for half a second."""
    rested = time.monotonic()
    while time.monotonic() < rested + 0.5:
        time.sleep(0.01)
        QApplication.processEvents()
        easing = any(panel.easing for panel in window.findChildren(Panel))
        if easing or window.editor.checking or not window.presenter.settled:
            rested = time.monotonic()
    (part or window).grab().save(str(PICTURES / f"{name}.webp"), quality=QUALITY)


def take_screenshots(settings: QSettings) -> None:
    emptied(PICTURES)
    window = Window(opening_scene(), settings)
    window.show()
    for name, text in SCENES.items():
        window.resize(*((1440, 860) if name == "overview" else (1280, 720)))
        scene = document.scene_in(document.Reader(f"version = 1\n[scene]\n{text}"))
        window.store.edit(lambda _, scene=scene: scene)
        shoot(name, window)
    window.editor.begin()
    shoot("typed-models", window, window.editor)
    window.editor.hide()
    window.teacher.play(lesson_named("closest"))
    window.teacher.turn(2)
    shoot("lessons", window)
    window.teacher.close()
    window.open_file(ROOT / "tests" / "study" / "tables" / "files" / "title-and-blank-rows.csv")
    while not (shown := [each for each in window.findChildren(QDialog) if each.isVisible()]):
        QApplication.processEvents()
    shoot("data", window, shown[0])
    window.close()


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    gc.disable()  # collecting on a worker's thread could destroy Qt objects
    typeset_densities()
    app = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        take_screenshots(QSettings(f"{folder}/mlegui.ini", QSettings.Format.IniFormat))
