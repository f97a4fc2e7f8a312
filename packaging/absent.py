"""Runs first in the bundle, to stand in for 17 MB that libraries import and mlegui never calls.

They are pyqtgraph's OpenGL painting and scipy's linear programming. Any name imported from them is
an empty class.
"""

import sys
from types import ModuleType


class _Absent(ModuleType):
    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        return type(name, (), {})


sys.modules.update(
    (name, _Absent(name))
    for name in (
        "PySide6.QtOpenGL",
        "PySide6.QtOpenGLWidgets",
        "scipy.optimize._highspy",
        "scipy.optimize._highspy._core",
        "scipy.optimize._highspy._core.simplex_constants",
        "scipy.optimize._highspy._highs_wrapper",
    )
)
