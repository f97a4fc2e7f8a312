"""Goes through an installed mlegui as a user would, to find what its package left out.

It runs on the Python of a wheel's environment, or as the main script of a bundle:

    smoke.py CHECKOUT    (whose tests have a workbook and a model file)
"""

import dis
import faulthandler
import importlib
import importlib.util
import logging
import os
import pkgutil
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMenu, QWidget

import mlegui
from mlegui import cli
from mlegui.gui import app

_PATIENCE = 300  # seconds


class Tour:
    def __init__(self, window, folder: Path) -> None:
        self.window, self.folder = window, folder

    def wait(self, until: Callable[[], object] = lambda: True) -> None:
        QApplication.processEvents()
        while not (until() and self.window.presenter.settled):
            time.sleep(0.005)
            QApplication.processEvents()

    def shown(self, kind: type[QWidget]) -> list:
        return [each for each in self.window.findChildren(kind) if each.isVisible()]

    def resources(self) -> None:
        from mlegui.gui import theme
        from mlegui.study.examples import examples

        assert not QApplication.windowIcon().pixmap(32).isNull()
        assert self.window.fontInfo().family() == theme.TYPEFACE
        assert examples() and all(len(each.dataset().values) for each in examples())

    def every_view(self) -> None:
        from mlegui.gui.controls.topics import Topics

        self.window.store.set(replicates=200)
        for index in range(self.window.tabs.count()):
            self.window.tabs.setCurrentIndex(index)
            self.wait()
            for topics in self.shown(Topics):
                for button in topics.buttons.values():
                    button.click()
                    self.wait()
        self.window.tabs.setCurrentIndex(0)

    def lesson(self) -> None:
        from mlegui.gui.controls.formula import typeset_afresh

        assert b"<path" in typeset_afresh(r"\hat\theta = \frac{1}{n} \sum x_i")
        teacher = self.window.teacher
        teacher.play_named("urn")
        self.wait(lambda: teacher.reading)
        for _ in teacher.reading.lesson.steps:
            teacher.turn(1)
            self.wait()
        teacher.close()

    def workbook(self) -> None:
        from mlegui.gui.importing.preview import Preview

        self.window.open_file(Path(sys.argv[1], "tests/study/tables/files/workbook.xlsx"))
        self.wait(lambda: self.window.store.scene.data or self.shown(Preview))
        for preview in self.shown(Preview):
            preview.import_button.click()
        self.wait(lambda: self.window.store.scene.data)

    def typed_model(self) -> None:
        from mlegui.families.typed import definition_of

        self.window.open_file(Path(sys.argv[1], "tests/families/typed/files/version-1.toml"))
        self.wait(lambda: definition_of(self.window.store.scene.family))

    def pdf(self) -> None:
        self.window.exporter.offer_all(menu := QMenu())
        next(each for each in menu.actions() if "PDF" in each.text()).trigger()
        (dialog,), path = self.shown(QFileDialog), self.folder / "figure.pdf"
        dialog.fileSelected.emit(str(path))  # a native dialog cannot be typed into
        dialog.reject()
        self.wait(path.exists)
        assert path.read_bytes().startswith(b"%PDF") and path.stat().st_size > 10_000

    def help(self) -> None:
        for show in (self.window.help.glossary, self.window.help.about):
            show()
            (page,) = self.shown(QDialog)
            page.close()

    def late_imports(self) -> None:
        """Even those in a function that nothing above has called."""
        for module in pkgutil.walk_packages(mlegui.__path__, "mlegui."):
            code = importlib.util.find_spec(module.name).loader.get_code(module.name)
            for name in _imported_in(code):
                importlib.import_module(name)

    def take(self) -> None:
        try:
            for step in (
                *(self.wait, self.resources, self.every_view, self.lesson, self.workbook),
                *(self.typed_model, self.pdf, self.help, self.late_imports),
            ):
                print("smoke test:", step.__name__, flush=True)
                step()
        except Exception:  # a Refusal too, which the app would only show
            logging.getLogger("mlegui").exception("A step failed")
        finally:
            self.window.close()
            QApplication.quit()


def _imported_in(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname == "IMPORT_NAME":
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _imported_in(instruction.argval)


def main(folder: Path) -> None:
    faulthandler.dump_traceback_later(_PATIENCE, exit=True)
    if sys.platform == "linux" and "DISPLAY" not in os.environ:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    open_window = app.open_window

    def open_and_tour(application: QApplication) -> QWidget:
        window = open_window(application)
        QTimer.singleShot(0, lambda: Tour(window, folder).take())
        return window

    app.open_window = open_and_tour
    app.Faults.give_up = lambda _, error: traceback.print_exception(error)  # its dialog would wait
    status = cli.main([])
    # Every error ends in the log: the worker's, the window's, and the tour's own.
    if status or (folder / "mlegui" / "mlegui.log").stat().st_size:
        sys.exit("The smoke test failed.")
    print("The smoke test passed:", Path(mlegui.__file__).parent)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        main(Path(temporary))
