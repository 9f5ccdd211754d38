"""Defines what the app's panes have in common: a heading, and a widget that takes the keys."""

from collections.abc import Sequence
from typing import ClassVar

from textual.containers import Vertical
from textual.message import Message
from textual.widget import Widget

from delvewright.ui.widgets.labels import plain


class Pane(Vertical):
    """Frames one part of the app. Its id is its name in actions and in the style sheet."""

    GESTURES: ClassVar[Sequence[tuple[str, str]]] = ()
    """The help's entries for what the pane does without a key binding."""
    heading = ""

    class Retitled(Message):
        pass

    @property
    def main(self) -> Widget:
        """Return the widget that gets the keys when the pane is chosen."""
        raise NotImplementedError

    def set_heading(self, name: str, detail: str = "", unsaved: bool = False) -> None:
        heading = f"{name} · {detail}" if detail else name
        if unsaved:  # The mark comes first, since a small screen cuts the end off.
            heading = f"*{heading} (unsaved)"
        if heading != self.heading:
            self.heading = heading
            self.border_title = plain(heading)
            self.post_message(self.Retitled())
