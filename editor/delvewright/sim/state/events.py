"""What happened, in order: the source of the log."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from delvewright.sim.state.reasons import Cause


class EventKind(StrEnum):
    STATE = "state"
    HIT = "hit"
    EVADE = "evade"
    DEATH = "death"
    DOOR = "door"
    KEY = "key"
    TREASURE = "treasure"
    LOOT = "loot"
    TRAP = "trap"
    POISON = "poison"
    LEARN = "learn"
    RAISE = "raise"
    HEAL = "heal"
    STAIRS = "stairs"
    BLOCKED = "blocked"


@dataclass(frozen=True, slots=True)
class Event:
    step: int
    kind: EventKind
    floor: int
    actor: str
    target: str | None
    text: str
    details: Mapping[str, object] = field(default_factory=dict)
    cause: Cause | None = None
    """Of a change of state."""

    @property
    def damage(self) -> int:
        return damage if isinstance(damage := self.details.get("damage"), int) else 0

    @property
    def damage_told(self) -> str:
        return f" ({self.damage})" if self.damage or self.kind is EventKind.HIT else ""
