"""Sets the packs and the party on their floors, and checks the orders against them."""

import math
from collections.abc import Collection, Iterator, Sequence

from delvewright.core import limits, terrain
from delvewright.core.dice import Dice
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.core.space import SQUARE_METRES, Point, blocks_over, centre, square_at
from delvewright.dungeon.bestiary import Species
from delvewright.dungeon.build import Dungeon, check_square
from delvewright.dungeon.floor import GUARD, LAIR, PATROL, Pack
from delvewright.dungeon.routes import RoutePlanner
from delvewright.dungeon.sheet.model import PartyPlan
from delvewright.sim.movement.walking import Trail
from delvewright.sim.party.party import Party
from delvewright.sim.roles.guard import Guard
from delvewright.sim.roles.lair import Lair
from delvewright.sim.roles.patrol import March, Patrol, StrandedPatrol
from delvewright.sim.roles.role import Role
from delvewright.sim.state.creature import Monster
from delvewright.sim.state.level import Level, PackRoute, PackWarning
from delvewright.sim.state.reasons import Cause, Why

_OUT_OF_ROOM = 2
"""How many squares farther a member will stand, to stay in its pack's room."""


class _Rings:
    """The squares round a pack by their walk, kept from member to member less those taken."""

    def __init__(self, key: tuple[Square, bool, int], rings: Iterator[list[Square]]) -> None:
        self.key, self._further = key, enumerate(rings)
        self._met: list[tuple[int, list[Square]]] = []

    def __iter__(self) -> Iterator[tuple[int, list[Square]]]:
        self._met = [each for each in self._met if each[1]]
        yield from self._met
        for each in self._further:
            self._met.append(each)
            yield each


class Spawner:
    """The monsters of one floor."""

    def __init__(self, dungeon: Dungeon, level: Level, dice_seed: int) -> None:
        self._dungeon, self._level, self._dice_seed = dungeon, level, dice_seed
        self._taken = {pack.at for pack in level.floor.packs}
        self._rings: _Rings | None = None
        self._passed_over = 0
        self._blocks: dict[tuple[bool, int], Mask] = {}
        self._routes = RoutePlanner(level.floor, dungeon.constants.routeLimit, dungeon.sheet.path)

    def place_packs(self, keep_free: Collection[Square]) -> None:
        self._taken.update(keep_free)
        for pack in self._level.floor.packs:
            members = [self._member(pack, rank) for rank in range(len(pack.members))]
            for monster in members:
                self._level.admit(monster)
            self._give_role(pack, [each for each in members if each.species.mind == "chase"])

    def _member(self, pack: Pack, rank: int) -> Monster:
        species, id_ = self._dungeon.sheet.bestiary[pack.members[rank]], f"{pack.id}.{rank + 1}"
        at = self._stand(pack, species, leads=rank == 0)
        monster = Monster(id_, species, self._level, at, Dice(self._dice_seed, "creature", id_))
        monster.faction, monster.facing, monster.role = pack.faction, pack.facing, Role(monster)
        if monster.is_simple:
            monster.why = Why(Cause.WANDERS)
        return monster

    def _fitting(self, flies: bool, size: int) -> Mask:
        if (flies, size) not in self._blocks:
            ground = self._level.clear if flies else self._level.open
            self._blocks[flies, size] = ground.blocks(size)
        return self._blocks[flies, size]

    def _stand(self, pack: Pack, species: Species, leads: bool) -> Point:
        flies, size = species.mind == "flyer", species.size
        fitting = self._fitting(flies, size)
        own = [block for block in blocks_over(pack.at, size) if fitting.is_open(block)]
        block = own[0] if leads and own else self._nearest_free(pack, flies, size)
        if block is None:  # Bodies do not block each other, so a full room still holds it.
            block = next(filter(fitting.is_open, self._fitting(flies, 1).spread(pack.at)), None)
        if block is None:
            cause = f"pack {pack.id}: {species.name} needs an open 2x2 block, and can reach none"
            raise InputError(cause, self._dungeon.sheet.path)
        self._taken.update(_covered(block, size))
        return centre(block, size)

    def _nearest_free(self, pack: Pack, flies: bool, size: int) -> Square | None:
        """Ties go abreast, then toward the map's edge: mirrored packs stand mirrored."""
        floor, fitting = self._level.floor, self._fitting(flies, size)
        room, (x, y) = floor.room_at(pack.at), centre(pack.at)
        middle = floor.width * SQUARE_METRES / 2, floor.height * SQUARE_METRES / 2
        turn = math.radians(pack.facing)
        best: tuple[int, float, float, float, Square] | None = None
        if self._rings is None or self._rings.key != (pack.at, flies, size):
            self._rings = _Rings((pack.at, flies, size), self._fitting(flies, 1).rings(pack.at))
        for walk, ring in self._rings:
            if best and walk > best[0]:
                break
            self._passed_over += len(ring)
            ring[:] = (
                block
                for block in ring
                if fitting.is_open(block) and self._taken.isdisjoint(_covered(block, size))
            )
            self._passed_over -= len(ring)
            for block in ring:
                at = centre(block, size)
                ahead = (at[0] - x) * math.cos(turn) + (at[1] - y) * math.sin(turn)
                cost = walk + _OUT_OF_ROOM * (floor.room_at(block) is not room)
                ties = math.dist(at, (x, y)), round(abs(ahead), 6), -math.dist(at, middle)
                best = min(filter(None, (best, (cost, *ties, block))))
        if self._passed_over > limits.CROWDING.most:
            cause = limits.CROWDING.passed(advice="spread the packs out")
            raise InputError(f"floor {floor.number} {cause}", self._dungeon.sheet.path)
        return best[-1] if best else None

    def _give_role(self, pack: Pack, members: Sequence[Monster]) -> None:
        if pack.role == PATROL and members:
            self._form_patrol(pack, members)
        elif pack.role == GUARD:
            for monster in members:
                monster.role = guard = Guard(monster)
                self._level.guards.append(guard)
        elif pack.role == LAIR and members:
            if not (room := self._level.floor.room_at(pack.at)):
                self._warn(pack, "sleeps in no room, so only blows can wake it")
            for monster in members:
                monster.role = lair = Lair(monster, room)
                self._level.lairs.setdefault(room.id if room else None, []).append(lair)

    def _form_patrol(self, pack: Pack, members: Sequence[Monster]) -> None:
        biggest = max(monster.species.size for monster in members)
        route, warning = self._routes.plan(pack, biggest)
        if route and not all(monster.stride for monster in members):
            warning = "has a member of pace 0, so it stands while that one lives"
        if warning:
            self._warn(pack, warning)
        if route is None:
            for monster in members:
                monster.role = StrandedPatrol(monster)
            return
        self._level.routes.append(PackRoute(pack, route))
        self._level.marches.append(
            march := March(pack.id, route, pack.faction, self._dungeon.constants)
        )
        for monster in members:
            if trail := self._trail_from(route.points[0], monster):
                monster.role = Patrol(monster, march, trail)
            else:
                monster.role = StrandedPatrol(monster)
                self._warn(pack, f"leaves {monster.id} behind: it does not fit the way there")
        march.take_stock()

    def _trail_from(self, start: Point, monster: Monster) -> Trail | None:
        size = monster.species.size
        here = square_at(*monster.at, size)
        walk = self._fitting(False, size).path(square_at(*start, size), here.__eq__)
        return Trail(start, size, walk) if walk else None

    def _warn(self, pack: Pack, cause: str) -> None:
        place = f"{pack.at[0]},{pack.at[1]} on floor {self._level.floor.number}"
        name = f"pack {pack.id} ({pack.members[0]}, {pack.role} at {place})"
        self._level.warnings.append(warning := f"{name} {cause}")
        self._level.pack_of_warning[warning] = pack
        self._level.pack_warnings.append(PackWarning(pack, cause, warning))


def _covered(block: Square, size: int) -> list[Square]:
    return [(block[0] + across, block[1] + down) for down in range(size) for across in range(size)]


def place_party(plan: PartyPlan, levels: Sequence[Level], dice_seed: int) -> Party:
    level = levels[plan.floor - 1]
    if not (at := plan.at or level.floor.find(terrain.UP_STAIRS)):
        raise plan.place.error(f"at is missing, and floor {plan.floor} has no stairs up (<)")
    check_square(level.floor, at, terrain.PASSABLE, "at", plan.place)
    if level.is_shut(at):
        level.open_doors(at)
    return Party(plan, level, at, Dice(dice_seed, "creature", "party"))


def check_orders(party: Party, monster_ids: Collection[str]) -> None:
    """Refuses an order that can never be obeyed."""
    floor_is_known = True
    for order in party.script:
        floor_is_known &= order.verb not in ("stairs", "delve")
        if order.square and floor_is_known:
            check_square(party.level.floor, order.square, terrain.PASSABLE, order.verb, order.place)
        if order.verb in ("hit", "strike", "raise") and order.word not in monster_ids:
            cause = f'no monster has the id {order.word!r}; an id is "pack.member", such as "1.1"'
            raise order.place.error(cause)
