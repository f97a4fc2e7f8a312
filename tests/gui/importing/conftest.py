import pytest
from PySide6.QtWidgets import QDialog, QWidget

from mlegui.gui.importing import Importer


class Bench:
    """An importer on a window, with a record of what it emits."""

    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = QWidget()
        qtbot.addWidget(self.window)
        self.window.show()
        self.importer = Importer(self.window)
        self.loaded, self.failed, self.busy = [], [], []
        self.importer.loaded.connect(self.loaded.append)
        self.importer.edited.connect(self.loaded.append)
        self.importer.failed.connect(self.failed.append)
        self.importer.busy.connect(self.busy.append)

    def settle(self):
        self.qtbot.waitUntil(lambda: self.busy[-1:] != [True], timeout=20_000)

    def dialog(self):
        """The open dialog, if there is one, once the reading is done."""
        self.settle()
        return next((d for d in self.window.findChildren(QDialog) if d.isVisible()), None)

    def values(self):
        self.settle()
        (dataset,) = self.loaded
        return dataset.values.tolist()


@pytest.fixture
def bench(qtbot):
    bench = Bench(qtbot)
    yield bench
    bench.importer.close()
