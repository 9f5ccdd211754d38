"""Goes back in time, by restoring a snapshot and replaying from it (rule K2).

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
from delvewright.sim.step import step as play_step

_SNAPSHOT_EVERY = 12  # A snapshot is taken only at a multiple of so many steps.
_RECENT_EVERY = 60
_FIRST_GAP = 1000  # The effort between kept snapshots: about so many decisions of a monster.
MOST_SNAPSHOT_BYTES = 32 * 2**20
MOST_SNAPSHOTS = 1024
MOST_EVENTS = 20_000
_MOST_RECENT = 16
_MOST_MARKS = 1024
_MARKED = (EventKind.EVADE, EventKind.HIT, EventKind.DEATH)


class Timeline:
    def __init__(self, world: World) -> None:
        self.world = world  # It is another object after each step back.
        self.start = world.clock
        self.frontier = world.clock  # The furthest step that has been played.
        self.log: list[Event] = []
        """The events, which may run on past the present. It is a new list whenever some go."""
        self._logged = range(world.clock, world.clock + 1)
        self._gap = _FIRST_GAP
        self._mark_interval = 1
        self._effort = 0  # What it took to play up to the frontier.
        self._effort_at = {world.clock: 0}  # The same, for each snapshot that is kept.
        self._snapshots = {world.clock: Snapshot.of(world)}
        self._bytes = 0
        self._recent: dict[int, Snapshot] = {}
        """Snapshots close together wherever play has lately been, for stepping back quickly."""
        self._marks: dict[int, tuple[int, EventKind]] = {}

    @property
    def has_begun(self) -> bool:
        return self.world.clock > self.start

    @property
    def marks(self) -> Iterator[tuple[int, EventKind]]:
        """The steps of blows, and then of deaths."""
        return iter(sorted(self._marks.values(), key=lambda mark: mark[1] is EventKind.DEATH))

    def recent(self, steps: int) -> Sequence[Event]:
        """Return the events of the last so many steps."""
        return self.log[self._log_end(self.world.clock - steps) : self._log_end(self.world.clock)]

    def _log_end(self, step: int) -> int:
        return bisect_right(self.log, step, key=attrgetter("step"))

    def seek(self, step: int) -> None:
        step = max(self.start, step)
        if not 0 <= step - self.world.clock <= _SNAPSHOT_EVERY:
            snapshots = self._snapshots | self._recent
            nearest = max(clock for clock in snapshots if clock <= step)
            if step < self.world.clock or nearest > self.world.clock:
                # Seeking discards many worlds. Collecting them now avoids a long pause later:
                # with 300 monsters, the worst of 100 seeks takes 60 ms in place of 95.
                del self.world
                gc.collect(1)
                self.world = snapshots[nearest].restored()
                if nearest not in self._logged:
                    self.log = []
                    self._logged = range(nearest, nearest + 1)
        while self.world.clock < step:
            self._step(is_passing=step - self.world.clock > _MOST_RECENT * _RECENT_EVERY)

    def command(self, order: Order) -> None:
        """Give an order for the next step, and discard whatever was played beyond this moment."""
        now = self.world.clock
        commands = self.world.commands
        last = now if now < self.frontier else now + 1
        for step in [step for step in commands if step > last]:
            del commands[step]
        commands[now + 1] = (*commands.get(now + 1, ()), order)
        if now < self.frontier:
            self.frontier = now
            self._logged = range(self._logged.start, now + 1)
            self.log = self.log[: self._log_end(now)]
            self._recent = {clock: kept for clock, kept in self._recent.items() if clock <= now}
            self._keep([kept for kept in self._snapshots.values() if kept.clock <= now])
            self._marks = {slot: mark for slot, mark in self._marks.items() if mark[0] <= now}

    def _step(self, is_passing: bool) -> None:
        world = self.world
        play_step(world)
        clock = world.clock
        if clock == self._logged.stop:
            self._logged = range(self._logged.start, clock + 1)
            self.log += world.events
            if len(self.log) > MOST_EVENTS:
                kept_from = self.log[-MOST_EVENTS * 3 // 4].step
                self.log = self.log[self._log_end(kept_from) :]
                self._logged = range(kept_from, clock + 1)
        if is_new := clock > self.frontier:
            self.frontier = clock
            self._effort += sum(1 + len(one.active) + len(one.routes) // 4 for one in world.levels)
            for event in world.events:
                if event.kind in _MARKED:
                    self._mark(clock, event.kind)
        world.events.clear()
        if clock % _SNAPSHOT_EVERY:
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
        old = self._marks.get(slot := step // self._mark_interval)
        if old is None or (kind is EventKind.DEATH and old[1] is not kind):
            self._marks[slot] = step, kind
        while len(self._marks) > _MOST_MARKS:
            self._mark_interval *= 2
            self._marks = {mark[0] // self._mark_interval: mark for mark in self.marks}

    def _add(self, snapshot: Snapshot) -> None:
        self._snapshots[snapshot.clock] = snapshot
        self._effort_at[snapshot.clock] = self._effort
        self._bytes += len(snapshot.state)
        if self._bytes > MOST_SNAPSHOT_BYTES or len(self._snapshots) > MOST_SNAPSHOTS:
            self._gap *= 2
            self._keep(list(self._snapshots.values())[::2])

    def _keep(self, snapshots: Sequence[Snapshot]) -> None:
        self._snapshots = {snapshot.clock: snapshot for snapshot in snapshots}
        self._effort_at = {clock: self._effort_at[clock] for clock in self._snapshots}
        self._bytes = sum(len(snapshot.state) for snapshot in snapshots[1:])
