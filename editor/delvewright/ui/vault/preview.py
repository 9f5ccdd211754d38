"""One roll beside the source, and a gallery of many."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.geometry import Region
from textual.screen import ModalScreen

from delvewright.core.geometry import Square
from delvewright.ui import colours
from delvewright.ui.colours import ink
from delvewright.ui.grid import Cell, Grid
from delvewright.ui.parts import Caption, Chip
from delvewright.ui.vault.looks import look_of, widened
from delvewright.vault.legend import Kind, meaning_of
from delvewright.vault.model import Vault
from delvewright.vault.tiles import Tile, define
from delvewright.vault.turning import as_the_game_may

if TYPE_CHECKING:
    from delvewright.ui.vault.pane import VaultPane
    from delvewright.vault.rolling import Cell as Rolled

Picture = Sequence[Sequence[Cell]]
_BLANK: Cell = (" ", ink(colours.TEXT, colours.NIGHT))
_MARKED = ink(colours.PARTY, "#b3261c", bold=True, underline=True)


def _looks(cells: Sequence[Sequence[Rolled]]) -> list[list[tuple[Cell, Kind]]]:
    """A glyph whose roll came to nothing is drawn as the floor that it is."""
    known: dict[tuple[str, Tile], tuple[Cell, Kind]] = {}
    for glyph, tile in {(glyph, tile) for row in cells for glyph, tile, _ in row}:
        kind = meaning_of(define("", tile._replace(glyph=None))).kind
        known[glyph, tile] = look_of("." if kind is Kind.FLOOR else tile.glyph or glyph, kind), kind
    return [[known[glyph, tile] for glyph, tile, _ in row] for row in cells]


class PictureGrid(Grid):
    picture: Picture = ()

    def show(self, picture: Picture) -> None:
        self.picture = picture
        self.set_extent(max(map(len, picture), default=0), len(picture))

    def cells(self, row: int, start: int, end: int) -> Sequence[Cell]:
        return self.picture[row][start:end]


class RollPanel(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "reroll(1)", "Next roll"),
        Binding("left", "reroll(-1)", "Previous"),
        Binding("t", "turn_rolls", "Turn"),
        Binding("g", "gallery", "Gallery"),
    ]

    def __init__(self, pane: VaultPane) -> None:
        super().__init__(id="roll")
        self._pane = pane
        self.grid = PictureGrid()
        self.turning = False
        self.marked: Square | None = None
        self._seed, self._caption = Caption("roll-seed"), Caption("roll-caption")

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield Chip("<", "reroll(-1)", "Previous roll", id="previous-roll")
            yield self._seed
            yield Chip(">", "reroll(1)", "Next roll", id="next-roll")
            yield Chip("Turn", "turn_rolls", "Turn and mirror it as the game may", id="turn")
            yield Chip("Gallery", "gallery", id="gallery")
        yield self.grid
        yield self._caption

    def action_reroll(self, by: int) -> None:
        self._pane.action_reroll(by)

    def action_turn_rolls(self) -> None:
        self._pane.action_turn_rolls()

    def action_gallery(self) -> None:
        self._pane.action_gallery()

    def redraw(self) -> None:
        if not (insight := self._pane.insight):
            self.grid.show(())
            return
        looks: Sequence[Sequence[tuple[Cell, Kind]]] = (drawn := _looks(insight.cells))
        wide, done = self._pane.canvas.cell_width, ["neither turned nor mirrored"]
        if self.marked and self.marked[1] < len(drawn) and self.marked[0] < len(drawn[0]):
            column, row = self.marked
            (char, _), kind = drawn[row][column]
            drawn[row][column] = (char, _MARKED), kind
            marked = Region(column * wide, row, wide, 1)
            self.grid.call_after_refresh(
                self.grid.scroll_to_region, marked, animate=False, center=True
            )
        elif self.turning:
            looks, done = as_the_game_may(looks, insight.vault.facts, insight.seed)
        self.grid.show([[cell for look in row for cell in widened(*look, wide)] for row in looks])
        self._seed.say(f"seed {insight.seed}", layout=True)
        skipped = f"; not exact: {insight.skipped[0]}" if insight.skipped else ""
        self._caption.say(
            (", ".join(done) or "left as it is, this time", colours.MUTED), (skipped, colours.TORCH)
        )


class Gallery(ModalScreen[int | None]):
    """As many rolls as fit the screen. Gives the seed of the one chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,g,q", "dismiss"),
        Binding("right", "move(1)"),
        Binding("left", "move(-1)"),
        Binding("down", "move_rows(1)"),
        Binding("up", "move_rows(-1)"),
        Binding("pagedown,space", "page(1)"),
        Binding("pageup", "page(-1)"),
        Binding("enter", "choose"),
    ]

    def __init__(self, vault: Vault, library: Sequence[Vault], seed: int, turning: bool) -> None:
        super().__init__()
        self._vault, self._library, self._seed, self._turning = vault, library, seed, turning
        side = max(vault.width, vault.height)
        width, height = (side, side) if turning else (vault.width, vault.height)
        self._slot = max(width, 9) + 2, height + 1
        self._grid = PictureGrid()
        self._across = self._count = 1

    def compose(self) -> ComposeResult:
        yield self._grid
        with Horizontal(classes="bar"):
            yield Chip("pgup Earlier", "screen.page(-1)")
            yield Chip("pgdn More", "screen.page(1)")
            yield Chip("enter Show this roll", "screen.choose")
            yield Chip("esc Close", "screen.dismiss")

    @property
    def _first(self) -> int:
        return (self._seed - 1) // self._count * self._count + 1

    def on_resize(self, event: events.Resize) -> None:
        self._across = max(1, event.size.width // self._slot[0])
        self._count = self._across * max(1, min(4, (event.size.height - 1) // self._slot[1]))
        self._draw()

    def _draw(self) -> None:
        from delvewright.vault.rolling import roll_cells

        width, height = self._slot
        picture = [
            [_BLANK] * (width * self._across) for _ in range(height * self._count // self._across)
        ]
        for number, seed in enumerate(range(self._first, self._first + self._count)):
            looks: Sequence[Sequence[tuple[Cell, Kind]]] = _looks(
                roll_cells(self._vault, seed, self._library)[0]
            )
            if self._turning:
                looks = as_the_game_may(looks, self._vault.facts, seed)[0]
            style = ink(colours.TORCH, colours.NIGHT, reverse=seed == self._seed)
            label = [(char, style) for char in f"seed {seed}"[:width]]
            top, left = number // self._across * height, number % self._across * width
            for row, cells in enumerate(
                [label, *([cell for cell, _ in line] for line in looks)], top
            ):
                picture[row][left : left + len(cells)] = cells
        self._grid.show(picture)

    def action_move(self, by: int) -> None:
        self._seed = max(1, self._seed + by)
        self._draw()

    def action_move_rows(self, by: int) -> None:
        self.action_move(by * self._across)

    def action_page(self, by: int) -> None:
        self.action_move(by * self._count)

    def action_choose(self) -> None:
        self.dismiss(self._seed)

    def on_click(self, event: events.Click) -> None:
        column, row = self._grid.cell_under(event)
        if self._grid.region.contains(*event.screen_offset) and self._grid.virtual_size.contains(
            column, row
        ):
            self.dismiss(
                self._first + row // self._slot[1] * self._across + column // self._slot[0]
            )
