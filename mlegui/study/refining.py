"""Requests about a large sample are answered twice: at once from a sketch, and then exactly."""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from mlegui.study.fitting import fit_if_any
from mlegui.study.requests import AT_LEISURE, last_of, steps_of
from mlegui.study.scene import Problem

Function = TypeVar("Function", bound=Callable[..., Any])


def refined(slowly: bool = False) -> Callable[[Function], Function]:
    """Marks a function whose first argument is a `Problem`, or a tuple with one as `problem`.

    Called directly, it is unchanged. With `slowly`, its exact answer may take many seconds.
    """

    def mark(function: Function) -> Function:
        def in_stages(subject: Any, *rest: Any) -> Generator[Any, None, Any]:
            if (rough := _sketched(subject)) is None:
                return (yield from steps_of(function, subject, *rest))
            yield (yield from steps_of(function, rough, *rest))
            if slowly:
                yield AT_LEISURE
            return last_of(steps_of(function, subject, *rest))

        function.in_stages = in_stages  # type: ignore[attr-defined]
        return function

    return mark


def _sketched(subject: Any) -> Any:
    if isinstance(subject, Problem):
        fit = fit_if_any(rough := subject._replace(rough=True))
        return rough if fit and fit.likelihood.rough else None
    problem = _sketched(subject.problem) if hasattr(subject, "problem") else None
    return problem and subject._replace(problem=problem)
