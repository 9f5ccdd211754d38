"""Goes back in time, by restoring a snapshot and replaying from it (rule K2).

One set-up and one list of the player's orders have only one history. However long it grows, what
is kept of it is bounded: snapshots grow sparser, marks coarser, and the log loses its oldest lines.
"""

import gc
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.dungeon.sheet.model import Order
from delvewright.sim.history.narrator import Narrator
from delvewright.sim.history.snapshots import Snapshot
from delvewright.sim.state.world import Event, EventKind, World
from delvewright.sim.step import step as play_step

_SNAPSHOT_EVERY = 12  # A snapshot is taken only at a multiple of so many steps.
_RECENT_EVERY = 60
_FIRST_GAP = 1000  # The effort between kept snapshots: about so many decisions of a monster.
_GAP_A_MONSTER = 8  # So that a snapshot of a crowd costs little beside the play between two.
MOST_SNAPSHOT_BYTES = 32 * 2**20
MOST_SNAPSHOTS = 1024
MOST_EVENTS = 20_000
_MOST_RECENT = 16
_MOST_MARKS = 1024
_MARKED = (EventKind.EVADE, EventKind.HIT, EventKind.DEATH)


class Timeline:
    def __init__(self, world: World) -> None:
        self.world = world  # It is another object after each step back.
        world.narrator = Narrator()
        self.start = world.clock
        self.frontier = world.clock  # The furthest step that has been played.
        self.log: list[Event] = []
        """The events, which may run on past the present. It is a new list whenever some go."""
        self._logged = range(world.clock, world.clock + 1)
        self._gap = max(_FIRST_GAP, _GAP_A_MONSTER * len(world.monsters))
        self._mark_interval = 1
        self._effort = 0  # What it took to play from the last kept snapshot to the frontier.
        self._snapshots = [Snapshot.of(world)]
        self._recent: deque[Snapshot] = deque(maxlen=_MOST_RECENT)
        """Snapshots close together wherever play has lately been, for stepping back quickly."""
        self._unfinished: tuple[Iterator[Snapshot | None], Callable[[Snapshot], None]] | None = None
        """The parts of a snapshot of the present that are still to be taken, and what stores it."""
        self._marks: dict[int, tuple[int, EventKind]] = {}

    @property
    def has_begun(self) -> bool:
        return self.world.clock > self.start

    @property
    def marks(self) -> list[tuple[int, EventKind]]:
        """The steps of blows, and then of deaths."""
        return sorted(self._marks.values(), key=lambda mark: mark[1] is EventKind.DEATH)

    def recent(self, steps: int) -> Sequence[Event]:
        """Return the events of the last so many steps."""
        return self.log[self._log_end(self.world.clock - steps) : self._log_end(self.world.clock)]

    def event_at(self, step: int) -> Event | None:
        """Return the death, or else the blow, that a mark on that step stands for."""
        events = self.log[self._log_end(step - 1) : self._log_end(step)]
        marked = (event for kind in reversed(_MARKED) for event in events if event.kind is kind)
        return next(marked, None)

    def _log_end(self, step: int) -> int:
        return bisect_right(self.log, step, key=attrgetter("step"))

    def seek(self, step: int) -> None:
        step = max(self.start, step)
        self._finish_snapshot()
        if not 0 <= step - self.world.clock <= _SNAPSHOT_EVERY:
            nearest = self._snapshot_before(step)
            if step < self.world.clock or nearest.clock > self.world.clock:
                # Seeking discards many worlds. Collecting them now avoids a long pause later:
                # with 300 monsters, the worst of 100 seeks takes 60 ms in place of 95.
                del self.world
                gc.collect(1)
                self.world = nearest.restored()
                if nearest.clock not in self._logged:
                    self.log = []
                    self._logged = range(nearest.clock, nearest.clock + 1)
        while self.world.clock < step:
            self._finish_snapshot()
            self._step(is_passing=step - self.world.clock > _MOST_RECENT * _RECENT_EVERY)

    def command(self, order: Order) -> None:
        """Give an order for the next step, and discard whatever was played beyond this moment."""
        self._finish_snapshot()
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
            self._snapshots = [kept for kept in self._snapshots if kept.clock <= now]
            self._recent = deque((kept for kept in self._recent if kept.clock <= now), _MOST_RECENT)
            self._effort = self._gap  # The last snapshot that is left may be far back.
            self._marks = {slot: mark for slot, mark in self._marks.items() if mark[0] <= now}

    def _step(self, is_passing: bool) -> None:
        world = self.world
        play_step(world)
        world.narrator.narrate(world)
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
                    self._mark(clock, EventKind(event.kind))
        world.events.clear()
        if clock % _SNAPSHOT_EVERY:
            return
        raise_if_cancelled()
        is_recent = not is_passing and clock % _RECENT_EVERY == 0
        if is_new and self._effort >= self._gap:
            self._unfinished = Snapshot.in_parts(world), self._keep_snapshot
        elif is_recent and self._snapshot_before(clock).clock < clock:
            self._unfinished = Snapshot.in_parts(world), self._recent.append

    def continue_snapshot(self) -> bool:
        """Take a part of the snapshot that is due before the next step. Return False with none.

        `seek` would take all of it at once, which in a great crowd holds up a key.
        """
        if not self._unfinished:
            return False
        parts, store = self._unfinished
        if snapshot := next(parts):
            self._unfinished = None
            store(snapshot)
        return True

    def _finish_snapshot(self) -> None:
        while self.continue_snapshot():
            pass

    def _snapshot_before(self, step: int) -> Snapshot:
        """Return the latest snapshot that is no later than a step."""
        earlier = (kept for kept in (*self._snapshots, *self._recent) if kept.clock <= step)
        return max(earlier, key=attrgetter("clock"))

    def _mark(self, step: int, kind: EventKind) -> None:
        old = self._marks.get(slot := step // self._mark_interval)
        if old is None or (kind is EventKind.DEATH and old[1] is not kind):
            self._marks[slot] = step, kind
        while len(self._marks) > _MOST_MARKS:
            self._mark_interval *= 2
            self._marks = {mark[0] // self._mark_interval: mark for mark in self.marks}

    def _keep_snapshot(self, snapshot: Snapshot) -> None:
        self._snapshots.append(snapshot)
        size = sum(len(kept.state) for kept in self._snapshots[1:])
        if size > MOST_SNAPSHOT_BYTES or len(self._snapshots) > MOST_SNAPSHOTS:
            self._gap *= 2
            del self._snapshots[1::2]
        if self._snapshots[-1].clock == self.world.clock:
            self._effort = 0
