"""Keeps an error in a method that Qt calls, such as `paintEvent`, from becoming a crash."""

import functools
import traceback
from collections.abc import Callable
from types import FunctionType
from typing import Any

from PySide6.QtCore import QObject


def guard_overrides() -> None:
    """In each of our classes that is defined from now on."""
    QObject.__init_subclass__ = classmethod(_guard_class)  # type: ignore[assignment,method-assign]


def _guard_class(kind: type[Any], /, **named: Any) -> None:
    super(QObject, kind).__init_subclass__(**named)
    if kind.__module__.startswith("mlegui."):
        bases = [vars(base) for base in kind.__mro__ if base.__module__.startswith("PySide6.")]
        for name, method in list(vars(kind).items()):
            overrides = not name.startswith("_") and any(name in base for base in bases)
            if overrides and isinstance(method, FunctionType):
                setattr(kind, name, _guarded(method))


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def guarded(*arguments: Any, **named: Any) -> Any:
        try:
            return method(*arguments, **named)
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # or a QPainter would outlive its widget
            raise

    return guarded
