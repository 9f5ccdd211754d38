"""The vault pane: the canvas, with the list, a roll or the text beside it and findings below."""

from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.events import DescendantFocus
from textual.widget import Widget
from textual.widgets import Input

from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.shapes import Symmetry
from delvewright.ui.commands import COMMANDS, Command, bindings
from delvewright.ui.panes.pane import Pane
from delvewright.ui.panes.vault.canvas import Canvas
from delvewright.ui.panes.vault.findings import FindingList, describe_counts, message_of
from delvewright.ui.panes.vault.rolls import RollPanel
from delvewright.ui.panes.vault.sidebar import Sidebar
from delvewright.ui.panes.vault.status import describe_square, describe_tool, tool_hint
from delvewright.ui.panes.vault.totals import TotalsPanel
from delvewright.ui.prompts.drafts import DraftChosen
from delvewright.ui.prompts.games import ask_for_game, play_vault
from delvewright.ui.prompts.outside_editor import edit_outside
from delvewright.ui.prompts.vaults import VaultPrompts
from delvewright.ui.theme import colours
from delvewright.ui.widgets.dialogs import Menu, MenuItem, Prompter
from delvewright.ui.widgets.labels import Chip, ChoiceLabel, TextLabel, set_shown
from delvewright.ui.widgets.virtual_list import VirtualList
from delvewright.vault.turning import mirrored, turned
from delvewright.workspace import events
from delvewright.workspace.documents.floor_maps import FloorMaps
from delvewright.workspace.documents.vault import VaultDocument
from delvewright.workspace.editors.vault_editor import Tool
from delvewright.workspace.places import FilePlace, ref_at
from delvewright.workspace.workspace import Workspace

if TYPE_CHECKING:  # The first frame comes sooner without Textual's text editor.
    from delvewright.ui.panes.vault.text_panel import TextPanel
    from delvewright.ui.panes.vault.whole_file import WholeFile

_MENUS = {"d": "Draw", "e": "Edit", "n": "Vault", "l": "Look"}
_SEARCH_HELP = 'Try depth:Lair:3 mons:"cane toad" item: tag: <20x12 has:findings is:changed'
_TEXT_HELP = "Tab completes a name. ctrl+g goes to a helper, and ctrl+b to the whole file."
_ROLL_HELP = "Click a square, or use shift with the arrows, to learn what put it there."
_REACH_HELP = "Green can be walked to from an entrance in this roll; underlined red cannot."


class VaultPane(Pane):
    BINDINGS = bindings("vault")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "vault")
        self._editor = workspace.editor
        self._edit = workspace.edit_vault
        self._prompter = Prompter(lambda *dialog: self.app.push_screen(*dialog), self._edit)
        self.main = self.canvas = Canvas(workspace, self._prompter)
        self.sidebar = Sidebar(workspace)
        self.roll = RollPanel(workspace, self._prompter)
        self._totals = TotalsPanel(workspace)
        self._panels = Vertical(id="panels")
        self._whole_file: WholeFile | None = None
        self._findings = FindingList()
        self._tool = TextLabel("in-hand")
        self._counts = Chip("", "next_finding", "Go to the next finding", id="finding-counts")
        self._status = ChoiceLabel("vault-status")
        self._last_change = events.VaultEditorChanged()
        self._search_began_in_roll = False
        self._can_play = self.check_action("play", ())
        self.add_class("-no-text")  # The text would show the map a third time.

    @cached_property
    def text(self) -> "TextPanel":
        from delvewright.ui.panes.vault.text_panel import TextPanel

        return TextPanel(self.workspace)

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar", id="menu-bar"):
            for key, name in _MENUS.items():
                yield Chip(f"^{key} {name}", f"menu({name!r})", id=f"menu-{name.lower()}")
            yield self._tool
            yield self._counts
        with Horizontal():
            yield self.sidebar
            yield self.canvas
            yield self._panels
        yield self._findings
        yield self._status

    def on_mount(self) -> None:
        subscribe = self.workspace.events.subscribe
        subscribe(events.VaultEditorChanged, self._show_state)
        subscribe(events.VaultAnalysed, lambda _: self._show_state(self._last_change))
        subscribe(events.SearchChanged, lambda _: self._show_status())
        subscribe(DraftChosen, lambda _: self._go_to_text())
        self._show_state(self._last_change)

    async def finish_starting(self) -> None:
        """Mount the panels, which have nothing to show in the first frame."""
        await self._panels.mount(self.roll, self.text, self._totals)

    def _show_state(self, change: events.VaultEditorChanged) -> None:
        self._last_change = change
        if self._can_play != (can_play := self.check_action("play", ())):
            self._can_play = can_play
            self.refresh_bindings()
        vault = self._editor.vault
        document = self._editor.ref.document
        size = f" {vault.width}x{vault.height}" if vault.width else ""
        self.set_heading(f"{vault.name}{size}", document.path.name, document.is_dirty)
        self._tool.set_text(*describe_tool(self._editor))
        self._findings.follow(self._editor.ref, self.workspace.analyser)
        if analysis := self.workspace.analyser.result:
            self._counts.set_text(*describe_counts(analysis.findings), layout=True)
        set_shown(self._counts, bool(analysis and analysis.findings))
        self._show_status()

    def on_vault_text_hint_changed(self) -> None:
        self._show_status()

    @on(DescendantFocus)
    def _show_status(self) -> None:
        note = self._last_change.note
        error = self._last_change.error or self._editor.text_error
        if self.sidebar.search_box.has_focus:
            error = self.workspace.search.unchecked or error
        analyser = self.workspace.analyser
        self._status.set_class(bool(error or note), "-wrapping")
        if error:
            self._status.set_text((f"✗ {error}", colours.DANGER))
        elif note:
            self._status.set_text(note)
        else:
            hint = tool_hint(self._editor, analyser.legend_of(self._editor.vault))
            said = describe_square(self._editor, analyser.result)
            if self.sidebar.search_box.has_focus:
                hint = _SEARCH_HELP
            # The panels are asked first, so that the first frame does not load the text panel.
            elif self._panels.has_focus_within and self.text.has_focus:
                said = self.text.hint or said
                hint = _TEXT_HELP
            elif self.roll.grid.has_focus:
                hint = _ROLL_HELP
            match = self.workspace.search.match_of(self._editor.ref)
            if match and match.reasons and self.sidebar.has_focus_within:
                said = [("matches  ", colours.MUTED), str(match)]
            self._status.set_text(*said, "\n", (hint, colours.MUTED))

    @on(ChoiceLabel.Chosen)
    def _complete(self, event: ChoiceLabel.Chosen) -> None:
        self.text.take_name(event.index)

    def _focus(self, widget: Widget) -> None:
        """Move the focus now, even from under a menu that is still closing."""
        self.app.screen_stack[0].set_focus(widget)

    def action_menu(self, name: str) -> None:
        if name in ("Draw", "Edit"):
            self._focus(self.canvas)
        items = []
        for command in COMMANDS["vault"]:
            if command.menu and command.menu[0] == name and self._applies(command):
                run = partial(self.app.run_action, command.action, self)
                items.append(MenuItem(*command.menu[1:], run, self._menu_hint(command)))
        self.app.push_screen(Menu(name, items), lambda item: item.run() if item else None)

    def _applies(self, command: Command) -> bool:
        """Tell whether a command can do anything with the vault in the editor."""
        dialect = self._editor.vault.source.dialect
        analysis = self.workspace.analyser.result
        if command.action in ("tool('pack')", "tool('route')"):
            return dialect.has_packs
        if command.action in ("play", "choose_game"):
            return dialect.has_program if command.action == "play" else bool(dialect.game_sign)
        if command.action == "roll('choose_level')":
            return not analysis or bool(analysis.levels)
        if command.action in ("prompt('duplicate')", "prompt('rename')", "prompt('delete')"):
            is_floor = isinstance(self._editor.ref.document, FloorMaps)
            return not (dialect.holds_one_vault or dialect.read_only_reason or is_floor)
        return True

    def _menu_hint(self, command: Command) -> str:
        """Return a dot for a setting that is on, or else the command's own key."""
        settings = {
            f"tool('{self._editor.tool}')": True,
            f"symmetry('{self._editor.symmetry}')": True,
            "roll('turn_rolls')": self.roll.is_turning,
            "roll('toggle_player_view')": self.roll.shows_player_view,
            "roll('toggle_sight')": self.roll.shows_sight,
            "toggle_reach": self.canvas.shows_reach,
            "toggle_wide": self.canvas.cell_width > 1,
        }
        if settings.get(command.action):
            return "●"
        return command.hint or command.keys.replace("f", "F")

    def action_show_panel(self, name: str | None) -> None:
        self.update_classes({f"-{each}": name == each for each in ("roll", "text", "totals")})
        self.text.follow(even_if_hidden=name == "text")
        if name == "roll":
            self.roll.redraw()
        if name:
            self.remove_class(f"-no-{name}")
        else:
            self._focus(self.canvas)

    def action_panel(self, name: str) -> None:
        """Open a panel and go to it; or, from there, close it."""
        panel = self.roll.grid if name == "roll" else self.text
        if panel.has_focus:
            self.add_class(f"-no-{name}")
            self.action_show_panel(None)
        else:
            self.action_show_panel(name)
            self._focus(panel)

    def action_toggle_totals(self) -> None:
        self.action_show_panel(None if self.has_class("-totals") else "totals")
        self._focus(self.canvas)

    def go_to_line(self, document: VaultDocument, line: int) -> None:
        """Show a line of a file: on the map, in its vault's text, or else in the whole file."""
        ref = ref_at(document, line)
        self.workspace.show_new_vault(ref)
        own = line - ref.vault.line
        rows = {span.line: row for row, span in enumerate(ref.vault.spans)}
        if own in rows:
            self._edit(self._editor.move_to, (0, rows[own]))
        elif own and -ref.excerpt.above <= own < ref.excerpt.length:
            self._go_to_text()
            self.text.go_to(own, 0)
        elif own and not document.book.source.image:
            self._show_file(FilePlace(document.path, line))

    @property
    def _place(self) -> FilePlace:
        """Return where the cursor is in the vault's file."""
        vault = self._editor.vault
        path = self._editor.ref.document.path
        if self.text.has_focus:
            return FilePlace(path, self.text.line_in_file, self.text.cursor_location[1])
        column, row = self._editor.cursor
        if not vault.width or (column, row) == (0, 0):
            return FilePlace(path, vault.line)
        return FilePlace(
            path, vault.line_in_file(vault.spans[row].line), vault.spans[row].start + column
        )

    def _show_file(self, place: FilePlace, follows_cursor: bool = True) -> None:
        from delvewright.ui.panes.vault.whole_file import WholeFile

        def close(_: None) -> None:
            self._whole_file = None
            self._edit(self._editor.follow_document)

        self._whole_file = WholeFile(self.workspace, place, follows_cursor)
        self.app.push_screen(self._whole_file, close)

    def flush(self) -> None:
        """Bring the document up to what has just been typed in the whole file, if it can be."""
        if self._whole_file:
            with suppress(InputError):  # The file's screen says why, and keeps the text.
                self._whole_file.flush()

    def action_whole_file(self) -> None:
        def show() -> None:
            document = self._editor.ref.document
            if document is self.workspace.files.floor_maps or document.book.source.image:
                raise InputError("this vault has no text file of its own")
            for ref in document.refs_with_drafts:
                ref.require_no_draft()
            self._show_file(self._place)

        self._edit(show)

    def action_go_to_definition(self) -> None:
        from delvewright.ui.panes.vault.whole_file import choose_definition

        if self.text.has_focus:
            go = partial(self._show_file, follows_cursor=False)
            self._edit(choose_definition, self.workspace, self._prompter, self.text, go)
        else:
            self._go_to_text()
            self._edit(lambda: "put the cursor on a helper or a subvault's tag, then ctrl+g")

    def action_edit_outside(self) -> None:
        self._edit(edit_outside, self.workspace, *self._place[:2], self.app.suspend)

    def action_show_parents(self) -> None:
        from delvewright.ui.panes.vault.parents import show_parents  # The app starts sooner.

        show_parents(self.workspace, self._prompter)

    def action_review(self) -> None:
        from delvewright.ui.panes.vault.review import review_changes  # As above.

        review_changes(self.workspace, self._prompter)

    def _go_to_text(self) -> None:
        self.action_show_panel("text")
        self._focus(self.text)

    async def action_roll(self, action: str) -> None:
        self.action_show_panel("roll")
        await self.app.run_action(action, self.roll)

    def action_find(self) -> None:
        if not self.sidebar.search_box.has_focus:
            self._search_began_in_roll = self.roll.grid.has_focus
        self.action_show_panel(None)
        self._focus(self.sidebar.search_box)

    @on(Input.Submitted)
    def _leave_search(self) -> None:
        """Go back to the roll if the search began there, where the next keys will paint nothing."""
        self._focus(self.canvas)
        if self._search_began_in_roll:
            self.action_panel("roll")
        self._search_began_in_roll = False

    @on(VirtualList.Picked)
    def _pick_row(self, event: VirtualList.Picked) -> None:
        if event.rows is not self._findings:
            if event.confirmed:
                self._focus(self.canvas)
        elif event.item in self._findings.items:  # Or a newer analysis has replaced it.
            self._edit(self._go_to_finding, event.item.entry)

    def action_next_vault(self, by: int) -> None:
        self.sidebar.open_next(by)

    def action_next_finding(self) -> None:
        if findings := self._findings.entries:
            index = -1 if self._findings.chosen is None else self._findings.chosen
            self._edit(self._go_to_finding, (index + 1) % len(findings))

    def _go_to_finding(self, index: int) -> str:
        entry = self._findings.entries[index]
        self._findings.choose(index)
        is_told = self._findings.shows_whole(index)
        if isinstance(entry, str):
            return "" if is_told else entry
        finding, line, square = entry
        if square is None and not 0 <= line < self._editor.ref.excerpt.length:
            name = self._editor.ref.document.path.name
            side = "above" if line < 0 else "below"
            return f"line {finding.line} of {name}, {side} this vault's text: {finding.message}"
        if square is None:
            self._go_to_text()
            self.text.go_to(line, finding.column - 1)
        else:
            self._show_square(square, finding.seed)
        return "" if is_told else message_of(finding)

    def _show_square(self, square: Square, seed: int | None) -> None:
        """Go to a square, in a roll if there is a seed. The text or the roll keeps the keys."""
        self._editor.move_to(square)
        if not (self.text.has_focus or self.roll.grid.has_focus):
            self._focus(self.canvas)
        if seed:
            self.roll.show_roll(seed, square)
        if seed and not self.text.has_focus:  # On a small screen, the roll would hide the text.
            self.action_show_panel("roll")

    def action_fix(self) -> None:
        from delvewright.workspace.editors.repairs import fix_findings  # The app starts sooner.

        self._edit(fix_findings, self._editor, self.workspace.analyser.result)

    def action_play(self) -> None:
        self._edit(play_vault, self.workspace, self._prompter, self.app.suspend)

    def action_choose_game(self) -> None:
        ask_for_game(self.workspace, self._prompter)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "play" or self._editor.vault.source.dialect.has_program

    def action_edit(self, method: str) -> None:
        """Call a method of the editor. Whatever it copies goes to the terminal's clipboard too."""
        clip = self._editor.clip
        self._edit(getattr(self._editor, method))
        if self._editor.clip and self._editor.clip is not clip:
            self.app.copy_to_clipboard(self._editor.clip.text)

    def action_prompt(self, method: str, *arguments: object) -> None:
        self._edit(getattr(VaultPrompts(self.workspace, self._prompter), method), *arguments)

    def action_repeat_lines(self, columns: bool, times: int) -> None:
        self._edit(self._editor.repeat_lines, columns, times)

    def action_tool(self, name: str) -> None:
        self._edit(self._editor.use_tool, Tool(name))

    def action_symmetry(self, name: str) -> None:
        self._edit(setattr, self._editor, "symmetry", Symmetry(name))

    def action_rotate(self, clockwise: bool) -> None:
        self._edit(self._editor.transform, partial(turned, clockwise=clockwise))

    def action_flip(self, across: bool) -> None:
        self._edit(self._editor.transform, partial(mirrored, across=across))

    def action_let_go(self) -> None:
        if self.canvas.has_focus:
            self._edit(self._editor.let_go)
        self._focus(self.canvas)

    def action_toggle_reach(self) -> None:
        self.canvas.shows_reach = not self.canvas.shows_reach
        self._edit(lambda: _REACH_HELP if self.canvas.shows_reach else "")

    def action_toggle_wide(self) -> None:
        self.canvas.cell_width = self.roll.cell_width = 3 - self.canvas.cell_width
        self.canvas.redraw()
        self.roll.redraw()
