"""Answers requests off the window's thread.

There are three lanes. The prompt lane takes each request's first step, which the window waits
for. The background lane takes all later steps in turn, such as a simulation's batches, and
gives way to the first. Steps that may take many seconds have a lane of their own.
"""

import inspect
import logging
import sys
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from mlegui.core.pacing import Cancelled, pacer
from mlegui.core.types import Reason
from mlegui.errors import Refusal
from mlegui.study.requests import AT_LEISURE, Progress, Request

_KEPT_ANSWERS = 100
_HEAVY = 200_000  # replicates: a larger result is not kept once it is off the screen
_GRACE = 0.1  # seconds before new work goes on in mid-drag, when it is about to lapse
# Painting calls into Python thousands of times, and a call may wait this long for another thread
# to yield. Python's own 5 ms would stall the window while a file is read or saved.
_SWITCH_INTERVAL = 0.0002
_log = logging.getLogger(__name__)


class Answer(NamedTuple):
    """`value` is the latest result, or the Reason why there is none."""

    value: Any


def explain(error: BaseException) -> Reason:
    if isinstance(error, Refusal):
        return Reason(str(error))
    _log.error("Unexpected error", exc_info=error)
    return Reason(f"This could not be worked out, through a fault in mlegui: {error!r}")


class _Job:
    def __init__(self, request: Request, fleeting: bool) -> None:
        self.request, self.steps = request, request.steps()
        self.answer: Answer | None = None
        self.due = time.monotonic() + _GRACE * fleeting  # for steps after the first
        self.begun = self.in_background = self.cancelled = self.stopped = False


class Worker(QObject):
    answered = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        sys.setswitchinterval(_SWITCH_INTERVAL)
        self._state = threading.Condition()
        self._jobs: dict[Request, _Job] = {}
        self._finished: OrderedDict[Request, Answer] = OrderedDict()
        self._start_costs: dict[Callable[..., Any], float] = {}
        self._heavy: set[Request] = set()
        self._prompt: deque[_Job] = deque()  # a job stays at the head while it takes its step
        self._background: deque[_Job] = deque()
        self._leisure: deque[_Job] = deque()
        self._painting = self._hurrying = 0
        self._closed = self._awaited = self._lending = False
        lanes = {"prompt": self._prompt, "background": self._background, "leisure": self._leisure}
        self._threads = [
            threading.Thread(target=self._serve, args=(lane,), name=name, daemon=True)
            for name, lane in lanes.items()
        ]
        for thread in self._threads:
            thread.start()

    def want(
        self, requests: Iterable[Request], dragging: bool = False, aside: Container[Request] = ()
    ) -> None:
        """Work on these, in this order, and cancel everything else.

        Those set `aside` take even their first step in the background.
        """
        with self._state:
            old, self._jobs = self._jobs, {}
            for request in (wanted := dict.fromkeys(requests)):
                if request in self._finished:
                    self._finished.move_to_end(request)
                elif request in old:
                    self._jobs[request] = job = old.pop(request)
                    if job.answer is None or not dragging:
                        job.due = 0.0
                else:
                    self._jobs[request] = job = _Job(request, dragging)
                    if request in aside:
                        job.in_background, job.due = True, 0.0
                    (self._background if job.in_background else self._prompt).append(job)
            for job in old.values():
                job.cancelled = True
            for request in self._heavy - wanted.keys() if self._heavy else ():
                self._heavy.remove(request)
                self._finished.pop(request, None)
            self._state.notify_all()

    def start_cost(self, request: Request) -> float:
        """Processor seconds that the first step of the last such stream took."""
        return self._start_costs.get(request.function, 0.0)

    def answer(self, request: Request) -> Answer | None:
        with self._state:
            job = self._jobs.get(request)
            return job.answer if job else self._finished.get(request)

    def finished(self, request: Request) -> bool:
        with self._state:
            return request in self._finished

    def wait_for_first_steps(self, seconds: float) -> None:
        with self._state:
            self._awaited = True
            self._state.wait_for(lambda: not self._prompt, seconds)
            self._awaited = False

    def wait_for(self, requests: Collection[Request], seconds: float) -> None:
        """Let the background run until these have answers, though the window is in a hurry."""
        with self._state:
            self._awaited = self._lending = True
            self._state.notify_all()
            self._state.wait_for(lambda: all(map(self.answer, requests)), seconds)
            self._awaited = self._lending = False

    @property
    def idle(self) -> bool:
        with self._state:
            return all(job.stopped for job in self._jobs.values())

    def progress(self) -> tuple[Progress | None, bool]:
        """How far the unfinished simulations have got, and whether they have been stopped."""
        with self._state:
            jobs = [
                j for j in self._jobs.values() if j.answer and isinstance(j.answer.value, Progress)
            ]
            parts = [job.answer.value for job in jobs if job.answer]
        whole = Progress(sum(part.done for part in parts), sum(part.total for part in parts))
        return whole if parts else None, any(job.stopped for job in jobs)

    def set_stopped(self, stopped: bool) -> None:
        """Halt the running simulations where they are, or let them go on."""
        with self._state:
            for job in self._jobs.values():
                job.stopped = stopped and bool(
                    job.answer and isinstance(job.answer.value, Progress)
                )
            self._state.notify_all()
        self.answered.emit()

    @contextmanager
    def giving_way(self, painting: bool) -> Iterator[None]:
        """Python code on another thread starves painting. Pause the background lane, or both."""
        with self._state:
            self._hurrying, self._painting = self._hurrying + 1, self._painting + painting
        try:
            yield
        finally:
            with self._state:
                self._hurrying, self._painting = self._hurrying - 1, self._painting - painting
                held_up = (self._background or self._leisure) and not self._hurrying
                if self._prompt or held_up:  # to wake a thread for nothing takes time too
                    self._state.notify_all()

    def close(self) -> None:
        self.want(())
        with self._state:
            self._closed = True
            self._state.notify_all()
        for thread in self._threads:
            thread.join()

    def _may_run(self, job: _Job) -> bool:
        if job.in_background:
            hurried = self._hurrying and not self._lending
            return job.cancelled or not (job.stopped or hurried or self._prompt)
        return job.cancelled or not self._painting

    def _is_due(self, job: _Job) -> bool:
        early = job.in_background and not job.cancelled and time.monotonic() < job.due
        return self._may_run(job) and not early

    def _pace(self, job: _Job) -> None:
        # A job that is stopped finishes its step: to wait here would block the whole lane.
        if not (self._may_run(job) or job.stopped):
            with self._state:
                self._state.wait_for(lambda: self._may_run(job) or job.stopped)
        if job.cancelled:
            raise Cancelled

    def _serve(self, lane: deque[_Job]) -> None:
        np.seterr(all="ignore")  # infinities are ordinary here, and are dealt with by name
        while True:
            with self._state:
                while (job := next(filter(self._is_due, lane), None)) is None:
                    if self._closed:
                        return
                    self._state.wait(_GRACE / 8 if any(map(self._may_run, lane)) else None)
            self._step(job, lane)

    def _step(self, job: _Job, lane: deque[_Job]) -> None:
        pacer.set(partial(self._pace, job))
        value, over, function, began = None, True, job.request.function, time.thread_time()
        try:
            self._pace(job)
            value, over = next(job.steps), False
        except StopIteration as end:
            value = end.value
        except Cancelled:
            job.steps.close()
        except Exception as error:
            value = explain(error)
        with self._state:
            lane.remove(job)
            if not (job.begun or job.cancelled) and inspect.isgeneratorfunction(function):
                self._start_costs[function] = time.thread_time() - began
            job.begun = True
            slow, value = (True, None) if value is AT_LEISURE else (lane is self._leisure, value)
            if value is not None or (over and job.answer is None):
                job.answer = Answer(value)
            if not over:
                job.in_background = True
                (self._leisure if slow else self._background).append(job)
            elif not job.cancelled and job.answer:
                del self._jobs[job.request]
                self._finished[job.request] = job.answer
                if isinstance(job.answer.value, Progress) and job.answer.value.total > _HEAVY:
                    self._heavy.add(job.request)
                if len(self._finished) > _KEPT_ANSWERS:
                    self._finished.popitem(last=False)
            # To wake other threads any sooner would only slow this one.
            moved = slow and lane is not self._leisure
            if (lane is self._prompt and not lane) or moved or self._lending:
                self._state.notify_all()
            news = (value is not None or over) and not (job.cancelled or self._awaited)
        if news:
            self.answered.emit()
