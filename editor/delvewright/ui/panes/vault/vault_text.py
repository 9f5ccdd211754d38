"""The text of one vault or of a whole file: coloured, and with names that complete."""

from collections.abc import Sequence

from rich.text import Text
from textual import on
from textual.events import Key
from textual.message import Message
from textual.widgets import TextArea

from delvewright.ui.theme.colours import FACTIONS, GOOD, MUTED, TORCH, text_style
from delvewright.ui.widgets.labels import StyledText, choice
from delvewright.vault.guide import Completion, Guide, guide_for
from delvewright.workspace.workspace import Workspace

_SYNTAX = {
    r"^\s*(?:[\w!-]+:|[^\s(]+ *=(?= )|\[.*\]|MAP|ENDMAP)": text_style(TORCH, bold=True),
    r"\b(?:w|weight):\d+": text_style(GOOD),
    r"^\s*:.*|\{\{|\}\}": text_style(FACTIONS[1]),
    r"^\s*#.*": text_style(MUTED),
}
_MOST_NAMES_SHOWN = 8


def colour_syntax(text: Text) -> None:
    for pattern, style in _SYNTAX.items():
        text.highlight_regex(pattern, style)


class VaultText(TextArea):
    """Offers the game's names for what is being typed. Tab takes each in turn, and a click one."""

    class HintChanged(Message):
        """Reports that `hint` may say something else."""

    def __init__(self, workspace: Workspace, id: str) -> None:
        self._workspace = workspace
        self._offer = Completion()
        self._offered_at: tuple[int, int] | None = None
        self._taken: int | None = None
        """Which of the offer's names tab has put in."""
        super().__init__(soft_wrap=False, compact=True, id=id)
        self.cursor_blink = False
        self.match_cursor_bracket = False
        self.show_line_numbers = True

    @property
    def _guide(self) -> Guide | None:
        """Return the guide once an analysis has read the game, which is too slow for a key."""
        analysis = self._workspace.analyser.result
        return guide_for(analysis.vault, analysis.context) if analysis else None

    @property
    def line_at_cursor(self) -> tuple[str, int]:
        row, column = self.cursor_location
        return self.document[row], column

    @property
    def _names(self) -> Sequence[str]:
        return self._offer.names if self._offered_at == self.cursor_location else ()

    @property
    def hint(self) -> StyledText:
        """Return the names on offer, or else the facts of the monster under the cursor."""
        if names := self._names:
            first = self._taken or 0
            count = f"tab {first + 1}/{len(names):,}  ", MUTED
            parts: StyledText = [count, choice(first, names[first], f"bold {TORCH}")]
            for index in range(first + 1, min(len(names), first + _MOST_NAMES_SHOWN)):
                parts += " · ", choice(index, names[index])
            return parts
        guide = self._guide
        facts = guide and guide.monster_in_line(self._workspace.editor.vault, *self.line_at_cursor)
        return [str(facts)] if facts else []

    def update_suggestion(self) -> None:
        """Find the names for what has just been typed. Textual calls this after each edit."""
        self.suggestion = ""
        self._offer = Completion()
        self._taken = None
        if self.is_mounted and self.has_focus and (guide := self._guide):
            line, column = self.line_at_cursor
            if not line[column : column + 1].isalnum():
                self._offer = guide.complete(self._workspace.editor.vault, line[:column])
        typed, names = self._offer
        self._offered_at = self.cursor_location
        if list(names) == [typed]:
            self._offer = Completion()
        elif names and names[0].startswith(typed) and self.cursor_at_end_of_line:
            self.suggestion = names[0].removeprefix(typed)
        self.post_message(self.HintChanged())

    @on(TextArea.SelectionChanged)
    def _follow_cursor(self) -> None:
        if self._offered_at != self.cursor_location:
            self.suggestion = ""
        self.post_message(self.HintChanged())

    def takes_key(self, event: Key) -> bool:
        """Put in the next name if the key is tab and any is on offer, and return whether so."""
        if event.key != "tab" or not self._names:
            return False
        event.stop()
        event.prevent_default()
        typed, names = self._offer
        index = 0 if self._taken is None else self._taken + 1
        if self._taken is None and names[0] == typed:
            index = 1
        self.take_name(index % len(names))
        return True

    def take_name(self, index: int) -> None:
        """Put one of the names on offer in place of what was typed, or of the one taken last."""
        if index >= len(self._names):  # A key has come between the click and this.
            return
        offer = self._offer
        there = offer.typed if self._taken is None else offer.names[self._taken]
        row, column = self.cursor_location
        start = row, column - len(there)
        self.replace(offer.names[index], start, (row, column), maintain_selection_offset=False)
        self.suggestion = ""
        if offer.names[1:]:
            self._offer = offer
            self._taken = index
