"""Builds floors beside the user's typing. Only the newest request counts."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from delvewright.sim.timeline import Timeline
from delvewright.workspace.recipe import Recipe


class Outcome(NamedTuple):
    revision: int
    result: Timeline | Exception


class Regenerator:
    def __init__(self, deliver: Callable[[Outcome], object]) -> None:
        """`deliver` is called on another thread."""
        self._deliver = deliver
        self._lock = threading.Lock()
        self._waiting: Recipe | None = None
        self._working = False
        self.revision = 0

    def request(self, recipe: Recipe) -> None:
        with self._lock:
            self.revision += 1
            self._waiting = recipe
            if not self._working:
                self._working = True
                # A daemon, so that quitting never waits for a huge floor.
                threading.Thread(target=self._work, name="regenerator", daemon=True).start()

    def cancel(self) -> None:
        with self._lock:
            self.revision += 1
            self._waiting = None

    def _work(self) -> None:
        while True:
            with self._lock:
                recipe, revision, self._waiting = self._waiting, self.revision, None
                if recipe is None:
                    self._working = False
                    return
            result: Timeline | Exception
            try:
                result = Timeline(recipe.stage())
            except Exception as error:  # Whatever it is, the user hears of it and keeps the floor.
                result = error
            if revision == self.revision:
                self._deliver(Outcome(revision, result))
