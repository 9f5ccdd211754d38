"""The constants editor with its help, and the pages of monsters and floors that share its pane."""

from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import TextArea

from delvewright.analysis.settings import is_stat
from delvewright.core.constants import table
from delvewright.core.constants.file import names_generator, value_span, with_value
from delvewright.core.constants.table import Constant, Constants, format_value
from delvewright.core.errors import Problem, only_errors
from delvewright.core.text import capitalised
from delvewright.dungeon.layouts.registry import own_constants_of
from delvewright.ui.commands import bindings
from delvewright.ui.panes.constants.dungeon_page import DungeonPage
from delvewright.ui.panes.constants.editor import ConstantsEditor
from delvewright.ui.panes.constants.form import Form
from delvewright.ui.panes.constants.monsters_page import MonstersPage
from delvewright.ui.panes.constants.wants_bar import WantsBar
from delvewright.ui.panes.pane import Pane
from delvewright.ui.prompts import wants as want_prompts
from delvewright.ui.theme.colours import DANGER, FACTIONS, GOOD, MUTED, TORCH
from delvewright.ui.widgets.dialogs import Picker, Prompter
from delvewright.ui.widgets.labels import Chip, ChoiceLabel, StyledText, TextLabel, choice
from delvewright.workspace import events
from delvewright.workspace.documents.document import names_of
from delvewright.workspace.workspace import Workspace

_EFFECTS = {table.Stage.STOCKING: " Moves no wall.", table.Stage.BEHAVIOUR: " Changes only play."}
_MOST_NAMES = 8
_PAGES = ("constants", "monsters", "dungeon")
_UNTOUCHED = ("The floor follows each edit", MUTED)
_KEPT = ("keeps its last good value", MUTED)
"""It follows the number of a bad line."""


def _about_line(constant: Constant | None, problem: Problem | None, used: Constants) -> StyledText:
    """Return the help for a line: its problem, the value in force, and its constant's meaning."""
    parts: StyledText = [(f"✗ {problem.message}\n", DANGER)] if problem else []
    if not constant:
        hint = "Type a name, and tab completes it. ctrl+n lists those that are left out."
        return parts or [(f"{hint} ● marks a value that is not the default.", MUTED)]
    if problem:
        in_force = format_value(used.value_of(constant))
        parts.append((f"Using {in_force}. ", FACTIONS[0]))
    parts.append((f"{constant.name}: ", f"bold {TORCH}"))
    if constant.name == "corrWidth" and min(used.corrWidth) < used.minCorrWidth:
        parts.append((f"Raised to {used.minCorrWidth}. ", FACTIONS[0]))
    effect = _EFFECTS.get(constant.stage, "")
    default = format_value(constant.default) if constant.has_default else ""
    facts = (
        capitalised(constant.range_text) + (f"; default {default}." if default else ".") + effect
    )
    return [*parts, f"{constant.meaning} ", (facts, MUTED)]


def _about_completions(found: Sequence[Constant]) -> StyledText:
    parts = [choice(0, f"Tab: {found[0].name}. ", f"bold {TORCH}"), found[0].meaning]
    for index, constant in enumerate(found[1:_MOST_NAMES], 1):
        parts += (" Or " if index == 1 else ", ", MUTED), choice(index, constant.name, MUTED)
    return [*parts, ("." if found[1:] else "", MUTED)]


class ConstantsPane(Pane):
    BINDINGS = bindings("constants")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "constants")
        self._document = workspace.files.constants_document
        self._prompter = Prompter(lambda *dialog: self.app.push_screen(*dialog), workspace.attempt)
        self._shared_text = ""
        """The last text that the editor and the document agreed on."""
        self.main = self.editor = ConstantsEditor()
        self.monsters = MonstersPage(workspace.dungeon)
        self.dungeon = DungeonPage(workspace)
        self.form: Form | None = None
        """The page that is shown, unless that is the constants'."""
        self._text_page = Vertical(classes="page")
        self._help = ChoiceLabel("line-help")
        self._help.add_class("line-help")
        self._status = TextLabel("constants-status")
        self._outcome = _UNTOUCHED
        self.add_class("-page-constants")

    @property
    def constant(self) -> Constant | None:
        """Return the constant on the cursor's line."""
        line = self.editor.document[self.editor.cursor_location[0]]
        return None if self.form else self.editor.constant_on(line)

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar", id="pages"):
            for name in _PAGES:
                yield Chip(
                    name.title(), f"show_page({name!r})", "Next page: ctrl+t", f"to-page-{name}"
                )
        with self._text_page:
            with Horizontal(classes="bar"):
                yield Chip("-", "nudge(-1)", "Lower this constant: ctrl+down", id="less")
                yield Chip("+", "nudge(1)", "Raise this constant: ctrl+up", id="more")
                yield Chip("Reset", "reset", "To its default: ctrl+g", id="reset")
                yield Chip("Undo", "undo", "ctrl+z", id="undo")
                yield Chip("Add", "add", "A constant that is left out: ctrl+n", id="add")
                yield Chip(
                    "Files", "app.switch_constants", "Another constants file: ctrl+l", "files"
                )
            yield self.editor
            yield self._help
            yield self._status
            yield WantsBar(self.workspace.dungeon)

    async def action_show_page(self, name: str) -> None:
        """Show a page. A form is mounted when it is first wanted, so that the app starts sooner."""
        self.form = {"monsters": self.monsters, "dungeon": self.dungeon}.get(name)
        if self.form and not self.form.is_attached:
            await self.mount(self.form)
        for page in self.query(".page"):
            page.display = page is (self.form or self._text_page)
        self.update_classes({f"-page-{each}": each == name for each in _PAGES})
        self.main = self.form.list if self.form else self.editor
        if self.form:
            self.form.redraw()
        self.screen.set_focus(self.main)
        self._show_state()

    async def action_next_page(self) -> None:
        index = _PAGES.index(self.form.id) if self.form else 0
        await self.action_show_page(_PAGES[(index + 1) % len(_PAGES)])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (self.form and action == "add")

    async def go_to_link(self, name: str) -> None:
        """Go to a stat such as `Ghoul.health`, or to a constant where the floor in view has it."""
        number = self.workspace.dungeon.floor_number
        plan = self.workspace.dungeon.build.recipe.sheet.floors[number - 1]
        if is_stat(name):
            await self.action_show_page("monsters")
            self.monsters.go_to_stat(name)
        elif name in dict(plan.settings):
            await self.action_show_page("dungeon")
            self.dungeon.go_to_constant(number, name)
        else:
            await self.action_show_page("constants")
            self.go_to(name)

    def on_mount(self) -> None:
        subscribe = self.workspace.events.subscribe
        subscribe(events.FilesOpened, lambda _: self._follow_document())
        subscribe(events.DocumentsChanged, lambda _: self._follow_document())
        subscribe(events.BuildStarted, self._show_building)
        subscribe(
            events.BuildFinished, lambda _: self._say(self.workspace.dungeon.build.summary, GOOD)
        )
        subscribe(events.BuildFailed, lambda _: self._say("✗ Last good floor kept", DANGER))
        self._load()

    def _load(self) -> None:
        self._document = self.workspace.files.constants_document
        self._outcome = _UNTOUCHED
        self._shared_text = self._document.text
        self.editor.load_text(self._document.text)
        self._offer_constants()
        lines = enumerate(self.editor.lines)
        row = next((row for row, line in lines if self.editor.constant_on(line)), 0)
        self.editor.move_cursor((row, 0))
        self._show_state()

    def _offer_constants(self) -> None:
        floors = self.workspace.files.sheet_document.sheet.floors
        self.editor.use_constants(self._document.constants, floors)

    def _follow_document(self) -> None:
        """Bring the editor up to the document, if something else has changed that."""
        if self._document is not self.workspace.files.constants_document:
            self._load()
        elif self._document.text != self._shared_text:
            self._shared_text = self._document.text
            self.editor.replace_text(self._document.text)
        self._show_state()

    @on(TextArea.Changed)
    def flush(self) -> None:
        """Bring the document up to the editor."""
        if self.editor.text != self._shared_text:
            self._shared_text = self.editor.text
            self.workspace.dungeon.edit_constants(self.editor.text, self.editor.edit_group)
            self._show_edit()

    def _show_edit(self) -> None:
        if not self.workspace.dungeon.is_building:
            has_errors = only_errors(self._document.problems)
            self._outcome = _KEPT if has_errors else ("Nothing changed: same values", MUTED)
        self.call_later(self._show_state)  # Now, it would take the interpreter from the build.

    def set_values(self, values: Mapping[str, table.Value]) -> None:
        self.flush()
        self._document.set_values(values)
        self._follow_document()

    def go_to(self, name: str) -> None:
        """Put the cursor on a constant's value. Add the constant if the file leaves it out."""
        constant = self._document.constants.require(name)
        constant_on = self.editor.constant_on
        if constant not in map(constant_on, self.editor.lines):
            self.set_values({name: self._document.constants.value_of(constant)})
        lines = self.editor.lines
        row = max(row for row, line in enumerate(lines) if constant_on(line) == constant)
        self.editor.move_cursor((row, value_span(lines[row]).stop), center=True)

    def _show_building(self, event: events.BuildStarted) -> None:
        self._say("Playing again…" if event.is_replay else "Building the floor…")

    def _say(self, text: str, colour: str = MUTED) -> None:
        """Show the outcome of the last edit."""
        self._outcome = text, colour
        self._show_status()

    @on(TextArea.SelectionChanged)
    def _show_state(self) -> None:
        document = self._document
        row = self.editor.cursor_location[0]
        self._show_heading()
        self._offer_constants()
        self.editor.mark(document.problems)
        problem = self.editor.problem_on.get(row)
        if completions := self.editor.completions(row):
            self._help.set_text(*_about_completions(completions))
        elif not problem and (advice := self._advice(row)):
            self._help.set_text(*advice)
        else:
            self._help.set_text(*_about_line(self.constant, problem, document.constants))
        self._show_status()

    def _show_status(self) -> None:
        errors = only_errors(self._document.problems)
        row = self.editor.cursor_location[0]
        if errors and self.editor.completions(row):  # A name that is half typed is no error yet.
            errors = [error for error in errors if error is not self.editor.problem_on.get(row)]
        first_error = [(f"✗ line {error.line} ", DANGER) for error in errors[:1]]
        outcome = _UNTOUCHED if self._outcome == _KEPT and not errors else self._outcome
        self._status.set_text(*first_error, outcome)

    @on(ChoiceLabel.Chosen)
    def _complete(self, event: ChoiceLabel.Chosen) -> None:
        self.editor.complete(event.index)

    def _advice(self, row: int) -> StyledText:
        """Return the help for a line that chooses the layout, or that the layout does not use."""
        constant = self.constant
        maker = self._maker
        is_generator = names_generator(self.editor.document[row])
        is_unused = constant and self.editor.is_unused(constant)
        if not (is_generator or is_unused or (constant and constant.name == "layout")):
            return []
        adding = f" ctrl+n adds the constants of {maker}." if self._left_out_of_layout() else ""
        if is_generator:
            about = "Your own: FILE.py:FUNCTION, or a command. It runs again when you save it."
            return [("generator: ", f"bold {TORCH}"), about, (adding, MUTED)]
        if constant and is_unused:
            return [
                (f"{constant.name} ", f"bold {TORCH}"),
                f"has no effect on {maker}.",
                (adding, MUTED),
            ]
        if constant and adding:
            return [("layout: ", f"bold {TORCH}"), f"{constant.range_text}.", (adding, GOOD)]
        return []

    @property
    def _maker(self) -> str:
        constants = self._document.constants
        return str(constants.generator or constants.layout)

    def _left_out(self) -> list[Constant]:
        present = set(map(self.editor.constant_on, self.editor.lines))
        return [constant for constant in self.editor.offered if constant not in present]

    def _left_out_of_layout(self) -> list[Constant]:
        left_out = self._left_out()
        return [each for each in own_constants_of(self._document.constants) if each in left_out]

    def _show_heading(self) -> None:
        files = self.workspace.files
        if self.form is None:
            self.set_heading(self._document.name, is_dirty=self._document.is_unsaved)
            return
        sheet = files.sheet_document
        bestiary = sheet.sheet.bestiary_path if self.form is self.monsters else None
        unsaved = [each for each in files.dungeon_documents if each.is_dirty]
        self.set_heading(names_of(unsaved) or (bestiary or sheet.path).name, is_dirty=bool(unsaved))

    def action_nudge(self, notches: int) -> None:
        self.flush()
        self.editor.nudge(notches)
        self.flush()
        self.workspace.dungeon.wait_for_quick_build()
        self.screen.set_focus(self.editor)

    def action_reset(self) -> None:
        self.flush()
        if constant := self.constant:
            row = self.editor.cursor_location[0]
            self.editor.replace_line(row, with_value(self.editor.document[row], constant.default))
        self.screen.set_focus(self.editor)

    def action_add(self) -> None:
        def add(label: str) -> None:
            self.set_values({each.name: each.default for each in left_out[label]})
            self.go_to(left_out[label][0].name)
            self.screen.set_focus(self.editor)

        left_out = {}
        if len(of_layout := self._left_out_of_layout()) > 1:
            left_out[f"All {len(of_layout)} of {self._maker}"] = of_layout
        for each in self._left_out():
            left_out[f"{each.name} = {format_value(each.default)}  {each.meaning}"] = [each]
        if left_out:
            picker = Picker("Left out, and so at its default:", list(left_out), "Add")
            self._prompter.ask(picker, add)
        else:
            self._say("This file has every constant")

    def action_ask_wants(self) -> None:
        want_prompts.ask_wants(self.workspace.dungeon, self._prompter)

    def action_next_passing(self) -> None:
        self.flush()
        want_prompts.go_to_next_passing(self.workspace.dungeon, self._prompter)

    def action_undo(self) -> None:
        self._step_history(self._document.undo)

    def action_redo(self) -> None:
        self._step_history(self._document.redo)

    def _step_history(self, step: Callable[[], bool]) -> None:
        """Undo or redo, and put the cursor on the first line that has changed."""
        self.flush()
        if step():
            old_lines = self.editor.lines
            self._follow_document()
            opcodes = SequenceMatcher(None, old_lines, self.editor.lines).get_opcodes()
            changed = (row for tag, _, _, row, _ in opcodes if tag != "equal")
            row = min(next(changed, 0), len(self.editor.lines) - 1)
            line = self.editor.lines[row]
            self.editor.move_cursor((row, value_span(line).stop))
            self._show_edit()
