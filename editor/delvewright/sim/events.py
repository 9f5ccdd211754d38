"""What happened, in order: the source of the log."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from delvewright.sim.reasons import Cause


class EventKind(StrEnum):
    STATE = "state"
    HIT = "hit"
    EVADE = "evade"
    DEATH = "death"
    DOOR = "door"
    KEY = "key"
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
