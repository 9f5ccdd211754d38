"""The layout after the method of Peter Henningsen's DungeonMaker, and its constants.

Rooms are set down first on the open floor. Crawlers then walk out from the walls and lay more wall
behind them, always keeping their distance, and jumpers lay rows of columns. Last, backfill turns
the narrow dead ends into rock.
"""

import math

from delvewright.core.constants.table import Constant, Stage, register_constants
from delvewright.dungeon.layouts.crawlers.builders import Crew
from delvewright.dungeon.layouts.crawlers.ground import Ground
from delvewright.dungeon.layouts.crawlers.rooms import build_rooms
from delvewright.dungeon.layouts.registry import register_layout
from delvewright.dungeon.layouts.site import RoomPlan, Site


def lay_out(site: Site) -> list[RoomPlan]:
    ground = Ground(site)
    rooms = build_rooms(ground)
    Crew(ground).run(rooms)
    ground.backfill()
    site.ensure_ground(2)
    return list(rooms.values())


register_layout(
    "crawlers",
    lay_out,
    statistics={
        "abortedCrawlers": ("aborted C", "Births of crawlers that maxCrawlers refused."),
        "abortedJumpers": ("aborted J", "Births of jumpers that maxCrawlers refused."),
    },
    marker_key="builders live. ↑ crawler, J jumper, of generation",
    stairs_up="northwest",
    has_wide_halls=True,
)

# fmt: off
register_constants(Stage.WALLS, "crawlers",
    Constant("maxCrawlers", 800, 1, math.inf, "builders",
        "How many crawlers and jumpers may live at once. A birth beyond it is aborted."),
    order=10,
)
register_constants(Stage.WALLS, "crawlers",
    Constant("smallestRoomWidth", 3, 1, 20, "squares",
        "A room narrower than this inside is not built."),
    Constant("chDirOnStraight", 30, 0, 100, "%",
        "How readily a first-generation crawler turns off its course."),
    Constant("jumperLife", 7, 0, 20, "columns",
        "The most columns in one row, in halls and in rooms."),
    Constant("joinDist", 13, 0, 100, "squares",
        "How far ahead a closed crawler reaches to join another wall."),
    Constant("roomProb", 70, 0, 100, "%",
        "The chance of a side room in each cell between the through rooms."),
    Constant("cellWidth", 20, 8, 100, "squares",
        "The width of a cell, which holds one room at most. 16 gives five across 80 squares."),
    Constant("cellHeight", 16, 8, 100, "squares",
        "The height of a cell. 12 gives four down 50 squares."),
    Constant("throughRoomScale", 100, 25, 400, "%",
        "The size of through rooms, which are 7x5 to 13x9 at 100%. None outgrows its cell."),
    Constant("sideRoomScale", 100, 25, 400, "%",
        "The size of side rooms, which are 3x3 to 9x7 at 100%. None outgrows its cell."),
    Constant("cornerProb", 60, 0, 100, "%",
        "The chance that a crawler sets out from a room's corner."),
    Constant("diagonalProb", 0, 0, 100, "%",
        "The chance that a starting crawler zigzags along a diagonal."),
    Constant("backfillWidth", 4, 0, 10, "squares",
        "Dead ends up to this wide turn to rock. 0 leaves a thin-walled maze."),
    order=12,
)
register_constants(Stage.WALLS, "crawlers",
    Constant("stepLength", (4, 5, 4, 3), 2, 12, "squares",
        "How much wall a crawler lays in one step."),
    Constant("corrWidth", (3, 3, 2, 2), 1, 8, "squares",
        "The room a crawler leaves beside and ahead of its wall. Never under minCorrWidth."),
    Constant("maxAge", (12, 6, 5, 4), 1, 30, "steps",
        "How long a crawler lives."),
    Constant("changeDirProb", (40, 25, 30, 30), 0, 100, "%",
        "The chance that a crawler turns after a step."),
    Constant("straightSpawnProb", (80, 80, 70, 50), 0, 100, "%",
        "The chance of a child after a step with no turn."),
    Constant("turnSpawnProb", (80, 80, 70, 50), 0, 100, "%",
        "The chance of a child at a turn."),
    Constant("doubleSpawnProb", (50, 50, 40, 20), 0, 100, "%",
        "The chance that a child has a twin."),
    Constant("jumperProb", (30, 30, 20, 0), 0, 100, "%",
        "The chance that a crawler's child is a jumper, which lays columns."),
    Constant("closedProb", (0, 60, 60, 40), 0, 100, "%",
        "The chance that a child is closed, and so joins walls. Unused in generation 0."),
    Constant("noDirectionProb", (0, 30, 50, 100), 0, 100, "%",
        "The chance that a child has no course, and wanders. Unused in generation 0."),
    Constant("openStartProb", (0, 40, 40, 0), 0, 100, "%",
        "The chance that a child leaves a gap before its wall. Unused in generation 0."),
    order=30,
)
# fmt: on
