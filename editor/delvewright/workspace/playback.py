"""Turns real time into steps. Speed and frame rate never change the history."""

import time
from collections.abc import Callable

from delvewright.dungeon.sheet.model import Order
from delvewright.sim.clock import STEPS_PER_SECOND, steps
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.state.events import Event

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 32, 64)
SEARCH_SECONDS = 600
_MOST_WORK = 0.02
"""Seconds of stepping in one frame. Past that the game slows down, and the keys do not."""
_LONGEST_FRAME = 0.25


class Playback:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.playing = False
        self.speed: float = 1
        self.is_hurrying = False
        """It plays as fast as it can."""
        self.found_nothing = False
        self._until: Callable[[], bool] | None = None
        self._owed = 0.0
        self._bound_for = 0

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + notches))]

    def play(self, until: Callable[[], bool] | None = None, hurry: bool = False) -> None:
        self.playing, self._until, self.is_hurrying, self.found_nothing = True, until, hurry, False

    def pause(self) -> None:
        self.playing, self._until, self.is_hurrying, self.found_nothing = False, None, False, False

    def advance(self, real_seconds: float) -> None:
        owed = self._owed + min(real_seconds, _LONGEST_FRAME) * self.speed * STEPS_PER_SECOND
        due, self._owed = divmod(owed, 1)
        deadline = time.perf_counter() + _MOST_WORK
        for _ in range(steps(SEARCH_SECONDS) if self.is_hurrying else int(due)):
            self.timeline.seek(self.timeline.world.clock + 1)
            if self._until and self._until():
                self.playing, self._until, self.is_hurrying = False, None, False
                return
            if time.perf_counter() > deadline:
                return

    def go_to(self, step: int) -> None:
        """What has not been played yet is played in frames, so that the keys still answer."""
        self.pause()
        timeline = self.timeline
        timeline.seek(min(step, timeline.frontier + STEPS_PER_SECOND))
        if timeline.world.clock < step:
            self._bound_for = step
            self.play(lambda: self.timeline.world.clock >= step, hurry=True)
            self.advance(0)

    def jump(self, by: int) -> None:
        """From where the last jump was bound, if that is still being played."""
        self.go_to(by + max(self.timeline.world.clock, self._bound_for * self.is_hurrying))

    def go_to_next(self, wanted: Callable[[Event], bool]) -> None:
        self._bound_for = 0
        limit = self.timeline.world.clock + steps(SEARCH_SECONDS)

        def has_arrived() -> bool:
            found = any(map(wanted, self.timeline.recent(1)))
            self.found_nothing = not found and self.timeline.world.clock >= limit
            return found or self.found_nothing

        self.play(has_arrived, hurry=True)
        self.advance(0)

    def go_to_previous(self, wanted: Callable[[Event], bool]) -> None:
        now = self.timeline.world.clock
        earlier = (
            each.step for each in reversed(self.timeline.log) if each.step < now and wanted(each)
        )
        self.go_to(next(earlier, 0))

    def command(self, order: Order, at_least: int = 1) -> None:
        """If play is paused, time passes only until the party has done it."""
        self.timeline.command(order)
        earliest = self.timeline.world.clock + at_least

        def is_done() -> bool:
            world = self.timeline.world
            return world.clock >= earliest and not (world.party and world.party.is_busy)

        if not self.playing or self._until:
            self.play(is_done)
