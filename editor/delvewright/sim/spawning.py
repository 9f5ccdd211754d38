"""Finds a square for each member of a floor's packs, and gives the packs their roles."""

import math
from collections.abc import Collection, Iterator

from delvewright.core import limits
from delvewright.core.dice import Dice
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.core.space import SQUARE_METRES, Point, blocks_over, centre
from delvewright.dungeon.bestiary import Species
from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.floor import Pack
from delvewright.sim.roles.registry import ROLE_ENTRIES
from delvewright.sim.state.creature import Monster
from delvewright.sim.state.level import Level
from delvewright.sim.state.reasons import WANDERS, Why
from delvewright.sim.state.role import Role

_OUT_OF_ROOM = 2  # How many squares farther a member will stand, to stay in its pack's room.


class _Rings:
    """The squares round a pack by their walk, kept from member to member less those taken."""

    def __init__(self, key: tuple[Square, bool, int], rings: Iterator[list[Square]]) -> None:
        self.key = key
        self._unseen = enumerate(rings)
        self._seen: list[tuple[int, list[Square]]] = []

    def __iter__(self) -> Iterator[tuple[int, list[Square]]]:
        self._seen = [(walk, ring) for walk, ring in self._seen if ring]
        yield from self._seen
        for walk, ring in self._unseen:
            self._seen.append((walk, ring))
            yield walk, ring


class Spawner:
    def __init__(self, dungeon: Dungeon, level: Level, dice_seed: int) -> None:
        self._dungeon = dungeon
        self._level = level
        self._dice_seed = dice_seed
        self._taken = {pack.at for pack in level.floor.packs}
        self._rings: _Rings | None = None
        self._passed_over = 0
        self._blocks: dict[tuple[bool, int], Mask] = {}

    def place_packs(self, keep_free: Collection[Square]) -> None:
        self._taken.update(keep_free)
        groups = self._level.groups
        for pack in self._level.floor.packs:
            members = [self._spawn(pack, rank) for rank in range(len(pack.members))]
            chasers = [monster for monster in members if monster.species.mind == "chase"]
            if pack.role and chasers:
                if pack.role not in groups:
                    entry = ROLE_ENTRIES[pack.role]
                    groups[pack.role] = entry.group(entry.role, self._level, self._dungeon)
                groups[pack.role].monsters += chasers
                groups[pack.role].add_pack(pack, chasers)

    def _spawn(self, pack: Pack, rank: int) -> Monster:
        species = self._dungeon.sheet.bestiary[pack.members[rank]]
        id_ = f"{pack.id}.{rank + 1}"
        at = self._take_point(pack, species, leads=rank == 0)
        monster = Monster(id_, species, self._level, at, Dice(self._dice_seed, "creature", id_))
        monster.faction = pack.faction
        monster.facing = pack.facing
        monster.role = Role(monster)
        if monster.is_simple:
            monster.why = Why(WANDERS)
        self._level.add(monster)
        return monster

    def _fitting(self, flies: bool, size: int) -> Mask:
        if (flies, size) not in self._blocks:
            ground = self._level.clear if flies else self._level.open
            self._blocks[flies, size] = ground.blocks(size)
        return self._blocks[flies, size]

    def _take_point(self, pack: Pack, species: Species, leads: bool) -> Point:
        flies = species.mind == "flyer"
        size = species.size
        fitting = self._fitting(flies, size)
        own = [block for block in blocks_over(pack.at, size) if fitting.is_open(block)]
        block = own[0] if leads and own else self._nearest_free(pack, flies, size)
        if block is None:  # Bodies do not block each other, so a full room still holds it.
            block = next(
                filter(fitting.is_open, self._fitting(flies, 1).reachable_from(pack.at)), None
            )
        if block is None:
            cause = f"pack {pack.id}: {species.name} needs an open 2x2 block, and can reach none"
            raise InputError(cause, self._dungeon.sheet.path)
        self._taken.update(_covered(block, size))
        return centre(block, size)

    def _nearest_free(self, pack: Pack, flies: bool, size: int) -> Square | None:
        """Return the nearest free block.

        Ties go abreast, then toward the map's edge, so that mirrored packs stand mirrored.
        """
        floor = self._level.floor
        fits = self._fitting(flies, size).is_open
        room = floor.room_at(pack.at)
        x, y = centre(pack.at)
        middle = floor.width * SQUARE_METRES / 2, floor.height * SQUARE_METRES / 2
        turn = math.radians(pack.facing)
        best: tuple[int, float, float, float, Square] | None = None
        if self._rings is None or self._rings.key != (pack.at, flies, size):
            self._rings = _Rings((pack.at, flies, size), self._fitting(flies, 1).rings(pack.at))
        for walk, ring in self._rings:
            if best and walk > best[0]:
                break
            free = [at for at in ring if fits(at) and self._taken.isdisjoint(_covered(at, size))]
            self._passed_over += len(ring) - len(free)
            ring[:] = free
            for block in free:
                at = centre(block, size)
                ahead = (at[0] - x) * math.cos(turn) + (at[1] - y) * math.sin(turn)
                cost = walk if floor.room_at(block) is room else walk + _OUT_OF_ROOM
                ties = math.dist(at, (x, y)), round(abs(ahead), 6), -math.dist(at, middle)
                best = min(filter(None, (best, (cost, *ties, block))))
        if self._passed_over > limits.CROWDING.most:
            cause = limits.CROWDING.exceeded(advice="spread the packs out")
            raise InputError(f"floor {floor.number} {cause}", self._dungeon.sheet.path)
        return best[-1] if best else None


def _covered(block: Square, size: int) -> list[Square]:
    return [(block[0] + across, block[1] + down) for down in range(size) for across in range(size)]
