"""Creates the world of a dungeon: places the party and the packs, and checks the orders."""

from delvewright.core import terrain
from delvewright.core.dice import Dice
from delvewright.dungeon.build import Dungeon, check_square
from delvewright.dungeon.sheet.model import PartyPlan
from delvewright.sim.ai.activation import set_activation_ranges
from delvewright.sim.history.scenes import load_scene
from delvewright.sim.spawning import Spawner
from delvewright.sim.state.party import Party
from delvewright.sim.state.world import World


def create_world(dungeon: Dungeon, dice_seed: int | None = None) -> World:
    """Return a world at its start. Raises InputError if the sheet does not fit the floors."""
    sheet = dungeon.sheet
    seeds = dice_seed, sheet.scene.dice_seed if sheet.scene else None, sheet.seed
    world = World(dungeon, next(seed for seed in seeds if seed is not None))
    world.party = party = _place_party(world, sheet.party) if sheet.party else None
    for level in world.levels:
        keep_free = [party.square] if party and party.level is level else []
        Spawner(dungeon, level, world.dice_seed).place_packs(keep_free)
        level.find_enemies(sheet.friends)
        world.monsters += level.living
    world.by_id = {monster.id: monster for monster in world.monsters}
    if sheet.scene:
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
