"""An attribute that is worked out on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """Python 3.11's `cached_property` holds one lock for all instances, so threads would queue."""

    def __init__(self, method: Callable[[Any], Value]) -> None:
        self._method = method

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        value = vars(instance)[self._method.__name__] = self._method(instance)
        return value
