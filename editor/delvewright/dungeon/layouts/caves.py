"""The layout of caverns and wilderness, which a cellular automaton smooths out of noise."""

from itertools import chain

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import Constant, Stage, register_constants
from delvewright.core.grid import Mask
from delvewright.dungeon.layouts.nature import NATURE, add_nature
from delvewright.dungeon.layouts.registry import register_layout
from delvewright.dungeon.layouts.site import Site
from delvewright.dungeon.layouts.tunnels import plan_tunnels

_WALLS = {"rock": terrain.WALL, "trees": terrain.TREE}
_LEAST_GROUND = 25
"""Squares. With fewer, a clearing is made for the stairs."""


def lay_out(site: Site) -> None:
    constants = site.constants
    free = site.free_squares()
    wall = _WALLS[constants.caveWalls]
    given = site.mask(terrain.PASSABLE) - free  # The ways round vaults, and what is drawn.

    def show(ground: Mask, sentence: str) -> None:
        if site.is_recording:
            site.fill(free, wall)
            site.fill(ground, terrain.FLOOR)
            site.end_step(sentence)

    ground = site.scattered(constants.caveOpenProb, "caves")
    show(ground, f"{constants.caveOpenProb}% of the squares start open")
    for number in range(1, constants.caveRounds + 1):
        raise_if_cancelled()
        ground = (ground | given).crowded(10 - constants.caveWallCrowd) & free
        show(ground, f"Round {number}: a square among {constants.caveWallCrowd} walls is wall")
    caves = [area for area in ground.areas() if len(area) >= constants.smallestCave]
    ground = free.only(chain.from_iterable(caves))
    show(ground, "The smallest caves are filled")
    ground |= _tunnels(site, caves, free - ground)
    show(ground, "Tunnels join the caves")
    site.fill(free, wall)
    site.fill(ground, terrain.FLOOR)
    add_nature(site, free)
    site.ensure_ground(_LEAST_GROUND)


def _tunnels(site: Site, caves: list[list[int]], rock: Mask) -> Mask:
    """Return the shortest tunnels that join the caves, and some more that make loops."""
    indices: list[int] = []
    for tunnel in plan_tunnels(caves, rock):
        dice = site.dice("loop", min(tunnel.indices, default=0))
        if tunnel.is_needed or dice.percent(site.constants.caveLoopProb):
            indices += tunnel.indices
    tunnels = rock.only(indices)
    for width in range(1, site.constants.tunnelWidth):
        tunnels |= tunnels.crowded(1) & site.scattered(100 if width == 2 else 45, "tunnels")
    return tunnels


register_layout("caves", lay_out, topics=[NATURE])

# fmt: off
register_constants(Stage.WALLS, "caves",
    Constant("caveOpenProb", 52, 30, 80, "%",
        "The share of squares that start open. Under 48 gives grottoes, and over 58 wide plains."),
    Constant("caveRounds", 4, 0, 12, "rounds",
        "How often the noise is smoothed."),
    Constant("caveWallCrowd", 5, 4, 6, "squares",
        "In each round, a square becomes wall if so many of its 3x3 are, and otherwise opens."),
    Constant("smallestCave", 12, 1, 500, "squares",
        "A cave that is cut off, and smaller than this, is filled."),
    Constant("tunnelWidth", 2, 1, 3, "squares",
        "How wide the tunnels between caves are. At 2 they are ragged."),
    Constant("caveLoopProb", 50, 0, 100, "%",
        "The chance of a tunnel between two neighbouring caves that are joined already."),
    Constant.choice("caveWalls", "rock", _WALLS.keys,
        "What stands between the open places. Trees make a wood."),
    order=50,
)
# fmt: on
