"""One floor in play: its doors, what lies on it, and who is on it."""

from __future__ import annotations

from collections.abc import Collection
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from delvewright.core import terrain
from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.dungeon.floor import Floor, Pack
from delvewright.dungeon.routes import Route
from delvewright.sim.state.creature import Creature, Monster
from delvewright.sim.state.spatial_hash import SpatialHash

if TYPE_CHECKING:
    from delvewright.sim.roles.guard import Guard
    from delvewright.sim.roles.lair import Lair
    from delvewright.sim.roles.patrol import March


class PackRoute(NamedTuple):
    pack: Pack
    route: Route


class PackWarning(NamedTuple):
    pack: Pack
    cause: str
    text: str


class Level:
    def __init__(self, floor: Floor) -> None:
        self.floor = floor
        self.warnings = list(floor.warnings)
        self.pack_of_warning: dict[str, Pack] = {}
        self.pack_warnings: list[PackWarning] = []
        self.routes: list[PackRoute] = []
        self.open = Mask(floor.rows, terrain.OPEN)
        self.clear = Mask(floor.rows, terrain.CLEAR)
        self.opened_doors: frozenset[Square] = frozenset()
        self.taken: frozenset[Square] = frozenset()
        """Keys and treasure that are picked up, and traps that are sprung."""
        self.loot: dict[Square, list[Monster]] = {}
        """The bodies whose loot still lies there."""
        self.living: list[Monster] = []
        self.active: dict[Monster, None] = {}
        """Those that have not settled, in an order that is the same in every run."""
        self.near_party: list[Monster] = []
        self.hostile: list[tuple[str, str]] = []
        self.guards: list[Guard] = []
        self.lairs: dict[int | None, list[Lair]] = {}
        """By the id of their room."""
        self.marches: list[March] = []
        self.noise: SpatialHash | None = None
        """Who hunted or fought when the guards last listened."""
        self.posts: dict[int, list[Guard]] = {}
        self.heard_in: list[int] = []
        """The guards by the buckets of the noise, and the buckets that it last reached."""
        self.attackers: dict[Creature, list[Monster]] = {}

    def admit(self, monster: Monster) -> None:
        monster.level = self
        self.living.append(monster)
        self.active[monster] = None

    def dismiss(self, monster: Monster) -> None:
        self.living.remove(monster)
        self.active.pop(monster, None)

    def find_enemies(self, friends: Collection[frozenset[str]]) -> None:
        factions = dict.fromkeys(monster.faction for monster in self.living if monster.faction)
        self.hostile = [
            pair for pair in combinations(factions, 2) if frozenset(pair) not in friends
        ]

    def is_shut(self, square: Square) -> bool:
        return self.floor.glyph_at(square) in terrain.DOORS and square not in self.opened_doors

    def open_doors(self, *squares: Square) -> None:
        self.opened_doors |= {*squares}
        # New masks, since snapshots share the old ones.
        self.open, self.clear = self.open.opened(squares), self.clear.opened(squares)

    def lying_at(self, square: Square) -> str:
        return terrain.FLOOR if square in self.taken else self.floor.glyph_at(square)

    @property
    def keys_taken(self) -> int:
        return sum(self.floor.glyph_at(square) == terrain.KEY for square in self.taken)

    def is_unlocked(self, door: Square) -> bool:
        """Whether the party can open it."""
        if self.floor.glyph_at(door) != terrain.LOCKED_DOOR:
            return True
        key = self.floor.key_of_door.get(door)
        return key in self.taken if key else bool(self.keys_taken)
