"""Runs first in the bundle, to stand in for OpenGL, which pyqtgraph imports and mlegui never uses.

Any name imported from these modules is an empty class.
"""

import sys
from types import ModuleType


class _Absent(ModuleType):
    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        return type(name, (), {})


sys.modules.update(
    (name, _Absent(name)) for name in ("PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets")
)
