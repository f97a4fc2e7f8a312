"""Regenerate the README's picture: packaging/run python packaging/screenshot.py"""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mlegui.families import family_named
from mlegui.gui.window import Window
from mlegui.study import edits
from mlegui.study.examples import examples


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = QApplication([])
    example = next(each for each in examples() if each.name == "aircondit")
    scene = edits.load_example(edits.opening_scene(), example)
    with tempfile.TemporaryDirectory() as folder:
        settings = QSettings(f"{folder}/mlegui.ini", QSettings.Format.IniFormat)
        window = Window(edits.set_family(scene, family_named("gamma")), settings)
        window.resize(1440, 860)
        window.show()
        while not window.presenter.settled:
            app.processEvents()
        QTest.qWait(500)  # for the axes to ease into place
        window.grab().save(str(Path(__file__).parent.parent / "docs" / "overview.png"))
        window.close()


if __name__ == "__main__":
    main()
