"""Turns real time into steps. Speed and frame rate never change the history."""

import time

from delvewright.sim.clock import STEPS_PER_SECOND
from delvewright.sim.timeline import Timeline

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 32, 64)
_MOST_WORK = 0.03
"""Seconds of stepping in one frame. Past that the game slows down, and the keys do not."""
_LONGEST_FRAME = 0.25


class Playback:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.playing = False
        self.speed: float = 1
        self._owed = 0.0

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + notches))]

    def advance(self, real_seconds: float) -> None:
        owed = self._owed + min(real_seconds, _LONGEST_FRAME) * self.speed * STEPS_PER_SECOND
        due, self._owed = divmod(owed, 1)
        deadline = time.perf_counter() + _MOST_WORK
        for _ in range(int(due)):
            self.timeline.seek(self.timeline.world.clock + 1)
            if time.perf_counter() > deadline:
                break

    def jump(self, steps: int) -> None:
        self.playing = False
        self.timeline.seek(self.timeline.world.clock + steps)
