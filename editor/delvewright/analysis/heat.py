"""Counts where creatures walk, fight and die, over many runs on the same floors."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from delvewright.core.geometry import Square
from delvewright.dungeon.floor import Floor
from delvewright.sim.state.creature import Creature
from delvewright.sim.state.world import EventKind, World

HEAT_RUNS = 500
"""Only the first so many runs of a batch are counted. More would change no picture."""
SHADES = 9
_LOOK_EVERY = 12  # Steps. At up to 15 m/s, nobody crosses a whole square in that time.


class Layer(StrEnum):
    WALK = "walk"
    FIGHT = "fight"
    DIE = "die"


class Who(StrEnum):
    EVERYONE = "everyone"
    PARTY = "party"
    MONSTERS = "monsters"


class Trace(NamedTuple):
    """Is left on a square by a step onto it, by an attack on whoever is there, or by a death."""

    layer: Layer
    who: Who
    floor: int
    square: Square


@dataclass(frozen=True)
class HeatMaps:
    """Holds the traces of many runs."""

    floors: Sequence[Floor]
    runs: int
    traces: Counter[Trace]

    @classmethod
    def of(cls, floors: Sequence[Floor], runs: Iterable[Counter[Trace] | None]) -> "HeatMaps":
        """Add up the runs that were recorded."""
        recorded = [traces for traces in runs if traces is not None]
        total: Counter[Trace] = Counter()
        for traces in recorded:
            total.update(traces)
        return cls(floors, len(recorded), total)

    def counts(self, layer: str, floor: int = 1, who: str = Who.EVERYONE) -> Counter[Square]:
        """Return how often, in all the runs together, that happened on each square of a floor."""
        counts: Counter[Square] = Counter()
        for trace, count in self.traces.items():
            if trace.layer == layer and trace.floor == floor and who in (Who.EVERYONE, trace.who):
                counts[trace.square] += count
        return counts


def shades(counts: Counter[Square]) -> dict[Square, int]:
    """Grade squares from 1 to `SHADES`, by square root, so that one hot spot hides no other."""
    most = max(counts.values(), default=1)
    return {at: max(1, round(SHADES * (count / most) ** 0.5)) for at, count in counts.items()}


class HeatRecorder:
    """Collects the traces of one run. Call `record` after each step, before the events go."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._last_seen = {creature: creature.square for creature in world.everyone}
        self.traces: Counter[Trace] = Counter()

    @property
    def next_look(self) -> int:
        """Return the next step after which `record` must be called, even if nothing happens."""
        return (self._world.clock // _LOOK_EVERY + 1) * _LOOK_EVERY

    def record(self) -> None:
        world = self._world
        for event in world.events:
            if event.kind in (EventKind.HIT, EventKind.EVADE):
                self._count(Layer.FIGHT, world.creature(event.target))
            elif event.kind is EventKind.DEATH:
                self._count(Layer.DIE, world.creature(event.actor))
        if world.clock % _LOOK_EVERY == 0:
            for creature, last_square in self._last_seen.items():
                if (square := creature.square) != last_square:
                    self._last_seen[creature] = square
                    self._count(Layer.WALK, creature)

    def _count(self, layer: Layer, creature: Creature | None) -> None:
        if creature:
            who = Who.PARTY if creature is self._world.party else Who.MONSTERS
            self.traces[Trace(layer, who, creature.level.floor.number, creature.square)] += 1
