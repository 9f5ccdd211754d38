"""Many rolls of one vault at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message

from delvewright.ui.panes.vault.picture import Looks, PictureGrid, looks_of
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.ui.widgets.captions import Chip, Dialog
from delvewright.ui.widgets.grid import Cell
from delvewright.vault.turning import as_the_game_may
from delvewright.workspace.background import LatestOnlyWorker

if TYPE_CHECKING:
    from delvewright.vault.rolling.roller import Rolled

_BLANK: Cell = (" ", text_style(colours.TEXT, colours.NIGHT))


class Gallery(Dialog[int | None]):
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

    @dataclass
    class Made(Message):
        seed: int
        rolled: Rolled

    def __init__(
        self, roll: Callable[[int], Rolled], size: tuple[int, int], seed: int, turning: bool
    ) -> None:
        """`roll` is called on another thread, since Lua may take its time."""
        super().__init__()
        self._roll, self._seed, self._turning = roll, seed, turning
        width, height = (max(size), max(size)) if turning else size
        self._slot = max(width, 9) + 2, height + 1
        self._made: dict[int, tuple[Looks, bool]] = {}
        self._roller: LatestOnlyWorker[None] = LatestOnlyWorker(lambda *_: None)
        self._grid = PictureGrid()
        self._across = self._count = 1

    def compose(self) -> ComposeResult:
        yield self._grid
        with Horizontal(classes="bar"):
            yield Chip("pgup Earlier", "page(-1)")
            yield Chip("pgdn More", "page(1)")
            yield Chip("enter Show this roll", "choose")
            yield Chip("esc Close", "dismiss")

    @property
    def _first(self) -> int:
        return (self._seed - 1) // self._count * self._count + 1

    def on_resize(self, event: events.Resize) -> None:
        self._across = max(1, event.size.width // self._slot[0])
        self._count = self._across * max(1, min(4, (event.size.height - 1) // self._slot[1]))
        self._turn_to_page()

    def on_unmount(self) -> None:
        self._roller.cancel()

    @property
    def _seeds(self) -> range:
        return range(self._first, self._first + self._count)

    def _turn_to_page(self) -> None:
        self._made = {seed: self._made[seed] for seed in self._seeds if seed in self._made}
        missing = [seed for seed in self._seeds if seed not in self._made]
        revision = self._roller.revision + 1

        def work() -> None:
            for seed in missing:
                if self._roller.revision == revision:
                    self.post_message(self.Made(seed, self._roll(seed)))

        self._roller.request(work)
        self._draw()

    @on(Made)
    def _take(self, event: Made) -> None:
        looks: Looks = looks_of(event.rolled.cells)
        if self._turning:
            looks = as_the_game_may(looks, event.rolled.outcome.variant.facts, event.seed)[0]
        self._made[event.seed] = looks, not event.rolled.skipped
        self._draw()

    def _draw(self) -> None:
        width, height = self._slot
        picture = [
            [_BLANK] * (width * self._across) for _ in range(height * self._count // self._across)
        ]
        for number, seed in enumerate(self._seeds):
            looks, is_exact = self._made.get(seed, ((), True))
            style = text_style(colours.TORCH, colours.NIGHT, reverse=seed == self._seed)
            note = "" if is_exact else " inexact" if width > 17 else " !"
            label = [(char, style) for char in f"seed {seed}{note}"]
            top, left = number // self._across * height, number % self._across * width
            lines: list[Sequence[Cell]] = [label, *([cell for cell, _ in line] for line in looks)]
            for row, cells in enumerate(lines[:height], top):
                picture[row][left : left + len(cells[:width])] = cells[:width]
        self._grid.show(picture)

    def action_move(self, by: int) -> None:
        self._seed = max(1, self._seed + by)
        self._turn_to_page()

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
