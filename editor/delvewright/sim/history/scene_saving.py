"""A moment of play as a sheet (rule K1). Its floors are drawn, so no later generator moves them."""

from dataclasses import replace

from delvewright.dungeon.sheet.scene import FloorState, PartyState, SavedCreature, Scene
from delvewright.dungeon.sheet.writer import sheet_text
from delvewright.sim.clock import seconds
from delvewright.sim.state.creature import Creature, Monster
from delvewright.sim.state.level import Level
from delvewright.sim.state.world import World


def scene_text(world: World) -> str:
    party, saved_party, plan = world.party, None, None
    if party:
        known = tuple((*pair, share) for pair, share in party.known.items())
        standing = _standing(world, party, "carried")
        saved_party = PartyState(standing, party.xp, party.treasure, party.loot, known)
        orders = tuple(party.unfinished_orders(world.clock))
        plan = replace(party.plan, fights=party.fights, orders=orders)
    lying = {body for level in world.levels for bodies in level.loot.values() for body in bodies}

    def loot_of(monster: Monster) -> str:
        return "dropped" if monster in lying else "taken" if monster.has_dropped_loot else "carried"

    scene = Scene(
        seconds(world.clock),
        world.dice_seed,
        tuple(map(_state_of, world.levels)),
        saved_party,
        tuple(_standing(world, monster, loot_of(monster)) for monster in world.monsters),
    )
    sheet = replace(world.dungeon.sheet, party=plan, scene=scene)
    return sheet_text(sheet, world.constants, world.dungeon.floors)


def _state_of(level: Level) -> FloorState:
    return FloorState(tuple(sorted(level.opened_doors)), tuple(sorted(level.taken)))


def _standing(world: World, creature: Creature, loot: str) -> SavedCreature:
    poison = creature.poison
    left = 0 if poison is None else seconds(poison.ends - world.clock) if poison.ends else 1
    is_ally = isinstance(creature, Monster) and creature.is_ally
    floor, facing = creature.level.floor.number, round(creature.facing, 4) % 360
    return SavedCreature(
        creature.id, floor, creature.at, facing, creature.health, left, is_ally, loot
    )
