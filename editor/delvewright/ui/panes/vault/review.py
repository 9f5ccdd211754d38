"""Shows the vaults that changed since a git revision: old beside new, and what each change did."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.geometry import Region
from textual.widgets import Static

from delvewright.core.errors import InputError, format_error
from delvewright.core.geometry import Square
from delvewright.core.text import pluralise
from delvewright.ui.panes.vault.glyph_cells import glyph_cell
from delvewright.ui.theme.colours import DANGER, GOOD, MUTED, NIGHT, TORCH, text_style
from delvewright.ui.widgets.dialogs import Prompt, Prompter, WorkingDialog
from delvewright.ui.widgets.grid import Cell, PictureGrid
from delvewright.ui.widgets.labels import Chip, StyledText, TextLabel, to_content
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList
from delvewright.vault.model import Vault
from delvewright.workspace.documents.vault import VaultDocument
from delvewright.workspace.reviewing import comparison_task
from delvewright.workspace.workspace import Workspace

if TYPE_CHECKING:
    from delvewright.analysis.changes import Comparison, VaultChange

_WHICH = "Review the changes since which revision? REV^! is one commit, and OLD..NEW a range."
_SIGNS = {"added": ("+", GOOD), "removed": ("-", DANGER), "changed": ("~", TORCH)}
_LIT = text_style(NIGHT, TORCH, bold=True, underline=True)
_MOST_LISTED = 6


def review_changes(workspace: Workspace, prompter: Prompter) -> None:
    """Ask for a revision, show the review, and open the vault that is chosen there."""

    def compare(revision: str) -> None:
        task = comparison_task(workspace.files, workspace.analyser.context, revision)

        def with_changes() -> tuple["Comparison", Sequence["VaultChange"]]:
            comparison = task()
            return comparison, comparison.changes

        prompter.wait_for("Comparing", with_changes, lambda done: show(revision, *done.result()))

    def show(revision: str, comparison: "Comparison", changes: Sequence["VaultChange"]) -> str:
        workspace.search.revision = revision
        if comparison.problems and not changes:
            raise InputError(*comparison.problems)
        if not changes:
            return f"{revision}: no vault of the open files changed"
        prompter.ask(ReviewScreen(revision, comparison), open_vault)
        return ""

    def open_vault(vault: Vault) -> None:
        document = workspace.files.document_at(vault.source.path) if vault.source.path else None
        refs = document.refs if isinstance(document, VaultDocument) else []
        named = [ref for ref in refs if ref.vault.name == vault.name]
        if not named:
            raise InputError(f"the open files have no {vault.name} now")
        workspace.show_new_vault(min(named, key=lambda ref: abs(ref.vault.line - vault.line)))

    prompter.ask(Prompt(_WHICH, "Review", workspace.search.revision), compare)


class ReviewScreen(WorkingDialog[Vault | None]):
    """Answers with the vault that the user wants to edit."""

    AUTO_FOCUS = "#changes"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss"),
        Binding("e", "edit"),
        Binding("n", "next_square"),
        Binding("shift+left,left", "scroll_maps(-4, 0)"),
        Binding("shift+right,right", "scroll_maps(4, 0)"),
        Binding("shift+up", "scroll_maps(0, -2)"),
        Binding("shift+down", "scroll_maps(0, 2)"),
        Binding("pageup", "scroll_effects(-4)"),
        Binding("pagedown", "scroll_effects(4)"),
    ]

    def __init__(self, revision: str, comparison: "Comparison") -> None:
        super().__init__()
        self._comparison = comparison
        self._change = comparison.changes[0]
        self._square_index = 0
        self._heading = TextLabel("review-heading")
        count = pluralise(len(comparison.changes), "vault")
        unread = f"; not read: {comparison.problems[0]}" if comparison.problems else ""
        self._heading.set_text(
            (f" {revision}", f"bold {TORCH}"), f": {count} changed", (unread, DANGER)
        )
        self._list = VirtualList(_draw_change, "", id="changes")
        self._list.styles.height = min(len(comparison.changes), _MOST_LISTED)
        self._list.show(comparison.changes, 0)
        self._maps = {"old": PictureGrid("old-map"), "new": PictureGrid("new-map")}
        self._effects = Static(markup=False)

    def compose(self) -> ComposeResult:
        yield self._heading
        yield self._list
        with Horizontal(id="versions"):
            for title, grid in self._maps.items():
                grid.can_focus = False
                with Vertical() as frame:
                    frame.border_title = title
                    yield grid
        with VerticalScroll(id="effects", can_focus=False):
            yield self._effects
        with Horizontal(classes="bar"):
            yield Chip("esc Close", "dismiss")
            yield Chip("e Edit this vault", "edit")
            yield Chip("n Next changed square", "next_square")
            yield Chip("pgdn More", "scroll_effects(4)")

    def on_mount(self) -> None:
        self._show(self._change)

    @on(VirtualList.Picked)
    def _pick(self, event: VirtualList.Picked) -> None:
        event.stop()
        self._show(event.item)

    def _show(self, change: "VaultChange") -> None:
        from delvewright.analysis.review import effects_of  # The app starts without NumPy.

        self._change = change
        squares = set(change.squares)
        self._maps["old"].show(_picture(change.old, squares))
        self._maps["new"].show(_picture(change.new, squares))
        self._square_index = -1
        self.call_after_refresh(self.action_next_square)
        self._describe([("checking and counting…", MUTED)])
        self.worker.submit(
            partial(effects_of, change, self._comparison),
            lambda effects: self._describe(["\n".join(effects.lines())]),
            lambda error: self._describe([(f"✗ not checked: {format_error(error)}", DANGER)]),
        )

    def _describe(self, effects: StyledText) -> None:
        change = self._change
        through = f"\nchanged through {', '.join(change.helpers)}" if change.helpers else ""
        lines = [(f"\n{line}", GOOD if line[0] == "+" else DANGER) for line in change.header_lines]
        self._effects.update(to_content(*effects, (through, TORCH), *lines))

    def action_next_square(self) -> None:
        if squares := self._change.squares:
            self._square_index = (self._square_index + 1) % len(squares)
            for grid in self._maps.values():
                region = Region(*squares[self._square_index], 1, 1)
                grid.scroll_to_region(region, animate=False, center=True, force=True)

    def action_scroll_maps(self, across: int, down: int) -> None:
        for grid in self._maps.values():
            grid.scroll_relative(across, down, animate=False, force=True)

    def action_scroll_effects(self, rows: int) -> None:
        self.query_one("#effects").scroll_relative(y=rows, animate=False)

    def action_edit(self) -> None:
        self.dismiss(self._change.vault)


def _draw_change(change: "VaultChange", width: int) -> Sequence[TextRun]:
    sign, colour = _SIGNS[change.change]
    vault = change.vault
    squares = f", {pluralise(len(change.squares), 'square')}" if change.squares else ""
    file = vault.source.path.name if vault.source.path else ""
    details = f"  {change.change}{squares}, in {file}"
    return (f" {sign} ", text_style(colour, bold=True)), vault.name, (details, text_style(MUTED))


def _picture(vault: Vault | None, lit: Collection[Square]) -> list[list[Cell]]:
    if not (vault and vault.width):
        return [[(char, text_style(MUTED, NIGHT)) for char in ("no map" if vault else "not there")]]
    picture = [[glyph_cell(glyph, vault.legend[glyph].kind) for glyph in row] for row in vault.rows]
    for column, row in lit:
        if row < vault.height and column < vault.width:
            picture[row][column] = picture[row][column][0], _LIT
    return picture
