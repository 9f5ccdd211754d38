"""Creates the world of a dungeon: places the party and the packs, and checks the orders."""

import math
from collections.abc import Iterator
from itertools import tee

from delvewright.core import limits, terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.dice import Dice
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.core.space import SQUARE_METRES, Point, blocks_over, centre
from delvewright.dungeon.bestiary import Species
from delvewright.dungeon.build import Dungeon, check_square
from delvewright.dungeon.floor import Pack
from delvewright.dungeon.sheet.model import PartyPlan
from delvewright.sim.ai.activation import set_activation_ranges
from delvewright.sim.roles.registry import ROLE_ENTRIES
from delvewright.sim.state.creature import Monster, Party
from delvewright.sim.state.role import Role
from delvewright.sim.state.ways import fitting_blocks
from delvewright.sim.state.world import Level, World

_OUT_OF_ROOM = 2  # How many squares farther a member will stand, to stay in its pack's room.


def create_world(dungeon: Dungeon, dice_seed: int | None = None) -> World:
    """Return a world at its start. Raises InputError if the sheet does not fit the floors."""
    sheet = dungeon.sheet
    seeds = dice_seed, sheet.scene.dice_seed if sheet.scene else None, sheet.seed
    world = World(dungeon, next(seed for seed in seeds if seed is not None))
    world.party = party = _place_party(world, sheet.party) if sheet.party else None
    for level in world.levels:
        paces = (entry.role.top_pace(level.constants) for entry in ROLE_ENTRIES.values())
        level.census.top_pace = max(1, *paces)
        _Spawner(world, level).place_packs()
        level.find_enemies(sheet.friends)
        world.monsters += level.living
    world.by_id = {monster.id: monster for monster in world.monsters}
    if sheet.scene:
        from delvewright.sim.history.scenes import load_scene  # Most sheets have no scene.

        load_scene(world, sheet.scene)
    if party:
        _check_orders(world, party)
        set_activation_ranges(world, party)
    return world


def _place_party(world: World, plan: PartyPlan) -> Party:
    level = world.levels[plan.floor - 1]
    if not (at := plan.at or level.floor.find(terrain.UP_STAIRS)):
        raise plan.place.error(f"at is missing, and floor {plan.floor} has no stairs up (<)")
    check_square(level.floor, at, terrain.PASSABLE, "at", plan.place)
    if level.is_shut(at):
        level.open_doors(at)
    return Party(plan, level, at, Dice(world.dice_seed, "creature", "party"))


def _check_orders(world: World, party: Party) -> None:
    """Raise InputError for an order that can never be obeyed."""
    floor_is_known = True
    for order in party.script:
        floor_is_known &= order.verb not in ("stairs", "delve")
        if order.square and floor_is_known:
            check_square(party.level.floor, order.square, terrain.PASSABLE, order.verb, order.place)
        if order.verb in ("hit", "strike", "raise") and order.word not in world.by_id:
            cause = f'no monster has the id {order.word!r}; an id is "pack.member", such as "1.1"'
            raise order.place.error(cause)


class _Spawner:
    """Finds a square for each member of a floor's packs, and gives the packs their roles."""

    def __init__(self, world: World, level: Level) -> None:
        self._dungeon = world.dungeon
        self._dice_seed = world.dice_seed
        self._level = level
        self._taken = {pack.at for pack in level.floor.packs}
        if world.party and world.party.level is level:
            self._taken.add(world.party.square)
        self._rings: Iterator[tuple[int, list[Square]]] = iter(())
        """The squares round a pack by their walk, kept from member to member less those taken."""
        self._rings_key: object = None
        self._passed_over = 0

    def place_packs(self) -> None:
        groups = self._level.groups
        for pack in self._level.floor.packs:
            raise_if_cancelled()
            members = [self._spawn(pack, rank) for rank in range(len(pack.members))]
            self._level.packs.append(members)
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
        self._level.add(monster)
        if not monster.is_simple:
            monster.at = monster.next_at = self._level.spots.claim_near(monster, None)
        return monster

    def _take_point(self, pack: Pack, species: Species, leads: bool) -> Point:
        ground = self._level.clear if species.mind == "flyer" else self._level.open
        size = species.size
        fits = fitting_blocks(ground, size).is_open
        own = list(filter(fits, blocks_over(pack.at, size)))
        block = own[0] if leads and own else self._nearest_free(pack, ground, size)
        # Bodies do not block each other, so a full room still holds it.
        block = block or next(filter(fits, ground.reachable_from(pack.at)), None)
        if block is None:
            cause = f"pack {pack.id}: {species.name} needs an open 2x2 block, and can reach none"
            raise InputError(cause, self._dungeon.sheet.path)
        self._taken.update(_covered(block, size))
        return centre(block, size)

    def _nearest_free(self, pack: Pack, ground: Mask, size: int) -> Square | None:
        """Return the nearest free block.

        Ties go abreast, then toward the map's edge, so that mirrored packs stand mirrored.
        """
        floor = self._level.floor
        fits = fitting_blocks(ground, size).is_open
        room = floor.room_at(pack.at)
        x, y = centre(pack.at)
        middle = floor.width * SQUARE_METRES / 2, floor.height * SQUARE_METRES / 2
        turn = math.radians(pack.facing)
        best: tuple[int, float, float, float, Square] | None = None
        if self._rings_key != (pack.at, ground, size):
            self._rings_key = pack.at, ground, size
            self._rings = enumerate(ground.rings(pack.at))
        self._rings, rings = tee(self._rings)
        for walk, ring in rings:
            if best and walk > best[0]:
                break
            free = [at for at in ring if fits(at) and self._taken.isdisjoint(_covered(at, size))]
            self._passed_over += len(ring) - len(free)
            ring[:] = free
            if not (free or best):
                next(self._rings)  # This ring is full, so the next member begins beyond it.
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
