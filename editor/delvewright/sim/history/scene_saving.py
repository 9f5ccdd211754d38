"""Writes a moment of play as a sheet (rule K1)."""

from collections.abc import Iterator
from dataclasses import replace

from delvewright.core.space import square_at
from delvewright.dungeon.sheet.model import Order
from delvewright.dungeon.sheet.scene import FloorState, PartyState, SavedCreature, Scene
from delvewright.dungeon.sheet.writer import sheet_text
from delvewright.sim.clock import seconds
from delvewright.sim.state.creature import Creature, Monster
from delvewright.sim.state.party import Party
from delvewright.sim.state.world import World


def scene_text(world: World) -> str:
    """Return a sheet for this moment. Its floors are drawn, so no later generator moves them."""
    now = seconds(world.clock)
    saved_party = plan = None
    if party := world.party:
        known = tuple((*pair, share) for pair, share in party.known.items())
        saved_party = PartyState(_saved(world, party), party.xp, party.treasure, party.loot, known)
        plan = replace(party.plan, fights=party.fights, orders=tuple(_orders_left(party, now)))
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
