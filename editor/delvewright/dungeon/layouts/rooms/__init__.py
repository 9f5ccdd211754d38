"""The layout of rooms and twisty passages, and its constants.

Rooms are thrown down one by one wherever they fit. Corridors then join the nearest ones until all
are joined, and some more make loops. Both keep to odd columns and rows, so a wall always lies
between two of them.
"""

from delvewright.core import terrain
from delvewright.core.constants.table import Constant, Stage, register_constants
from delvewright.core.grid import Mask
from delvewright.dungeon.layouts.nature import NATURE, add_nature
from delvewright.dungeon.layouts.registry import register_layout
from delvewright.dungeon.layouts.rooms.corridors import Digger, links_between
from delvewright.dungeon.layouts.rooms.lattice import Lattice
from delvewright.dungeon.layouts.rooms.placing import PlacedRoom, place_rooms
from delvewright.dungeon.layouts.site import RoomPlan, Site


def lay_out(site: Site) -> list[RoomPlan]:
    free = site.free_squares()
    site.fill(free, terrain.WALL)
    site.end_step("The floor is filled with rock")
    lattice = Lattice(site)
    rooms = []
    for room in place_rooms(site, lattice):
        rooms.append(room)
        lattice.put(room.squares, terrain.FLOOR)
        lattice.put(room.columns, terrain.COLUMN)
        site.end_step(f"A {room.shape} room is hollowed out")
    digger = Digger(site, lattice)
    for link in links_between(site, rooms):
        digger.dig(link)
    digger.hang_doors()
    plans = [plan for room in rooms for plan in _plans_of(room, lattice)]
    if site.constants.outdoors:
        _open_the_land(site, free, plans)
    return plans


def _plans_of(room: PlacedRoom, lattice: Lattice) -> list[RoomPlan]:
    """Return the room's plan, and that of its twin in a mirrored floor."""
    own = RoomPlan(room.squares, room.shape, identity=room.identity)
    if not lattice.axis or room.box.right > lattice.axis:
        return [own]
    return [own, RoomPlan(set(map(lattice.mirrored, room.squares)), room.shape)]


def _open_the_land(site: Site, free: Mask, plans: list[RoomPlan]) -> None:
    """Turn the rock to grass, so that the rooms are houses and the corridors are paths."""
    houses = free.only(free.index(square) for plan in plans for square in plan.squares).crowded(1)
    doorways = site.mask(terrain.DOOR).crowded(1)
    site.fill(site.mask(terrain.WALL) - houses - doorways, terrain.GRASS)
    site.end_step("The rock between the rooms turns to grass")
    add_nature(site, site.mask(terrain.GRASS) - houses.crowded(1))


register_layout("rooms", lay_out, topics=[NATURE])

# fmt: off
register_constants(Stage.WALLS, "rooms",
    Constant("roomCount", 16, 1, 80, "rooms",
        "Rooms on an 80x50 floor, and in proportion on others, if they fit."),
    Constant("roomLeastSide", 5, 3, 31, "squares",
        "The least width and height of a room, inside. Sides are odd."),
    Constant("roomMostSide", 13, 3, 31, "squares",
        "The most width of a room. Its height is up to three quarters of that."),
    Constant("crossRoomProb", 20, 0, 100, "%",
        "The chance that a room is a cross."),
    Constant("roundRoomProb", 20, 0, 100, "%",
        "The chance that a room is round, if it is no cross. The rest are rectangles."),
    Constant("roomOverlapProb", 20, 0, 100, "%",
        "The chance that a second room overlaps a room, and makes one with it."),
    Constant("roomColumnProb", 15, 0, 100, "%",
        "The chance of columns in a room that is large enough."),
    Constant("shortestCorridor", 3, 3, 21, "squares",
        "The least rock between two rooms."),
    Constant("longestLoop", 24, 0, 100, "squares",
        "No corridor makes a loop between rooms whose middles are farther apart."),
    Constant("corridorLoopProb", 25, 0, 100, "%",
        "The chance of a corridor between two near rooms that are joined already."),
    Constant("corridorWinding", 40, 0, 100, "%",
        "How much corridors twist. At 0 they are as straight as can be."),
    Constant("endDoorProb", 40, 0, 100, "%",
        "The chance of a door where a corridor meets a room. It is an arch otherwise."),
    Constant("midDoorProb", 5, 0, 100, "%",
        "The chance of a door in the middle of a corridor."),
    Constant("mirrored", False, 0, 1, "",
        "Whether the east half mirrors the west, with great rooms down the middle."),
    Constant("outdoors", False, 0, 1, "",
        "Whether the rooms are houses, with paths, grass, lakes and trees between them."),
    order=40,
)
# fmt: on
