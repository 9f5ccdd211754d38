"""Shows a dozen seeds side by side, each as a small plan."""

import math
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from delvewright.core import terrain
from delvewright.core.errors import InputError
from delvewright.dungeon.floor import Floor
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.zoom import Zoom
from delvewright.ui.theme import colours
from delvewright.ui.widgets.grid import Cell, PictureGrid
from delvewright.workspace.gallery import SEEDS
from delvewright.workspace.live_dungeon import LiveDungeon

_BLANK: Cell = " ", colours.text_style(colours.TEXT, colours.NIGHT)
_SMALLEST_WITH_STAIRS = 3


class GalleryView(PictureGrid):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move(-1, 0)"),
        Binding("right", "move(1, 0)"),
        Binding("up", "move(0, -1)"),
        Binding("down", "move(0, 1)"),
        Binding("enter", "open"),
    ]

    @dataclass
    class Opened(Message):
        seed: int

    def __init__(self, dungeon: LiveDungeon) -> None:
        super().__init__("seed-gallery")
        self._dungeon = dungeon
        self._across = 1
        self._tile = (1, 1)
        self._plans: dict[int, tuple[object, list[list[Cell]]]] = {}
        """By seed, each small plan with what it was drawn from."""

    def _arrange(self) -> Zoom:
        """Choose the number of columns that shows the floors largest."""
        floor = self._dungeon.built_floor.floor

        def shrink(across: int) -> float:
            width = max(1, self.size.width // across - 1)
            height = max(1, self.size.height // (SEEDS // across) - 1)
            return max(floor.width / width, floor.height / (2 * height))

        self._across = min((2, 3, 4, 6), key=shrink)
        zoom = Zoom(0, math.ceil(shrink(self._across)))
        self._tile = self.size.width // self._across, zoom.extent(floor.width, floor.height)[1] + 1
        return zoom

    def redraw(self) -> None:
        if not self.size.area:
            return
        zoom = self._arrange()
        seeds = self._dungeon.gallery.seeds
        self._plans = {seed: plan for seed, plan in self._plans.items() if seed in seeds}
        tiles = [self._tile_of(seed, zoom) for seed in seeds]
        bands = (tiles[at : at + self._across] for at in range(0, len(tiles), self._across))
        lines = (parts for band in bands for parts in zip(*band, strict=True))
        self.show([[cell for part in parts for cell in part] for parts in lines])

    def _tile_of(self, seed: int, zoom: Zoom) -> list[list[Cell]]:
        gallery = self._dungeon.gallery
        floor = gallery.floors.get(seed)
        width, height = self._tile
        caption = f"{seed} …"
        colour = colours.MUTED
        if isinstance(floor, InputError):
            caption = f"{seed} ✗ fails"
            colour = colours.DANGER
        elif floor and seed in gallery.fresh:
            caption = f"{seed}: {len(floor.rooms)} rooms"
            colour = colours.TEXT
        is_chosen = seed == self._dungeon.seed
        style = colours.text_style(
            colours.TORCH if is_chosen else colour, colours.NIGHT, reverse=is_chosen
        )
        rows = [[(char, style) for char in caption[: width - 1]]]
        if isinstance(floor, Floor):
            if self._plans.get(seed, (None,))[0] != (floor.rows, zoom):
                self._plans[seed] = (floor.rows, zoom), _small_plan(floor, zoom)
            rows += self._plans[seed][1]
        rows += [[]] * height
        return [(row[: width - 1] + [_BLANK] * width)[:width] for row in rows[:height]]

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        column, row = self.cell_under(event)
        index = row // self._tile[1] * self._across + column // self._tile[0]
        seeds = self._dungeon.gallery.seeds
        if 0 <= column < self._across * self._tile[0] and 0 <= index < len(seeds):
            self.post_message(self.Opened(seeds[index]))

    def action_move(self, across: int, down: int) -> None:
        self._dungeon.set_seed(self._dungeon.seed + across + down * self._across)

    def action_open(self) -> None:
        self.post_message(self.Opened(self._dungeon.seed))


def _small_plan(floor: Floor, zoom: Zoom) -> list[list[Cell]]:
    marks = Marks(TerrainLayer(floor), zoom)
    for glyph in (terrain.UP_STAIRS, terrain.DOWN_STAIRS):
        if (stairs := floor.find(glyph)) and zoom.shrink <= _SMALLEST_WITH_STAIRS:
            marks.put(stairs, glyph, colours.PARTY, colours.NIGHT, bold=True)
    width, height = zoom.extent(floor.width, floor.height)
    return [[marks.cell(column, row) for column in range(width)] for row in range(height)]
