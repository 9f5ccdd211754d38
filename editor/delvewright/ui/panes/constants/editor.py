"""Edits the constants file as text, with each line's range or problem beside it."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from rich.cells import cell_len
from rich.segment import Segment
from rich.text import Text
from textual import events, on
from textual.strip import Strip
from textual.widgets import TextArea

from delvewright.core.constants.file import (
    completions,
    constant_on,
    find_comment,
    nudged,
    value_on,
    value_span,
)
from delvewright.core.constants.table import (
    DEFAULTS,
    Constant,
    Constants,
    Parameter,
    Value,
    format_value,
)
from delvewright.core.errors import Problem
from delvewright.core.text import printable
from delvewright.dungeon.layouts.registry import constants_for
from delvewright.dungeon.sheet.model import FloorPlan
from delvewright.ui.theme.colours import DANGER, GOOD, MUTED, MUTED_TEXT, TORCH, text_style
from delvewright.ui.widgets.textual_internals import act_at_once

_WIDE = 56
_REPEAT_SECONDS = 0.6
"""A key that is held begins to repeat within this time."""
_SCROLL_SECONDS = 0.6
"""A scroll that carries a value under the pointer must not go on to nudge it."""
_LEFT_TO_PANE = {"select_line", "select_all", "cursor_word_left", "cursor_word_right"}
"""TextArea's actions for f6, f7, ctrl+left and ctrl+right, keys which the pane uses."""
_LEFT_TO_PANE |= {"undo", "redo"}  # The document keeps the history.


def _colour_of(problem: Problem) -> str:
    return DANGER if problem.severity == "error" else TORCH


def _margin_notes(constant: Constant, wide: bool) -> Iterator[str]:
    """Yield ever shorter notes of a constant's range. The short ones bracket its default."""
    default = format_value(constant.default)
    bracketed = f"({default.replace(' ', '')})"
    if isinstance(constant, Parameter):
        yield f"default {default}" if constant.has_default else "passed on"
        return
    if isinstance(constant.default, bool | str):
        full = constant.range_text
        shorter = [bracketed if default else ""]
    else:
        high = "+" if constant.high == math.inf else f"-{format_value(constant.high)}"
        span = format_value(constant.low) + high
        full = f"{span} {constant.unit}".strip().replace(" %", "%")
        shorter = [f"{full} {bracketed}", f"{span} {bracketed}", full, span]
    if wide:
        yield f"{full}, default {default}"
    yield from shorter


class ConstantsEditor(TextArea):
    def __init__(self) -> None:
        self.problem_on: dict[int, Problem] = {}  # By row, from 0.
        self.known = DEFAULTS
        self.offered: list[Constant] = []
        self._floors_layouts: list[Value] = []
        self._drawn: dict[int, tuple[object, Strip]] = {}
        super().__init__(soft_wrap=False, show_line_numbers=True, compact=True)
        self.cursor_blink = False
        self.match_cursor_bracket = False
        self._scrolled_at = 0.0
        self.edit_group: object = None
        """What the last edit has in common with those that make one change with it, if any do."""
        self._nudged_at = -math.inf
        self._nudges_began_at = -math.inf

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in _LEFT_TO_PANE or bool(parameters)  # With shift, they still select.

    def mark(self, problems: Iterable[Problem]) -> None:
        marked = {(problem.line or 1) - 1: problem for problem in problems}
        if marked != self.problem_on:
            self.problem_on = marked
            self.notify_style_update()  # Forgets the lines drawn so far.
            self.refresh()

    def completions(self, row: int) -> list[Constant]:
        """Return the constants that would complete the name being typed on a row, if any."""
        line = self.document[row]
        if self.cursor_location != (row, len(line)) or "=" in line:
            return []
        present = filter(None, map(self.constant_on, self.lines))
        return completions(line, {constant.name for constant in present}, self.offered)

    def complete(self, index: int) -> None:
        """Make the cursor's line one of its completions, with that constant's default."""
        row = self.cursor_location[0]
        if index < len(found := self.completions(row)):
            self.replace_line(row, f"{found[index].name} = {format_value(found[index].default)}")
            self.move_cursor((row, len(self.document[row])))

    def constant_on(self, line: str) -> Constant | None:
        return constant_on(line, self.known)

    def use_constants(self, constants: Constants, floors: Sequence[FloorPlan]) -> None:
        """Learn which names there are, and which of them the layouts in use take notice of."""
        layouts = [value for plan in floors for name, value in plan.settings if name == "layout"]
        if constants is self.known and layouts == self._floors_layouts and self.offered:
            return
        self.known = constants
        self._floors_layouts = layouts
        others = (DEFAULTS.with_values({"layout": layout}) for layout in dict.fromkeys(layouts))
        used = chain.from_iterable(map(constants_for, (constants, *others)))
        if (offered := list(dict.fromkeys(used))) != self.offered:
            self.offered = offered
            self.notify_style_update()
            self.refresh()

    def is_unused(self, constant: Constant) -> bool:
        return not isinstance(constant, Parameter) and constant not in self.offered

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def replace_line(self, row: int, line: str) -> None:
        """Replace a line. The cursor keeps to the number that it was on."""
        if line != self.document[row]:
            cursor_row, column = self.cursor_location
            if cursor_row == row and line[column - 1 : column] == ",":
                column -= 1
            self.edit_group = None
            self.replace(line, (row, 0), (row, len(self.document[row])))
            self.move_cursor((cursor_row, column))

    def replace_text(self, text: str) -> None:
        if text != self.text:
            cursor = self.cursor_location
            self.edit_group = None
            self.replace(text, (0, 0), self.document.end)
            self.move_cursor(cursor)

    def nudge(self, notches: int) -> None:
        """Step the value under the cursor. The steps of a held key make one change."""
        row, column = self.cursor_location
        self.replace_line(row, nudged(self.document[row], notches, column, self.known))
        now = time.monotonic()
        if now - self._nudged_at > _REPEAT_SECONDS:
            self._nudges_began_at = now
        self._nudged_at = now
        self.edit_group = row, self._nudges_began_at

    def get_line(self, line_index: int) -> Text:
        text = super().get_line(line_index)
        comment = find_comment(text.plain)
        end = comment.start() if comment else len(text)
        text.stylize(MUTED_TEXT, end)
        if (problem := self.problem_on.get(line_index)) and not self.completions(line_index):
            text.stylize(text_style(_colour_of(problem), underline=True), 0, end)
        elif (constant := self.constant_on(text.plain)) and self.is_unused(constant):
            text.stylize(MUTED_TEXT)
        elif value := value_span(text.plain):
            text.stylize(MUTED_TEXT, text.plain.index("="), value.start)
            text.stylize(text_style(TORCH, bold=True), value.start, value.stop)
        return text

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn.clear()

    def render_line(self, y: int) -> Strip:
        """Reuse the lines that have not changed. TextArea would draw them all at each edit."""
        row = y + self.scroll_offset.y
        if row >= self.document.line_count:
            return super().render_line(y)
        first, last = sorted(self.selection)
        if first[0] <= row <= last[0]:
            return self._annotate(super().render_line(y), row)
        room = self.size.width, self.scrollable_content_region.width, self.gutter_width
        state = self.document[row], self.scroll_offset.x, room
        if row not in self._drawn or self._drawn[row][0] != state:
            self._drawn[row] = state, self._annotate(super().render_line(y), row)
        return self._drawn[row][1]

    def _annotate(self, strip: Strip, row: int) -> Strip:
        width = self.scrollable_content_region.width
        written = cell_len(self.document[row].expandtabs(self.indent_width)) + 1
        end = self.gutter_width + max(0, written - self.scroll_offset.x)
        sign, note, colour = self._note(row, width - end)
        if not (sign or note):
            return strip
        ground = next(iter(strip.crop(width - 1, width))).style or self.rich_style
        style = ground + text_style(colour)
        sign_style = self.rich_style + text_style(GOOD if sign == "●" else colour)
        sign_column = self.gutter_width - 2
        segments = [*strip.crop(0, sign_column), Segment(sign, sign_style)]
        segments += [*strip.crop(sign_column + len(sign), end), Segment(note, style)]
        return Strip(segments).crop_extend(0, self.size.width, style)

    def _note(self, row: int, room: int) -> tuple[str, str, str]:
        """Return the sign in the gutter, the text after the line, and their colour."""
        line = self.document[row]
        if (problem := self.problem_on.get(row)) and (found := self.completions(row)):
            return "", f"⇥ {found[0].name}", MUTED
        if problem:
            return "✗", f" ✗ {printable(problem.message)}", _colour_of(problem)
        if not (constant := self.constant_on(line)):
            return "", "", MUTED
        if self.is_unused(constant):
            return "", "unused".rjust(room), MUTED
        choices = _margin_notes(constant, wide=self.size.width >= _WIDE)
        note = next((choice for choice in choices if len(choice) <= room), "")
        sign = "" if value_on(line, self.known) == constant.default else "●"
        return sign, note.rjust(room), MUTED

    def on_text_area_selection_changed(self) -> None:
        """Show the names again when the cursor comes back from the end of a long line."""
        if self.scroll_x and self.cursor_location[1] < self.size.width // 2:
            self.scroll_x = 0

    def on_resize(self) -> None:
        # Keys that came while it was hidden scrolled a view of no size.
        if self.cursor_location[0] < self.size.height - 1:
            self.scroll_y = 0
        self.scroll_x = 0
        self.scroll_cursor_visible()

    async def on_key(self, event: events.Key) -> None:
        is_typing = event.is_printable or event.key in ("backspace", "delete")
        self.edit_group = self.cursor_location[0] if is_typing else None
        if event.key == "tab" and self.completions(self.cursor_location[0]):
            event.stop()
            event.prevent_default()
            self.complete(0)
        elif not event.is_printable and event.key != "enter":
            await act_at_once(self, event)

    @on(events.MouseScrollUp)
    @on(events.MouseScrollDown)
    def _wheel_turned(self, event: events.MouseEvent) -> None:
        """Nudge the value under the pointer. Anywhere else, let the wheel scroll."""
        row = event.y + self.scroll_offset.y
        column = event.x - self.gutter_width + self.scroll_offset.x
        span = value_span(self.document[row]) if row < self.document.line_count else range(0)
        on_value = span and span.start - 1 <= column <= span.stop
        if not on_value or time.monotonic() - self._scrolled_at < _SCROLL_SECONDS:
            self._scrolled_at = time.monotonic()
            return
        event.stop()
        event.prevent_default()
        self.focus()
        self.move_cursor((row, max(span.start, column)))
        self.nudge(1 if isinstance(event, events.MouseScrollUp) else -1)
