"""One roll of the vault, beside the canvas."""

from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.geometry import Region
from textual.widgets import Static

from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.ui.panes.vault.glyph_cells import RollCells, cells_of_roll, widen_cell
from delvewright.ui.prompts.prompter import Prompter
from delvewright.ui.screens.gallery import Gallery
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.ui.widgets.grid import PictureGrid
from delvewright.ui.widgets.labels import Chip, TextLabel, to_content
from delvewright.ui.widgets.pickers import Picker
from delvewright.vault.turning import random_orientation
from delvewright.workspace import events
from delvewright.workspace.workspace import Workspace

if TYPE_CHECKING:
    from delvewright.analysis.vault_analysis import VaultAnalysis

_MOST_SKIPPED = 3
_MARKED = text_style(colours.PARTY, "#b3261c", bold=True, underline=True)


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

    def on_mount(self) -> None:
        self._workspace.events.subscribe(events.VaultAnalysed, self._follow_analysis)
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
        vault = self._workspace.editor.vault
        cells = self._shown.rolled.cells if self._shown else ()
        size = max([vault.width, *map(len, cells)]), max(vault.height, len(cells))
        gallery = Gallery(vault, self._analyser.context, size, self._analyser.seed, self.is_turning)
        self._prompter.ask(gallery, self.show_roll)

    def action_choose_level(self) -> None:
        self._workspace.edit_vault(self._offer_levels)

    def _offer_levels(self) -> None:
        levels = self._analyser.levels()
        if not levels:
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
        self._skipped.display = bool(analysis and analysis.rolled.skipped)
        if not analysis:
            self._marked = None
            self.grid.show(())
            self._caption.set_text(
                ("no roll" if self._analyser.error else "rolling…", colours.MUTED)
            )
            return
        looks, turns = self._looks_of(analysis)
        wide = self.cell_width
        self.grid.show(
            [[cell for look in row for cell in widen_cell(*look, wide)] for row in looks]
        )
        self._seed.set_text(f"seed {analysis.seed}", layout=True)
        is_chosen = analysis.context.branch or analysis.context.depth
        style = f"bold {colours.TORCH}" if is_chosen else ""
        self._level.set_text((f"on {analysis.rolled.place}", style), layout=True)
        skipped = analysis.rolled.skipped
        verdict = "exact; " if analysis.vault.has_lua and not skipped else ""
        self._caption.set_text((verdict, colours.GOOD), (turns, colours.MUTED))
        more = f"; and {len(skipped) - _MOST_SKIPPED} more" if len(skipped) > _MOST_SKIPPED else ""
        reasons = "; ".join(skipped[:_MOST_SKIPPED])
        self._skipped.update(to_content((f"not exact: {reasons}{more}", colours.TORCH)))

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
