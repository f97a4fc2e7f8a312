"""A limit on symbolic work. A thread cannot be killed, but sympy is Python and can be counted."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from mlegui.errors import Refusal


class _Spent(BaseException):
    """sympy catches ordinary exceptions, and carries on."""


@contextmanager
def allowance(calls: int, message: str) -> Iterator[None]:
    """Refuses with `message` once this thread has made so many calls of Python functions."""

    def count(frame: FrameType, *_: Any) -> None:
        nonlocal calls
        calls -= 1
        # An exception would be lost in a generator that is being discarded.
        if calls < 0 and not frame.f_code.co_flags & inspect.CO_GENERATOR:
            raise _Spent

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    except _Spent:
        raise Refusal(message) from None
    finally:
        sys.settrace(previous)
