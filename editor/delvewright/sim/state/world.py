"""Holds a dungeon in play: each floor with what is on it, and the events that happen there."""

import math
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from delvewright.core import terrain
from delvewright.core.constants.table import Constants
from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.floor import Floor, Pack
from delvewright.dungeon.routes import Route
from delvewright.dungeon.sheet.model import Order
from delvewright.sim.state.creature import (
    Creature,
    Monster,
    Party,
    Pursuit,
    State,
    Transit,
    pack_of,
)
from delvewright.sim.state.proximity import Census
from delvewright.sim.state.reasons import FOE_TOO_FAR, Cause, Why
from delvewright.sim.state.role import RoleGroup
from delvewright.sim.state.spots import Spots
from delvewright.sim.state.ways import way_to_sound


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
    HESITATE = "hesitate"
    NEXT_FOE = "foe"
    OBSTACLE = "obstacle"


class Event(NamedTuple):
    """Something that happened in play. The log and the map's effects are made from these."""

    step: int
    kind: str  # An EventKind, or a kind that a role announces.
    floor: int
    actor: str
    target: str | None
    text: str
    details: Mapping[str, object]
    cause: Cause | None = None  # Of a decision, such as a change of state.
    reason: Why | None = None  # The whole reason for that decision, as the text gives it.
    is_news: bool = False  # Whether a narrator has found that it matters to the story.

    @property
    def damage(self) -> int:
        return damage if isinstance(damage := self.details.get("damage"), int) else 0

    @property
    def damage_suffix(self) -> str:
        return f" ({self.damage})" if self.damage or self.kind is EventKind.HIT else ""


class PackRoute(NamedTuple):
    pack: Pack
    route: Route


class PackWarning(NamedTuple):
    pack: Pack
    cause: str  # A sentence without its subject.
    text: str


class Level:
    """One floor in play: its doors, what lies on it, and who is on it."""

    def __init__(self, floor: Floor, constants: Constants) -> None:
        self.floor = floor
        self.constants = constants  # The floor's own, laid over the sheet's.
        self.pack_warnings: list[PackWarning] = []
        self.routes: list[PackRoute] = []
        self.open = Mask(floor.rows, terrain.OPEN)
        self.clear = Mask(floor.rows, terrain.CLEAR)
        self.opened_doors: frozenset[Square] = frozenset()
        self.taken: frozenset[Square] = frozenset()  # Keys, treasure and traps that are used up.
        self.loot: dict[Square, list[Monster]] = {}  # The bodies whose loot still lies there.
        self.living: list[Monster] = []
        self.census = Census(self.living, top_pace=1)
        self.active: dict[Monster, None] = {}  # Those that have not settled, in a repeatable order.
        self.near_party: list[Monster] = []
        self.hostile: list[tuple[str, str]] = []
        self.next_scan = 0.0  # Before this step, no rivals can be in sight of each other.
        self.groups: dict[str, RoleGroup] = {}  # By the name of their role.
        self.attackers: dict[Creature, list[Monster]] = {}
        self.moved_in_fights: set[Creature] = set()
        """Each monster with a target that moved in the last step, and that target."""
        self.packs: list[list[Monster]] = []  # The members that each pack began with.
        self.spots = Spots()
        self._raids = {str(pack.id) for pack in floor.packs if pack.raids}

    @property
    def warnings(self) -> list[str]:
        return [*self.floor.warnings, *(warning.text for warning in self.pack_warnings)]

    def warn(self, pack: Pack, cause: str) -> None:
        where = f"{pack.at[0]},{pack.at[1]} on floor {self.floor.number}"
        text = f"pack {pack.id} ({pack.members[0]}, {pack.role} at {where}) {cause}"
        self.pack_warnings.append(PackWarning(pack, cause, text))

    def add(self, monster: Monster) -> None:
        monster.level = self
        self.living.append(monster)
        self.census.expire()
        monster.activate()

    def remove(self, monster: Monster) -> None:
        self.living.remove(monster)
        self.active.pop(monster, None)
        self.spots.release(monster)
        monster.role.on_removed()

    def find_enemies(self, friends: Collection[frozenset[str]]) -> None:
        factions = dict.fromkeys(monster.faction for monster in self.living if monster.faction)
        pairs = combinations(factions, 2)
        self.hostile = [pair for pair in pairs if frozenset(pair) not in friends]
        self.next_scan = 0

    def is_raiding(self, monster: Monster) -> bool:
        return monster.state is State.PATROLLING and pack_of(monster.id) in self._raids

    def nearest_fighter(self, to: Monster) -> Monster | None:
        fighters = (other for other in self.active if other.target and other is not to)
        return min(fighters, key=to.distance_to, default=None)

    def is_shut(self, square: Square) -> bool:
        return self.floor.glyph_at(square) in terrain.DOORS and square not in self.opened_doors

    def open_doors(self, *squares: Square) -> None:
        self.opened_doors |= {*squares}
        # These are new masks, since snapshots share the old ones.
        self.open = self.open.opened(squares)
        self.clear = self.clear.opened(squares)

    def lying_at(self, square: Square) -> str:
        return terrain.FLOOR if square in self.taken else self.floor.glyph_at(square)

    @property
    def keys_taken(self) -> int:
        return sum(self.floor.glyph_at(square) == terrain.KEY for square in self.taken)

    def is_unlocked(self, door: Square) -> bool:
        if self.floor.glyph_at(door) != terrain.LOCKED_DOOR:
            return True
        key = self.floor.key_of_door.get(door)
        return key in self.taken if key else bool(self.keys_taken)


class Commands(dict[int, Sequence[Order]]):
    """A player's orders, by the step in which each is obeyed."""


class World:
    def __init__(self, dungeon: Dungeon, dice_seed: int) -> None:
        """Begin with nobody on the floors. `creation.create_world` fills them."""
        self.dungeon = dungeon
        self.constants = dungeon.constants  # The sheet's. Play follows those of each level.
        self.dice_seed = dice_seed
        self.clock = 0
        self.events: list[Event] = []  # Whoever reads them may clear them.
        self.commands = Commands()
        self.positions_invalidated = True  # Someone has appeared where nobody could have walked.
        self.activation_range = 0.0  # The greatest of any monster's.
        self.poisoned: dict[Creature, None] = {}
        self.arriving: list[tuple[Monster, Transit]] = []  # Who reaches another floor in this step.
        self.levels = [Level(floor, dungeon.constants_of(floor.number)) for floor in dungeon.floors]
        self.narrator: Any = None  # A timeline's. It is kept here so that snapshots hold it.
        self.party: Party | None = None
        self.monsters: list[Monster] = []
        self.by_id: dict[str, Monster] = {}

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(text for level in self.levels for text in level.warnings))

    @property
    def everyone(self) -> list[Creature]:
        """Return the party, if there is one, and then every monster, alive or dead."""
        return [self.party, *self.monsters] if self.party else list(self.monsters)

    def creature(self, id_: str | None) -> Creature | None:
        return self.party if id_ == "party" else self.by_id.get(id_ or "")

    def party_on(self, level: Level) -> Party | None:
        """Return the party if it is alive and on that level."""
        party = self.party
        return party if party and party.alive and party.level is level else None

    def set_state(self, monster: Monster, state: State, why: Why) -> None:
        """Give a monster a state and its reason. Log it if the state is new."""
        monster.why = why
        if state is not monster.state:
            monster.state = state
            self.announce(EventKind.STATE, monster, monster.target, monster.reason, state=state)
            # The whole reason may add where it is bound, which is no part of the cause.
            self.events[-1] = self.events[-1]._replace(cause=why.cause)

    def alert(self, monster: Monster, foe: Creature, why: Why) -> None:
        """Wake a monster and set it on a foe that it has not seen, unless it has one already."""
        if monster.is_ally or monster.transit or monster.hunt or monster.feud or monster.grudge:
            return
        has_let_go = monster.state is State.RETURNING and monster.end_reason.cause == FOE_TOO_FAR
        if has_let_go and monster.distance_to(foe) > monster.level.constants.feudSight:
            return  # Or it would tremble at feudKeep, called on and letting go by turns.
        monster.role.on_alerted(self, why)
        pursuit = Pursuit(foe, self.clock, why)
        pursuit.in_sight = False
        pursuit.way = way_to_sound(monster, foe.at)
        if pursuit.way:
            metres = sum(math.dist(*leg) for leg in pairwise([monster.at, *pursuit.way]))
            pursuit.seen_step += math.ceil(metres / monster.stride)
        if foe is self.party:
            monster.hunt = pursuit
        else:
            monster.feud = pursuit
        monster.activate()

    def announce(
        self, kind: str, actor: Creature, target: Creature | None, why: Why, **details: Any
    ) -> None:
        """Log a decision with its reason. A role may name a kind of event of its own."""
        record = why.record(actor.level.constants)
        subject = "The party" if actor is self.party else actor.label
        self.log(kind, actor, target, f"{subject} {record['text']}.", **details, why=record)
        self.events[-1] = self.events[-1]._replace(cause=why.cause, reason=why)

    def log(
        self, kind: str, actor: Creature, target: Creature | None, text: str, **details: Any
    ) -> None:
        target_id = target.id if target else None
        floor = actor.level.floor.number
        self.events.append(Event(self.clock, kind, floor, actor.id, target_id, text, details))
