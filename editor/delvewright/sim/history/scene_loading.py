"""Puts a new world where a saved scene left it (rule K1)."""

from delvewright.core import terrain
from delvewright.core.dice import Dice
from delvewright.core.space import centre, fits, square_at
from delvewright.dungeon.sheet.scene import SavedCreature, Scene
from delvewright.sim.ai import allies
from delvewright.sim.clock import steps
from delvewright.sim.movement import stairs
from delvewright.sim.state import reasons
from delvewright.sim.state.creature import Creature, Monster, Poison, State
from delvewright.sim.state.reasons import Why
from delvewright.sim.state.world import World


def load_scene(world: World, scene: Scene) -> None:
    world.clock = steps(scene.t)
    for level, state in zip(world.levels, scene.floors, strict=False):
        for square in state.opened:
            if level.floor.glyph_at(square) not in terrain.DOORS:
                raise state.place.error("opened lists {},{}, which is no door".format(*square))
        level.open_doors(*state.opened)
        level.taken = frozenset(state.taken)
    if (party := world.party) and (saved := scene.party):
        party.level = world.levels[saved.standing.floor - 1]
        _restore_body(world, party, saved.standing)
        party.xp = saved.xp
        party.treasure = saved.treasure
        party.loot = saved.loot
        party.known = {(name, kind): share for name, kind, share in saved.known}
    for standing in scene.monsters:
        if standing.id not in world.by_id:
            raise standing.place.error(f"no monster has the id {standing.id!r}")
        _restore_monster(world, world.by_id[standing.id], standing)
    for level in world.levels:
        level.find_enemies(world.dungeon.sheet.friends)


def _restore_monster(world: World, monster: Monster, saved: SavedCreature) -> None:
    if (level := world.levels[saved.floor - 1]) is not monster.level:
        stairs.move(world, monster, level, saved.at)
    if saved.is_ally:
        allies.enlist(monster)
        monster.state = State.FOLLOWING
        monster.why = monster.end_reason
    _restore_body(world, monster, saved)
    monster.has_dropped_loot = saved.loot != "carried"
    if saved.loot == "dropped":
        level.loot.setdefault(monster.square, []).append(monster)
    if monster.is_simple:
        size = monster.species.size
        monster.waypoint = centre(square_at(*monster.at, size), size)
    if monster.alive:
        if monster.role.name:
            monster.end_reason = Why(reasons.RESUMED)
        monster.role.on_scene_loaded(world)
    else:
        level.remove(monster)
        monster.state = State.DEAD
        monster.why = Why(reasons.FOUND_DEAD)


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
        creature.poison = Poison(world.clock + steps(world.constants.poisonEvery), ends, None)
        world.poisoned[creature] = None
