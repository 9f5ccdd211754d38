"""Going back in time: a snapshot, and a replay from it (rule K2).

One set-up and one list of the player's orders have only one history. However long it grows, what
is kept of it is bounded: snapshots grow sparser, marks coarser, and the log loses its oldest lines.
"""

import gc
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.dungeon.sheet.model import Order
from delvewright.sim.history.snapshots import Snapshot
from delvewright.sim.state.events import Event, EventKind
from delvewright.sim.state.world import World

_BEAT, _RECENT_EVERY = 12, 60
"""Steps. A snapshot is taken only on a beat."""
_FIRST_GAP = 1000
"""Of effort between the snapshots that are kept: about so many decisions of a monster."""
MOST_SNAPSHOT_BYTES = 32 * 2**20
MOST_SNAPSHOTS = 1024
MOST_EVENTS = 20_000
_MOST_RECENT = 16
_MOST_MARKS = 1024
_MARKED = (EventKind.EVADE, EventKind.HIT, EventKind.DEATH)
"""A later one outranks an earlier."""
_step_of = attrgetter("step")


class Timeline:
    def __init__(self, world: World) -> None:
        self.world = world
        """Another object after each step back."""
        self.start = self.frontier = world.clock
        """The frontier is the furthest step that has been played."""
        self.log: list[Event] = []
        """It may run on past the present. Another list whenever lines are taken out of it."""
        self._logged = range(world.clock, world.clock + 1)
        self._gap, self._mark_interval = _FIRST_GAP, 1
        self._effort = 0
        self._effort_at = {world.clock: 0}
        """What it took to play up to the frontier, and up to each snapshot that is kept."""
        self._snapshots = {world.clock: Snapshot.of(world)}
        self._bytes = 0
        self._recent: dict[int, Snapshot] = {}
        """Close together, wherever play has lately been, so that stepping back stays quick."""
        self._marks: dict[int, tuple[int, EventKind]] = {}

    @property
    def has_begun(self) -> bool:
        return self.world.clock > self.start

    @property
    def marks(self) -> Iterator[tuple[int, EventKind]]:
        """The steps of blows, and then of deaths."""
        return iter(sorted(self._marks.values(), key=lambda mark: mark[1] is EventKind.DEATH))

    def recent(self, steps: int) -> Sequence[Event]:
        now = self.world.clock
        first, end = (bisect_right(self.log, step, key=_step_of) for step in (now - steps, now))
        return self.log[first:end]

    def seek(self, step: int) -> None:
        step = max(self.start, step)
        if not 0 <= step - self.world.clock <= _BEAT:
            snapshots = self._snapshots | self._recent
            nearest = max(clock for clock in snapshots if clock <= step)
            if step < self.world.clock or nearest > self.world.clock:
                # Scrubbing sheds worlds fast. Swept up young, they pile up for no long pause.
                del self.world
                gc.collect(1)
                self.world = snapshots[nearest].restored()
                if nearest not in self._logged:
                    self.log, self._logged = [], range(nearest, nearest + 1)
        while self.world.clock < step:
            self._step(is_passing=step - self.world.clock > _MOST_RECENT * _RECENT_EVERY)

    def command(self, order: Order) -> None:
        """For the next step. What had been played beyond this moment did not happen."""
        now, commands = self.world.clock, self.world.commands
        kept = now if now < self.frontier else now + 1
        for step in [step for step in commands if step > kept]:
            del commands[step]
        commands[now + 1] = (*commands.get(now + 1, ()), order)
        if now < self.frontier:
            self.frontier, self._logged = now, range(self._logged.start, now + 1)
            self.log = self.log[: bisect_right(self.log, now, key=_step_of)]
            self._recent = {clock: each for clock, each in self._recent.items() if clock <= now}
            self._keep([each for each in self._snapshots.values() if each.clock <= now])
            self._marks = {place: mark for place, mark in self._marks.items() if mark[0] <= now}

    def _step(self, is_passing: bool) -> None:
        world = self.world
        world.step()
        clock = world.clock
        if clock == self._logged.stop:
            self._logged = range(self._logged.start, clock + 1)
            self.log += world.events
            if len(self.log) > MOST_EVENTS:
                kept_from = self.log[-MOST_EVENTS * 3 // 4].step
                self.log = self.log[bisect_right(self.log, kept_from, key=_step_of) :]
                self._logged = range(kept_from, clock + 1)
        if is_new := clock > self.frontier:
            self.frontier = clock
            self._effort += sum(1 + len(at.active) + len(at.marches) // 4 for at in world.levels)
            for event in world.events:
                if event.kind in _MARKED:
                    self._mark(clock, event.kind)
        world.events.clear()
        if clock % _BEAT:
            return
        raise_if_cancelled()
        if is_new and self._effort - next(reversed(self._effort_at.values())) >= self._gap:
            self._add(Snapshot.of(world))
        elif not is_passing and clock % _RECENT_EVERY == 0:
            self._add_recent()

    def _add_recent(self) -> None:
        if (clock := self.world.clock) in self._snapshots or clock in self._recent:
            return
        self._recent[clock] = Snapshot.of(self.world)
        if len(self._recent) > _MOST_RECENT:
            del self._recent[next(iter(self._recent))]

    def _mark(self, step: int, kind: EventKind) -> None:
        old = self._marks.get(place := step // self._mark_interval)
        if old is None or (kind is EventKind.DEATH and old[1] is not kind):
            self._marks[place] = step, kind
        while len(self._marks) > _MOST_MARKS:
            self._mark_interval *= 2
            self._marks = {mark[0] // self._mark_interval: mark for mark in self.marks}

    def _add(self, snapshot: Snapshot) -> None:
        self._snapshots[snapshot.clock], self._effort_at[snapshot.clock] = snapshot, self._effort
        self._bytes += len(snapshot.state)
        if self._bytes > MOST_SNAPSHOT_BYTES or len(self._snapshots) > MOST_SNAPSHOTS:
            self._gap *= 2
            self._keep(list(self._snapshots.values())[::2])

    def _keep(self, snapshots: Sequence[Snapshot]) -> None:
        self._snapshots = {each.clock: each for each in snapshots}
        self._effort_at = {clock: self._effort_at[clock] for clock in self._snapshots}
        self._bytes = sum(len(each.state) for each in snapshots[1:])
