"""The window's one way in for data."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from mlegui.gui.importing.background import Background
from mlegui.study.dataset import Dataset

if TYPE_CHECKING:  # the readers and dialogs are imported on use, which keeps the start quick
    from mlegui.study.tables import Reading

_FILE_TYPES = "*.csv *.tsv *.txt *.dat *.xlsx *.xlsm *.xls *.ods"


class Importer(QObject):
    """Each request supersedes the one before it, and closes any dialog that is still open."""

    loaded = Signal(object)  # a Dataset
    opened = Signal(object)  # the Path of a file that exists
    edited = Signal(object)  # a Dataset, from the editable table
    failed = Signal(str)
    busy = Signal(bool)

    def __init__(self, parent_widget: QWidget) -> None:
        super().__init__(parent_widget)
        self._window = parent_widget
        self._dialog: QDialog | None = None
        self._folder = ""
        # Files that are not data, by suffix: how to read one, and what to do with it then.
        self.handlers: dict[str, tuple[Callable[[Path], Any], Callable[[Any, Path], None]]] = {}
        self._background = Background(self)
        self._background.busy.connect(self.busy)

    @staticmethod
    def accepts(mime: QMimeData) -> bool:
        return bool(_local_files(mime)) or (mime.hasText() and not mime.hasUrls())

    def choose_file(self) -> None:
        known = " ".join([_FILE_TYPES, *(f"*{suffix}" for suffix in self.handlers)])
        kinds = f"Data, scenes, lessons and models ({known});;All files (*)"
        dialog = QFileDialog(self._window, "Open", self._folder, kinds)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        self._show(dialog, lambda: self.open_file(Path(dialog.selectedFiles()[0])))

    def open_file(self, path: Path | str) -> None:
        self._folder = str(Path(path).parent)
        file = Path(path)
        if file.is_file():
            self.opened.emit(file)
        if handler := self.handlers.get(file.suffix.lower()):
            read, use = handler
            self._abandon()
            self._background.run(
                lambda: read(file), lambda found: use(found, file), self.failed.emit
            )
        else:
            self._open(file)

    def open_text(self, text: str) -> None:
        self._open(text)

    def open_mime(self, mime: QMimeData) -> None:
        files = _local_files(mime)
        if len(files) > 1:
            self.failed.emit("Open one file at a time.")
        elif files:
            self.open_file(files[0])
        elif mime.hasText():
            self.open_text(mime.text())
        else:
            self.failed.emit("There is no text or file here to read.")

    def edit(self, dataset: Dataset | None = None) -> None:
        from mlegui.gui.importing.editor import Editor

        editor = Editor(self._window, self._background, dataset)
        self._show(editor, lambda: self.edited.emit(editor.dataset))

    def close(self) -> None:
        self._abandon()
        self._background.close()

    def _open(self, origin: Path | str) -> None:
        def read() -> Reading:
            from mlegui.study.tables import Choices, load_file, load_text, preview

            source = load_file(origin) if isinstance(origin, Path) else load_text(origin)
            reading = preview(source, Choices())
            if reading.is_clean:
                reading.table = None  # slow to free, so not left to the window's thread
            return reading

        self._abandon()
        self._background.run(read, self._offer, self.failed.emit)

    def _offer(self, reading: Reading) -> None:
        if reading.is_clean:
            self.loaded.emit(reading.dataset)
        else:
            from mlegui.gui.importing.preview import Preview

            dialog = Preview(self._window, self._background, reading)
            self._show(dialog, lambda: self.loaded.emit(dialog.reading.dataset))

    def _show(self, dialog: QDialog, accepted: Callable[[], None]) -> None:
        def finish(result: int) -> None:
            self._dialog = None
            self._background.drop()
            if result == QDialog.DialogCode.Accepted:
                accepted()

        self._abandon()
        self._dialog = dialog
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.finished.connect(finish)
        dialog.open()

    def _abandon(self) -> None:
        self._background.drop()
        if self._dialog is not None:
            self._dialog.reject()


def _local_files(mime: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in mime.urls() if url.isLocalFile()]
