"""Advances a world through time."""

from delvewright.sim.state.world import World


def step(world: World) -> None:
    """Play one step."""
    world.step()


def run_to(world: World, clock: int) -> None:
    """Play until the clock reads that many steps."""
    world.run_to(clock)
