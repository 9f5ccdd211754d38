"""Defines the one-line input box, which keeps a burst of keys in order."""

from textual.events import Key
from textual.widgets import Input

from delvewright.ui.widgets.textual_internals import act_at_once


class TextBox(Input):
    """Takes one line of text. No character overtakes a backspace or an arrow before it."""

    async def on_key(self, event: Key) -> None:
        if not event.is_printable:
            await act_at_once(self, event)
