"""Requests about a large sample are answered twice: at once from a sketch, and then exactly."""

from collections.abc import Callable, Generator
from typing import Any

from mlegui.study.fitting import fit_if_any
from mlegui.study.requests import AT_LEISURE, last_of, steps_of
from mlegui.study.scene import Problem


def refined[Function: Callable[..., Any]](
    slowly: bool = False, refits: bool = False
) -> Callable[[Function], Function]:
    """Marks a function whose first argument is a `Problem`, or a tuple with one as `problem`.

    Called directly, it is unchanged. With `slowly`, its exact answer may take many seconds.
    One that `refits` at many points is rough at first even for a small sample.
    """

    def mark(function: Function) -> Function:
        def in_stages(subject: Any, *rest: Any) -> Generator[Any, None, Any]:
            if (rough := _roughly(subject, refits)) is None:
                return (yield from steps_of(function, subject, *rest))
            yield (yield from steps_of(function, rough, *rest))
            if slowly:
                yield AT_LEISURE
            return last_of(steps_of(function, subject, *rest))

        function.in_stages = in_stages  # type: ignore[attr-defined]
        return function

    return mark


def _roughly(subject: Any, refits: bool) -> Any:
    """None if that would save nothing."""
    if not isinstance(subject, Problem):
        problem = _roughly(subject.problem, refits) if hasattr(subject, "problem") else None
        return problem and subject._replace(problem=problem)
    fit = fit_if_any(rough := subject._replace(rough=True))
    saves = fit and (fit.likelihood.rough or (refits and fit.model.dimension > 1))
    return rough if saves else None
