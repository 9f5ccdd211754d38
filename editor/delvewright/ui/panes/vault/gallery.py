"""Shows many rolls of a vault at once."""

from collections.abc import Sequence, Sized
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.events import Click, Resize

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.errors import format_error
from delvewright.ui.panes.vault.glyph_cells import (
    RollCells,
    cells_of_roll,
    dimmed_except,
)
from delvewright.ui.theme.colours import DANGER, NIGHT, TEXT, TORCH, text_style
from delvewright.ui.widgets.dialogs import WorkingDialog
from delvewright.ui.widgets.grid import Cell, PictureGrid
from delvewright.ui.widgets.labels import Chip, TextLabel
from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.turning import random_orientation

if TYPE_CHECKING:
    from delvewright.vault.rolling.roller import Rolled

_ROOM_FOR_WORDS = 17
_BLANK: Cell = (" ", text_style(TEXT, NIGHT))


class RollGallery(WorkingDialog[int | None]):
    """Shows as many rolls as fit the screen, and answers with the seed of the one chosen."""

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

    def __init__(
        self,
        vault: Vault,
        context: RollContext,
        seed: int = 1,
        turning: bool = False,
        cells: Sequence[Sized] = (),
    ) -> None:
        """`cells` are those of one roll, which Lua may have made larger than the drawn map."""
        super().__init__()
        self._vault = vault
        self._roll_context = context
        self._seed = seed
        self._is_turning = turning
        size = max([vault.width, *map(len, cells)]), max(vault.height, len(cells))
        width, height = (max(size), max(size)) if turning else size
        self._slot = max(width, 9) + 2, height + 1
        self._rolls: dict[int, tuple[RollCells, bool]] = {}
        """The squares of each seed's roll, and whether it is exact."""
        self._grid = PictureGrid()
        self._failure = TextLabel("gallery-failure")
        self._failure.display = False
        self._across = 1
        self._count = 1

    def compose(self) -> ComposeResult:
        yield self._failure
        yield self._grid
        with Horizontal(classes="bar"):
            yield Chip("pgup Earlier", "page(-1)")
            yield Chip("pgdn More", "page(1)")
            yield Chip("enter Show this roll", "choose")
            yield Chip("esc Close", "dismiss")

    def on_resize(self, event: Resize) -> None:
        self._across = max(1, event.size.width // self._slot[0])
        self._count = self._across * max(1, min(4, (event.size.height - 1) // self._slot[1]))
        self._turn_to_page()

    @property
    def _seeds(self) -> range:
        first = (self._seed - 1) // self._count * self._count + 1
        return range(first, first + self._count)

    def _turn_to_page(self) -> None:
        self._rolls = {seed: self._rolls[seed] for seed in self._seeds if seed in self._rolls}
        missing = [seed for seed in self._seeds if seed not in self._rolls]
        self._failure.display = False
        self.worker.submit(lambda: self._roll(missing), lambda _: None, self._fail)
        self._draw()

    def _roll(self, seeds: Sequence[int]) -> None:
        """Roll on the worker's thread, since NumPy is slow to load and Lua may take its time."""
        from delvewright.vault.rolling.roller import roll_cells

        for seed in seeds:
            raise_if_cancelled()
            rolled = roll_cells(self._vault, seed, self._roll_context)
            looks: RollCells = cells_of_roll(rolled.cells)
            if subvault := self._roll_context.favourite:
                looks = _with_only_lit(looks, rolled, subvault)
            if self._is_turning:
                looks, _ = random_orientation(looks, rolled.outcome.variant.facts, seed)
            self.worker.report(self._receive, seed, looks, not rolled.skipped)

    def _receive(self, seed: int, looks: RollCells, is_exact: bool) -> None:
        self._rolls[seed] = looks, is_exact
        self._draw()

    def _fail(self, error: Exception) -> None:
        self._failure.display = True
        self._failure.set_text((f"✗ no roll: {format_error(error)}", DANGER), layout=True)

    def _draw(self) -> None:
        width, height = self._slot
        rows = height * self._count // self._across
        picture = [[_BLANK] * (width * self._across) for _ in range(rows)]
        inexact_mark = " inexact" if width > _ROOM_FOR_WORDS else " !"
        for number, seed in enumerate(self._seeds):
            looks, is_exact = self._rolls.get(seed, ((), True))
            style = text_style(TORCH, NIGHT, reverse=seed == self._seed)
            label = [(char, style) for char in f"seed {seed}{'' if is_exact else inexact_mark}"]
            left = number % self._across * width
            lines: list[Sequence[Cell]] = [label, *([cell for cell, _ in line] for line in looks)]
            for row, cells in enumerate(lines[:height], number // self._across * height):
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

    def on_click(self, event: Click) -> None:
        column, row = self._grid.cell_under(event)
        is_in_view = self._grid.region.contains(*event.screen_offset)
        if is_in_view and self._grid.virtual_size.contains(column, row):
            width, height = self._slot
            self.dismiss(self._seeds[row // height * self._across + column // width])


def _with_only_lit(looks: RollCells, rolled: "Rolled", subvault: Vault) -> RollCells:
    """Dim all but the squares that one subvault fills."""
    holes = (hole for hole in rolled.holes if hole.filling and hole.filling.lines == subvault.lines)
    return dimmed_except(looks, {square for hole in holes for square in hole.squares})
