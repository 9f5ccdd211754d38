"""What the panes have in common."""

from dataclasses import dataclass

from textual import events, on
from textual.containers import Vertical
from textual.geometry import Offset
from textual.message import Message
from textual.widget import Widget

from delvewright.ui.widgets.labels import to_content
from delvewright.ui.widgets.textual_internals import SparingRestyler
from delvewright.workspace.workspace import Workspace


class Pane(Vertical, SparingRestyler):
    """Shows a part of the workspace. Its id is its name in the commands and in the style sheet."""

    heading = ""
    main: Widget
    """What gets the keys when the pane is chosen."""

    class Retitled(Message):
        pass

    @dataclass
    class BorderDragged(Message):
        is_upright: bool
        to: Offset

    _dragged_border_is_upright: bool | None = None

    def __init__(self, workspace: Workspace, id: str) -> None:
        super().__init__(id=id)
        self.workspace = workspace

    @on(events.MouseDown)
    def _take_border(self, event: events.MouseDown) -> None:
        """Begin to drag a border that this pane shares with another."""
        region = self.region
        x, y = event.screen_offset
        if self.content_region.contains(x, y) or not region.contains(x, y):
            return
        is_upright = x in (region.x, region.right - 1)
        is_shared = 0 < x < self.screen.size.width - 1
        if not is_upright:
            is_shared = (self.id, y) in (("vault", region.bottom - 1), ("constants", region.y))
        if is_shared:
            self._dragged_border_is_upright = is_upright
            self.capture_mouse()

    @on(events.MouseMove)
    def _drag_border(self, event: events.MouseMove) -> None:
        if self._dragged_border_is_upright is not None:
            self.post_message(
                self.BorderDragged(self._dragged_border_is_upright, event.screen_offset)
            )

    @on(events.MouseUp)
    def _drop_border(self) -> None:
        if self._dragged_border_is_upright is not None:
            self._dragged_border_is_upright = None
            self.release_mouse()

    def set_heading(self, name: str, detail: str = "", is_dirty: bool = False) -> None:
        heading = f"{name} · {detail}" if detail else name
        if is_dirty:  # The mark comes first, since a small screen cuts the end off.
            heading = f"*{heading} (unsaved)"
        if heading != self.heading:
            self.heading = heading
            self.border_title = to_content(heading)
            self.post_message(self.Retitled())
