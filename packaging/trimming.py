"""What PyInstaller would collect, and mlegui never uses. The smoke test guards these lists."""

import re
import sys
from pathlib import Path, PurePath
from typing import Any

type Entry = tuple[str, str, str]  # the name in the bundle, the source, and the kind

UNUSED_MODULES = [
    *("_bz2", "_lzma", "_zstd", "_uuid", "_hashlib", "_ssl", "ssl", "readline", "curses"),
    *("sqlite3", "tkinter", "pydoc_data", "_pydecimal", "_pydatetime"),
    *("pdb", "doctest", "xmlrpc", "ftplib"),
    *("PIL", "setuptools", "pkg_resources", "packaging", "PyInstaller", "pyqtgraph.opengl"),
    *(f"PySide6.Qt{name}" for name in ("DBus", "Network", "Test", "UiTools")),
    *(f"scipy.{name}" for name in ("cluster", "integrate", "interpolate", "io", "signal", "stats")),
    *(f"scipy.{name}" for name in ("fft", "optimize", "spatial")),
    *("PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"),  # see absent.py
]

_UNUSED_FILES = re.compile(
    r"""
      /translations/
    | /plugins/(egldeviceintegrations|generic|xcbglintegrations|wayland-graphics-.*)/
    | /plugins/imageformats/(?!(lib)?qsvg)
    | /plugins/platforms/(?!(lib)?q(xcb|wayland|windows|cocoa|offscreen)\.)
    | qgtk3 | virtualkeyboard | opengl32sw
    | pyqtgraph/(colors/maps|icons/peegee)/ | DejaVuSans
    | Qt6?(EglFS|Network|OpenGL|Pdf|Qml|Quick|VirtualKeyboard|WlShell) | wl-shell
    | \.dist-info/(?!METADATA) | \.pyi$
    """,
    re.VERBOSE | re.IGNORECASE,
)

# Linux desktops have the rest, and an older copy of those would break their drivers and fonts.
_XCB = ("cursor", "icccm", "image", "keysyms", "render-util", "shape", "util", "xkb")
_CARRIED = ["libmpdec.*", "libxkbcommon*", *(f"libxcb-{name}.*" for name in _XCB)]


def trim(analysis: Any) -> None:
    if sys.platform == "linux":
        analysis.exclude_system_libraries(_CARRIED)
        # A Python that brings its own Expat, as conda's does, cannot run on the system's older one.
        if (expat := Path(sys.base_prefix, "lib", "libexpat.so.1")).exists():
            analysis.binaries.append((expat.name, str(expat.resolve()), "BINARY"))
        analysis.binaries = [
            _shared_with_numpy(entry, analysis.binaries) for entry in analysis.binaries
        ]
    for table in (analysis.binaries, analysis.datas):
        table[:] = [
            entry for entry in table if not _UNUSED_FILES.search(PurePath(entry[0]).as_posix())
        ]


def _shared_with_numpy(entry: Entry, binaries: list[Entry]) -> Entry:
    """scipy ships some of the same libraries. Their names hold a hash of their contents."""
    twin = entry[0].replace("scipy.libs/", "numpy.libs/")
    if twin != entry[0] and any(name == twin for name, _, _ in binaries):
        return entry[0], f"../{twin}", "SYMLINK"
    return entry
