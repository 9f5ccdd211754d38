"""One roll beside the source."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.geometry import Region
from textual.widgets import Static

from delvewright.core.geometry import Square
from delvewright.ui import colours
from delvewright.ui.colours import ink
from delvewright.ui.grid import Cell, Grid
from delvewright.ui.parts import Caption, Chip, plain
from delvewright.ui.vault.looks import look_of, widened
from delvewright.vault.legend import Kind, meaning_of
from delvewright.vault.tiles import Tile, define
from delvewright.vault.turning import as_the_game_may

if TYPE_CHECKING:
    from delvewright.ui.vault.pane import VaultPane
    from delvewright.vault.rolling import Cell as Rolled

Picture = Sequence[Sequence[Cell]]
Looks = Sequence[Sequence[tuple[Cell, Kind]]]
_MOST_SKIPPED = 3
_MARKED = ink(colours.PARTY, "#b3261c", bold=True, underline=True)


def looks_of(cells: Sequence[Sequence[Rolled]]) -> list[list[tuple[Cell, Kind]]]:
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
    DEFAULT_CSS = """
    #roll-caption { width: 1fr; }
    #roll-level { margin: 0; }
    #roll-skipped { height: auto; max-height: 4; padding: 0 1; background: $surface; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "reroll(1)", "Next roll"),
        Binding("left", "reroll(-1)", "Previous"),
        Binding("t", "turn_rolls", "Turn"),
        Binding("g", "gallery", "Gallery"),
        Binding(
            "b", "choose_level", "Level", tooltip="Choose the branch and depth of Crawl's rolls"
        ),
    ]

    def __init__(self, pane: VaultPane) -> None:
        super().__init__(id="roll")
        self._pane = pane
        self.grid = PictureGrid()
        self.turning = False
        self.marked: Square | None = None
        self._seed, self._caption = Caption("roll-seed"), Caption("roll-caption")
        self._level = Chip("", "choose_level", "The branch and depth of the roll", id="roll-level")
        self._skipped = Static(id="roll-skipped", markup=False)

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield Chip("<", "reroll(-1)", "Previous roll", id="previous-roll")
            yield self._seed
            yield Chip(">", "reroll(1)", "Next roll", id="next-roll")
            yield Chip("Turn", "turn_rolls", "Turn and mirror it as the game may", id="turn")
            yield Chip("Gallery", "gallery", id="gallery")
        yield self.grid
        yield self._skipped
        with Horizontal(classes="bar"):
            yield self._level
            yield self._caption

    def action_reroll(self, by: int) -> None:
        self._pane.action_reroll(by)

    def action_turn_rolls(self) -> None:
        self._pane.action_turn_rolls()

    def action_gallery(self) -> None:
        self._pane.action_gallery()

    def action_choose_level(self) -> None:
        self._pane.action_choose_level()

    def redraw(self) -> None:
        insight = self._pane.insight
        self._level.display = bool(insight and insight.rolled.place)
        self._skipped.display = bool(insight and insight.rolled.skipped)
        if not insight:
            self.grid.show(())
            self._caption.say(("rolling…", colours.MUTED))
            return
        cells, skipped, _, outcome, place = insight.rolled
        looks: Looks = (drawn := looks_of(cells))
        wide, done = self._pane.canvas.cell_width, ["not turned"]
        if self.marked and self.marked[1] < len(drawn) and self.marked[0] < len(drawn[0]):
            column, row = self.marked
            (char, _), kind = drawn[row][column]
            drawn[row][column] = (char, _MARKED), kind
            marked = Region(column * wide, row, wide, 1)
            self.grid.call_after_refresh(
                self.grid.scroll_to_region, marked, animate=False, center=True
            )
        elif self.turning:
            looks, done = as_the_game_may(looks, outcome.variant.facts, insight.seed)
        self.grid.show([[cell for look in row for cell in widened(*look, wide)] for row in looks])
        self._seed.say(f"seed {insight.seed}", layout=True)
        is_chosen = (insight.context.branch, insight.context.depth) != (None, None)
        self._level.say((f"on {place}", f"bold {colours.TORCH}" if is_chosen else ""), layout=True)
        verdict = "exact; " * (insight.vault.has_lua and not skipped)
        turns = ", ".join(done) or "left as it is, this time"
        self._caption.say((verdict, colours.GOOD), (turns, colours.MUTED))
        more = len(skipped) - _MOST_SKIPPED
        told = "; ".join([*skipped[:_MOST_SKIPPED], *([f"and {more} more"] * (more > 0))])
        self._skipped.update(plain((f"not exact: {told}", colours.TORCH)))
