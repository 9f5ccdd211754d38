"""Keeps keys in the order in which they were typed."""

from textual import events
from textual.widget import Widget

from delvewright.ui.widgets.textual_internals import bindings_for


async def act_at_once(widget: Widget, event: events.Key) -> None:
    """Run a key's binding now.

    Textual runs bindings later than it delivers typed characters, so over a slow link, where
    keys arrive in bursts, a glyph would overtake the arrow or the undo that came before it.
    """
    for node in widget.ancestors_with_self:
        for binding in bindings_for(node, event.key):
            if await widget.app.run_action(binding.action, node):
                event.stop()
                event.prevent_default()
                return
