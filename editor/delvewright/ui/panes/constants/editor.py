"""The constants file as text, with what each line may be beside it."""

import time
from collections.abc import Iterable

from rich.cells import cell_len
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widgets import TextArea

from delvewright.core.constants.editing import completions, nudged, value_on, value_span
from delvewright.core.constants.file import COMMENT, constant_on
from delvewright.core.constants.table import Constant, format_value
from delvewright.core.errors import Problem
from delvewright.core.text import printable
from delvewright.ui.keys import act_at_once
from delvewright.ui.panes.constants.notes import beside_line
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style

_WIDE = 56
_SCROLL_LASTS = 0.6
"""Seconds. A scroll that carries a value under the pointer must not go on to nudge it."""


def _colour_of(problem: Problem) -> str:
    return colours.DANGER if problem.severity == "error" else colours.TORCH


class ConstantsEditor(TextArea):
    def __init__(self) -> None:
        self.problem_on: dict[int, Problem] = {}
        """By row, from 0."""
        self._drawn: dict[int, tuple[object, Strip]] = {}
        super().__init__(
            soft_wrap=False, show_line_numbers=True, compact=True, max_checkpoints=10**6
        )
        self.cursor_blink = self.match_cursor_bracket = False
        for key in ("f6", "f7", "ctrl+left", "ctrl+right"):  # The pane has its own uses.
            del self._bindings.key_to_bindings[key]
        self._scrolled_at = 0.0
        self.is_typing = False
        """Whether the last edit was a keystroke, and so perhaps only part of a value."""

    def mark(self, problems: Iterable[Problem]) -> None:
        if (marked := {(each.line or 1) - 1: each for each in problems}) != self.problem_on:
            self.problem_on = marked
            self.notify_style_update()  # Forgets the lines drawn so far.
            self.refresh()

    def completions(self, row: int) -> list[Constant]:
        """While a name is being typed there."""
        line = self.document[row]
        if self.cursor_location != (row, len(line)) or "=" in line:
            return []
        return completions(line, {each.name for each in map(constant_on, self.lines) if each})

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def replace_line(self, row: int, line: str) -> None:
        """As one edit to undo. The cursor keeps to the number that it was on."""
        old, cursor = self.document[row], self.cursor_location
        if line != old:
            self.is_typing = False
            self.history.checkpoint()
            self.replace(line, (row, 0), (row, len(old)))
            in_list = cursor[0] == row and "," in line[cursor[1] - 1 : cursor[1]]
            self.move_cursor((cursor[0], cursor[1] - in_list))
            self.history.checkpoint()

    def replace_text(self, text: str) -> None:
        if text != self.text:
            self.is_typing = False
            cursor = self.cursor_location
            self.history.checkpoint()
            self.replace(text, (0, 0), self.document.end)
            self.move_cursor(cursor)

    def nudge(self, notches: int) -> None:
        row, column = self.cursor_location
        self.replace_line(row, nudged(self.document[row], notches, column))

    def get_line(self, line_index: int) -> Text:
        text = super().get_line(line_index)
        comment, value = COMMENT.search(text.plain), value_span(text.plain)
        end = comment.start() if comment else len(text)
        text.stylize(text_style(colours.MUTED), end)
        if (problem := self.problem_on.get(line_index)) and not self.completions(line_index):
            text.stylize(text_style(_colour_of(problem), underline=True), 0, end)
        elif value:
            text.stylize(text_style(colours.MUTED), text.plain.index("="), value.start)
            text.stylize(text_style(colours.TORCH, bold=True), value.start, value.stop)
        return text

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn.clear()

    def render_line(self, y: int) -> Strip:
        """Textual would draw every line again at each edit."""
        row, (start, end) = y + self.scroll_offset.y, sorted(self.selection)
        if row >= self.document.line_count or start[0] <= row <= end[0]:
            return self._annotated(y)
        room = self.size.width, self.scrollable_content_region.width, self.gutter_width
        state = self.document[row], self.scroll_offset.x, room
        if (drawn := self._drawn.get(row)) is None or drawn[0] != state:
            drawn = self._drawn[row] = state, self._annotated(y)
        return drawn[1]

    def _annotated(self, y: int) -> Strip:
        strip, row = super().render_line(y), y + self.scroll_offset.y
        if row >= self.document.line_count:
            return strip
        line, width = self.document[row], self.scrollable_content_region.width
        written = cell_len(line.expandtabs(self.indent_width)) + 1
        end = self.gutter_width + max(0, written - self.scroll_offset.x)
        sign, note, colour = self._note(row, width - end)
        if not (sign or note):
            return strip
        ground = next(iter(strip.crop(width - 1, width))).style or self.rich_style
        style = ground + text_style(colour)
        gutter = [
            Segment(sign, self.rich_style + text_style(colours.GOOD if sign == "●" else colour))
        ]
        place = self.gutter_width - 2
        marked = [
            *strip.crop(0, place),
            *gutter,
            *strip.crop(place + len(sign), end),
            Segment(note, style),
        ]
        return Strip(marked).crop_extend(0, self.size.width, style)

    def _note(self, row: int, room: int) -> tuple[str, str, str]:
        """The sign in the gutter, the text after the line, and their colour."""
        line = self.document[row]
        if (problem := self.problem_on.get(row)) and (found := self.completions(row)):
            return "", f"⇥ {found[0].name}", colours.MUTED
        if problem:
            return "✗", f" ✗ {printable(problem.message)}", _colour_of(problem)
        if not (constant := constant_on(line)):
            return "", "", colours.MUTED
        wide = self.size.width >= _WIDE
        note = next((each for each in beside_line(constant, wide) if len(each) <= room), "")
        return "●" * (value_on(line) != constant.default), note.rjust(room), colours.MUTED

    def on_resize(self) -> None:
        # Keys that came while it was hidden scrolled a view of no size.
        if self.cursor_location[0] < self.size.height - 1:
            self.scroll_y = 0
        self.scroll_x = 0
        self.scroll_cursor_visible()

    async def on_key(self, event: events.Key) -> None:
        row = self.cursor_location[0]
        self.is_typing = event.is_printable or event.key in ("backspace", "delete")
        if event.key == "tab" and (found := self.completions(row)):
            event.stop()
            event.prevent_default()
            self.replace_line(row, f"{found[0].name} = {format_value(found[0].default)}")
            self.move_cursor((row, len(self.document[row])))
        elif not event.is_printable and event.key != "enter":
            await act_at_once(self, event)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._wheel(event, 1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._wheel(event, -1)

    def _wheel(self, event: events.MouseEvent, notches: int) -> None:
        """Over a value it nudges, and anywhere else it scrolls."""
        row = event.y + self.scroll_offset.y
        column = event.x - self.gutter_width + self.scroll_offset.x
        span = value_span(self.document[row]) if row < self.document.line_count else range(0)
        on_value = span and span.start - 1 <= column <= span.stop
        if not on_value or time.monotonic() - self._scrolled_at < _SCROLL_LASTS:
            self._scrolled_at = time.monotonic()
            return
        event.stop()
        event.prevent_default()
        self.focus()
        self.move_cursor((row, max(span.start, column)))
        self.nudge(notches)
