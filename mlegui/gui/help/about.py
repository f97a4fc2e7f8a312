"""The version, and whose work the app is built on."""

from html import escape
from importlib import metadata

from PySide6.QtWidgets import QWidget

from mlegui.gui.help.page import Page
from mlegui.study.examples import examples

_BSD = "BSD 3-Clause"
LIBRARIES = {
    "PySide6-Essentials": ("Qt for Python: the window", "LGPL 3.0"),
    "pyqtgraph": ("plots", "MIT"),
    "numpy": ("arrays", _BSD),
    "scipy": ("special functions and distributions", _BSD),
    "sympy": ("algebra", _BSD),
    "mpmath": ("precise arithmetic", _BSD),
    "contourpy": ("contours", _BSD),
    "ziamath": ("typeset maths", "MIT"),
    "ziafont": ("outlines of letters", "MIT"),
    "latex2mathml": ("reading LaTeX", "MIT"),
    "python-calamine": ("reading spreadsheets", "MIT"),
    "charset-normalizer": ("text encodings", "MIT"),
    "tomli-w": ("writing scenes", "MIT"),
}
_TYPEFACES = (
    "Text is set in Source Sans 3, © 2010–2024 Adobe, and maths in STIX Two Math, © the STIX Fonts "
    "Project Authors. Both are under the SIL Open Font License 1.1."
)


class About(Page):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "About mlegui", 38, 34)
        libraries = "".join(
            f"<tr><td>{name} {_version(name)}</td><td class=aside>{use}</td><td>{licence}</td></tr>"
            for name, (use, licence) in LIBRARIES.items()
        )
        data = "".join(
            f"<p>{escape(each.title)}<br><span class=aside>{escape(each.credit)}</span></p>"
            for each in examples()
        )
        self.write(
            f"<h2>mlegui {_version('mlegui')}</h2>"
            "<p>Explore estimators without writing code.<br>"
            "© The mlegui developers. Free software, under the MIT licence.</p>"
            f"<h3>Libraries</h3><table>{libraries}</table>"
            f"<h3>Typefaces</h3><p>{_TYPEFACES}</p><h3>Example data</h3>{data}"
        )


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:  # a bundle may leave the records out
        return ""
