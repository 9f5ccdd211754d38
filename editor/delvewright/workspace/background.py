"""Work beside the user's typing, of which only the newest request counts."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from delvewright.core.cancellation import is_wanted

T = TypeVar("T")


class LatestOnlyWorker(Generic[T]):
    def __init__(self, deliver: Callable[[int, T | Exception], object]) -> None:
        """`deliver` is given the revision and the result, on another thread."""
        self._deliver = deliver
        self._lock = threading.Lock()
        self._waiting: Callable[[], T] | None = None
        self._working = False
        self.revision = 0

    def request(self, work: Callable[[], T]) -> None:
        with self._lock:
            self.revision += 1
            self._waiting = work
            if not self._working:
                self._working = True
                # A daemon, so that quitting never waits for a huge floor.
                threading.Thread(target=self._work, daemon=True).start()

    def cancel(self) -> None:
        with self._lock:
            self.revision += 1
            self._waiting = None

    def _is_latest(self, revision: int) -> bool:
        return revision == self.revision

    def _work(self) -> None:
        while True:
            with self._lock:
                work, revision, self._waiting = self._waiting, self.revision, None
                if work is None:
                    self._working = False
                    return
            result: T | Exception
            is_wanted.set(partial(self._is_latest, revision))
            try:
                result = work()
            except Exception as error:  # Whatever it is, the user hears of it and loses nothing.
                result = error
            if self._is_latest(revision):
                self._deliver(revision, result)
