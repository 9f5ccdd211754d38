"""What every export is made from, and the colours that the pictures share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from delvewright.core import terrain
from delvewright.core.constants.table import Constants
from delvewright.core.space import SQUARE_METRES, Point
from delvewright.dungeon.bestiary import Species
from delvewright.dungeon.floor import Floor, Pack
from delvewright.dungeon.roles import walks_route
from delvewright.dungeon.routes import RoutePlanner
from delvewright.dungeon.sheet.model import Sheet

GROUND = "#524b41"
ROCK = "#17151d"
COLOURS = {
    terrain.WALL: ("#3a3746", ROCK),
    terrain.FLOOR: ("#7a7266", GROUND),
    terrain.DIGGABLE: ("#8a6a48", "#2b2420"),
    terrain.DOOR: (ROCK, "#b07c44"),
    terrain.LOCKED_DOOR: (ROCK, "#d8c060"),
    terrain.ARCH: ("#c4b89f", GROUND),
    terrain.LEDGE: ("#b8c4d0", "#30343c"),
    terrain.WATER: ("#8fc3ef", "#1f4f7a"),
    terrain.COLUMN: (ROCK, GROUND),
    terrain.TREASURE: ("#ffe066", GROUND),
    terrain.TRAP: ("#f08ae0", GROUND),
    terrain.KEY: ("#ffe066", GROUND),
    terrain.UP_STAIRS: ("#ffffff", GROUND),
    terrain.DOWN_STAIRS: ("#ffffff", GROUND),
    terrain.TREE: ("#4f9a4a", "#14291a"),
    terrain.LAVA: ("#ffd27a", "#a8330f"),
    terrain.SHALLOWS: ("#8fb8c8", "#3d5f6e"),
    terrain.GRASS: ("#7fa05a", "#46562f"),
}
"""Each glyph's own colour and its ground's. The Tiled picture has its tiles in this order."""


@dataclass(frozen=True)
class ExportInput:
    sheet: Sheet
    constants: Constants
    floor: Floor
    warnings: Sequence[str] = ()
    all_floors: Sequence[Floor] = ()
    """Every floor of the dungeon, if all are to be written."""

    def of_each_floor(self) -> list["ExportInput"]:
        return [
            replace(self, floor=floor, warnings=floor.warnings, all_floors=())
            for floor in self.all_floors
        ]

    @property
    def species(self) -> list[Species]:
        """Return each kind of monster that is written, in the order of the bestiary."""
        packs = (pack for floor in self.all_floors or [self.floor] for pack in floor.packs)
        names = {name for pack in packs for name in pack.members}
        return [kind for kind in self.sheet.bestiary if kind.name in names]

    @property
    def title(self) -> str:
        which = f"seed {self.floor.seed}, floor {self.floor.number}"
        return f"{self.sheet.name}: {which}" if self.sheet.name else which.capitalize()

    @cached_property
    def _routes(self) -> RoutePlanner:
        constants = self.sheet.floors[self.floor.number - 1].constants_over(self.constants)
        return RoutePlanner(self.floor, constants.routeLimit, self.sheet.path)

    def walk_of(self, pack: Pack, square_size: int) -> list[Point]:
        """Return the walk that a pack really takes along its route, with squares of that size."""
        if not walks_route(pack.role):
            return []
        walkers = [name for name in pack.members if self.sheet.bestiary[name].mind == "chase"]
        route, _ = self._routes.plan(pack, self.sheet.bestiary.biggest(walkers or pack.members))
        points = route.points if route else ()
        scale = square_size / SQUARE_METRES
        return [(round(x * scale, 2), round(y * scale, 2)) for x, y in points]
