"""Saves a moment of play as a sheet, and puts a new world where such a scene left it (rule K1)."""

from collections.abc import Iterator
from dataclasses import replace

from delvewright.core import terrain
from delvewright.core.dice import Dice
from delvewright.core.space import centre, fits, square_at
from delvewright.dungeon.sheet.model import Order
from delvewright.dungeon.sheet.scene import FloorState, PartyState, SavedCreature, Scene
from delvewright.dungeon.sheet.writer import sheet_text
from delvewright.sim.ai import followers
from delvewright.sim.clock import seconds, steps
from delvewright.sim.state.creature import Creature, Monster, Party, Poison, State
from delvewright.sim.state.reasons import FOUND_DEAD, RESUMED, Why
from delvewright.sim.state.world import World


def scene_text(world: World) -> str:
    """Return a sheet for this moment. Its floors are drawn, so no later generator moves them."""
    now = seconds(world.clock)
    saved_party = plan = None
    if party := world.party:
        known = tuple((*pair, share) for pair, share in party.known.items())
        saved_party = PartyState(_saved(world, party), party.xp, party.treasure, party.loot, known)
        orders = tuple(_orders_left(party, now))
        plan = replace(party.plan, fights=party.fights, heals=party.heals, orders=orders)
    floors = tuple(
        FloorState(tuple(sorted(level.opened_doors)), tuple(sorted(level.taken)))
        for level in world.levels
    )
    lying = {body for level in world.levels for bodies in level.loot.values() for body in bodies}
    monsters = tuple(_saved(world, monster, monster in lying) for monster in world.monsters)
    scene = Scene(now, world.dice_seed, floors, saved_party, monsters)
    sheet = replace(world.dungeon.sheet, party=plan, scene=scene)
    return sheet_text(sheet, world.constants, world.dungeon.floors)


def _orders_left(party: Party, now: float) -> Iterator[Order]:
    if party.is_delving:
        yield Order(now, "delve")
    elif party.quarry:
        yield Order(now, "strike", word=party.quarry.id)
    elif party.on_arrival and party.on_arrival.verb == "stairs":
        yield replace(party.on_arrival, t=now)
    elif party.way:
        yield Order(now, "go", square_at(*party.way[-1]))
    yield from party.script[party.orders_obeyed :]


def _saved(world: World, creature: Creature, has_loot: bool = False) -> SavedCreature:
    facing = round(creature.facing, 4) % 360
    floor = creature.level.floor.number
    saved = SavedCreature(creature.id, floor, creature.at, facing, creature.health)
    if poison := creature.poison:
        saved = replace(saved, poisoned=seconds(poison.ends - world.clock) if poison.ends else 1)
    if isinstance(creature, Monster) and creature.has_dropped_loot:
        saved = replace(saved, loot="dropped" if has_loot else "taken")
    return replace(saved, is_ally=isinstance(creature, Monster) and creature.is_ally)


def load_scene(world: World, scene: Scene) -> None:
    world.clock = steps(scene.t)
    for level, state in zip(world.levels, scene.floors, strict=False):
        for square in state.opened:
            if level.floor.glyph_at(square) not in terrain.DOORS:
                raise state.place.error("opened lists {},{}, which is no door".format(*square))
        level.open_doors(*state.opened)
        level.taken = frozenset(state.taken)
    if (party := world.party) and (saved := scene.party):
        party.level = world.levels[saved.creature.floor - 1]
        _restore_body(world, party, saved.creature)
        party.xp = saved.xp
        party.treasure = saved.treasure
        party.loot = saved.loot
        party.known = {(name, kind): share for name, kind, share in saved.known}
    for entry in scene.monsters:
        if entry.id not in world.by_id:
            raise entry.place.error(f"no monster has the id {entry.id!r}")
        _restore_monster(world, world.by_id[entry.id], entry)
    for level in world.levels:
        level.find_enemies(world.dungeon.sheet.friends)


def _restore_monster(world: World, monster: Monster, saved: SavedCreature) -> None:
    if (level := world.levels[saved.floor - 1]) is not monster.level:
        followers.move_to_floor(world, monster, level, saved.at)
        monster.state = State.IDLE  # It may have begun asleep, and nothing here would wake it.
    if saved.is_ally:
        followers.enlist(monster)
        monster.state = State.FOLLOWING
        monster.why = monster.end_reason
    _restore_body(world, monster, saved)
    monster.has_dropped_loot = saved.loot != "carried"
    if saved.loot == "dropped":
        level.loot.setdefault(monster.square, []).append(monster)
    if monster.is_simple:
        monster.waypoint = centre(square_at(*monster.at, monster.size), monster.size)
    if monster.alive:
        if monster.role.name:
            monster.end_reason = Why(RESUMED)
        monster.role.on_scene_loaded(world)
    else:
        level.remove(monster)
        monster.state = State.DEAD
        monster.why = Why(FOUND_DEAD)


def _restore_body(world: World, creature: Creature, saved: SavedCreature) -> None:
    if not fits(creature.ground, *saved.at, creature.radius - 1e-3):
        point = "{:g},{:g} m".format(*saved.at)
        raise saved.place.error(f"{creature.label} does not fit at {point}, which is in a wall")
    creature.at = creature.next_at = saved.at
    creature.facing = saved.facing
    creature.health = saved.health
    creature.full_health = max(creature.full_health, saved.health)
    creature.dice = Dice(world.dice_seed, "creature", creature.id, world.clock)
    if saved.poisoned and creature.alive:
        ends = world.clock + steps(saved.poisoned) if isinstance(creature, Monster) else None
        next_harm = world.clock + steps(creature.level.constants.poisonEvery)
        creature.poison = Poison(next_harm, ends, None)
        world.poisoned[creature] = None
