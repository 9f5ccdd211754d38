"""Shows one roll of the vault beside the canvas, and tells of any square of it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.events import Click
from textual.geometry import Region
from textual.widgets import Static

from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.ui.panes.vault.gallery import RollGallery
from delvewright.ui.panes.vault.glyph_cells import (
    RollCells,
    cells_of_roll,
    dimmed_except,
    widen_cell,
)
from delvewright.ui.panes.vault.player_view import as_the_player_sees, squares_in_sight, way_in
from delvewright.ui.theme.colours import GOOD, MUTED, NIGHT, PARTY, TORCH, text_style
from delvewright.ui.widgets.dialogs import Picker, Prompter
from delvewright.ui.widgets.grid import PictureGrid
from delvewright.ui.widgets.labels import Chip, TextLabel, set_shown, to_content
from delvewright.vault.guide import guide_for
from delvewright.vault.turning import random_orientation
from delvewright.workspace import events
from delvewright.workspace.workspace import Workspace

if TYPE_CHECKING:
    from delvewright.analysis.vault_analysis import VaultAnalysis

_MOST_SKIPPED = 3
_POINTED = text_style(PARTY, NIGHT, bold=True, reverse=True)
_STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_MARKED = text_style(PARTY, "#b3261c", bold=True, underline=True)


class RollPanel(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "reroll(1)", "Next roll"),
        Binding("left", "reroll(-1)", "Previous"),
        Binding("t", "turn_rolls", "Turn"),
        Binding("g", "gallery", "Gallery"),
        Binding("b", "choose_level", "Level"),
        Binding("p", "toggle_player_view", "Player"),
        Binding("v", "toggle_sight", "Sight"),
        Binding("escape", "stop_pointing", show=False),
        *(Binding(f"shift+{key}", f"point{by}", show=False) for key, by in _STEPS.items()),
    ]

    def __init__(self, workspace: Workspace, prompter: Prompter) -> None:
        super().__init__(id="roll")
        self._workspace = workspace
        self._analyser = workspace.analyser
        self._prompter = prompter
        self.grid = PictureGrid()
        self.cell_width = 1
        self.is_turning = False
        self.shows_player_view = False
        self.shows_sight = False
        self._pointed: Square | None = None
        """The square that the user asks about, and sees from."""
        self._squares: Sequence[Sequence[Square]] = ()
        """The square of the roll that each square of the picture shows, since it may be turned."""
        self._story = Static(id="roll-story", markup=False)
        self._marked: Square | None = None
        """The square of the finding that led to this roll."""
        self._shown: VaultAnalysis | None = None
        self._seed = TextLabel("roll-seed")
        self._caption = TextLabel("roll-caption")
        self._level = Chip("", "choose_level", "The branch and depth of the roll", id="roll-level")
        self._skipped = TextLabel("roll-skipped")

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield Chip("Back", "reroll(-1)", "The roll before", id="previous-roll")
            yield self._seed
            yield Chip("Reroll", "reroll(1)", "The next roll", id="next-roll")
            yield Chip("Turn", "turn_rolls", "Turn and mirror it as the game may", id="turn")
            yield Chip("Gallery", "gallery", id="gallery")
        yield self.grid
        yield self._story
        yield self._skipped
        with Horizontal(classes="bar"):
            yield self._level
            yield self._caption

    def on_mount(self) -> None:
        self._workspace.events.subscribe(events.VaultAnalysed, lambda _: self._redraw_if_shown())
        self._workspace.events.subscribe(events.VaultEditorChanged, self._follow_analysis)

    def on_show(self) -> None:
        self.redraw()

    def _redraw_if_shown(self) -> None:
        if self.size.area or self.grid.has_focus:
            self.redraw()

    def _follow_analysis(self, _: object) -> None:
        if self._analyser.result is not self._shown:
            self._redraw_if_shown()

    def show_roll(self, seed: int, marked: Square | None = None) -> None:
        self._marked = marked
        self._analyser.show_roll(seed)

    def action_reroll(self, by: int) -> None:
        self.show_roll(self._analyser.seed + by)

    def action_turn_rolls(self) -> None:
        self.is_turning = not self.is_turning
        self.action_reroll(0)

    def action_gallery(self) -> None:
        analyser = self._analyser
        cells = analyser.result.rolled.cells if analyser.result else ()
        gallery = RollGallery(
            analyser.ref.vault, analyser.context, analyser.seed, self.is_turning, cells
        )
        self._prompter.ask(gallery, self.show_roll)

    def action_toggle_player_view(self) -> None:
        self.shows_player_view = not self.shows_player_view
        self.redraw()

    def action_toggle_sight(self) -> None:
        self.shows_sight = not self.shows_sight
        if self.shows_sight and not self._pointed and self._shown:
            self._pointed = way_in(self._shown.rolled.cells)
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "stop_pointing" or self._pointed is not None

    def action_stop_pointing(self) -> None:
        self._pointed = None
        self.shows_sight = False
        self.redraw()

    def action_point(self, across: int, down: int) -> None:
        """Move the pointer as the picture lies. At first it is at the canvas's cursor."""
        wanted = self._pointed or self._workspace.editor.cursor
        for row, squares in enumerate(self._squares):
            if wanted in squares:
                steps = 1 if self._pointed else 0
                self._point_at(squares.index(wanted) + across * steps, row + down * steps)
                return

    def on_click(self, event: Click) -> None:
        if event.widget is self.grid:
            column, row = self.grid.cell_under(event)
            self._point_at(column // self.cell_width, row)

    def _point_at(self, column: int, row: int) -> None:
        if 0 <= row < len(self._squares) and 0 <= column < len(self._squares[row]):
            self._pointed = self._squares[row][column]
            self.redraw()
            region = Region(column * self.cell_width, row, self.cell_width, 1)
            self.call_after_refresh(self.grid.scroll_to_region, region, animate=False)

    def _tell_story(self, analysis: "VaultAnalysis | None") -> None:
        if analysis and self._pointed:
            width, height = analysis.rolled.outcome.variant.size
            if self._pointed[0] >= width or self._pointed[1] >= height:
                self._pointed = None
        set_shown(self._story, bool(analysis and self._pointed))
        if analysis and self._pointed:
            from delvewright.analysis.square_story import story_of  # The app starts without NumPy.

            what, *causes = story_of(
                analysis.vault, analysis.rolled, self._pointed, analysis.context
            )
            place = "{},{}  ".format(*self._pointed), MUTED
            self._story.update(to_content(place, (what, "bold"), "\n", "; ".join(causes)))

    def action_choose_level(self) -> None:
        self._workspace.edit_vault(self._offer_levels)

    def _offer_levels(self) -> None:
        if self._analyser.result is None:
            raise InputError("the vault had not been rolled yet: try again")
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
        set_shown(self._level, bool(analysis and analysis.rolled.place))
        is_in_doubt = analysis and (analysis.rolled.skipped or analysis.rolled.assumed)
        set_shown(self._skipped, bool(is_in_doubt))
        self._tell_story(analysis)
        if not analysis:
            self._marked = self._pointed = None
            self._squares = ()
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
        doubt = (f"not exact: {reasons}{more}", TORCH) if skipped else assumed
        self._skipped.set_text(doubt, layout=True)

    def _looks_of(self, analysis: "VaultAnalysis") -> tuple[RollCells, str]:
        """Return the roll's squares as they are to be drawn, and how they have been turned."""
        cells = analysis.rolled.cells
        guide = guide_for(analysis.vault, analysis.context)
        looks = cells_of_roll(cells)
        if self.shows_player_view:
            looks = as_the_player_sees(cells, partial(guide.monster, analysis.vault))
        if self._pointed:
            if self.shows_sight:
                looks = dimmed_except(looks, squares_in_sight(cells, self._pointed, guide.sight))
            column, row = self._pointed
            (char, _), kind = looks[row][column]
            looks[row][column] = ("@" if self.shows_sight else char, _POINTED), kind
        self._squares = [[(c, r) for c in range(len(row))] for r, row in enumerate(cells)]
        if self._marked and self._marked[1] < len(looks) and self._marked[0] < len(looks[0]):
            column, row = self._marked
            (char, _), kind = looks[row][column]
            looks[row][column] = (char, _MARKED), kind
            region = Region(column * self.cell_width, row, self.cell_width, 1)
            self.call_after_refresh(self.grid.scroll_to_region, region, animate=False, center=True)
        elif self.is_turning:
            facts = analysis.rolled.outcome.variant.facts
            turned, turns = random_orientation(looks, facts, analysis.seed)
            self._squares, _ = random_orientation(self._squares, facts, analysis.seed)
            return turned, ", ".join(turns) or "left as it is, this time"
        return looks, "not turned"
