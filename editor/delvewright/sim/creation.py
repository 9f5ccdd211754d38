"""Creates the world of a dungeon."""

from delvewright.dungeon.build import Dungeon
from delvewright.sim.state.world import World


def create_world(dungeon: Dungeon, dice_seed: int | None = None) -> World:
    """Set out the packs and the party. Raises InputError if they do not fit the floors."""
    return World(dungeon, dice_seed)
