"""Describes what happens in play. The log and the map's effects are made from events."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from delvewright.sim.state.reasons import Cause, Why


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
    """The cause of a change of state."""
    reason: Why | None = None
    """The whole reason for a change of state, as the text gives it."""

    @property
    def damage(self) -> int:
        return damage if isinstance(damage := self.details.get("damage"), int) else 0

    @property
    def damage_suffix(self) -> str:
        return f" ({self.damage})" if self.damage or self.kind is EventKind.HIT else ""
