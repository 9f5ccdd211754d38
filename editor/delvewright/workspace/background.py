"""Runs slow work on a thread, so that typing never waits for it."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from delvewright.core.cancellation import is_wanted

T = TypeVar("T")
Dispatch = Callable[[Callable[[], object]], object]
"""Has a callback run on the thread that owns the state. Any thread may call it."""


class _Job:
    """Stands for one task, and tells it whether to go on."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self.paused_until = 0.0

    def is_wanted(self) -> bool:
        """Sit out any pause, and then tell whether the result is still wanted."""
        while (pause := self.paused_until - time.monotonic()) > 0:
            if self.cancelled.wait(pause):
                break
        return not self.cancelled.is_set()


class Worker:
    """Runs one task at a time. A new task supersedes the old, which stops at its next check."""

    def __init__(self, dispatch: Dispatch) -> None:
        self._dispatch = dispatch
        self._turn = threading.Lock()
        self._newest: _Job | None = None
        self._running: _Job | None = None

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
        job = self._newest = _Job()

        def run() -> None:
            job.cancelled.wait(delay)
            with self._turn:
                if not job.is_wanted():
                    return
                self._running = job
                is_wanted.set(job.is_wanted)
                try:
                    outcome: Callable[[], object] = partial(on_result, task())
                except Exception as error:  # Whatever it is, the user hears of it.
                    outcome = partial(on_error, error)
            if job.is_wanted():  # A key that has just come is answered first.
                self._dispatch(partial(self._finish, job, outcome))

        # A daemon, so that quitting never waits for a huge floor.
        threading.Thread(target=run, daemon=True).start()

    def cancel(self) -> None:
        if self._newest:
            self._newest.cancelled.set()
        self._newest = None

    def pause(self, seconds: float) -> None:
        """Have the present task rest at its next check. A later one is not held up."""
        if self._newest:
            self._newest.paused_until = time.monotonic() + seconds

    def report(self, callback: Callable[..., object], *arguments: object) -> None:
        """Pass progress from inside a task to the owner's thread, unless it is superseded."""
        job = self._running
        self._dispatch(lambda: callback(*arguments) if job is self._newest else None)

    def _finish(self, job: _Job, outcome: Callable[[], object]) -> None:
        if job is self._newest:
            self._newest = None
            outcome()


class WorkerGroup:
    """Makes workers, and delivers their outcomes to one thread, with an app or without."""

    def __init__(self) -> None:
        self._workers: list[Worker] = []
        self._inbox: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._wake: Callable[[], object] = lambda: None

    def new(self) -> Worker:
        self._workers.append(Worker(self._post))
        return self._workers[-1]

    def _post(self, callback: Callable[[], object]) -> None:
        self._inbox.put(callback)
        self._wake()

    def deliver_through(self, dispatch: Dispatch) -> None:
        """Have the outcomes put on the app's queue from now on."""
        self._wake = lambda: dispatch(self._deliver)
        self._wake()

    def _deliver(self) -> None:
        while not self._inbox.empty():
            self._inbox.get()()

    @property
    def is_busy(self) -> bool:
        return any(worker.is_busy for worker in self._workers)

    def wait(self, only: Worker | None = None) -> None:
        """Block until all the work, or one worker's, is done and delivered."""
        while (only or self).is_busy:
            self._inbox.get()()

    def wait_briefly(self, worker: Worker, seconds: float) -> None:
        """Block until one worker's outcome is delivered, but for no longer than that."""
        deadline = time.monotonic() + seconds
        with suppress(Empty):
            while worker.is_busy and (left := deadline - time.monotonic()) > 0:
                self._inbox.get(timeout=left)()

    def pause(self, seconds: float) -> None:
        for worker in self._workers:
            worker.pause(seconds)

    def cancel(self) -> None:
        for worker in self._workers:
            worker.cancel()
