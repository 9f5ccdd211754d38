"""One floor in play: its doors, its keys and who is on it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from delvewright.core import terrain
from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.dungeon.floor import Floor, Pack
from delvewright.sim.creature import Creature, Monster, State

if TYPE_CHECKING:
    from delvewright.sim.roles.lair import Lair
    from delvewright.sim.roles.patrol import March

_NOISY = (State.HUNTING, State.FEUDING)


class Level:
    def __init__(self, floor: Floor, at_war: bool) -> None:
        self.floor, self.at_war = floor, at_war
        self.warnings = list(floor.warnings)
        self.pack_of_warning: dict[str, Pack] = {}
        self.open = Mask(floor.rows, terrain.OPEN)
        self.clear = Mask(floor.rows, terrain.CLEAR)
        self.opened_doors: set[Square] = set()
        self.taken_keys: set[Square] = set()
        self.living: list[Monster] = []
        self.lairs: list[Lair] = []
        self.marches: list[March] = []
        self.noisy: list[Monster] = []
        self.attackers: dict[Creature | None, list[Monster]] = {}

    def listen(self) -> None:
        """Notes who hunts or fights whom, before anyone decides anew."""
        self.noisy = [monster for monster in self.living if monster.state in _NOISY]
        self.attackers = {}
        for monster in self.noisy:
            self.attackers.setdefault(monster.target, []).append(monster)

    def is_shut(self, square: Square) -> bool:
        return self.floor.glyph_at(square) in terrain.DOORS and square not in self.opened_doors

    def open_door(self, square: Square) -> None:
        self.opened_doors.add(square)
        # New masks, since snapshots share the old ones.
        self.open, self.clear = self.open.opened([square]), self.clear.opened([square])

    def is_unlocked(self, door: Square) -> bool:
        """Whether the party can open it."""
        if self.floor.glyph_at(door) != terrain.LOCKED_DOOR:
            return True
        key = self.floor.key_of_door.get(door)
        return key in self.taken_keys if key else bool(self.taken_keys)
