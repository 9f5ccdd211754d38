"""The constants file as text, with its bad lines marked."""

from collections.abc import Iterable

from rich.style import Style
from rich.text import Text
from textual import events
from textual.widgets import TextArea

from delvewright.core.constants_file import COMMENT
from delvewright.core.problems import Problem
from delvewright.core.text import printable
from delvewright.ui import colours
from delvewright.ui.keys import act_at_once


class ConstantsEditor(TextArea):
    def __init__(self) -> None:
        self.problem_on: dict[int, Problem] = {}
        """By row, from 0."""
        super().__init__(soft_wrap=False, show_line_numbers=True, compact=True)
        self.cursor_blink = self.match_cursor_bracket = False

    def mark(self, problems: Iterable[Problem]) -> None:
        self.problem_on = {(problem.line or 1) - 1: problem for problem in problems}
        self.notify_style_update()  # Forgets the lines drawn so far.
        self.refresh()

    def get_line(self, line_index: int) -> Text:
        text = super().get_line(line_index)
        comment = COMMENT.search(text.plain)
        end = comment.start() if comment else len(text)
        text.stylize(colours.ink(colours.MUTED), end)
        if problem := self.problem_on.get(line_index):
            colour = colours.DANGER if problem.severity == "error" else colours.TORCH
            text.stylize(Style(color=colour, underline=True), 0, end)
            text.append(f"  ✗ {printable(problem.message)}", colours.ink(colour))
        elif 0 <= (equals := text.plain.find("=")) < end:
            text.stylize(colours.ink(colours.TORCH, bold=True), equals + 1, end)
        return text

    async def on_key(self, event: events.Key) -> None:
        if not event.is_printable and event.key != "enter":
            await act_at_once(self, event)
