"""Shows rolls of the vault: one beside the canvas, or many in a gallery."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.events import Click, Resize
from textual.geometry import Region
from textual.widgets import Static

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.errors import InputError, format_error
from delvewright.core.geometry import Square
from delvewright.ui.panes.vault.glyph_cells import RollCells, cells_of_roll, widen_cell
from delvewright.ui.theme.colours import DANGER, GOOD, MUTED, NIGHT, PARTY, TEXT, TORCH, text_style
from delvewright.ui.widgets.dialogs import Picker, Prompter, WorkingDialog
from delvewright.ui.widgets.grid import Cell, PictureGrid
from delvewright.ui.widgets.labels import Chip, TextLabel, to_content
from delvewright.vault.turning import random_orientation
from delvewright.workspace import events
from delvewright.workspace.analyser import VaultAnalyser
from delvewright.workspace.workspace import Workspace

if TYPE_CHECKING:
    from delvewright.analysis.vault_analysis import VaultAnalysis

_MOST_SKIPPED = 3
_ROOM_FOR_WORDS = 17
_BLANK: Cell = (" ", text_style(TEXT, NIGHT))
_MARKED = text_style(PARTY, "#b3261c", bold=True, underline=True)


class RollPanel(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "reroll(1)", "Next roll"),
        Binding("left", "reroll(-1)", "Previous"),
        Binding("t", "turn_rolls", "Turn"),
        Binding("g", "gallery", "Gallery"),
        Binding("b", "choose_level", "Level"),
    ]

    def __init__(self, workspace: Workspace, prompter: Prompter) -> None:
        super().__init__(id="roll")
        self._workspace = workspace
        self._analyser = workspace.analyser
        self._prompter = prompter
        self.grid = PictureGrid()
        self.cell_width = 1
        self.is_turning = False
        self._marked: Square | None = None
        """The square of the finding that led to this roll."""
        self._shown: VaultAnalysis | None = None
        self._seed = TextLabel("roll-seed")
        self._caption = TextLabel("roll-caption")
        self._level = Chip("", "choose_level", "The branch and depth of the roll", id="roll-level")
        self._skipped = Static(id="roll-skipped", markup=False)

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield Chip("Back", "reroll(-1)", "The roll before", id="previous-roll")
            yield self._seed
            yield Chip("Reroll", "reroll(1)", "The next roll", id="next-roll")
            yield Chip("Turn", "turn_rolls", "Turn and mirror it as the game may", id="turn")
            yield Chip("Gallery", "gallery", id="gallery")
        yield self.grid
        yield self._skipped
        with Horizontal(classes="bar"):
            yield self._level
            yield self._caption

    def on_mount(self) -> None:
        self._workspace.events.subscribe(events.VaultAnalysed, lambda _: self.redraw())
        self._workspace.events.subscribe(events.VaultEditorChanged, self._follow_analysis)
        self.redraw()

    def _follow_analysis(self, _: object) -> None:
        if self._analyser.result is not self._shown:
            self.redraw()

    def show_roll(self, seed: int, marked: Square | None = None) -> None:
        self._marked = marked
        self._analyser.show_roll(seed)

    def action_reroll(self, by: int) -> None:
        self.show_roll(self._analyser.seed + by)

    def action_turn_rolls(self) -> None:
        self.is_turning = not self.is_turning
        self.action_reroll(0)

    def action_gallery(self) -> None:
        self._prompter.ask(Gallery(self._analyser, self.is_turning), self.show_roll)

    def action_choose_level(self) -> None:
        self._workspace.edit_vault(self._offer_levels)

    def _offer_levels(self) -> None:
        if self._analyser.result is None:
            raise InputError("the vault is still being rolled")
        if not (levels := self._analyser.result.levels):
            raise InputError("this game's vaults ask for no branch and depth")
        choices = {"each map's own": partial(self._analyser.choose_level, None, None)}
        for level in levels:
            remark = "· this map can be here" if level.is_allowed else ""
            label = f"{level.name:<12}{level.title:<16}{remark}"
            choices[label] = partial(self._analyser.choose_level, level.branch, level.depth)
        self._marked = None
        picker = Picker("Roll and check the maps on which level?", list(choices))
        self._prompter.ask(picker, lambda label: choices[label]())

    def redraw(self) -> None:
        analysis = self._shown = self._analyser.result
        self._level.display = bool(analysis and analysis.rolled.place)
        self._skipped.display = bool(
            analysis and (analysis.rolled.skipped or analysis.rolled.assumed)
        )
        if not analysis:
            self._marked = None
            self.grid.show(())
            caption = "no roll" if self._analyser.error else "rolling…"
            self._caption.set_text((caption, MUTED))
            return
        looks, turns = self._looks_of(analysis)
        wide = self.cell_width
        picture = [[cell for look in row for cell in widen_cell(*look, wide)] for row in looks]
        self.grid.show(picture)
        self._seed.set_text(f"seed {analysis.seed}", layout=True)
        is_chosen = analysis.context.branch or analysis.context.depth
        style = f"bold {TORCH}" if is_chosen else ""
        self._level.set_text((f"on {analysis.rolled.place}", style), layout=True)
        skipped = analysis.rolled.skipped
        verdict = "exact; " if analysis.vault.has_lua and not skipped else ""
        self._caption.set_text((verdict, GOOD), (turns, MUTED))
        more = f"; and {len(skipped) - _MOST_SKIPPED} more" if len(skipped) > _MOST_SKIPPED else ""
        reasons = "; ".join(skipped[:_MOST_SKIPPED])
        assumed = f"assuming: {'; '.join(analysis.rolled.assumed)}", MUTED
        self._skipped.update(
            to_content((f"not exact: {reasons}{more}", TORCH) if skipped else assumed)
        )

    def _looks_of(self, analysis: "VaultAnalysis") -> tuple[RollCells, str]:
        """Return the roll's squares as they are to be drawn, and how they have been turned."""
        looks = cells_of_roll(analysis.rolled.cells)
        if self._marked and self._marked[1] < len(looks) and self._marked[0] < len(looks[0]):
            column, row = self._marked
            (char, _), kind = looks[row][column]
            looks[row][column] = (char, _MARKED), kind
            region = Region(column * self.cell_width, row, self.cell_width, 1)
            self.call_after_refresh(self.grid.scroll_to_region, region, animate=False, center=True)
        elif self.is_turning:
            facts = analysis.rolled.outcome.variant.facts
            turned, turns = random_orientation(looks, facts, analysis.seed)
            return turned, ", ".join(turns) or "left as it is, this time"
        return looks, "not turned"


class Gallery(WorkingDialog[int | None]):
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

    def __init__(self, analyser: VaultAnalyser, turning: bool) -> None:
        super().__init__()
        self._vault = analyser.ref.vault
        self._roll_context = analyser.context
        self._seed = analyser.seed
        self._is_turning = turning
        cells = analyser.result.rolled.cells if analyser.result else ()
        size = max([self._vault.width, *map(len, cells)]), max(self._vault.height, len(cells))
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
