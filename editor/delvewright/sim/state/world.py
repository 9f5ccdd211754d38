"""Holds every floor of a dungeon in play, and records what happens on them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.sheet.model import Order
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.events import Event, EventKind
from delvewright.sim.state.level import Level
from delvewright.sim.state.party import Party
from delvewright.sim.state.reasons import Why


class Commands(dict[int, Sequence[Order]]):
    """A player's orders, by the step in which each is obeyed."""


class World:
    def __init__(self, dungeon: Dungeon, dice_seed: int) -> None:
        """Begin with nobody on the floors. `creation.create_world` fills them."""
        self.dungeon = dungeon
        self.constants = dungeon.constants
        self.dice_seed = dice_seed
        self.clock = 0
        self.events: list[Event] = []  # Whoever reads them may clear them.
        self.commands = Commands()
        self.positions_invalidated = True  # Someone has appeared where nobody could have walked.
        self.poisoned: dict[Creature, None] = {}
        self.arriving: list[Monster] = []  # Those that reach another floor in this step.
        self.levels = list(map(Level, dungeon.floors))
        self.party: Party | None = None
        self.monsters: list[Monster] = []
        self.by_id: dict[str, Monster] = {}

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(text for level in self.levels for text in level.warnings))

    def creature(self, id_: str | None) -> Creature | None:
        return self.party if id_ == "party" else self.by_id.get(id_ or "")

    def set_state(self, monster: Monster, state: State, why: Why) -> None:
        """Give a monster a state and its reason. Log it if the state is new."""
        monster.why = why
        if state is not monster.state:
            monster.state = state
            record = monster.reason.record(self.constants)
            text = f"{monster.label} {record['text']}."
            self.log(EventKind.STATE, monster, monster.target, text, state=state, why=record)
            self.events[-1] = replace(self.events[-1], cause=why.cause, reason=monster.reason)

    def log(
        self, kind: EventKind, actor: Creature, target: Creature | None, text: str, **details: Any
    ) -> None:
        target_id = target.id if target else None
        floor = actor.level.floor.number
        self.events.append(Event(self.clock, kind, floor, actor.id, target_id, text, details))
