"""Turns real time into steps. Speed and frame rate never change the history."""

import time
from collections.abc import Callable

from delvewright.dungeon.sheet.model import Order
from delvewright.sim.clock import STEPS_PER_SECOND, steps
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.state.world import Event

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 32, 64)
SEARCH_SECONDS = 600
_MOST_WORK = 0.015
"""Seconds of stepping in one frame. Past that the game slows down, and the keys do not."""
_LONGEST_FRAME = 0.25


class Playback:
    """Plays, pauses and seeks a timeline."""

    def __init__(self, timeline: Timeline) -> None:
        self.start_from(timeline)

    def start_from(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.speed: float = 1
        self._owed = 0.0
        self._target_step = 0
        self.pause()

    def pause(self, found_nothing: bool = False) -> None:
        self.playing = False
        self._until: Callable[[], bool] | None = None
        self.is_hurrying = False
        """Whether it plays as fast as it can."""
        self.found_nothing = found_nothing
        """Whether a search for the next event has just given up."""

    def play(self, until: Callable[[], bool] | None = None, hurry: bool = False) -> None:
        self.playing = True
        self._until = until
        self.is_hurrying = hurry
        self.found_nothing = False

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + notches))]

    def advance(self, real_seconds: float) -> None:
        """Play the steps that are due after so much real time."""
        owed = self._owed + min(real_seconds, _LONGEST_FRAME) * self.speed * STEPS_PER_SECOND
        due, self._owed = divmod(owed, 1)
        deadline = time.perf_counter() + _MOST_WORK
        is_hurrying = self.is_hurrying
        for _ in range(steps(SEARCH_SECONDS) if is_hurrying else int(due)):
            while self.timeline.continue_snapshot():
                if time.perf_counter() > deadline:
                    return
            self.timeline.seek(self.timeline.world.clock + 1)
            if self._until and self._until():
                self.pause(self.found_nothing)
                return
            if time.perf_counter() > deadline or self.is_hurrying != is_hurrying:
                return

    def go_to(self, step: int) -> None:
        """Seek a step. What is not played yet is played over frames, so that keys still answer."""
        self.pause()
        self.timeline.seek(min(step, self.timeline.frontier + STEPS_PER_SECOND))
        if self.timeline.world.clock < step:
            self._target_step = step
            self.play(lambda: self.timeline.world.clock >= step, hurry=True)
            self.advance(0)

    def play_from(self, step: int) -> None:
        """Hurry on to a step, and play from there."""

        def slow_down() -> bool:
            if self.timeline.world.clock >= step:
                self.play()
            return False

        self._target_step = step
        self.play(slow_down if step else None, hurry=bool(step))

    def jump(self, by: int) -> None:
        """Go so many steps from here, or from the target of a jump that is still under way."""
        target = self._target_step if self.is_hurrying else 0
        self.go_to(by + max(self.timeline.world.clock, target))

    def go_to_next(self, wanted: Callable[[Event], bool], then: Callable[[Event], object]) -> None:
        """Hurry on to the next event of some kind, and call `then` with it."""
        self._target_step = 0
        limit = self.timeline.world.clock + steps(SEARCH_SECONDS)

        def has_arrived() -> bool:
            if event := next(filter(wanted, self.timeline.recent(1)), None):
                then(event)
            self.found_nothing = not event and self.timeline.world.clock >= limit
            return bool(event) or self.found_nothing

        self.play(has_arrived, hurry=True)
        self.advance(0)

    def previous(self, wanted: Callable[[Event], bool]) -> Event | None:
        now = self.timeline.world.clock
        earlier = (event for event in reversed(self.timeline.log) if event.step < now)
        return next(filter(wanted, earlier), None)

    def command(self, order: Order, at_least: int = 1) -> None:
        """Give the party an order. If play is paused, time passes only until it is carried out."""
        self.timeline.command(order)
        earliest = self.timeline.world.clock + at_least

        def is_done() -> bool:
            world = self.timeline.world
            return world.clock >= earliest and not (world.party and world.party.is_busy)

        if not self.playing or self._until:
            self.play(is_done)
