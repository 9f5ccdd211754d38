"""The constants file as text, with its bad lines marked."""

from collections.abc import Iterable

from rich.cells import cell_len
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widgets import TextArea

from delvewright.core.constants_file import COMMENT
from delvewright.core.problems import Problem
from delvewright.core.text import printable
from delvewright.ui import colours
from delvewright.ui.keys import act_at_once


def _colour_of(problem: Problem) -> str:
    return colours.DANGER if problem.severity == "error" else colours.TORCH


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
            text.stylize(colours.ink(_colour_of(problem), underline=True), 0, end)
        elif 0 <= (equals := text.plain.find("=")) < end:
            text.stylize(colours.ink(colours.TORCH, bold=True), equals + 1, end)
        return text

    def render_line(self, y: int) -> Strip:
        """A bad line gets a cross in the gutter, and its cause as far as there is room."""
        strip, row = super().render_line(y), y + self.scroll_offset.y
        if row >= self.document.line_count or not (problem := self.problem_on.get(row)):
            return strip
        style = self.rich_style + colours.ink(_colour_of(problem))
        written = cell_len(self.document[row].expandtabs(self.indent_width)) + 1
        end = self.gutter_width + max(0, written - self.scroll_offset.x)
        cause = Segment(f" ✗ {printable(problem.message)}", style)
        marked = Strip([Segment("✗", style), *strip.crop(1, end), cause])
        return marked.crop_extend(0, self.size.width, style)

    def on_resize(self) -> None:
        # Keys that came while it was hidden scrolled a view of no size.
        if self.cursor_location[0] < self.size.height - 1:
            self.scroll_y = 0
        self.scroll_x = 0
        self.scroll_cursor_visible()

    async def on_key(self, event: events.Key) -> None:
        if not event.is_printable and event.key != "enter":
            await act_at_once(self, event)
