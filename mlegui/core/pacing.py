"""Lets whoever runs a long computation pause or cancel it."""

from collections.abc import Callable
from contextvars import ContextVar

# A pacer may wait, or raise Cancelled.
pacer: ContextVar[Callable[[], None]] = ContextVar("pacer", default=lambda: None)


class Cancelled(BaseException):
    """Nobody wants the result any more. Not an error, so `except Exception` lets it pass."""


def checkpoint() -> None:
    """Call this every millisecond or so."""
    pacer.get()()
