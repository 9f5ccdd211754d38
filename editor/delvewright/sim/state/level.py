"""Holds one floor in play: its doors, what lies on it, and who is on it."""

from collections.abc import Collection
from itertools import combinations
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.dungeon.floor import Floor, Pack
from delvewright.dungeon.routes import Route
from delvewright.sim.state.creature import Creature, Monster
from delvewright.sim.state.role import RoleGroup


class PackRoute(NamedTuple):
    pack: Pack
    route: Route


class PackWarning(NamedTuple):
    pack: Pack
    cause: str  # A sentence without its subject.
    text: str


class Level:
    def __init__(self, floor: Floor) -> None:
        self.floor = floor
        self.pack_warnings: list[PackWarning] = []
        self.routes: list[PackRoute] = []
        self.open = Mask(floor.rows, terrain.OPEN)
        self.clear = Mask(floor.rows, terrain.CLEAR)
        self.opened_doors: frozenset[Square] = frozenset()
        self.taken: frozenset[Square] = frozenset()  # Keys, treasure and traps that are used up.
        self.loot: dict[Square, list[Monster]] = {}  # The bodies whose loot still lies there.
        self.living: list[Monster] = []
        self.active: dict[Monster, None] = {}
        """Those that have not settled, in an order that is the same in every run."""
        self.near_party: list[Monster] = []
        self.hostile: list[tuple[str, str]] = []
        self.groups: dict[str, RoleGroup] = {}  # By the name of their role.
        self.attackers: dict[Creature, list[Monster]] = {}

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
        monster.activate()

    def remove(self, monster: Monster) -> None:
        self.living.remove(monster)
        self.active.pop(monster, None)
        monster.role.on_removed()

    def find_enemies(self, friends: Collection[frozenset[str]]) -> None:
        factions = dict.fromkeys(monster.faction for monster in self.living if monster.faction)
        pairs = combinations(factions, 2)
        self.hostile = [pair for pair in pairs if frozenset(pair) not in friends]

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
