"""One roll beside the source."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.geometry import Region
from textual.widgets import Static

from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.ui.panes.vault.looks import widened
from delvewright.ui.panes.vault.picture import Looks, PictureGrid, looks_of
from delvewright.ui.screens.gallery import Gallery
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.ui.widgets.captions import Caption, Chip, plain
from delvewright.ui.widgets.menus import Picker
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.places import every_place
from delvewright.vault.turning import as_the_game_may

if TYPE_CHECKING:
    from delvewright.ui.panes.vault.pane import VaultPane
    from delvewright.vault.rolling.roller import Rolled

_MOST_SKIPPED = 3
_MARKED = text_style(colours.PARTY, "#b3261c", bold=True, underline=True)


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
        pane = self._pane
        vault, library, level = pane.easel.vault, pane.library, (pane.branch, pane.depth)
        cells = pane.insight.rolled.cells if pane.insight else ()
        size = max([vault.width, *map(len, cells)]), max(vault.height, len(cells))

        def roll(seed: int) -> Rolled:
            from delvewright.vault.rolling.roller import (
                roll_cells,
            )  # NumPy loads here, off the keys.

            return roll_cells(vault, seed, library, *level)

        pane.ask(Gallery(roll, size, pane.seed, self.turning), pane.show_roll)

    def action_choose_level(self) -> None:
        self._pane.attempt(self._offer_levels)

    def _offer_levels(self) -> None:
        pane = self._pane
        if pane.easel.vault.dialect != Crawl.name:
            raise InputError("only Crawl's maps ask for a branch and a depth")
        levels = {"each map's own": None} | {
            f"{place!s:<12}{place.branch.title:<16}{'· this map can be here' * allowed}": place
            for place, allowed in every_place(pane.insight.levels if pane.insight else ())
        }

        def take(label: str) -> None:
            place = levels[label]
            pane.branch, pane.depth = (place.branch.code, place.depth) if place else (None, None)
            pane.show_roll(pane.seed)

        pane.ask(Picker("Roll and check Crawl's maps on which level?", list(levels)), take)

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
