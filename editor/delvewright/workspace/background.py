"""Runs slow work on a thread, so that typing never waits for it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from delvewright.core.cancellation import is_wanted

T = TypeVar("T")
Dispatch = Callable[[Callable[[], object]], object]
"""Has a callback run on the thread that owns the state. Any thread may call it."""


@dataclass
class _Job:
    task: Callable[[], Any]
    on_result: Callable[[Any], object]
    on_error: Callable[[Exception], object]
    delay: float
    cancelled: threading.Event = field(default_factory=threading.Event)


class Worker:
    """Runs one task at a time. A new task supersedes the old, which stops at its next check."""

    def __init__(self, dispatch: Dispatch) -> None:
        self._dispatch = dispatch
        self._lock = threading.Lock()
        self._newest: _Job | None = None
        self._waiting: _Job | None = None
        self._running: _Job | None = None
        self._has_thread = False

    @property
    def is_busy(self) -> bool:
        """Tell whether a task has been submitted whose outcome is not delivered yet."""
        return self._newest is not None

    def submit(
        self,
        task: Callable[[], T],
        on_result: Callable[[T], object],
        on_error: Callable[[Exception], object],
        delay: float = 0,
    ) -> None:
        """Run a task after `delay` seconds, and hand its outcome to the owner's thread."""
        self.cancel()
        self._newest = _Job(task, on_result, on_error, delay)
        with self._lock:
            self._waiting = self._newest
            if not self._has_thread:
                self._has_thread = True
                # A daemon, so that quitting never waits for a huge floor.
                threading.Thread(target=self._run_jobs, daemon=True).start()

    def cancel(self) -> None:
        if self._newest:
            self._newest.cancelled.set()
        self._newest = None

    def report(self, callback: Callable[..., object], *arguments: object) -> None:
        """Pass progress from inside a task to the owner's thread, unless it is superseded."""
        job = self._running
        self._dispatch(lambda: callback(*arguments) if job is self._newest else None)

    def _run_jobs(self) -> None:
        while True:
            with self._lock:
                job = self._running = self._waiting
                self._waiting = None
                if job is None:
                    self._has_thread = False
                    return
            if not job.cancelled.wait(job.delay):
                self._run(job)

    def _run(self, job: _Job) -> None:
        is_wanted.set(lambda: not job.cancelled.is_set())
        try:
            outcome = partial(job.on_result, job.task())
        except Exception as error:  # Whatever it is, the user hears of it and loses nothing.
            outcome = partial(job.on_error, error)
        self._dispatch(partial(self._finish, job, outcome))

    def _finish(self, job: _Job, outcome: Callable[[], object]) -> None:
        if job is self._newest:
            self._newest = None
            outcome()
