"""A request names a computation. Its result is a pure function of it, so results can be kept."""

import functools
import inspect
import time
from collections.abc import Callable, Generator, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from mlegui.errors import Refusal


class Request(NamedTuple):
    """A generator function gives ever better results, with None for "no news yet".

    Its first step should be quick, as the window waits for that before it paints.
    """

    function: Callable[..., Any]
    arguments: tuple[Hashable, ...]

    def steps(self) -> Generator[Any, None, Any]:
        """What comes last is returned, where it is known to be the last."""
        if in_stages := getattr(self.function, "in_stages", None):
            return (yield from in_stages(*self.arguments))
        return (yield from steps_of(self.function, *self.arguments))

    def result(self) -> Any:
        """Run to the end, here and now."""
        return last_of(self.steps())


AT_LEISURE = object()  # yielded before steps so long that they must not hold up any others


def steps_of(function: Callable[..., Any], *arguments: Any) -> Generator[Any, None, Any]:
    if inspect.isgeneratorfunction(function):
        return (yield from function(*arguments))
    return function(*arguments)


def last_of(steps: Generator[Any, None, Any]) -> Any:
    last = None
    try:
        while True:
            result = next(steps)
            last = last if result is None or result is AT_LEISURE else result
    except StopIteration as end:
        return last if end.value is None else end.value


def ask[**Arguments](
    function: Callable[Arguments, Any], *arguments: Arguments.args, **_: Arguments.kwargs
) -> Request:
    """The request to call `function` with these hashable, positional arguments."""
    return Request(function, cast(tuple[Hashable, ...], arguments))


@dataclass(frozen=True, eq=False)
class Progress:
    """A result that rests on `done` of `total` simulated samples."""

    done: int
    total: int


class Schedule:
    """Says when a running simulation is worth summarising: often at first, then ever less."""

    def __init__(self, total: int) -> None:
        self._total, self._done, self._time = total, 0, 0.0

    def __call__(self, done: int) -> bool:
        now = time.monotonic()
        # A summary costs about a third of a microsecond for each sample so far.
        waited = now - self._time > max(0.1, 2e-6 * done)
        if due := done == self._total or done >= 4 * self._done or waited:
            self._done, self._time = done, now
        return due


def shared[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Remember the last few results, and refusals, of a step that several requests take."""

    @functools.lru_cache(maxsize=6)
    def outcome(*arguments: Any) -> tuple[Any, str | None]:
        try:
            return cast(Callable[..., Result], function)(*arguments), None
        except Refusal as refusal:
            return None, str(refusal)

    @functools.wraps(function)
    def remembered(*arguments: Arguments.args, **_: Arguments.kwargs) -> Result:
        result, refusal = outcome(*cast(tuple[Hashable, ...], arguments))
        if refusal:
            raise Refusal(refusal)
        return result

    return remembered
