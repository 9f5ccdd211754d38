"""What every export is made from, and the colours that the pictures share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from delvewright.core import terrain
from delvewright.core.constants.table import Constants
from delvewright.core.space import SQUARE_METRES, Point
from delvewright.dungeon.floor import Floor, Pack
from delvewright.dungeon.roles import walks_route
from delvewright.dungeon.routes import RoutePlanner
from delvewright.dungeon.sheet.model import Sheet

GROUND, ROCK = "#524b41", "#17151d"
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
}
"""Of each glyph: its own, and its ground's."""


@dataclass(frozen=True)
class ExportInput:
    sheet: Sheet
    constants: Constants
    floor: Floor
    warnings: Sequence[str] = ()

    @property
    def title(self) -> str:
        place = f"seed {self.floor.seed}, floor {self.floor.number}"
        return f"{self.sheet.name}: {place}" if self.sheet.name else place.capitalize()

    @cached_property
    def _routes(self) -> RoutePlanner:
        return RoutePlanner(self.floor, self.constants.routeLimit, self.sheet.path)

    def walk_of(self, pack: Pack, square_size: int) -> list[Point]:
        """A patrol's real walk, in pixels."""
        if not walks_route(pack.role):
            return []
        size = self.sheet.bestiary.biggest(pack.members)
        route, _ = self._routes.plan(pack, size)
        scale = square_size / SQUARE_METRES
        return (
            [(round(x * scale, 2), round(y * scale, 2)) for x, y in route.points] if route else []
        )


def rgb(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])
