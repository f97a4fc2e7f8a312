"""A window of text to read, beside the main one, which stays live."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

from mlegui.gui import theme
from mlegui.gui.controls.buttons import without_icons
from mlegui.gui.text import described

_STYLE = f"""
h2, h3 {{ font-weight: 600; margin-bottom: 4px; }}
a {{ color: {theme.ACCENT}; }}
td {{ padding: 2px 16px 2px 0; }}
.aside {{ color: {theme.MUTED}; }}
"""


class Page(QDialog):
    """`width` and `height` are in lines of text. It takes the place of any other of its kind."""

    def __init__(self, parent: QWidget, title: str, width: int, height: int) -> None:
        for other in parent.findChildren(type(self)):
            other.close()
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = described(QTextBrowser(openLinks=False), title)
        self.text.document().setDocumentMargin(0.8 * theme.LINE)
        buttons = without_icons(QDialogButtonBox(QDialogButtonBox.StandardButton.Close))
        buttons.rejected.connect(self.reject)
        self.column = QVBoxLayout(self)
        self.column.addWidget(self.text, 1)
        self.column.addWidget(buttons)
        room = parent.screen().availableSize() * 0.9
        self.resize((QSize(width, height) * theme.LINE).boundedTo(room))

    def write(self, html: str) -> None:
        self.text.document().setDefaultStyleSheet(theme.styled(_STYLE))
        self.text.setHtml(html)
